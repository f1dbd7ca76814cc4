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
}

impl Bug {
    pub const ALL: [Self; 4] = [
        Self::AcknowledgesFirst,
        Self::DoesNotResend,
        Self::AppendsAfterALostRace,
        Self::ForgetsTheNextCheck,
    ];
}

#[derive(Clone, Copy, PartialEq)]
enum Trigger {
    Input(usize),
    Timer(DateTime<Utc>),
}

enum Write {
    /// After this many entries.
    Append(usize, Entry),
    Carry(Command),
    /// Reads the log and decides on an event.
    Record(Event),
    Check(DateTime<Utc>),
    SetNextCheck(Vec<AttemptStatus>),
    Acknowledge,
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
                    [Write::Record(Event::Woken { due }), Write::Check(due)].into(),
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
        let carry = |entry: Entry| entry.commands.into_iter().map(Write::Carry).collect();
        if matches!(write, Write::Record(_)) {
            job.read = self.log.len();
        }
        let next: Vec<Write> = match write {
            Write::Record(event) => match Run::admit(FLOWS, &self.log, event, self.now).unwrap() {
                Admission::New(entry) => vec![Write::Append(self.log.len(), entry)],
                Admission::Repeat(entry) if self.bug != Some(Bug::DoesNotResend) => carry(entry),
                _ => Vec::new(),
            },
            Write::Append(after, entry)
                if after == self.log.len() || self.bug == Some(Bug::AppendsAfterALostRace) =>
            {
                self.log.push(entry.clone());
                job.read = self.log.len();
                carry(entry)
            }
            Write::Append(_, entry) => vec![Write::Record(entry.event)],
            Write::Check(due) => {
                let tasks = self.sightings();
                let checked = Event::Checked { due, tasks: tasks.clone() };
                vec![Write::Record(checked), Write::SetNextCheck(tasks)]
            }
            Write::SetNextCheck(tasks) => {
                let run = Run::replay(FLOWS, &self.log[..job.read]).unwrap();
                let next = run.and_then(|run| run.next_check(self.now, &tasks));
                self.timers.extend(next.filter(|_| self.bug != Some(Bug::ForgetsTheNextCheck)));
                return;
            }
            Write::Carry(command) => return self.carry_out(command),
            Write::Acknowledge => {
                self.inputs.retain(|input| Trigger::Input(input.id) != job.trigger);
                return self.timers.retain(|due| Trigger::Timer(*due) != job.trigger);
            }
        };
        next.into_iter().rev().for_each(|write| job.writes.push_front(write));
    }

    fn carry_out(&mut self, command: Command) {
        match command {
            Command::Assign(order) => self.enqueue(*order),
            Command::Withdraw { task, attempt, .. } => self.withdraw(&task, attempt),
            Command::Wake { due } | Command::Watch { due } => drop(self.timers.insert(due)),
            Command::Finish(done) => self.results.push(done),
            _ => {}
        }
    }
}
