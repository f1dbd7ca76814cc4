//! Turning to a person, and going on from their decision.

use briefwire_protocol::{
    Action, Agent, AgentStatus, Decision, EVALUATOR, Escalation, EscalationReason, OnEscalation,
    RunStatus, TaskId,
};

use super::{Command, caveats};
use crate::Step;

impl Step {
    pub fn escalate_revisions(&mut self, obstacle: &str) {
        let escalation = Escalation {
            summary: format!("The draft is still below the bar, and {obstacle}."),
            actions: vec![Action::Retry, Action::Proceed, Action::Abort],
            ..self.shortfall(EscalationReason::RevisionsExhausted)
        };
        self.ask(&EVALUATOR, escalation);
    }

    /// No decision could improve the draft, so a person is told and the run does not wait.
    pub fn deliver_below_the_bar(&mut self) {
        let escalation = self.shortfall(EscalationReason::BelowQualityBar);
        let aborts = self.run.spec.policy.on_escalation == OnEscalation::Abort;
        self.raise(&EVALUATOR, escalation);
        self.resolve(&if aborts { Action::Abort } else { Action::Proceed }.into());
    }

    /// Acts on the latest escalation.
    pub fn resolve(&mut self, decision: &Decision) {
        let Some(escalation) = self.run.escalations.last() else { return };
        match (decision.action, escalation.reason) {
            (Action::Abort, _) => {
                let details = [&escalation.details[..], &escalation.choices].concat().join(" ");
                let error = format!("aborted at an escalation: {} {details}", escalation.summary);
                self.end(RunStatus::Cancelled, error);
            }
            (Action::Choose, EscalationReason::AmbiguousCompany) => {
                self.research_chosen(decision.choice)
            }
            (_, EscalationReason::AmbiguousCompany) => self.research_chosen(None),
            (Action::Retry, EscalationReason::SearchDown) => self.try_services_again(),
            (_, EscalationReason::SearchDown) => self.give_up_search(escalation.details.join(" ")),
            (Action::Retry, EscalationReason::CriticalAgentBlocked) => {
                self.start_afresh(AgentStatus::Blocked)
            }
            (_, EscalationReason::CriticalAgentBlocked | EscalationReason::Questions) => {
                self.run.flow.after_own_task(self)
            }
            (Action::Proceed, EscalationReason::MaterialConflict) => self.after_reconciling(),
            (_, EscalationReason::MaterialConflict) => self.order_reconciling(),
            (_, EscalationReason::NoProgress) => {
                self.withdraw_all();
                self.start_afresh(AgentStatus::Stopped);
            }
            (action, EscalationReason::RunDeadline) => {
                if action == Action::Proceed {
                    self.emit(Command::FinishWithoutModel);
                }
                self.start_afresh(AgentStatus::Stopped);
            }
            (_, EscalationReason::DamagedState) => self.rebuild_now(escalation.details.join(" ")),
            (_, EscalationReason::DeliveryFailed | EscalationReason::ModelDown) => {}
            (Action::Retry, EscalationReason::RevisionsExhausted) => {
                self.revise(&self.run.asked_to_revise())
            }
            (_, EscalationReason::RevisionsExhausted | EscalationReason::BelowQualityBar) => {
                self.order_publishing()
            }
        }
    }

    fn shortfall(&self, reason: EscalationReason) -> Escalation {
        let best = self.run.best.as_ref().map(|best| &best.evaluation);
        let critique = best.into_iter().flat_map(|evaluation| {
            let instructions =
                evaluation.revision_instructions.iter().map(|wanted| wanted.instruction.clone());
            evaluation.escalation_reason.clone().into_iter().chain(instructions)
        });
        Escalation {
            details: critique.collect(),
            caveat: best
                .and_then(|it| caveats::below_the_bar(it, self.run.noun()))
                .unwrap_or_default(),
            ..Escalation::new(reason, "The best draft is below the bar for a board briefing.")
        }
    }

    /// Waits for a person, or decides as the run was told to.
    pub fn ask(&mut self, agent: &Agent, escalation: Escalation) {
        let action = match self.run.spec.policy.on_escalation {
            OnEscalation::Wait => return self.raise(agent, escalation),
            OnEscalation::Proceed => Action::Proceed,
            OnEscalation::Abort => Action::Abort,
        };
        self.raise(agent, Escalation { actions: Vec::new(), ..escalation });
        self.resolve(&action.into());
    }

    pub fn raise(&mut self, agent: &Agent, escalation: Escalation) {
        let number = self.run.raised + 1;
        let diagnosis = self.run.diagnosis(agent, escalation.reason);
        self.emit(Command::Escalate {
            task: TaskId::of(agent),
            escalation: Escalation { number, diagnosis, ..escalation },
        });
    }
}
