//! Decision analysis: a ranking, the choice of four frameworks, their questions, their analyses, and
//! then one recommendation by way of the gate.

mod context;
mod payloads;
mod people;
pub mod workings;

use briefwire_schemas::decision::{APPLIERS, ASSESSORS, QUESTIONER, RANKER};
use briefwire_schemas::{
    Agent, AgentStatus, Ask, EVALUATOR, Failure, PUBLISHER, Payload, RECONCILER, WRITER,
};

use crate::engine::{Cause, Flow, Run, Step};

pub struct Decision;

impl Flow for Decision {
    fn stages(&self, _: &Ask) -> Vec<Vec<&'static Agent>> {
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
        if step.run.waiting {
            return;
        }
        for stage in self.stages(&step.run.spec.ask) {
            for agent in stage.iter().copied() {
                if step.run.status_of(agent) != AgentStatus::Pending || step.run.done.is_some() {
                    continue;
                } else if *agent == EVALUATOR {
                    step.order_evaluation();
                } else {
                    step.order(agent, Cause::Ready, payloads::of(&step.run, agent));
                }
            }
            if !stage.iter().all(|agent| step.run.is_settled(agent))
                || (stage == [&RANKER] && step.ask_which_frameworks())
                || (stage == [&QUESTIONER] && step.put_the_frameworks_questions())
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

    /// The writer states them, as they are part of the recommendation.
    fn caveats(&self, _: &Run) -> Vec<String> {
        Vec::new()
    }

    fn works_without_model(&self) -> bool {
        false
    }

    fn refuses(&self, run: &Run, question: &str, answer: &str) -> Option<String> {
        people::fault_in(run, question, answer)
    }
}
