//! What follows the gate's verdict.

use briefwire_schemas::{Agent, Area, Verdict, WRITER};

use super::step::Step;
use super::{Cause, Run};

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
                    Some(area) => self.order_analysis(area, Cause::FullRetry),
                    None => self.order_writing(Cause::FullRetry),
                }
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
}

impl Run {
    /// On FAIL the gate's first instruction is for the weakest contribution. None if that is the writer's.
    fn weakest_analyst(&self) -> Option<Area> {
        let first = self.evaluation()?.revision_instructions.first()?;
        Area::for_slug(first.task.as_str())
    }

    fn may_retry(&self) -> bool {
        self.full_retries < self.spec.policy.max_full_retries
            && self.limit_on_revising(self.weakest_analyst().map(Area::agent).as_slice()).is_none()
    }

    pub(crate) fn asked_to_revise(&self) -> Vec<&'static Agent> {
        let authors = Area::ALL.into_iter().map(Area::agent).chain([&WRITER]);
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
