//! What a log adds up to.

use std::collections::BTreeMap;

use briefwire_schemas::decision::Gist;
use briefwire_schemas::landscape::Seat;
use briefwire_schemas::{
    AgentStatus, Area, BlobRef, Decision, Delivery, DeliveryStatus, Done, Escalation,
    EscalationReason, Evaluation, Failure, FailureClass, ModelCall, Output, Question, Ruling,
    TaskId, Usage,
};
use chrono::{DateTime, TimeDelta, Utc};

use super::{Cause, Command, Event, Order, Spec};

#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    pub(crate) spec: Spec,
    pub(crate) tasks: BTreeMap<TaskId, TaskState>,
    pub(crate) seats: Vec<Seat>,
    pub(crate) escalations: Vec<Escalation>,
    pub(crate) waiting: bool,
    pub(crate) rulings: Vec<Ruling>,
    /// As typed, by the question's id.
    pub(crate) answers: BTreeMap<String, String>,
    pub(crate) asked: Vec<Question>,
    /// A person ended a round of questions early, and so wants no more of them.
    pub(crate) was_cut_short: bool,
    pub(crate) best: Option<Candidate>,
    pub(crate) full_retries: u32,
    pub(crate) rebuilds: u32,
    pub(crate) transitions: u32,
    pub(crate) claims_rejected: usize,
    pub(crate) usage: Usage,
    /// The allowances of withdrawn attempts, which may have been spent.
    pub(crate) forfeited_usd: f64,
    pub(crate) budget_reached: bool,
    pub(crate) clock: Clock,
    pub(crate) hurried: bool,
    /// When a paused task is next tried.
    pub(crate) wake: Option<DateTime<Utc>>,
    pub(crate) wakes_in_a_row: u32,
    /// Why the run goes on without web search.
    pub(crate) search_given_up: Option<String>,
    pub(crate) done: Option<Done>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Clock {
    pub started: DateTime<Utc>,
    /// Of the last event.
    pub now: DateTime<Utc>,
    /// What counts against the run's deadline.
    pub active: TimeDelta,
    /// When the last time without an orchestrator ended.
    pub excused: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TaskState {
    pub order: Order,
    pub ordered_at: DateTime<Utc>,
    pub status: AgentStatus,
    /// The last delivery with an output. It stands when a revision fails.
    pub result: Option<Delivery>,
    pub failure: Option<Failure>,
    pub failures_in_a_row: u32,
    /// How each attempt ended, by its number.
    pub endings: Vec<(u32, String)>,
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
pub(crate) struct Candidate {
    pub dossier: BlobRef,
    pub draft: BlobRef,
    pub reports: BTreeMap<Area, BlobRef>,
    pub evaluation: Evaluation,
    pub caveats: Vec<String>,
    pub gist: Option<Gist>,
}

impl Run {
    pub(crate) fn new(spec: &Spec, at: DateTime<Utc>) -> Self {
        let mut run = Self {
            spec: spec.clone(),
            tasks: BTreeMap::new(),
            seats: Vec::new(),
            escalations: Vec::new(),
            waiting: false,
            rulings: Vec::new(),
            answers: spec.ask.answers(),
            asked: Vec::new(),
            was_cut_short: false,
            best: None,
            full_retries: 0,
            rebuilds: 0,
            transitions: 0,
            claims_rejected: 0,
            usage: Usage::default(),
            forfeited_usd: 0.0,
            budget_reached: false,
            clock: Clock { started: at, now: at, active: TimeDelta::zero(), excused: None },
            hurried: false,
            wake: None,
            wakes_in_a_row: 0,
            search_given_up: None,
            done: None,
        };
        spec.inherited.iter().for_each(|inheritance| run.inherit(inheritance));
        run
    }

    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The orders that the run waits on.
    pub fn open_orders(&self) -> impl Iterator<Item = &Order> {
        let running = self.tasks.values().filter(|state| state.status == AgentStatus::Running);
        running.map(|state| &state.order)
    }

    /// The order that this attempt would answer, if the run waits for it.
    pub(crate) fn awaits(&self, task: &TaskId, attempt: u32) -> Option<&Order> {
        self.open_orders().find(|order| order.task == *task && order.attempt == attempt)
    }

    pub fn open_escalation(&self) -> Option<&Escalation> {
        self.escalations.last().filter(|_| self.waiting)
    }

    pub(crate) fn waits_on(&self, reason: EscalationReason) -> bool {
        self.open_escalation().is_some_and(|open| open.reason == reason)
    }

    pub(crate) fn apply_event(&mut self, event: &Event, at: DateTime<Utc>) {
        // An outage may last for days, and trying the service all that time is no loop.
        let is_paused = self.wakes_in_a_row > 0 && self.waiting;
        self.transitions += u32::from(!is_paused && !matches!(event, Event::Answered { .. }));
        // Each brief has a deadline of its own.
        if !self.waiting && !self.awaits_briefs() {
            self.clock.active += (at - self.clock.now).max(TimeDelta::zero());
        }
        self.clock.now = at;
        match event {
            Event::BriefRequested(_) | Event::Checked { .. } | Event::Cancelled { .. } => {}
            Event::Resolved { decision, .. } => self.apply_decision(decision),
            Event::Answered { given, .. } => self.apply_answers(given),
            Event::Woken { .. } => self.wake = None,
            Event::Reported { seat, report } => {
                self.usage += report.usage;
                self.seats
                    .get_mut(*seat)
                    .into_iter()
                    .for_each(|it| it.report = Some((**report).clone()));
            }
            Event::Delivered { task, delivery, .. } => self.apply_delivery(task, delivery),
        }
    }

    fn apply_decision(&mut self, decision: &Decision) {
        self.waiting = false;
        let Some(escalation) = self.escalations.last() else { return };
        self.was_cut_short |= escalation.reason == EscalationReason::Questions;
        let question = match (escalation.reason, escalation.details.first()) {
            (EscalationReason::MaterialConflict, Some(note)) => note,
            _ => &escalation.summary,
        };
        let chosen = decision.choice.and_then(|n| escalation.choices.get(n.checked_sub(1)?));
        self.rulings.push(Ruling {
            at: self.clock.now,
            reason: escalation.reason,
            question: question.clone(),
            decision: Decision { escalation: Some(escalation.number), ..decision.clone() },
            chosen: chosen.cloned(),
        });
    }

    pub(crate) fn apply_delivery(&mut self, task: &TaskId, delivery: &Delivery) {
        self.usage += delivery.usage;
        self.claims_rejected += delivery.rejected.len();
        let Some(state) = self.tasks.get_mut(task) else { return };
        self.budget_reached |= delivery.budget_reached;
        state.usage += delivery.usage;
        state.calls.extend(delivery.calls.iter().cloned());
        state.failure = delivery.error.clone();
        let ending = state.failure.as_ref().map_or("delivered", |failure| &failure.message);
        state.endings.push((state.order.attempt, ending.to_owned()));
        let is_outage = state.failure.as_ref().is_some_and(|f| f.class == FailureClass::Outage);
        if is_outage && !state.order.without_search {
            state.status = AgentStatus::Paused;
            return;
        }
        if state.order.cause == Cause::Resumed {
            self.wakes_in_a_row = 0;
        }
        if delivery.status == DeliveryStatus::Error {
            state.status = AgentStatus::Pending;
            state.failures_in_a_row += 1;
            return;
        }
        let partial = delivery.status == DeliveryStatus::Partial;
        state.status = if partial { AgentStatus::Partial } else { AgentStatus::Complete };
        state.failures_in_a_row = 0;
        state.result = Some(delivery.clone());
        if let Some(Output::Evaluation(evaluation)) = &delivery.output {
            self.keep_if_best(evaluation);
        }
    }

    fn keep_if_best(&mut self, evaluation: &Evaluation) {
        let (Some(draft), Some(dossier)) = (self.draft(), self.full_dossier()) else { return };
        let rank = |evaluation: &Evaluation| (evaluation.verdict, evaluation.score);
        if self.best.as_ref().is_none_or(|best| rank(evaluation) >= rank(&best.evaluation)) {
            let (reports, caveats) = (self.reports(), self.caveats(evaluation));
            let evaluation = evaluation.clone();
            self.best =
                Some(Candidate { dossier, draft, reports, evaluation, caveats, gist: self.gist() });
        }
    }

    pub(crate) fn apply_command(&mut self, command: &Command) {
        match command {
            Command::Assign(order) => self.apply_order(order),
            Command::Commission(seat) => self.seats.push((**seat).clone()),
            Command::Withdraw { task, attempt, failure } => {
                let Some(state) = self.tasks.get_mut(task) else { return };
                self.forfeited_usd += state.order.allowance_usd.unwrap_or_default();
                state.status = AgentStatus::Stopped;
                let ending = failure.as_ref().map_or("withdrawn", |failure| &failure.message);
                state.endings.push((*attempt, ending.to_owned()));
                if failure.is_some() {
                    (state.status, state.failure) = (AgentStatus::Pending, failure.clone());
                    state.failures_in_a_row += 1;
                }
            }
            Command::Block { task } => {
                self.tasks
                    .entry(task.clone())
                    .and_modify(|state| state.status = AgentStatus::Blocked);
            }
            Command::Escalate { escalation, .. } => {
                self.waiting = !escalation.actions.is_empty();
                if escalation.reason == EscalationReason::RunDeadline {
                    self.clock.active = TimeDelta::zero();
                }
                self.asked.extend(escalation.questions.iter().cloned());
                self.escalations.push(escalation.clone());
            }
            Command::Wake { due } => {
                self.wake = Some(*due);
                self.wakes_in_a_row += 1;
            }
            Command::Watch { .. } => {}
            Command::Excuse { since } => {
                let active = self.clock.active - (self.clock.now - *since);
                self.clock.active = active.max(TimeDelta::zero());
                self.clock.excused = Some(self.clock.now);
            }
            Command::Rebuild { .. } => {
                for state in self.tasks.values_mut() {
                    (state.status, state.result, state.failure) =
                        (AgentStatus::Pending, None, None);
                }
                (self.best, self.waiting, self.wake, self.wakes_in_a_row) = (None, false, None, 0);
                self.rebuilds += 1;
            }
            Command::Hurry => self.hurried = true,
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

    pub(crate) fn apply_order(&mut self, order: &Order) {
        let ordered_at = self.clock.now;
        let state = self.tasks.entry(order.task.clone()).or_insert_with(|| TaskState {
            order: order.clone(),
            ordered_at,
            status: AgentStatus::Running,
            result: None,
            failure: None,
            failures_in_a_row: 0,
            endings: Vec::new(),
            revisions: 0,
            usage: Usage::default(),
            calls: Vec::new(),
        });
        (state.order, state.ordered_at) = (order.clone(), ordered_at);
        state.status = AgentStatus::Running;
        if !order.cause.follows_failure() {
            state.failures_in_a_row = 0;
        }
        state.revisions += u32::from(order.cause == Cause::Revision);
        self.full_retries += u32::from(order.cause == Cause::FullRetry);
    }
}
