//! What a workflow tells the engine.

use briefwire_schemas::{Agent, Ask, Failure, Payload};

use super::{Run, Spec, Step};
use crate::brief::Brief;
use crate::decision::Decision;
use crate::landscape::Landscape;
use crate::plan::Plan;
use crate::strategy::Strategy;

pub(crate) trait Flow {
    /// Its agents in the order that they work. Each stage needs all those before it.
    fn stages(&self, ask: &Ask) -> Vec<Vec<&'static Agent>>;

    /// Orders the first work that the run does not have.
    fn advance(&self, step: &mut Step);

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

    /// Deals with an agent that is out of attempts. False if there is no result without it.
    fn goes_on_without(&self, step: &mut Step, agent: &Agent, failure: &Failure) -> bool;

    /// None if the run lacks what the agent needs.
    fn payload(&self, run: &Run, agent: &Agent) -> Option<Payload>;

    /// What one attempt may spend, of a run's `budget` of which `free` is left.
    fn allowance(&self, agent: &Agent, budget: f64, free: f64) -> f64;

    /// What the run went on without.
    fn caveats(&self, run: &Run) -> Vec<String>;

    /// Whether code alone can bring it to an end.
    fn works_without_model(&self) -> bool;

    /// What is wrong with an answer to one of its open questions, if anything.
    fn refuses(&self, _run: &Run, _question: &str, _answer: &str) -> Option<String> {
        None
    }
}

fn of(ask: &Ask) -> &'static dyn Flow {
    match ask {
        Ask::Brief => &Brief,
        Ask::Strategy(_) => &Strategy,
        Ask::Decision(_) => &Decision,
        Ask::Landscape(_) => &Landscape,
    }
}

/// What each task of a run needs.
pub fn plan(ask: &Ask) -> Plan {
    let mut stages = of(ask).stages(ask);
    stages.push(vec![&briefwire_schemas::EXPORTER]);
    Plan::in_stages(&stages)
}

impl Spec {
    pub(crate) fn flow(&self) -> &'static dyn Flow {
        of(&self.ask)
    }

    /// In the order that they work.
    pub(crate) fn agents(&self) -> Vec<&'static Agent> {
        self.flow().stages(&self.ask).concat()
    }

    /// What messages call the run's result.
    pub(crate) fn noun(&self) -> &'static str {
        self.ask.workflow().noun()
    }
}
