//! The orchestrator's steps, one write at a time, so that a crash can come between any two.

use super::*;

#[derive(Clone)]
pub struct Input {
    pub id: usize,
    pub event: Event,
}

/// A fault to put in, to show that the simulator finds it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Bug {
    AcknowledgesFirst,
    DoesNotResend,
    AppendsAfterALostRace,
    ForgetsTheNextCheck,
    MissesARestart,
    MendsOnlyOrders,
}

impl Bug {
    pub const ALL: [Self; 6] = [
        Self::AcknowledgesFirst,
        Self::DoesNotResend,
        Self::AppendsAfterALostRace,
        Self::ForgetsTheNextCheck,
        Self::MissesARestart,
        Self::MendsOnlyOrders,
    ];
}

#[derive(Clone, Copy, PartialEq)]
enum Trigger {
    Input(usize),
    Timer(DateTime<Utc>),
    /// After this many power cuts.
    Restart(usize),
}

enum Write {
    /// After this many entries.
    Append(usize, Vec<Entry>),
    Carry(Box<Command>),
    /// Reads the log and decides on an event.
    Record(Event),
    LookAtBriefs,
    SetTimer(DateTime<Utc>),
    Check(DateTime<Utc>),
    ListOrders,
    ListOutputs(InTransit),
    Mend(InTransit),
    SetNextCheck(Vec<AttemptStatus>),
    Acknowledge,
}

#[derive(Default)]
struct InTransit {
    listed_at: DateTime<Utc>,
    attempts: Vec<(TaskId, u32)>,
}

pub struct Job {
    trigger: Trigger,
    writes: VecDeque<Write>,
    /// How many entries of the log it has seen.
    read: usize,
}

impl Simulation {
    pub(super) fn orchestrate(&mut self) {
        if self.jobs.is_empty() || (self.jobs.len() < 3 && self.rng.u8(..4) == 0) {
            return self.take_up();
        }
        let mut job = self.jobs.swap_remove(self.rng.usize(..self.jobs.len()));
        let crashes = self.unlucky() && self.rng.bool();
        if let Some(write) = job.writes.pop_front().filter(|_| !crashes) {
            self.write(write, &mut job);
            self.jobs.extend(Some(job).filter(|job| !job.writes.is_empty()));
        }
    }

    /// Any message, even one that a frozen replica still holds.
    fn take_up(&mut self) {
        if self.disk.mended < self.disk.cuts && self.rng.bool() {
            let looks = !self.timers.is_empty() && self.bug != Some(Bug::MissesARestart);
            let writes = looks.then_some(Write::ListOrders).into_iter().chain([Write::Acknowledge]);
            let trigger = Trigger::Restart(self.disk.cuts);
            return self.jobs.push(Job { trigger, writes: writes.collect(), read: 0 });
        }
        let due: Vec<_> = self.timers.range(..=self.now).copied().collect();
        let Some(pick) = self.rng.choice(0..self.inputs.len() + due.len()) else { return };
        let (trigger, mut writes) = match self.inputs.get(pick) {
            Some(input) => {
                (Trigger::Input(input.id), VecDeque::from([Write::Record(input.event.clone())]))
            }
            None => {
                let due = due[pick - self.inputs.len()];
                (
                    Trigger::Timer(due),
                    [Write::Record(Event::Woken { due }), Write::LookAtBriefs, Write::Check(due)]
                        .into(),
                )
            }
        };
        match self.bug {
            Some(Bug::AcknowledgesFirst) => writes.push_front(Write::Acknowledge),
            _ => writes.push_back(Write::Acknowledge),
        }
        self.jobs.push(Job { trigger, writes, read: 0 });
    }

    fn write(&mut self, write: Write, job: &mut Job) {
        let carry =
            |entry: Entry| entry.commands.into_iter().map(|it| Write::Carry(it.into())).collect();
        if matches!((&write, job.trigger), (Write::Record(_), _) | (_, Trigger::Restart(_))) {
            job.read = self.log.len();
        }
        let next: Vec<Write> = match write {
            Write::Record(event) => match self.decide_with_held_outputs(event) {
                Ok(entries) => vec![Write::Append(self.log.len(), entries)],
                Err(Some(entry)) if self.bug != Some(Bug::DoesNotResend) => carry(*entry),
                Err(_) => Vec::new(),
            },
            Write::Append(after, entries)
                if after == self.log.len() || self.bug == Some(Bug::AppendsAfterALostRace) =>
            {
                entries.into_iter().for_each(|entry| self.append(entry));
                job.read = self.log.len();
                carry(self.log[job.read - 1].clone())
            }
            Write::Append(_, mut entries) => vec![Write::Record(entries.pop().unwrap().event)],
            Write::LookAtBriefs => {
                let run = self.run().filter(|run| run.done.is_none());
                let mut writes = Vec::new();
                for (run, child) in
                    run.iter().flat_map(|run| run.open_briefs().map(move |it| (run, it.0)))
                {
                    if self.rng.bool() {
                        let has_failed = self.unlucky();
                        writes.push(Write::SetTimer(self.now + TimeDelta::seconds(10)));
                        writes.push(Write::Record(work::report(
                            run,
                            child,
                            has_failed,
                            &mut self.rng,
                        )));
                    }
                }
                writes
            }
            Write::SetTimer(due) => return self.timers.extend([due]),
            Write::ListOrders => {
                let attempts =
                    self.tasks.iter().map(|it| (it.order.task.clone(), it.order.attempt));
                vec![Write::ListOutputs(InTransit {
                    listed_at: self.now,
                    attempts: attempts.collect(),
                })]
            }
            Write::ListOutputs(mut found) => {
                for input in &self.inputs {
                    if let Event::Delivered { task, attempt, .. } = &input.event {
                        found.attempts.push((task.clone(), *attempt));
                    }
                }
                vec![Write::Mend(found)]
            }
            Write::Mend(found) => {
                self.unsent(&found, job.read).map(|it| Write::Carry(it.into())).collect()
            }
            Write::Check(due) => {
                let tasks = self.sightings();
                let checked = Event::Checked { due, tasks: tasks.clone() };
                vec![
                    Write::Record(checked),
                    Write::Mend(InTransit::default()),
                    Write::SetNextCheck(tasks),
                ]
            }
            Write::SetNextCheck(tasks) => {
                let run = self.run_after(job.read);
                let next = run.and_then(|run| run.next_check(self.now, &tasks));
                self.timers.extend(next.filter(|_| self.bug != Some(Bug::ForgetsTheNextCheck)));
                return;
            }
            Write::Carry(command) => return self.carry_out(*command),
            Write::Acknowledge => {
                if let Trigger::Restart(cuts) = job.trigger {
                    self.disk.mended = self.disk.mended.max(cuts);
                }
                self.inputs.retain(|input| Trigger::Input(input.id) != job.trigger);
                return self.timers.retain(|due| Trigger::Timer(*due) != job.trigger);
            }
        };
        next.into_iter().rev().for_each(|write| job.writes.push_front(write));
    }

    /// The new entries, of which the event's own is the last; or else the entry that it repeats.
    fn decide_with_held_outputs(&mut self, event: Event) -> Result<Vec<Entry>, Option<Box<Entry>>> {
        let (stored, now) = (self.log.len(), self.now);
        let admit = |log: &[Entry], event| match self.run.as_deref().filter(|_| log.len() == stored)
        {
            Some(run) => run.clone().admit_after(log, event, now),
            None => Run::admit(&WORKFLOWS, log, event, now).unwrap(),
        };
        let is_an_output = matches!(event, Event::Delivered { .. });
        for held in self.inputs.iter().filter(|it| is_an_output && it.is_an_output()) {
            if self.rng.u8(..4) == 0
                && let Admission::New(entry) = admit(&self.log, held.event.clone())
                && entry.commands.is_empty()
            {
                self.log.push(entry);
            }
        }
        let (mut admission, mut entries) =
            (admit(&self.log, event.clone()), self.log.split_off(stored));
        if !entries.is_empty() && !matches!(admission, Admission::New(_)) {
            entries.clear();
            admission = admit(&self.log, event);
        }
        match admission {
            Admission::New(entry) => entries.push(entry),
            Admission::Repeat(entry) => return Err(Some(entry.into())),
            _ => return Err(None),
        }
        Ok(entries)
    }

    /// In the first `read` entries of the log.
    fn unsent(&self, found: &InTransit, read: usize) -> impl Iterator<Item = Command> + use<> {
        let is_lost = |order: &Order, at| {
            at < found.listed_at && !found.attempts.contains(&(order.task.clone(), order.attempt))
        };
        let (log, announced) = (&self.log[..read], self.announced.last().copied().unwrap_or(0));
        let run = self.run_after(read);
        let entries = run.map(|run| run.unsent(log, announced, is_lost)).unwrap_or_default();
        let only_orders = self.bug == Some(Bug::MendsOnlyOrders);
        let commands = entries.into_iter().flat_map(|entry| entry.commands);
        commands.filter(move |it| !only_orders || matches!(it, Command::Assign(_)))
    }

    fn carry_out(&mut self, command: Command) {
        match command {
            Command::Assign(order) => self.enqueue(*order),
            Command::Withdraw { task, attempt, .. } => self.withdraw(&task, attempt),
            Command::Wake { due } | Command::Watch { due } => drop(self.timers.insert(due)),
            Command::StartBrief(_) | Command::Reopen { .. } => drop(self.timers.insert(self.now)),
            Command::Escalate { escalation, .. } => self.announced.push(escalation.number),
            Command::Finish(done) => self.results.push(done),
            _ => {}
        }
    }
}
