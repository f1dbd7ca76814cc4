//! What follows the gate's verdict.

use briefwire_protocol::{Agent, Verdict, WRITER};

use super::{Cause, Run};
use crate::Step;

impl Step {
    pub fn after_evaluation(&mut self) {
        // Code gives the same result every time, so asking it to revise would only repeat its work.
        let revisable = self.run.has_model(&WRITER);
        match self.run.verdict() {
            Some(Verdict::Pass) => self.order_publishing(),
            // The budget is the person's decision already, so there is nothing to ask them.
            _ if self.run.budget_reached => self.deliver_below_the_bar(),
            Some(Verdict::Revise) if revisable && !self.run.asked_to_revise().is_empty() => {
                let able = self.run.able_to_revise();
                if able.is_empty() {
                    self.escalate_revisions("its authors have used their revisions");
                } else if let Some(limit) = self.run.limit_on_revising(&able) {
                    self.escalate_revisions(&format!("a revision would pass {limit}"));
                } else {
                    self.revise(&able);
                }
            }
            Some(Verdict::Fail) if revisable && self.run.may_retry() => {
                match self.run.weakest_analyst() {
                    Some(agent) => self.run.flow.revise(self, agent, Cause::FullRetry),
                    None => self.order_writing(Cause::FullRetry),
                }
            }
            _ => self.deliver_below_the_bar(),
        }
    }

    /// Analysts go first, as the writer works from their claims.
    pub fn revise(&mut self, agents: &[&'static Agent]) {
        let analysts = Vec::from_iter(agents.iter().copied().filter(|agent| **agent != WRITER));
        if analysts.is_empty() {
            self.order_writing(Cause::Revision);
        }
        analysts.into_iter().for_each(|agent| self.run.flow.revise(self, agent, Cause::Revision));
    }
}

impl Run {
    /// On FAIL the gate's first instruction is for the weakest contribution. None if that is the writer's.
    fn weakest_analyst(&self) -> Option<&'static Agent> {
        let first = self.evaluation()?.revision_instructions.first()?;
        self.flow.revisers().into_iter().find(|agent| agent.slug == first.task.as_str())
    }

    fn may_retry(&self) -> bool {
        self.full_retries < self.spec.policy.max_full_retries
            && self.limit_on_revising(self.weakest_analyst().as_slice()).is_none()
    }

    pub(crate) fn asked_to_revise(&self) -> Vec<&'static Agent> {
        let authors = self.flow.revisers().into_iter().chain([&WRITER]);
        authors.filter(|agent| !self.instructions_for(agent).is_empty()).collect()
    }

    fn able_to_revise(&self) -> Vec<&'static Agent> {
        self.asked_to_revise().into_iter().filter(|agent| self.may_revise(agent)).collect()
    }

    /// Whether the gate asks a revision of this agent, and it has one left.
    pub(crate) fn may_revise(&self, agent: &Agent) -> bool {
        self.verdict() == Some(Verdict::Revise)
            && !self.instructions_for(agent).is_empty()
            && self
                .task(agent)
                .is_some_and(|state| state.revisions < self.spec.policy.max_revisions)
    }
}
