//! An order as its worker gets it, and the trace that it belongs to.

use briefwire_protocol::{Agent, Assignment, ModelId, RunSettings, SpanContext};

use super::{Order, Spec};

impl Spec {
    /// The span of the whole run.
    pub fn span(&self) -> SpanContext {
        let seed = format!("{} {}", self.run_id, self.binding.requested_at);
        self.caller_span.as_ref().map_or_else(|| SpanContext::root(&seed), |span| span.child(&seed))
    }

    pub fn assignment(&self, agent: &Agent, order: &Order) -> Assignment {
        let model = self.binding.model_of(agent.role).clone();
        let model = if order.without_model { ModelId::EvidenceOnly } else { model };
        let mut binding = RunSettings { model, ..self.binding.clone() };
        // These are private, and so not for an agent that can reach outside.
        if !agent.tools.is_empty() {
            (binding.corrections, binding.template) = Default::default();
        }
        Assignment {
            payload: order.payload.clone(),
            binding,
            deadline_hint: format!("{}s", self.policy.expected_seconds(agent)),
            allowed_milliseconds: self.policy.allowed(agent).num_milliseconds().try_into().ok(),
            simplified: order.simplified,
            revision_instructions: order.instructions.clone(),
            previous_failure: order.previous_failure.clone(),
            allowance_usd: order.allowance_usd,
            without_search: order.without_search,
            round: order.round,
            unreported_attempts: order.unreported_attempts.clone(),
        }
    }
}
