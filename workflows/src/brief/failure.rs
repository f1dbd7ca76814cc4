//! A failed attempt: its class's remedy, and what follows when that is used up.

use briefwire_schemas::{
    Action, Agent, AgentStatus, Area, EVALUATOR, EXPORTER, Escalation, EscalationReason,
    FINANCIAL_ANALYST, Failure, OnEscalation, Payload, Remedy, Role, RunStatus, TaskId, WRITER,
};

use super::step::Step;
use super::{Cause, Command, Order, caveats};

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
        let code_can_do_it = [&WRITER, &EVALUATOR].contains(&agent)
            && self.run.has_model(agent)
            && self.run.best.is_none();
        let order = match failure.class.remedy() {
            Remedy::Wait if state.status == AgentStatus::Paused => {
                return self.pause(agent, failure.message);
            }
            Remedy::Reconcile => return self.rebuild(failure.message),
            Remedy::Retry if has_attempts => again(Cause::Retry),
            Remedy::Regenerate if has_attempts => again(Cause::Regenerate),
            Remedy::LookUpStatus if has_attempts => again(Cause::LookUp),
            Remedy::Simplify if !state.order.simplified => simplified(again(Cause::Simplified)),
            _ if code_can_do_it => Order { without_model: true, ..again(Cause::Retry) },
            _ => return self.block(agent, failure),
        };
        self.assign(order);
    }

    fn block(&mut self, agent: &Agent, failure: Failure) {
        self.emit(Command::Block { task: TaskId::of(agent) });
        let remedy = failure.class.remedy();
        // A wrong key or address stops every analyst alike, so there is nothing to wait for.
        let stops_all = remedy == Remedy::Escalate && self.run.reports().is_empty();
        let is_critical = *agent == FINANCIAL_ANALYST && self.run.output(agent).is_none();
        let may_wait =
            self.run.spec.policy.on_escalation == OnEscalation::Wait && remedy != Remedy::GiveUp;
        match agent.role {
            _ if *agent == EXPORTER => self.finish_without_export(failure.message),
            Role::Analyst if is_critical && (may_wait || !stops_all) => {
                self.escalate_financial(failure.message)
            }
            Role::Analyst if may_wait || !stops_all => self.after_analyst(),
            Role::Synthesis | Role::QualityGate if self.run.best.is_some() => {
                self.deliver_below_the_bar()
            }
            _ if may_wait => {
                let summary =
                    format!("{} is blocked, and there is no brief without it.", agent.name);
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

    fn escalate_financial(&mut self, error: String) {
        let agent = &FINANCIAL_ANALYST;
        let summary = format!("{} is blocked, and a board briefing needs its figures.", agent.name);
        let escalation = Escalation {
            caveat: caveats::missing_area(Area::Financial, &error),
            details: vec![error],
            actions: vec![Action::Retry, Action::Supply, Action::Proceed, Action::Abort],
            ..Escalation::new(EscalationReason::CriticalAgentBlocked, summary)
        };
        self.ask(agent, escalation);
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

fn simplified(mut order: Order) -> Order {
    if let Payload::Analyse(task) = &mut order.payload {
        task.search_queries.truncate(1);
    }
    Order { simplified: true, ..order }
}
