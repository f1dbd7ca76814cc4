//! What follows the gate's verdict.

use briefwire_schemas::{Agent, Area, Engine, Verdict, WRITER};

use super::step::Step;
use super::{Cause, Run};

impl Step {
    pub fn after_evaluation(&mut self) {
        // Code gives the same result every time, so asking it to revise would only repeat its work.
        let revisable = self.run.spec.binding.model != Engine::EvidenceOnly
            && self.run.task(&WRITER).is_some_and(|writer| !writer.order.without_model);
        match self.run.verdict() {
            Some(Verdict::Pass) => self.order_publishing(),
            Some(Verdict::Revise) if revisable => {
                let (asked, able) = (self.run.asked_to_revise(), self.run.able_to_revise());
                match (asked.is_empty(), able.is_empty()) {
                    (true, _) => self.deliver_below_the_bar(),
                    (false, true) => self.escalate_revisions(),
                    (false, false) => self.revise(&able),
                }
            }
            Some(Verdict::Fail)
                if revisable && self.run.full_retries < self.run.spec.policy.max_full_retries =>
            {
                self.retry_weakest();
            }
            _ => self.deliver_below_the_bar(),
        }
    }

    /// Analysts go first, as the writer works from their claims.
    pub fn revise(&mut self, agents: &[&Agent]) {
        let areas: Vec<Area> =
            Area::ALL.into_iter().filter(|area| agents.contains(&area.agent())).collect();
        if areas.is_empty() {
            self.order_writing(Cause::Revision);
        }
        areas.into_iter().for_each(|area| self.order_analysis(area, Cause::Revision));
    }

    /// On FAIL the gate's first instruction is for the weakest contribution.
    fn retry_weakest(&mut self) {
        let first =
            self.run.evaluation().and_then(|evaluation| evaluation.revision_instructions.first());
        let weakest = first.and_then(|first| {
            Area::ALL.into_iter().find(|area| area.agent().slug == first.task.as_str())
        });
        match weakest {
            Some(area) => self.order_analysis(area, Cause::FullRetry),
            None => self.order_writing(Cause::FullRetry),
        }
    }
}

impl Run {
    pub(super) fn asked_to_revise(&self) -> Vec<&'static Agent> {
        let authors = Area::ALL.into_iter().map(Area::agent).chain([&WRITER]);
        authors.filter(|agent| !self.instructions_for(agent).is_empty()).collect()
    }

    fn able_to_revise(&self) -> Vec<&'static Agent> {
        self.asked_to_revise().into_iter().filter(|agent| self.may_revise(agent)).collect()
    }

    /// Whether the gate asks a revision of this agent, and it has one left.
    pub(super) fn may_revise(&self, agent: &Agent) -> bool {
        self.verdict() == Some(Verdict::Revise)
            && !self.instructions_for(agent).is_empty()
            && self
                .task(agent)
                .is_some_and(|state| state.revisions < self.spec.policy.max_revisions)
    }
}
