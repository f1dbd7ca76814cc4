//! Decision analysis: a ranking, the choice of four frameworks, their questions, their analyses, and
//! then one recommendation by way of the gate.

mod context;
mod payloads;
mod people;

use briefwire_engine::{Flow, Run, Step};
use briefwire_protocol::{
    Agent, AgentStatus, Description, EVALUATOR, Failure, PUBLISHER, Parameters, Payload,
    RECONCILER, WRITER,
};
use serde_json::{Value, json};

use crate::DecisionWorkflow;
use crate::types::{APPLIERS, ASSESSORS, QUESTIONER, RANKER};

impl Flow for DecisionWorkflow {
    fn description(&self) -> Description {
        crate::types::DESCRIPTION
    }

    fn own_agents(&self) -> Vec<&'static Agent> {
        crate::types::agents().collect()
    }

    fn stages(&self, _: &Parameters) -> Vec<Vec<&'static Agent>> {
        vec![
            vec![&RANKER],
            ASSESSORS.iter().collect(),
            vec![&QUESTIONER],
            APPLIERS.iter().collect(),
            vec![&RECONCILER],
            vec![&WRITER],
            vec![&EVALUATOR],
            vec![&PUBLISHER],
        ]
    }

    fn advance(&self, step: &mut Step) {
        for stage in self.stages(&step.run.spec.parameters) {
            if !step.complete(&stage)
                || (stage == [&RANKER] && people::ask_which_frameworks(step))
                || (stage == [&QUESTIONER] && people::put_the_frameworks_questions(step))
            {
                return;
            }
        }
    }

    fn goes_on_without(&self, step: &mut Step, agent: &Agent, _: &Failure) -> bool {
        let has_hope = APPLIERS.iter().any(|it| step.run.status_of(it) != AgentStatus::Blocked);
        let goes_on = ASSESSORS.contains(agent) || (APPLIERS.contains(agent) && has_hope);
        if goes_on {
            self.advance(step);
        }
        goes_on
    }

    fn payload(&self, run: &Run, agent: &Agent) -> Option<Payload> {
        payloads::of(run, agent)
    }

    /// Together the shares leave about a quarter for the recommendation and the gate.
    fn allowance(&self, agent: &Agent, budget: f64, free: f64) -> f64 {
        let share = match agent {
            _ if APPLIERS.contains(agent) => 0.13,
            _ if *agent == RECONCILER => 0.0,
            _ => 0.04,
        };
        free.min(budget * share)
    }

    fn status(&self, run: &Run) -> Option<Value> {
        Some(json!(context::status(run)?))
    }

    fn refuses(&self, run: &Run, question: &str, answer: &str) -> Option<String> {
        people::fault_in(run, question, answer)
    }
}
