//! State that cannot be trusted is made anew. The journal holds every call, so none is repeated.

use briefwire_protocol::{
    Action, AgentStatus, ErrorCode, ErrorInfo, Escalation, EscalationReason, OnEscalation, Payload,
    RESEARCHER,
};

use super::{Command, Run};
use crate::Step;

const MAX_REBUILDS: u32 = 1;

impl Step {
    pub fn rebuild(&mut self, fault: String) {
        self.withdraw_all();
        if self.run.rebuilds < MAX_REBUILDS {
            return self.rebuild_now(fault);
        }
        let summary = "The run's stored state is damaged, and rebuilding it did not help.";
        if self.run.spec.policy.on_escalation != OnEscalation::Wait {
            let cause = format!("its stored state is damaged ({fault})");
            let remedy = "start a new run, or ask the operator to restore a backup and resume it";
            return self.fail(ErrorInfo::new(ErrorCode::Damaged, cause, remedy));
        }
        let escalation = Escalation {
            details: vec![fault],
            actions: vec![Action::Retry, Action::Abort],
            ..Escalation::new(EscalationReason::DamagedState, summary)
        };
        self.raise(self.run.agents().first().unwrap_or(&&RESEARCHER), escalation);
    }

    pub fn rebuild_now(&mut self, cause: String) {
        self.emit(Command::Rebuild { cause });
        match self.run.agents().contains(&&RESEARCHER) {
            true => self.research_again(),
            false => self.order_first(),
        }
    }

    /// On the company that a person has chosen, if one has.
    pub fn research_again(&mut self) {
        let choice = match self.run.task(&RESEARCHER).map(|state| &state.order.payload) {
            Some(Payload::Research(task)) => task.choice.clone(),
            _ => None,
        };
        self.order_research(choice);
    }
}

impl Run {
    /// A task that counts as finished must have an output of its own kind.
    pub(crate) fn broken_invariant(&self) -> Option<String> {
        if self.waits_on(EscalationReason::DamagedState) {
            return None;
        }
        self.tasks.iter().find_map(|(task, state)| {
            let Some(agent) = self.agent(task) else {
                return Some(format!("the log has a task {task}, which no agent does"));
            };
            let is_finished = matches!(state.status, AgentStatus::Complete | AgentStatus::Partial);
            let has_output = self.output(agent).is_some_and(|output| output.is_from(agent));
            (is_finished && !has_output)
                .then(|| format!("{} is logged as complete, but without its output", agent.name))
        })
    }
}
