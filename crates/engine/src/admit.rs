//! Whether an event is new, a repeat or late.

use briefwire_protocol::{SCHEMA_VERSION, WorkflowName};
use chrono::{DateTime, Utc};

use super::{Command, Entry, Event, Order, Run};
use crate::{Flows, Spec, Step};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DamagedLog {
    #[error(
        "the run's log does not start with its request; restore the broker's store from a backup"
    )]
    NoRequest,
    #[error("the run's log has format {0}, which is newer than this program; upgrade Briefwire")]
    Newer(u32),
    #[error("the run is of the workflow `{0}`, which this program lacks; upgrade Briefwire")]
    UnknownWorkflow(WorkflowName),
}

/// What to do with an event.
#[derive(Debug, PartialEq)]
pub enum Admission {
    /// Append this entry, then carry out its commands.
    New(Entry),
    /// It is logged already. Carry out this entry's commands again: a crash may have lost them.
    Repeat(Entry),
    /// It is late, or answers nothing.
    Stale,
    /// Another request has this run's id.
    IdTaken,
    /// A person's answers fit no open question, for this reason. They must not vanish unseen.
    Refused(String),
}

impl Run {
    /// None for an empty log.
    pub fn replay(flows: &impl Flows, log: &[Entry]) -> Result<Option<Self>, DamagedLog> {
        if let Some(entry) = log.iter().find(|entry| entry.format_version > SCHEMA_VERSION) {
            return Err(DamagedLog::Newer(entry.format_version));
        }
        let Some(first) = log.first() else { return Ok(None) };
        let mut run = Self::begin(flows, first.spec().ok_or(DamagedLog::NoRequest)?, first.at)?;
        log.iter().for_each(|entry| run.apply(entry));
        Ok(Some(run))
    }

    /// Takes in the next entry of its log.
    pub fn apply(&mut self, entry: &Entry) {
        self.apply_event(&entry.event, entry.at);
        entry.commands.iter().for_each(|command| self.apply_command(command));
    }

    fn begin(flows: &impl Flows, spec: &Spec, at: DateTime<Utc>) -> Result<Self, DamagedLog> {
        let name = &spec.parameters.workflow;
        let flow = flows.flow(name).ok_or_else(|| DamagedLog::UnknownWorkflow(name.clone()))?;
        Ok(Self::new(flow, spec, at))
    }

    /// Decides on an event, given the run's whole log.
    pub fn admit(
        flows: &impl Flows,
        log: &[Entry],
        event: Event,
        at: DateTime<Utc>,
    ) -> Result<Admission, DamagedLog> {
        let run = match (Self::replay(flows, log)?, &event) {
            (Some(run), _) => run,
            (None, Event::Requested(spec)) => Self::begin(flows, spec, at)?,
            (None, Event::Answered { .. }) => {
                return Ok(Admission::Refused("there is no such run; see `briefwire runs`".into()));
            }
            (None, _) => return Ok(Admission::Stale),
        };
        Ok(run.admit_after(log, event, at))
    }

    /// The same, for the run that `log` has led to.
    pub fn admit_after(mut self, log: &[Entry], event: Event, at: DateTime<Utc>) -> Admission {
        let logged = log.iter().find(|entry| same_input(&entry.event, &event));
        if let Some(logged) = logged.or_else(|| self.maybe_unsent(log, &event)) {
            let mut entry = logged.clone();
            entry.commands.retain(|command| self.is_still_needed(command));
            return Admission::Repeat(entry);
        }
        let new = |event, commands| Entry { format_version: SCHEMA_VERSION, at, event, commands };
        if let Some(event) = self.spending_in(&event) {
            return Admission::New(new(event, Vec::new()));
        }
        let wanted = match &event {
            Event::Spent { .. } => false,
            Event::Requested(_) if !log.is_empty() => return Admission::IdTaken,
            Event::Requested(_) | Event::Checked { .. } | Event::Cancelled { .. } => true,
            Event::BriefPaused { .. } => self.awaits_briefs(),
            Event::Retried { .. } => self.has_failed(),
            Event::Delivered { task, attempt, .. } => self.awaits(task, *attempt).is_some(),
            Event::Answered { given, .. } => match self.refuses(given) {
                Some(reason) => return Admission::Refused(reason),
                None => true,
            },
            Event::Reported { child, resumptions, .. } => {
                *resumptions == self.resumptions()
                    && self.open_briefs().any(|(open, ..)| open == *child)
            }
            // A later timer stands in for one that was lost.
            Event::Woken { due } => self.outage.wake.is_some_and(|wake| wake <= *due),
            Event::Resolved { decision, .. } => {
                self.open_escalation().is_some_and(|open| open.takes(decision))
            }
        };
        if !wanted || (self.done.is_some() && !matches!(event, Event::Retried { .. })) {
            return Admission::Stale;
        }
        self.apply_event(&event, at);
        let commands = Step::decide(self, &event, at);
        if commands.is_empty() && matches!(event, Event::Checked { .. } | Event::BriefPaused { .. })
        {
            return Admission::Stale;
        }
        Admission::New(new(event, commands))
    }

    /// A stopped attempt's output is too late, but its calls are paid for.
    fn spending_in(&self, event: &Event) -> Option<Event> {
        let Event::Delivered { task, attempt, delivery } = event else { return None };
        let state = self.tasks.get(task).filter(|it| it.order.attempt == *attempt)?;
        (state.unreported.contains(attempt) && !delivery.calls.is_empty())
            .then(|| Event::Spent { task: task.clone(), calls: delivery.calls.clone() })
    }

    /// The logged commands that still matter, for a broker that has the log and has lost the rest.
    pub fn outstanding(&self, log: &[Entry]) -> Vec<Entry> {
        let matters = |command: &Command| match command {
            Command::Assign(_)
            | Command::Wake { .. }
            | Command::Finish(_)
            | Command::Reopen { .. } => self.is_still_needed(command),
            _ => false,
        };
        let mut entries = log.to_vec();
        entries.iter_mut().for_each(|entry| entry.commands.retain(matters));
        // It is late by the time that was lost, which then counts against no deadline.
        if let Some(last) = entries.last_mut().filter(|_| self.done.is_none()) {
            last.commands.push(Command::Watch { due: last.at });
        }
        entries
    }

    /// What no redelivery sends if a power cut has taken the output that would have. `announced` is
    /// the number of the last escalation that is stored, and `is_lost` is told when an order was given.
    pub fn unsent(
        &self,
        log: &[Entry],
        announced: u32,
        is_lost: impl Fn(&Order, DateTime<Utc>) -> bool,
    ) -> Vec<Entry> {
        let unsent = |entry: &Entry| {
            let is_unsent = |command: &&Command| match command {
                Command::Assign(order) => self.is_still_needed(command) && is_lost(order, entry.at),
                Command::Escalate { escalation, .. } => escalation.number > announced,
                Command::Wake { .. } | Command::Finish(_) => self.is_still_needed(command),
                _ => false,
            };
            let commands = Vec::from_iter(entry.commands.iter().filter(is_unsent).cloned());
            (!commands.is_empty()).then(|| Entry { commands, ..entry.clone() })
        };
        log.iter().filter_map(unsent).collect()
    }

    /// One replica may find nothing to do at a check and clear its timer, while another logs a
    /// decision on it and dies. No redelivery fixes that, so the next timer does.
    fn maybe_unsent<'a>(&self, log: &'a [Entry], event: &Event) -> Option<&'a Entry> {
        let Event::Woken { due } = event else { return None };
        // The same holds for a report, and for the start of a run that no request began.
        let check = log.iter().rfind(|entry| match entry.event {
            Event::Checked { .. } | Event::Reported { .. } | Event::BriefPaused { .. } => true,
            Event::Requested(_) | Event::Retried { .. } => self.spec.parent.is_some(),
            _ => false,
        })?;
        let is_next = *due <= check.at + self.spec.policy.check_interval(&self.agents());
        let ends_it = matches!(check.commands.last(), Some(end @ Command::Finish(_)) if self.is_still_needed(end));
        (self.outage.wake != Some(*due) && (is_next || ends_it)).then_some(check)
    }

    /// Sending a finished task again would repeat its work.
    fn is_still_needed(&self, command: &Command) -> bool {
        match command {
            Command::Assign(order) => self.awaits(&order.task, order.attempt).is_some(),
            Command::Wake { due } => self.outage.wake == Some(*due),
            Command::Finish(done) => self.done.as_ref() == Some(done),
            Command::Watch { .. } => self.done.is_none(),
            // Any check of the run starts the briefs that are missing.
            Command::StartBrief(_) => false,
            _ => true,
        }
    }
}

/// Whether two events are one input, whatever else they hold. A task's first result wins.
fn same_input(logged: &Event, new: &Event) -> bool {
    match (logged, new) {
        (Event::Requested(a), Event::Requested(b)) => a.fingerprint == b.fingerprint,
        (
            Event::Delivered { task: a, attempt: m, .. },
            Event::Delivered { task: b, attempt: n, .. },
        ) => (a, m) == (b, n),
        (
            Event::Resolved { message: a, .. } | Event::Retried { message: a, .. },
            Event::Resolved { message: b, .. } | Event::Retried { message: b, .. },
        )
        | (Event::Answered { message: a, .. }, Event::Answered { message: b, .. }) => a == b,
        (Event::Woken { due: a }, Event::Woken { due: b })
        | (Event::Checked { due: a, .. }, Event::Checked { due: b, .. }) => a == b,
        (
            Event::Reported { child: a, resumptions: m, .. },
            Event::Reported { child: b, resumptions: n, .. },
        ) => (a, m) == (b, n),
        (Event::Cancelled { .. }, Event::Cancelled { .. }) => true,
        _ => false,
    }
}
