//! What a log adds up to.

use std::collections::BTreeMap;

use briefwire_schemas::{
    AgentStatus, Area, BlobRef, Delivery, DeliveryStatus, Done, Escalation, Evaluation, Failure,
    FailureClass, ModelCall, Output, SCHEMA_VERSION, TaskId, Usage,
};
use chrono::{DateTime, Utc};

use super::step::Step;
use super::{Cause, Command, Entry, Event, Order, Spec};

#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    pub(super) spec: Spec,
    pub(super) tasks: BTreeMap<TaskId, TaskState>,
    pub(super) escalations: Vec<Escalation>,
    pub(super) waiting: bool,
    pub(super) best: Option<Candidate>,
    pub(super) full_retries: u32,
    pub(super) claims_rejected: usize,
    pub(super) usage: Usage,
    pub(super) budget_reached: bool,
    /// When a paused task is next tried.
    pub(super) wake: Option<DateTime<Utc>>,
    pub(super) wakes_in_a_row: u32,
    /// Why the run goes on without web search.
    pub(super) search_given_up: Option<String>,
    pub(super) done: Option<Done>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct TaskState {
    pub order: Order,
    pub status: AgentStatus,
    /// The last delivery with an output. It stands when a revision fails.
    pub result: Option<Delivery>,
    pub failure: Option<Failure>,
    pub failures_in_a_row: u32,
    pub revisions: u32,
    /// Of all attempts.
    pub usage: Usage,
    pub calls: Vec<ModelCall>,
}

impl TaskState {
    pub fn is_unfinished(&self) -> bool {
        matches!(self.status, AgentStatus::Running | AgentStatus::Paused)
    }
}

/// A draft that the gate has scored, with what went into it.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Candidate {
    pub dossier: BlobRef,
    pub draft: BlobRef,
    pub reports: BTreeMap<Area, BlobRef>,
    pub evaluation: Evaluation,
    pub caveats: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DamagedLog {
    #[error(
        "the run's log does not start with its request; restore the broker's store from a backup"
    )]
    NoRequest,
    #[error("the run's log has format {0}, which is newer than this program; upgrade Briefwire")]
    Newer(u32),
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
}

impl Run {
    /// None for an empty log.
    pub fn replay(log: &[Entry]) -> Result<Option<Self>, DamagedLog> {
        if let Some(entry) = log.iter().find(|entry| entry.format_version > SCHEMA_VERSION) {
            return Err(DamagedLog::Newer(entry.format_version));
        }
        let Some(first) = log.first() else { return Ok(None) };
        let Event::BriefRequested(spec) = &first.event else { return Err(DamagedLog::NoRequest) };
        let mut run = Self::new(spec);
        for entry in log {
            run.apply_event(&entry.event);
            entry.commands.iter().for_each(|command| run.apply_command(command));
        }
        Ok(Some(run))
    }

    /// Decides on an event, given the run's whole log.
    pub fn admit(log: &[Entry], event: Event, at: DateTime<Utc>) -> Result<Admission, DamagedLog> {
        let mut run = match (Self::replay(log)?, &event) {
            (Some(run), _) => run,
            (None, Event::BriefRequested(spec)) => Self::new(spec),
            (None, _) => return Ok(Admission::Stale),
        };
        if let Some(logged) = log.iter().find(|entry| same_input(&entry.event, &event)) {
            let mut entry = logged.clone();
            entry.commands.retain(|command| run.still_wants(command));
            return Ok(Admission::Repeat(entry));
        }
        let wanted = match &event {
            Event::BriefRequested(_) if !log.is_empty() => return Ok(Admission::IdTaken),
            Event::BriefRequested(_) | Event::Cancelled => true,
            Event::Delivered { task, attempt, .. } => run.awaits(task, *attempt).is_some(),
            Event::Woken { due } => run.wake == Some(*due),
            Event::Resolved { escalation, action, choice, .. } => {
                run.open_escalation().is_some_and(|open| {
                    open.decision(*action, *choice).is_some()
                        && escalation.is_none_or(|number| number == open.number)
                })
            }
        };
        if !wanted || run.done.is_some() {
            return Ok(Admission::Stale);
        }
        run.apply_event(&event);
        let commands = Step::decide(run, &event, at);
        Ok(Admission::New(Entry { format_version: SCHEMA_VERSION, at, event, commands }))
    }

    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The order that this attempt would answer, if the run waits for it.
    fn awaits(&self, task: &TaskId, attempt: u32) -> Option<&Order> {
        let state = self.tasks.get(task)?;
        (state.status == AgentStatus::Running && state.order.attempt == attempt)
            .then_some(&state.order)
    }

    fn new(spec: &Spec) -> Self {
        Self {
            spec: spec.clone(),
            tasks: BTreeMap::new(),
            escalations: Vec::new(),
            waiting: false,
            best: None,
            full_retries: 0,
            claims_rejected: 0,
            usage: Usage::default(),
            budget_reached: false,
            wake: None,
            wakes_in_a_row: 0,
            search_given_up: None,
            done: None,
        }
    }

    /// Sending a finished task again would repeat its work.
    fn still_wants(&self, command: &Command) -> bool {
        match command {
            Command::Assign(order) => self.awaits(&order.task, order.attempt).is_some(),
            Command::Wake { due } => self.wake == Some(*due),
            Command::Block { .. }
            | Command::Escalate { .. }
            | Command::Resume
            | Command::GiveUpSearch { .. }
            | Command::Finish(_) => true,
        }
    }

    fn apply_event(&mut self, event: &Event) {
        match event {
            Event::BriefRequested(_) | Event::Cancelled => {}
            Event::Resolved { .. } => self.waiting = false,
            Event::Woken { .. } => self.wake = None,
            Event::Delivered { task, delivery, .. } => self.apply_delivery(task, delivery),
        }
    }

    fn apply_delivery(&mut self, task: &TaskId, delivery: &Delivery) {
        self.usage += delivery.usage;
        self.claims_rejected += delivery.rejected.len();
        let Some(state) = self.tasks.get_mut(task) else { return };
        self.budget_reached |= delivery.budget_reached;
        state.usage += delivery.usage;
        state.calls.extend(delivery.calls.iter().cloned());
        state.failure = delivery.error.clone();
        let is_outage = state.failure.as_ref().is_some_and(|f| f.class == FailureClass::Outage);
        if is_outage && !state.order.without_search {
            state.status = AgentStatus::Paused;
            return;
        }
        if state.order.cause == Cause::Resumed {
            self.wakes_in_a_row = 0;
        }
        if delivery.output.is_none() {
            state.status = AgentStatus::Pending;
            state.failures_in_a_row += 1;
            return;
        }
        let partial = delivery.status == DeliveryStatus::Partial;
        state.status = if partial { AgentStatus::Partial } else { AgentStatus::Complete };
        state.failures_in_a_row = 0;
        state.result = Some(delivery.clone());
        if let (Some(Output::Evaluation(evaluation)), Some(draft), Some(dossier)) =
            (&delivery.output, self.draft(), self.full_dossier())
        {
            let rank = |evaluation: &Evaluation| (evaluation.verdict, evaluation.score);
            if self.best.as_ref().is_none_or(|best| rank(evaluation) >= rank(&best.evaluation)) {
                let (reports, caveats) = (self.reports(), self.caveats(evaluation));
                self.best = Some(Candidate {
                    dossier,
                    draft,
                    reports,
                    evaluation: evaluation.clone(),
                    caveats,
                });
            }
        }
    }

    pub(super) fn apply_command(&mut self, command: &Command) {
        match command {
            Command::Assign(order) => {
                let state = self.tasks.entry(order.task.clone()).or_insert_with(|| TaskState {
                    order: Order::clone(order),
                    status: AgentStatus::Running,
                    result: None,
                    failure: None,
                    failures_in_a_row: 0,
                    revisions: 0,
                    usage: Usage::default(),
                    calls: Vec::new(),
                });
                state.order = Order::clone(order);
                state.status = AgentStatus::Running;
                if !matches!(order.cause, Cause::Retry | Cause::Resumed) {
                    state.failures_in_a_row = 0;
                }
                state.revisions += u32::from(order.cause == Cause::Revision);
                self.full_retries += u32::from(order.cause == Cause::FullRetry);
            }
            Command::Block { task } => {
                self.tasks
                    .entry(task.clone())
                    .and_modify(|state| state.status = AgentStatus::Blocked);
            }
            Command::Escalate { escalation, .. } => {
                self.waiting = !escalation.actions.is_empty();
                self.escalations.push(escalation.clone());
            }
            Command::Wake { due } => {
                self.wake = Some(*due);
                self.wakes_in_a_row += 1;
            }
            Command::Resume => self.waiting = false,
            Command::GiveUpSearch { cause } => self.search_given_up = Some(cause.clone()),
            Command::Finish(done) => {
                for state in self.tasks.values_mut().filter(|state| state.is_unfinished()) {
                    state.status = AgentStatus::Stopped;
                }
                self.waiting = false;
                self.done = Some(done.clone());
            }
        }
    }

    pub(super) fn open_escalation(&self) -> Option<&Escalation> {
        self.escalations.last().filter(|_| self.waiting)
    }
}

/// Whether two events are one input, whatever else they hold. A task's first result wins.
fn same_input(logged: &Event, new: &Event) -> bool {
    match (logged, new) {
        (Event::BriefRequested(a), Event::BriefRequested(b)) => a.fingerprint == b.fingerprint,
        (
            Event::Delivered { task: a, attempt: m, .. },
            Event::Delivered { task: b, attempt: n, .. },
        ) => (a, m) == (b, n),
        (Event::Resolved { message: a, .. }, Event::Resolved { message: b, .. }) => a == b,
        (Event::Woken { due: a }, Event::Woken { due: b }) => a == b,
        (Event::Cancelled, Event::Cancelled) => true,
        _ => false,
    }
}
