//! What a workflow tells the engine.

use std::fmt;

use briefwire_protocol::{Agent, Description, Failure, Parameters, Payload, WorkflowName};

use crate::{Cause, Run, Step};

/// A workflow's part in the state machine. Like the engine it is pure.
pub trait Flow: Sync {
    fn description(&self) -> Description;

    /// Those that are not among [`briefwire_protocol::SHARED_AGENTS`].
    fn own_agents(&self) -> Vec<&'static Agent>;

    /// A run's agents in the order that they work. Each stage needs all those before it.
    fn stages(&self, parameters: &Parameters) -> Vec<Vec<&'static Agent>>;

    /// What an agent is given. None if the run lacks what it needs.
    fn payload(&self, run: &Run, agent: &Agent) -> Option<Payload>;

    /// Orders the first work that the run does not have.
    fn advance(&self, step: &mut Step) {
        if self.stages(&step.run.spec.parameters).iter().all(|stage| step.complete(stage)) {
            step.finish(None);
        }
    }

    /// The researcher has delivered, and all that follows is to be made.
    fn after_research(&self, step: &mut Step) {
        self.advance(step);
    }

    /// One of its own agents has delivered, or a person has said to go on without it.
    fn after_own_task(&self, step: &mut Step) {
        self.advance(step);
    }

    /// No contested point is left to ask about.
    fn after_reconciling(&self, step: &mut Step) {
        self.advance(step);
    }

    /// The analysts that the gate may send work back to. It always may to the writer.
    fn revisers(&self) -> Vec<&'static Agent> {
        Vec::new()
    }

    /// Orders one of [`Self::revisers`] again.
    fn revise(&self, step: &mut Step, agent: &'static Agent, cause: Cause) {
        step.order_task(agent, cause);
    }

    /// A lesser task, for an agent that has run out of time once.
    fn simplified(&self, payload: &Payload) -> Payload {
        payload.clone()
    }

    /// Whether the run asks a person before it goes on without this analyst.
    fn is_critical(&self, _analyst: &Agent) -> bool {
        false
    }

    /// Deals with an agent that is out of attempts. False if there is no result without it.
    fn goes_on_without(&self, _step: &mut Step, _agent: &Agent, _failure: &Failure) -> bool {
        false
    }

    /// What one attempt may spend, of a run's `budget` of which `free` is left.
    fn allowance(&self, _agent: &Agent, _budget: f64, _free: f64) -> f64 {
        0.0
    }

    /// What the run went on without.
    fn caveats(&self, _run: &Run) -> Vec<String> {
        Vec::new()
    }

    /// Whether a given document counts as internal unless something shows that it is public.
    fn presumes_documents_internal(&self) -> bool {
        true
    }

    /// What is wrong with an answer to one of its open questions, if anything.
    fn refuses(&self, _run: &Run, _question: &str, _answer: &str) -> Option<String> {
        None
    }

    /// What it adds to a run's status.
    fn status(&self, _run: &Run) -> Option<serde_json::Value> {
        None
    }
}

/// The workflows that a program has.
pub trait Flows {
    fn flow(&self, name: &WorkflowName) -> Option<&'static dyn Flow>;
}

/// A program with one workflow.
impl<F: Flow> Flows for &'static F {
    fn flow(&self, name: &WorkflowName) -> Option<&'static dyn Flow> {
        (self.description().name == name.as_str()).then_some(*self)
    }
}

impl fmt::Debug for dyn Flow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.description().name)
    }
}

impl PartialEq for dyn Flow {
    fn eq(&self, other: &Self) -> bool {
        self.description() == other.description()
    }
}
