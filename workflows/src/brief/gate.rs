//! What follows the gate's verdict.

use briefwire_schemas::{Agent, Area, EVALUATOR, Engine, Verdict, WRITER};

use super::step::Step;
use super::{Cause, Run};

impl Step {
    pub fn after_evaluation(&mut self) {
        // Code gives the same result every time, so asking it to revise would only repeat its work.
        let revisable = self.run.spec.binding.model != Engine::EvidenceOnly
            && self.run.task(&WRITER).is_some_and(|writer| !writer.order.without_model);
        match self.run.verdict() {
            Some(Verdict::Pass) => self.order_publishing(),
            Some(Verdict::Revise) if revisable && !self.run.asked_to_revise().is_empty() => {
                let able = self.run.able_to_revise();
                if able.is_empty() {
                    self.escalate_revisions("its authors have used their revisions");
                } else if self.run.can_afford(&able) {
                    self.revise(&able);
                } else {
                    self.escalate_revisions("a revision would pass --max-run-input-tokens");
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
        Area::ALL.into_iter().find(|area| area.agent().slug == first.task.as_str())
    }

    fn may_retry(&self) -> bool {
        self.full_retries < self.spec.policy.max_full_retries
            && self.can_afford(self.weakest_analyst().map(Area::agent).as_slice())
    }

    /// Takes each step to cost again what it cost last time. Writing and scoring follow any revision.
    fn can_afford(&self, revising: &[&Agent]) -> bool {
        let analysts = revising.iter().copied().filter(|agent| **agent != WRITER);
        let results = analysts
            .chain([&WRITER, &EVALUATOR])
            .filter_map(|agent| self.task(agent)?.result.as_ref());
        let expected = results.fold(self.usage.input_tokens, |sum, result| {
            sum.saturating_add(result.usage.input_tokens)
        });
        expected <= self.spec.policy.max_input_tokens
    }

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
