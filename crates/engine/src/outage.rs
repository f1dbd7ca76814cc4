//! Search or the model is down: pause, tell a person, and resume once it answers.
//!
//! A run can do without search, so a person may choose that, and the pause has no limit under `wait`. Without its
//! model a run would only give a lesser result, so it asks nothing, and fails at its limit.

use briefwire_protocol::{
    Action, Agent, AgentStatus, Delivery, ErrorCode, ErrorInfo, Escalation, EscalationReason,
    Failure, FailureClass, OnEscalation, Pause, TaskId, WRITER,
};
use chrono::{DateTime, TimeDelta, Utc};

use super::state::TaskState;
use super::{Cause, Command, Order, Run, caveats};
use crate::Step;

const FIRST_WAIT_SECONDS: i64 = 5;
/// How often a run that is told to proceed tries search again first. That takes a little over a minute.
const SEARCH_TRIES: u32 = 4;

/// What a task can be paused for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Service {
    Search,
    Model,
}

impl Service {
    pub fn of(failure: &Failure) -> Option<Self> {
        match failure.class {
            FailureClass::Outage | FailureClass::SearchRefused => Some(Self::Search),
            FailureClass::ModelOutage => Some(Self::Model),
            _ => None,
        }
    }

    fn longest_wait_seconds(self) -> i64 {
        match self {
            Self::Search => 300,
            Self::Model => 30,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Outage {
    /// When a paused task is next tried.
    pub wake: Option<DateTime<Utc>>,
    pub wakes_in_a_row: u32,
    /// Since then the model has answered no call. Times with no orchestrator are left out.
    pub model_down_since: Option<DateTime<Utc>>,
    /// When a person was last told so.
    pub told: Option<DateTime<Utc>>,
    /// In a landscape.
    pub has_failed_a_brief: bool,
}

impl Outage {
    pub fn wake_up(&mut self, now: DateTime<Utc>) {
        // A timer is always a moment late.
        let due = self.wake.take().map(|due| due + TimeDelta::seconds(FIRST_WAIT_SECONDS));
        due.into_iter().for_each(|due| self.exclude_downtime(due.min(now), now));
    }

    /// Nothing tried the model between these times.
    pub fn exclude_downtime(&mut self, from: DateTime<Utc>, now: DateTime<Utc>) {
        self.model_down_since = self.model_down_since.map(|since| (since + (now - from)).min(now));
    }
}

impl TaskState {
    /// The service that it is paused for, or that it is trying again.
    pub(crate) fn awaited_service(&self) -> Option<Service> {
        match self.status {
            AgentStatus::Paused => self.failure.as_ref().and_then(Service::of),
            AgentStatus::Running => self.tries,
            _ => None,
        }
    }
}

impl Step {
    pub(crate) fn pause(&mut self, agent: &Agent, service: Service, failure: Failure) {
        let Failure { class, message: cause } = failure;
        let longest = service.longest_wait_seconds();
        let mut wait = (FIRST_WAIT_SECONDS << self.run.outage.wakes_in_a_row.min(8)).min(longest);
        match service {
            Service::Search if self.run.search_given_up.is_some() => {
                return self.resume(service, usize::MAX);
            }
            Service::Search
                if class == FailureClass::Outage && self.run.gives_search_a_chance() => {}
            Service::Search if self.run.spec.policy.on_escalation != OnEscalation::Wait => {
                return self.ask(agent, search_is_down(cause, wait));
            }
            Service::Search if self.run.waiting => {}
            Service::Search => self.raise(agent, search_is_down(cause, wait)),
            Service::Model => {
                let left = self.run.pause().map_or(TimeDelta::zero(), |it| it.until - self.now);
                if left > TimeDelta::zero() {
                    wait = wait.min(left.num_seconds() + 1);
                } else if !self.run.has_other_work() {
                    return self.give_up_on_the_model(&cause);
                }
                self.tell_that_the_model_is_down(agent, cause);
            }
        }
        if self.run.outage.wake.is_none() {
            self.emit(Command::Wake { due: self.now + TimeDelta::seconds(wait) });
        }
    }

    /// A landscape speaks for its briefs.
    pub fn tell_of_a_paused_brief(&mut self, cause: String) {
        self.tell_that_the_model_is_down(&WRITER, cause);
    }

    /// A model that comes and goes is not reported each time.
    fn tell_that_the_model_is_down(&mut self, agent: &Agent, cause: String) {
        let limit = self.run.outage_limit();
        if self.run.outage.told.is_some_and(|told| self.now - told < limit * 2) {
            return;
        }
        let summary = format!(
            "The model is down, so the run is paused. It goes on by itself if the model answers within {}.",
            in_words(limit)
        );
        let escalation = Escalation::new(EscalationReason::ModelDown, summary);
        self.raise(agent, Escalation { details: vec![cause], ..escalation });
    }

    fn give_up_on_the_model(&mut self, cause: &str) {
        let (limit, remedy) =
            (in_words(self.run.outage_limit()), "resume the run once the model answers");
        let cause = format!("the model was down for {limit}: {cause}");
        let info = ErrorInfo::from_cause(ErrorCode::Unavailable, &cause);
        let hints =
            info.hint.iter().map(String::as_str).chain(["--outage-seconds sets how long it waits"]);
        let hint = Vec::from_iter(hints).join(", and ");
        self.fail(ErrorInfo::new(info.code, info.cause, remedy).with_hint(hint));
    }

    /// One task tries for all, so that a long outage adds little to the log.
    pub fn try_services_again(&mut self) {
        self.resume(Service::Search, 1);
        self.resume(Service::Model, 1);
    }

    pub fn give_up_search(&mut self, cause: String) {
        self.emit(Command::GiveUpSearch { cause });
        self.resume(Service::Search, usize::MAX);
    }

    /// An attempt at `task` has just ended. If it tried a service and is not paused for it again, that is back.
    pub fn resume_if_service_is_back(&mut self, task: &TaskId) {
        let Some(state) = self.run.tasks.get(task) else { return };
        let Some(service) = state.tries.filter(|_| state.awaited_service() != state.tries) else {
            return;
        };
        if service == Service::Search && self.run.waits_on(EscalationReason::SearchDown) {
            self.emit(Command::Resume);
        }
        self.resume(service, usize::MAX);
    }

    /// Those that have waited longest go first, as one task's request may be all that fails.
    fn resume(&mut self, service: Service, most: usize) {
        let mut paused = Vec::from_iter(
            self.run.awaiting(service).filter(|state| state.status == AgentStatus::Paused),
        );
        paused.sort_by_key(|state| state.ordered_at);
        for order in Vec::from_iter(paused.into_iter().take(most).map(|it| it.order.clone())) {
            self.assign(Order { attempt: order.attempt + 1, cause: Cause::Resumed, ..order });
        }
    }
}

impl Run {
    /// When a paused task is next tried.
    pub fn wakes_at(&self) -> Option<DateTime<Utc>> {
        self.outage.wake
    }

    /// Whether a brief that it started has failed for want of a model.
    pub fn has_lost_a_brief_to_an_outage(&self) -> bool {
        self.outage.has_failed_a_brief
    }

    fn awaiting(&self, service: Service) -> impl Iterator<Item = &TaskState> {
        self.tasks.values().filter(move |state| state.awaited_service() == Some(service))
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.tasks.values().any(|state| state.awaited_service().is_some())
    }

    /// Set while it waits for its model.
    pub fn pause(&self) -> Option<Pause> {
        let cause = self.awaiting(Service::Model).max_by_key(|it| it.place)?.failure.as_ref()?;
        let until = self.outage.model_down_since? + self.outage_limit();
        Some(Pause { cause: cause.message.clone(), until })
    }

    /// Whether it failed while the model was down, or let no call in.
    pub fn has_failed_in_outage(&self) -> bool {
        let lacked_model = |state: &TaskState| match state.failure.as_ref().map(|it| it.class) {
            Some(FailureClass::ModelOutage) => state.status == AgentStatus::Stopped,
            class => class == Some(FailureClass::NoAccess),
        };
        self.has_failed() && self.tasks.values().any(lacked_model)
    }

    /// What `model_down_since` becomes, once `delivery` is applied.
    pub(crate) fn model_down_after(
        &self,
        task: &TaskId,
        delivery: &Delivery,
    ) -> Option<DateTime<Utc>> {
        self.awaiting(Service::Model).next()?;
        let state = self.tasks.get(task)?;
        let tried = state.tries == Some(Service::Model);
        if tried && state.awaited_service() != state.tries {
            return None;
        }
        let is_awaited_by_another = self.awaiting(Service::Model).any(|it| it.order.task != *task);
        let goes_on = (tried || is_awaited_by_another) && delivery.usage.counted_calls() == 0;
        self.outage.model_down_since.filter(|_| goes_on).or(Some(self.clock.now))
    }

    fn gives_search_a_chance(&self) -> bool {
        let (policy, outage) = (&self.spec.policy, &self.outage);
        policy.on_escalation == OnEscalation::Proceed
            && policy.outage_seconds > 0
            && (outage.wake.is_some() || outage.wakes_in_a_row < SEARCH_TRIES)
    }

    /// To end the run now would throw away calls that are in flight.
    fn has_other_work(&self) -> bool {
        self.tasks
            .values()
            .any(|state| state.status == AgentStatus::Running && state.tries.is_none())
    }

    fn outage_limit(&self) -> TimeDelta {
        TimeDelta::seconds(self.spec.policy.outage_seconds.into())
    }
}

fn search_is_down(cause: String, wait: i64) -> Escalation {
    let summary = format!(
        "Web search is down. The run tries it again in {wait} s, then at longer intervals of up to {} s, and \
         resumes by itself.",
        Service::Search.longest_wait_seconds()
    );
    Escalation {
        caveat: caveats::without_search(&cause),
        details: vec![cause],
        actions: vec![Action::Retry, Action::Proceed, Action::Abort],
        ..Escalation::new(EscalationReason::SearchDown, summary)
    }
}

fn in_words(time: TimeDelta) -> String {
    match time.num_seconds() {
        seconds if seconds > 60 && seconds % 60 == 0 => format!("{} minutes", seconds / 60),
        seconds => format!("{seconds} s"),
    }
}
