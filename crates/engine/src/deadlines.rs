//! Finding the task that is late, the run that stands still, and the run that is past its deadline.

use briefwire_protocol::{
    Action, Agent, AgentStatus, ErrorCode, ErrorInfo, Escalation, EscalationReason, Failure,
    FailureClass, OnEscalation, TaskId,
};
use chrono::{DateTime, TimeDelta, Utc};

use super::{AttemptProgress, AttemptStatus, Command, Order, Run};
use crate::Step;

/// A check that comes this late shows that no orchestrator was at work, and likely no worker.
const LATE: TimeDelta = TimeDelta::seconds(15);
/// A break this long is logged even if it makes no task late, to keep it off the run's deadline.
const LONG_BREAK: TimeDelta = TimeDelta::minutes(5);
/// After a break, the time for workers to take their tasks up again and report.
const TAKEOVER: TimeDelta = TimeDelta::seconds(20);

impl Step {
    pub fn check(&mut self, due: DateTime<Utc>, attempts: &[AttemptStatus]) {
        if self.run.has_nothing_pending() {
            return self.rebuild("no task is at work and no person is awaited".to_owned());
        }
        let (overdue, stalled) = (self.run.overdue(attempts), self.run.stalled(attempts));
        let deadline = TimeDelta::seconds(self.run.spec.policy.run_deadline_seconds.into());
        let overrun =
            !self.run.waiting && !self.run.is_paused() && self.run.clock.active >= deadline;
        let has_news = overrun || !overdue.is_empty() || !stalled.is_empty();
        // An orchestrator that is always behind must still come to a decision.
        let just_had_downtime =
            self.run.clock.downtime_ended.is_some_and(|at| self.now - at < LONG_BREAK);
        let lateness = self.now - due;
        if lateness > LONG_BREAK || (lateness > LATE && has_news && !just_had_downtime) {
            self.emit(Command::ExcludeDowntime { since: due });
        } else if overrun {
            self.overrun();
        } else if !overdue.is_empty() {
            overdue.into_iter().for_each(|(agent, attempt)| self.time_out(agent, attempt));
        } else if !stalled.is_empty() {
            self.escalate_stall(&stalled);
        } else if self.run.waits_on(EscalationReason::NoProgress)
            && attempts.iter().all(|attempt| attempt.seen != AttemptProgress::Unserved)
        {
            self.emit(Command::Resume);
        }
    }

    fn time_out(&mut self, agent: &'static Agent, attempt: u32) {
        let task = TaskId::of(agent);
        // What followed from another task's timeout may have ended this one.
        if self.run.awaits(&task, attempt).is_none() {
            return;
        }
        let seconds = self.run.spec.policy.allowed(agent).as_seconds_f64();
        let message = format!(
            "{} gave no result within {seconds} s of work; raise --expected-seconds {task}=N if it needs more",
            agent.name
        );
        let failure = Some(Failure { class: FailureClass::Timeout, message });
        self.resume_if_served();
        self.emit(Command::Withdraw { task: task.clone(), attempt, failure });
        self.resume_if_service_is_back(&task);
        self.after_failure(agent);
    }

    /// Workers that are away for a while must not cost the run, so it waits even if told to proceed.
    fn escalate_stall(&mut self, agents: &[&'static Agent]) {
        let [first, ..] = agents else { return };
        let seconds = self.run.spec.policy.stall_seconds;
        let unserved = |agent: &&Agent| {
            format!(
                "No worker of the role {} has taken the task {} in {seconds} s.",
                agent.role, agent.slug
            )
        };
        let escalation = Escalation {
            details: agents.iter().map(unserved).collect(),
            actions: vec![Action::Retry, Action::Abort],
            ..Escalation::new(EscalationReason::NoProgress, "The run is making no progress.")
        };
        match self.run.spec.policy.on_escalation {
            OnEscalation::Abort => self.ask(first, escalation),
            OnEscalation::Wait | OnEscalation::Proceed => self.raise(first, escalation),
        }
    }

    pub fn resume_if_served(&mut self) {
        if self.run.waits_on(EscalationReason::NoProgress) {
            self.emit(Command::Resume);
        }
    }

    fn overrun(&mut self) {
        let seconds = self.run.spec.policy.run_deadline_seconds;
        let at_work = self.run.tasks.iter().find(|(_, state)| state.is_unfinished());
        let Some(agent) = at_work.and_then(|(task, _)| self.run.agent(task)) else { return };
        let can_hurry = self.run.works_without_model();
        let must_proceed = self.run.spec.policy.on_escalation == OnEscalation::Proceed;
        if self.run.is_past_deadline || (must_proceed && !can_hurry) {
            let again = if self.run.is_past_deadline { " twice" } else { "" };
            let cause = format!("it passed its deadline of {seconds} s{again}");
            let advice = "resume it, or ask the operator for more time";
            let info = ErrorInfo::new(ErrorCode::TimedOut, cause, advice);
            return self.fail(info.with_hint("raise --run-deadline-seconds"));
        }
        self.withdraw_all();
        let summary = format!("The run has passed its deadline of {seconds} s.");
        let mut actions = vec![Action::Retry, Action::Proceed, Action::Abort];
        actions.retain(|action| can_hurry || *action != Action::Proceed);
        let escalation = Escalation {
            details: vec![format!("{} was still at work.", agent.name)],
            caveat: super::caveats::PAST_DEADLINE.to_owned(),
            actions,
            ..Escalation::new(EscalationReason::RunDeadline, summary)
        };
        self.ask(agent, escalation);
    }

    /// The tasks are left [`AgentStatus::Stopped`].
    pub fn withdraw_all(&mut self) {
        let unfinished = self.run.tasks.values().filter(|state| state.is_unfinished());
        let orders: Vec<Order> = unfinished.map(|state| state.order.clone()).collect();
        for Order { task, attempt, .. } in orders {
            self.emit(Command::Withdraw { task, attempt, failure: None });
        }
    }
}

impl Run {
    /// When to check the run next. None once it has ended, or while it waits and nothing is at work.
    ///
    /// Replicas that ask at about one time get one answer, so their timers do not multiply.
    pub fn next_check(
        &self,
        now: DateTime<Utc>,
        attempts: &[AttemptStatus],
    ) -> Option<DateTime<Utc>> {
        if self.done.is_some() || (self.waiting && self.open_orders().next().is_none()) {
            return None;
        }
        let interval = self.spec.policy.check_interval(&self.agents()).num_milliseconds();
        let passed = (now - self.clock.started).num_milliseconds().max(0) / interval;
        let regular = self.clock.started + TimeDelta::milliseconds((passed + 1) * interval);
        let deadlines = self.deadlines(attempts).map(|(_, _, due)| due);
        deadlines.filter(|due| *due > now).chain([regular]).min()
    }

    fn has_nothing_pending(&self) -> bool {
        !self.waiting
            && !self.awaits_briefs()
            && self.outage.wake.is_none()
            && self.open_orders().next().is_none()
    }

    fn deadlines(
        &self,
        attempts: &[AttemptStatus],
    ) -> impl Iterator<Item = (&'static Agent, u32, DateTime<Utc>)> {
        attempts.iter().filter_map(|AttemptStatus { task, attempt, seen }| {
            let (AttemptProgress::Due(due), Some(_)) = (seen, self.awaits(task, *attempt)) else {
                return None;
            };
            let earliest = self.clock.downtime_ended.map_or(*due, |at| at + TAKEOVER);
            Some((self.agent(task)?, *attempt, earliest.max(*due)))
        })
    }

    fn overdue(&self, attempts: &[AttemptStatus]) -> Vec<(&'static Agent, u32)> {
        let passed = self.deadlines(attempts).filter(|(_, _, due)| *due <= self.clock.now);
        passed.map(|(agent, attempt, _)| (agent, attempt)).collect()
    }

    /// A person who is being asked something else is not asked about these too.
    fn stalled(&self, attempts: &[AttemptStatus]) -> Vec<&'static Agent> {
        let limit = TimeDelta::seconds(self.spec.policy.stall_seconds.into());
        let has_stalled = |attempt: &&AttemptStatus| {
            self.tasks.get(&attempt.task).is_some_and(|state| {
                let since =
                    self.clock.downtime_ended.unwrap_or(state.ordered_at).max(state.ordered_at);
                (state.status, state.order.attempt) == (AgentStatus::Running, attempt.attempt)
                    && attempt.seen == AttemptProgress::Unserved
                    && self.clock.now - since >= limit
            })
        };
        let stalled = attempts.iter().filter(|_| !self.waiting).filter(has_stalled);
        stalled.filter_map(|attempt| self.agent(&attempt.task)).collect()
    }
}
