//! What a log adds up to.

use std::collections::BTreeMap;

use briefwire_schemas::{
    Agent, AgentStatus, Area, BlobRef, Conflict, Delivery, DeliveryStatus, Done, EVALUATOR,
    Escalation, Evaluation, Failure, Output, RECONCILER, RESEARCHER, SCHEMA_VERSION, TaskId, Usage,
    Verdict, WRITER,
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
}

/// A draft that the gate has scored, with what went into it.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Candidate {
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
            Event::Resolved { escalation, action, .. } => {
                run.open_escalation().is_some_and(|open| {
                    open.actions.contains(action)
                        && escalation.is_none_or(|number| number == open.number)
                })
            }
        };
        if !wanted || run.done.is_some() {
            return Ok(Admission::Stale);
        }
        run.apply_event(&event);
        let commands = Step::decide(run, &event);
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
            done: None,
        }
    }

    /// Sending a finished task again would repeat its work.
    fn still_wants(&self, command: &Command) -> bool {
        match command {
            Command::Assign(order) => self.awaits(&order.task, order.attempt).is_some(),
            Command::Block { .. } | Command::Escalate { .. } | Command::Finish(_) => true,
        }
    }

    fn apply_event(&mut self, event: &Event) {
        match event {
            Event::BriefRequested(_) | Event::Cancelled => {}
            Event::Resolved { .. } => self.waiting = false,
            Event::Delivered { task, delivery, .. } => self.apply_delivery(task, delivery),
        }
    }

    fn apply_delivery(&mut self, task: &TaskId, delivery: &Delivery) {
        self.usage += delivery.usage;
        self.claims_rejected += delivery.rejected.len();
        let Some(state) = self.tasks.get_mut(task) else { return };
        state.failure = delivery.error.clone();
        if delivery.output.is_none() {
            state.status = AgentStatus::Pending;
            state.failures_in_a_row += 1;
            return;
        }
        let partial = delivery.status == DeliveryStatus::Partial;
        state.status = if partial { AgentStatus::Partial } else { AgentStatus::Complete };
        state.failures_in_a_row = 0;
        state.result = Some(delivery.clone());
        if let (Some(Output::Evaluation(evaluation)), Some(draft)) =
            (&delivery.output, self.draft())
        {
            let rank = |evaluation: &Evaluation| (evaluation.verdict, evaluation.score);
            if self.best.as_ref().is_none_or(|best| rank(evaluation) >= rank(&best.evaluation)) {
                let (reports, caveats) = (self.reports(), self.caveats(evaluation));
                self.best =
                    Some(Candidate { draft, reports, evaluation: evaluation.clone(), caveats });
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
                });
                state.order = Order::clone(order);
                state.status = AgentStatus::Running;
                if order.cause != Cause::Retry {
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
            Command::Finish(done) => {
                for state in
                    self.tasks.values_mut().filter(|state| state.status == AgentStatus::Running)
                {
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

    pub(super) fn task(&self, agent: &Agent) -> Option<&TaskState> {
        self.tasks.get(&TaskId::of(agent))
    }

    pub(super) fn output(&self, agent: &Agent) -> Option<&Output> {
        self.task(agent)?.result.as_ref()?.output.as_ref()
    }

    pub(super) fn dossier(&self) -> Option<BlobRef> {
        let Output::Dossier { dossier } = self.output(&RESEARCHER)? else { return None };
        Some(dossier.clone())
    }

    pub(super) fn reports(&self) -> BTreeMap<Area, BlobRef> {
        let report = |area: Area| match self.output(area.agent())? {
            Output::Report { report, .. } => Some((area, report.clone())),
            _ => None,
        };
        Area::ALL.into_iter().filter_map(report).collect()
    }

    pub(super) fn conflicts(&self) -> &[Conflict] {
        match self.output(&RECONCILER) {
            Some(Output::Ledger { conflicts, .. }) => conflicts,
            _ => &[],
        }
    }

    pub(super) fn draft(&self) -> Option<BlobRef> {
        let Output::Draft { draft } = self.output(&WRITER)? else { return None };
        Some(draft.clone())
    }

    pub(super) fn evaluation(&self) -> Option<&Evaluation> {
        let Output::Evaluation(evaluation) = self.output(&EVALUATOR)? else { return None };
        Some(evaluation)
    }

    pub(super) fn verdict(&self) -> Option<Verdict> {
        self.evaluation().map(|evaluation| evaluation.verdict)
    }

    /// The list of source texts, once the bundle is stored.
    pub fn bundle_sources(&self) -> Option<&BlobRef> {
        let Output::Bundle { sources, .. } = self.output(&briefwire_schemas::PUBLISHER)? else {
            return None;
        };
        Some(sources)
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
        (Event::Cancelled, Event::Cancelled) => true,
        _ => false,
    }
}
