//! Search is down: pause, tell a person, and resume once it answers.

use briefwire_schemas::{
    Action, Agent, AgentStatus, Escalation, EscalationReason, OnEscalation, TaskId,
};
use chrono::TimeDelta;

use super::step::Step;
use super::{Cause, Command, Order, caveats};

const FIRST_WAIT_SECONDS: i64 = 5;
const LONGEST_WAIT_SECONDS: i64 = 300;

impl Step {
    pub fn pause(&mut self, agent: &Agent, cause: String) {
        if self.run.search_given_up.is_some() {
            return self.resume(usize::MAX);
        }
        let wait = (FIRST_WAIT_SECONDS << self.run.wakes_in_a_row.min(8)).min(LONGEST_WAIT_SECONDS);
        let summary = format!(
            "Web search is down. The run tries it again in {wait} s, then at longer intervals of up to \
             {LONGEST_WAIT_SECONDS} s, and resumes by itself."
        );
        let escalation = Escalation {
            caveat: caveats::without_search(&cause),
            details: vec![cause],
            actions: vec![Action::Retry, Action::Proceed, Action::Abort],
            ..Escalation::new(EscalationReason::SearchDown, summary)
        };
        if self.run.spec.policy.on_escalation != OnEscalation::Wait {
            return self.ask(agent, escalation);
        }
        if !self.run.waiting {
            self.raise(agent, escalation);
        }
        if self.run.wake.is_none() {
            self.emit(Command::Wake { due: self.now + TimeDelta::seconds(wait) });
        }
    }

    /// One task tries for all, so that a long outage adds little to the log.
    pub fn try_search_again(&mut self) {
        self.resume(1);
    }

    pub fn give_up_search(&mut self, cause: String) {
        self.emit(Command::GiveUpSearch { cause });
        self.resume(usize::MAX);
    }

    /// An attempt at `task` has just ended. If it was resumed and is not paused again, the outage is over.
    pub fn resume_if_search_is_back(&mut self, task: &TaskId) {
        let state = self.run.tasks.get(task);
        if state.is_some_and(|s| s.order.cause == Cause::Resumed && s.status != AgentStatus::Paused)
        {
            if self.run.waits_on(EscalationReason::SearchDown) {
                self.emit(Command::Resume);
            }
            self.resume(usize::MAX);
        }
    }

    fn resume(&mut self, most: usize) {
        let paused = self.run.tasks.values().filter(|state| state.status == AgentStatus::Paused);
        let orders: Vec<Order> = paused.take(most).map(|state| state.order.clone()).collect();
        for order in orders {
            self.assign(Order { attempt: order.attempt + 1, cause: Cause::Resumed, ..order });
        }
    }
}
