//! What a log adds up to.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_protocol::{
    Agent, AgentStatus, BlobRef, ChildBrief, Decision, Delivery, DeliveryStatus, Done, Escalation,
    EscalationReason, Evaluation, Failure, LoggedDecision, ModelCall, Opaque, Output, Question,
    SHARED_AGENTS, TaskId, Usage,
};
use chrono::{DateTime, TimeDelta, Utc};

use super::outage::{Outage, Service};
use super::{Cause, Command, Event, Order, Spec};
use crate::Flow;

#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    pub flow: &'static dyn Flow,
    pub spec: Spec,
    pub tasks: BTreeMap<TaskId, TaskState>,
    pub children: Vec<ChildBrief>,
    pub(crate) escalations: Vec<Escalation>,
    /// The number of its last escalation. Those that tell of a pause for the model are not listed above.
    pub(crate) raised: u32,
    pub waiting: bool,
    pub(crate) rulings: Vec<LoggedDecision>,
    /// As typed, by the question's id.
    pub answers: BTreeMap<String, String>,
    pub asked: Vec<Question>,
    /// A person ended a round of questions early, and so wants no more of them.
    pub was_cut_short: bool,
    pub best: Option<ScoredDraft>,
    pub(crate) full_retries: u32,
    pub(crate) rebuilds: u32,
    pub(crate) transitions: u32,
    pub(crate) claims_rejected: usize,
    pub(crate) usage: Usage,
    pub(crate) budget_reached: bool,
    pub(crate) clock: Clock,
    pub(crate) is_past_deadline: bool,
    pub(crate) outage: Outage,
    /// How many orders it has given.
    pub(crate) orders: u32,
    pub(crate) last_delivered: Option<TaskId>,
    /// The cap on its steps ended it, in place of the orders that were to follow.
    pub(crate) was_cut_off: bool,
    /// The messages that have resumed it after a failure.
    pub(crate) retries: BTreeSet<String>,
    /// Why the run goes on without web search.
    pub(crate) search_given_up: Option<String>,
    pub done: Option<Done>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Clock {
    pub started: DateTime<Utc>,
    /// Of the last event.
    pub now: DateTime<Utc>,
    /// What counts against the run's deadline.
    pub active: TimeDelta,
    /// When the last time without an orchestrator ended.
    pub downtime_ended: Option<DateTime<Utc>>,
    /// When it was last resumed after a failure.
    pub retried: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TaskState {
    pub order: Order,
    pub ordered_at: DateTime<Utc>,
    /// Its order's place among all of the run's.
    pub place: u32,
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
    /// The service that its present attempt tries again, after a pause.
    pub(crate) tries: Option<Service>,
    /// How many of its attempts only took up an earlier one.
    pub resumed: u32,
    /// Attempts that were stopped, and whose calls no delivery has reported.
    pub unreported: Vec<u32>,
    /// The allowance of such an attempt, which may have been spent.
    pub unreported_usd: f64,
}

impl TaskState {
    pub fn is_unfinished(&self) -> bool {
        matches!(self.status, AgentStatus::Running | AgentStatus::Paused)
    }

    fn stop(&mut self) {
        if self.status == AgentStatus::Running {
            self.unreported.push(self.order.attempt);
            self.unreported_usd = self.order.allowance_usd.unwrap_or_default();
        }
        self.status = AgentStatus::Stopped;
    }
}

/// A draft that the gate has scored, with what went into it.
#[derive(Debug, Clone, PartialEq)]
pub struct ScoredDraft {
    pub dossier: BlobRef,
    pub draft: BlobRef,
    /// Those of the workflow's own agents.
    pub outputs: BTreeMap<TaskId, Opaque>,
    pub evaluation: Evaluation,
    pub caveats: Vec<String>,
    pub gist: Option<serde_json::Value>,
}

impl Run {
    pub(crate) fn new(flow: &'static dyn Flow, spec: &Spec, at: DateTime<Utc>) -> Self {
        let mut run = Self {
            flow,
            spec: spec.clone(),
            tasks: BTreeMap::new(),
            children: Vec::new(),
            escalations: Vec::new(),
            raised: 0,
            waiting: false,
            rulings: Vec::new(),
            answers: spec.parameters.answers(),
            asked: Vec::new(),
            was_cut_short: false,
            best: None,
            full_retries: 0,
            rebuilds: 0,
            transitions: 0,
            claims_rejected: 0,
            usage: Usage::default(),
            budget_reached: false,
            clock: Clock { started: at, now: at, ..Clock::default() },
            is_past_deadline: false,
            outage: Outage::default(),
            orders: 0,
            last_delivered: None,
            was_cut_off: false,
            retries: BTreeSet::new(),
            search_given_up: None,
            done: None,
        };
        spec.inherited.iter().for_each(|reused| run.inherit(reused));
        run
    }

    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// In the order that they work.
    pub fn agents(&self) -> Vec<&'static Agent> {
        self.flow.stages(&self.spec.parameters).concat()
    }

    pub fn agent(&self, task: &TaskId) -> Option<&'static Agent> {
        let mut known = SHARED_AGENTS.into_iter().chain(self.flow.own_agents());
        known.find(|agent| agent.slug == task.as_str())
    }

    /// What messages call its result.
    pub fn noun(&self) -> &'static str {
        self.flow.description().noun
    }

    /// Whether code alone can bring it to an end.
    pub(crate) fn works_without_model(&self) -> bool {
        !self.flow.description().needs_model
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
        // It is no step, and leaves the time of a run's end as it is.
        if let Event::Spent { task, calls } = event {
            return self.apply_spending(task, calls);
        }
        // An outage may last for days, and trying the service all that time is no loop.
        let is_paused = self.is_paused();
        self.transitions += u32::from(!is_paused && !matches!(event, Event::Answered { .. }));
        // Each brief has a deadline of its own.
        if !self.waiting && !is_paused && !self.awaits_briefs() {
            self.clock.active += (at - self.clock.now).max(TimeDelta::zero());
        }
        self.clock.now = at;
        match event {
            Event::Requested(_)
            | Event::Checked { .. }
            | Event::Cancelled { .. }
            | Event::Spent { .. }
            | Event::BriefPaused { .. } => {}
            Event::Retried { message, policy, .. } => self.apply_retry(message, policy),
            Event::Resolved { decision, .. } => self.apply_decision(decision),
            Event::Answered { given, .. } => self.apply_answers(given),
            Event::Woken { .. } => self.outage.wake_up(at),
            Event::Reported { child, report, in_outage, .. } => {
                self.outage.has_failed_a_brief |= in_outage;
                self.usage += report.usage;
                if let Some(child) = self.children.get_mut(*child) {
                    child.report = Some((**report).clone());
                }
            }
            Event::Delivered { task, delivery, .. } => {
                self.apply_delivery(task, delivery);
                self.outage.model_down_since = self.model_down_after(task, delivery);
                self.last_delivered = Some(task.clone());
            }
        }
    }

    fn apply_spending(&mut self, task: &TaskId, calls: &[ModelCall]) {
        let Some(state) = self.tasks.get_mut(task) else { return };
        let usage = calls.iter().map(ModelCall::usage).sum();
        self.usage += usage;
        state.usage += usage;
        state.calls.extend(calls.iter().cloned());
        (state.unreported, state.unreported_usd) = Default::default();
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
        self.rulings.push(LoggedDecision {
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
        state.unreported.clear();
        state.failure = delivery.error.clone();
        let ending = state.failure.as_ref().map_or("delivered", |failure| &failure.message);
        state.endings.push((state.order.attempt, ending.to_owned()));
        let waits = match state.failure.as_ref().and_then(Service::of) {
            Some(Service::Search) => !state.order.without_search,
            Some(Service::Model) => self.spec.policy.outage_seconds > 0,
            None => false,
        };
        if waits {
            state.status = AgentStatus::Paused;
            return;
        }
        if state.order.cause == Cause::Resumed {
            self.outage.wakes_in_a_row = 0;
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
            let (outputs, caveats) = (self.own_outputs(), self.caveats(evaluation));
            let (evaluation, gist) = (evaluation.clone(), self.gist());
            self.best = Some(ScoredDraft { dossier, draft, outputs, evaluation, caveats, gist });
        }
    }

    pub(crate) fn apply_command(&mut self, command: &Command) {
        match command {
            Command::Assign(order) => self.apply_order(order),
            Command::StartBrief(child) => self.children.push((**child).clone()),
            Command::Withdraw { task, attempt, failure } => {
                let Some(state) = self.tasks.get_mut(task) else { return };
                state.stop();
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
            // It must not close a question that is open.
            Command::Escalate { escalation, .. }
                if escalation.reason == EscalationReason::ModelDown =>
            {
                (self.raised, self.outage.told) = (escalation.number, Some(self.clock.now));
            }
            Command::Escalate { escalation, .. } => {
                (self.raised, self.waiting) = (escalation.number, !escalation.actions.is_empty());
                if escalation.reason == EscalationReason::RunDeadline {
                    self.clock.active = TimeDelta::zero();
                }
                self.asked.extend(escalation.questions.iter().cloned());
                self.escalations.push(escalation.clone());
            }
            Command::Wake { due } => {
                self.outage.wake = Some(*due);
                self.outage.wakes_in_a_row += 1;
            }
            Command::Watch { .. } => {}
            Command::ExcludeDowntime { since } => {
                let active = self.clock.active - (self.clock.now - *since);
                self.clock.active = active.max(TimeDelta::zero());
                self.clock.downtime_ended = Some(self.clock.now);
                self.outage.exclude_downtime(*since, self.clock.now);
            }
            Command::Rebuild { .. } => {
                for state in self.tasks.values_mut() {
                    (state.status, state.result, state.failure) =
                        (AgentStatus::Pending, None, None);
                }
                (self.best, self.waiting) = (None, false);
                (self.outage.wake, self.outage.wakes_in_a_row) = (None, 0);
                self.rebuilds += 1;
            }
            Command::FinishWithoutModel => self.is_past_deadline = true,
            Command::Resume => self.waiting = false,
            Command::GiveUpSearch { cause } => self.search_given_up = Some(cause.clone()),
            Command::Finish(done) => {
                self.tasks.values_mut().filter(|it| it.is_unfinished()).for_each(TaskState::stop);
                self.waiting = false;
                self.was_cut_off = self.transitions >= self.spec.policy.max_transitions;
                self.done = Some(done.clone());
            }
            Command::Reopen { tasks, children, .. } => self.reopen(tasks, children),
        }
    }

    pub(crate) fn apply_order(&mut self, order: &Order) {
        let ordered_at = self.clock.now;
        let state = self.tasks.entry(order.task.clone()).or_insert_with(|| TaskState {
            order: order.clone(),
            ordered_at,
            place: 0,
            status: AgentStatus::Running,
            result: None,
            failure: None,
            failures_in_a_row: 0,
            endings: Vec::new(),
            revisions: 0,
            usage: Usage::default(),
            calls: Vec::new(),
            tries: None,
            resumed: 0,
            unreported: Vec::new(),
            unreported_usd: 0.0,
        });
        self.orders += 1;
        (state.place, state.unreported_usd) = (self.orders, 0.0);
        let is_down =
            |it: &Service| *it == Service::Search || self.outage.model_down_since.is_some();
        state.tries =
            state.awaited_service().filter(|it| order.cause == Cause::Resumed && is_down(it));
        state.resumed += u32::from(order.cause == Cause::Resumed);
        (state.order, state.ordered_at) = (order.clone(), ordered_at);
        state.status = AgentStatus::Running;
        if !order.cause.follows_failure() {
            state.failures_in_a_row = 0;
        }
        state.revisions += u32::from(order.cause == Cause::Revision);
        self.full_retries += u32::from(order.cause == Cause::FullRetry);
    }
}
