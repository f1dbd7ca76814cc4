//! A failed attempt: its class's remedy, and what follows when that is used up.

use briefwire_protocol::{
    Action, Agent, AgentStatus, EVALUATOR, EXPORTER, Escalation, EscalationReason, Failure,
    FailureClass, OnEscalation, Remedy, Role, RunStatus, TaskId, WRITER,
};

use super::{Cause, Command, Order, Run};
use crate::Step;

impl Step {
    pub fn after_failure(&mut self, agent: &'static Agent) {
        let Some(state) = self.run.task(agent) else { return };
        let Some(failure) = state.failure.clone() else { return };
        let has_attempts = state.failures_in_a_row < self.run.spec.policy.max_attempts;
        let again = |cause| Order {
            attempt: state.order.attempt + 1,
            cause,
            previous_failure: Some(failure.message.clone()),
            ..state.order.clone()
        };
        // The analysts' work is paid for, and code can write and score it alone.
        let code_can_write = *agent == WRITER && self.run.works_without_model();
        let code_can_do_it = (code_can_write || *agent == EVALUATOR)
            && failure.class != FailureClass::NoAccess
            && self.run.has_model(agent)
            && self.run.best.is_none();
        if let Some(service) = state.awaited_service() {
            return self.pause(agent, service, failure);
        }
        let order = match failure.class.remedy() {
            Remedy::Reconcile => return self.rebuild(failure.message),
            Remedy::Retry if has_attempts => again(Cause::Retry),
            // The run was told not to wait.
            Remedy::Wait if has_attempts && failure.class == FailureClass::ModelOutage => {
                again(Cause::Retry)
            }
            Remedy::Regenerate if has_attempts => {
                // The same words would get the same reply from the journal.
                let times = state.endings.iter().filter(|(_, it)| *it == failure.message).count();
                let count = if times > 1 { format!(" ({times} times now)") } else { String::new() };
                Order {
                    previous_failure: Some(failure.message.clone() + &count),
                    ..again(Cause::Regenerate)
                }
            }
            Remedy::LookUpStatus if has_attempts => again(Cause::LookUp),
            Remedy::Simplify if !state.order.simplified => Order {
                simplified: true,
                payload: self.run.flow.simplified(&state.order.payload),
                ..again(Cause::Simplified)
            },
            _ if code_can_do_it => Order { without_model: true, ..again(Cause::Retry) },
            _ => return self.block(agent, failure),
        };
        self.assign(order);
    }

    fn block(&mut self, agent: &Agent, failure: Failure) {
        self.emit(Command::Block { task: TaskId::of(agent) });
        // A result that went out with this gap could not be resumed once the key works again.
        let may_leave_a_gap = failure.class != FailureClass::NoAccess;
        if may_leave_a_gap && self.run.flow.goes_on_without(self, agent, &failure) {
            return;
        }
        match agent.role {
            _ if *agent == EXPORTER => self.finish_without_export(failure.message),
            Role::Synthesis | Role::QualityGate if may_leave_a_gap && self.run.best.is_some() => {
                self.deliver_below_the_bar()
            }
            // One retry takes up all blocked tasks.
            _ if !may_leave_a_gap && self.run.waits_on(EscalationReason::CriticalAgentBlocked) => {}
            _ if self.run.may_wait_after(&failure) => {
                let (name, noun) = (agent.name, self.run.noun());
                let summary = format!("{name} is blocked, and there is no {noun} without it.");
                let escalation = Escalation {
                    details: vec![failure.message],
                    actions: vec![Action::Retry, Action::Abort],
                    ..Escalation::new(EscalationReason::CriticalAgentBlocked, summary)
                };
                self.raise(agent, escalation);
            }
            _ => self.end(RunStatus::Failed, failure.message),
        }
    }

    /// Orders each task with this status again, with a fresh count of attempts.
    pub fn start_afresh(&mut self, status: AgentStatus) {
        let with_status = || self.run.tasks.values().filter(|state| state.status == status);
        // The run has gone on without a task that was blocked at an earlier step.
        let is_passed = |task: &TaskId| {
            let later = self.run.spec.plan.after(task);
            with_status().any(|state| later.contains(&state.order.task))
        };
        let orders = with_status().map(|state| state.order.clone());
        let orders: Vec<Order> = orders.filter(|order| !is_passed(&order.task)).collect();
        for order in orders {
            let attempt = order.attempt + 1;
            self.assign(Order { attempt, cause: Cause::Person, previous_failure: None, ..order });
        }
    }
}

impl Run {
    /// Whether a person is there to be asked, and could help.
    pub fn may_wait_after(&self, failure: &Failure) -> bool {
        self.spec.policy.on_escalation == OnEscalation::Wait
            && failure.class.remedy() != Remedy::GiveUp
    }
}
