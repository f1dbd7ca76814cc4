//! Sharing a run's budget out. Each order carries its own allowance, so workers need not agree.

use std::collections::BTreeMap;

use briefwire_protocol::{Agent, EVALUATOR, ModelId, Role, Usage, WRITER};

use super::{Order, Run};

/// Of what is left by then. The rest is the gate's.
const WRITER_SHARE: f64 = 0.85;

impl Run {
    pub(crate) fn has_model(&self, agent: &Agent) -> bool {
        *self.spec.binding.model_of(agent.role) != ModelId::EvidenceOnly
            && !self.is_past_deadline
            && !self.task(agent).is_some_and(|state| state.order.without_model)
    }

    /// None without a budget.
    pub(crate) fn allowance(&self, order: &Order) -> Option<f64> {
        let budget = self.spec.budget?;
        let promised: f64 = self.open_orders().filter_map(|it| it.allowance_usd).sum();
        // What its own stopped attempts have spent comes out of this allowance.
        let others = self.tasks.iter().filter(|(task, _)| **task != order.task);
        let unreported: f64 = others.map(|(_, state)| state.unreported_usd).sum();
        let free = (budget - self.usage.charged_usd() - unreported - promised).max(0.0);
        Some(match self.agent(&order.task)? {
            agent if *agent == WRITER => free * WRITER_SHARE,
            agent if *agent == EVALUATOR => free,
            agent if Role::WITH_MODELS.contains(&agent.role) => {
                self.flow.allowance(agent, budget, free)
            }
            _ => 0.0,
        })
    }

    /// What a revision would pass, if anything. Each step is taken to cost again what it cost last
    /// time, and writing and scoring follow any revision.
    pub(crate) fn limit_on_revising(&self, revising: &[&Agent]) -> Option<&'static str> {
        let analysts = revising.iter().copied().filter(|agent| **agent != WRITER);
        let mut expected = self.usage;
        for agent in analysts.chain([&WRITER, &EVALUATOR]) {
            let last = self.task(agent).and_then(|state| state.result.as_ref());
            expected += last.map(|result| result.usage).unwrap_or_default();
        }
        let too_dear = self.spec.budget.is_some_and(|max| expected.charged_usd() > max);
        if self.budget_reached || too_dear {
            return Some("the run's budget");
        }
        let is_first = self.full_retries == 0 && self.tasks.values().all(|it| it.revisions == 0);
        if is_first && self.spec.policy.always_revises_once {
            return None;
        }
        // A revision's prompts also hold the last result and the gate's instructions.
        let growth = (expected.input_tokens - self.usage.input_tokens) / 10;
        (expected.input_tokens.saturating_add(growth) > self.spec.policy.max_input_tokens)
            .then_some("the limit on input tokens (--max-run-input-tokens)")
    }

    pub(crate) fn budget_caveat(&self) -> Option<String> {
        let budget = self.spec.budget.filter(|_| self.budget_reached)?;
        let rest = match self.works_without_model() {
            true => "done by code alone, which quotes and calculates but does not analyse",
            false => "left out",
        };
        Some(format!(
            "The budget of ${budget} did not cover all the model's work. The rest was {rest}."
        ))
    }

    pub(crate) fn usage_by_agent(&self) -> BTreeMap<String, Usage> {
        let usage = |agent: &Agent| Some((agent.name.to_owned(), self.task(agent)?.usage));
        self.agents()
            .into_iter()
            .filter_map(usage)
            .filter(|(_, used)| used.model_calls > 0)
            .collect()
    }
}
