//! Resuming a run that has failed. What is finished stays, and the journal holds the calls of the rest.

use briefwire_protocol::{Agent, AgentStatus, EVALUATOR, RESEARCHER, RunStatus, TaskId};
use chrono::{DateTime, TimeDelta, Utc};

use super::outage::Outage;
use super::state::TaskState;
use super::{Cause, Command, Order, Run};
use crate::{Policy, Step};

impl Step {
    pub fn retry(&mut self) {
        let run = &self.run;
        let Some(done) = &run.done else { return };
        let resumptions = done.resumptions;
        let stopped = run.tasks.iter().filter(|(_, state)| state.status == AgentStatus::Stopped);
        let stopped = Vec::from_iter(stopped.map(|(task, it)| (task.clone(), it.order.attempt)));
        let is_unpaid = !run.tasks.values().any(TaskState::is_paid_for);
        let failed = run.children.iter().enumerate().filter(|(_, child)| child.error().is_some());
        let children = Vec::from_iter(failed.map(|(at, _)| at).filter(|_| is_unpaid));
        let orders = run.orders_to_take_up();
        let cut_off = run.last_delivered.clone().filter(|_| orders.is_empty() && run.was_cut_off);
        // With no task at fault, the sources were: those that did not answer are asked again.
        let starts_over = !children.is_empty()
            || (orders.is_empty() && cut_off.is_none())
            || (run.search_given_up.is_some() && is_unpaid);
        if starts_over {
            let tasks = Vec::from_iter(run.own_tasks().map(|state| state.order.task.clone()));
            let researches = tasks.contains(&TaskId::of(&RESEARCHER));
            self.emit(Command::Reopen { resumptions, stopped, tasks, children });
            return if researches { self.research_again() } else { self.begin() };
        }
        let later = orders.iter().flat_map(|order| run.ordered_after(&order.task));
        let mut tasks = Vec::from_iter(later.map(|state| state.order.task.clone()));
        tasks.sort();
        tasks.dedup();
        self.emit(Command::Reopen { resumptions, stopped, tasks: tasks.clone(), children });
        if let Some(fault) = self.run.broken_invariant() {
            return self.rebuild(fault);
        }
        orders.into_iter().filter(|it| !tasks.contains(&it.task)).for_each(|it| self.assign(it));
        cut_off.iter().for_each(|task| self.after_delivery(task));
    }
}

impl TaskState {
    fn is_paid_for(&self) -> bool {
        self.usage.counted_calls() > 0
    }
}

impl Run {
    pub fn has_failed(&self) -> bool {
        self.done.as_ref().is_some_and(|done| done.status == RunStatus::Failed)
    }

    /// Whether a message that repeats the run's request resumes it, or has. One that was stored
    /// before the failure does not, however often it is delivered.
    pub fn is_resumed_by(&self, message: &str, stored_at: DateTime<Utc>) -> bool {
        self.was_resumed_by(message) || (self.has_failed() && stored_at > self.clock.now)
    }

    pub fn was_resumed_by(&self, message: &str) -> bool {
        self.retries.contains(message)
    }

    /// How often it has been resumed after a failure.
    pub fn resumptions(&self) -> u32 {
        self.retries.len() as u32
    }

    pub fn last_resumed_at(&self) -> Option<DateTime<Utc>> {
        self.clock.retried
    }

    pub(crate) fn apply_retry(&mut self, message: &str, policy: &Policy) {
        self.retries.insert(message.to_owned());
        self.spec.policy = policy.clone();
        self.clock.retried = Some(self.clock.now);
    }

    /// The run has all its limits anew.
    pub(crate) fn reopen(&mut self, tasks: &[TaskId], children: &[usize]) {
        (self.done, self.transitions, self.rebuilds) = (None, 0, 0);
        self.clock.active = TimeDelta::zero();
        self.outage = Outage::default();
        for (task, state) in &mut self.tasks {
            state.failures_in_a_row = 0;
            if tasks.contains(task) {
                (state.status, state.result, state.failure) = (AgentStatus::Pending, None, None);
            }
        }
        if tasks.contains(&TaskId::of(&RESEARCHER)) {
            self.search_given_up = None;
        }
        if tasks.contains(&TaskId::of(&EVALUATOR)) {
            self.best = None;
        }
        for (_, child) in
            self.children.iter_mut().enumerate().filter(|(at, _)| children.contains(at))
        {
            child.report = None;
        }
        // A resumed brief reports all that it has spent again.
        let briefs = self.children.iter().filter_map(|child| Some(child.report.as_ref()?.usage));
        self.usage = briefs.chain(self.tasks.values().map(|state| state.usage)).sum();
    }

    /// For each task that was stopped or had failed. A gap stays if work that is paid for rests on it.
    fn orders_to_take_up(&self) -> Vec<Order> {
        let take_up = |state: &TaskState| {
            let order = Order { attempt: state.order.attempt + 1, ..state.order.clone() };
            let is_passed = || {
                let mut later = self.ordered_after(&order.task);
                later.any(|later| later.is_paid_for() || state.result.is_some())
            };
            match state.status {
                // The same order gives the same prompts, which the journal has.
                AgentStatus::Stopped => Some(Order { cause: Cause::Resumed, ..order }),
                AgentStatus::Blocked | AgentStatus::Pending
                    if state.failure.is_some() && !is_passed() =>
                {
                    Some(Order {
                        cause: Cause::Person,
                        previous_failure: None,
                        without_model: false,
                        ..order
                    })
                }
                _ => None,
            }
        };
        self.own_tasks().filter_map(take_up).collect()
    }

    /// The tasks that need this one, and were ordered since it last was.
    fn ordered_after<'a>(&'a self, task: &'a TaskId) -> impl Iterator<Item = &'a TaskState> {
        let place = self.tasks.get(task).map_or(u32::MAX, |state| state.place);
        let later = self.spec.plan.after(task).into_iter().filter_map(|it| self.tasks.get(it));
        later.filter(move |state| state.place > place)
    }

    /// Without those that stand as an earlier run left them, whose calls are in that run's journal.
    fn own_tasks(&self) -> impl Iterator<Item = &TaskState> {
        let kept = |agent: &&Agent| self.spec.inherited.as_ref().is_some_and(|it| it.keeps(agent));
        let inherited = self.agents().into_iter().filter(kept).count();
        self.tasks.values().filter(move |state| state.place as usize > inherited)
    }
}
