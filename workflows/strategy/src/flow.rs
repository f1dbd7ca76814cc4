//! Strategy analysis: context and interview, deep research, seven analysts in three phases, SWOT,
//! and then the report by way of the gate.

mod interview;
mod payloads;
mod planner;
#[cfg(test)]
mod tests;

use briefwire_engine::{Cause, Flow, Run, Step};
use briefwire_protocol::{
    Agent, AgentStatus, Description, EVALUATOR, Failure, ModelId, PUBLISHER, Parameters, Payload,
    RECONCILER, RESEARCHER, Remedy, RunStatus, WRITER,
};

use crate::StrategyWorkflow;
use crate::types::{
    DOCUMENTS, FOUNDATION, ILLUSTRATOR, INTERVIEWER, Lens, SWOT, StrategyParameters, Study,
};

impl Flow for StrategyWorkflow {
    fn description(&self) -> Description {
        crate::types::DESCRIPTION
    }

    fn own_agents(&self) -> Vec<&'static Agent> {
        crate::types::agents().collect()
    }

    fn stages(&self, parameters: &Parameters) -> Vec<Vec<&'static Agent>> {
        let Some(strategy) = parameters.read::<StrategyParameters>() else { return Vec::new() };
        let lenses = || Lens::ALL.iter().copied();
        let phase = |number| lenses().filter(|it| it.phase() == number).map(Lens::agent).collect();
        let has_image_model = matches!(strategy.image_model, Some(ModelId::Gemini(_)));
        let illustrator = (has_image_model && strategy.generate_slides).then_some(&ILLUSTRATOR);
        let mut stages = vec![
            vec![&RESEARCHER],
            vec![&FOUNDATION, &DOCUMENTS],
            vec![&INTERVIEWER],
            planner::studies(&strategy).into_iter().map(Study::agent).collect(),
            phase(1),
            phase(2),
            phase(3),
            vec![&RECONCILER],
            [&SWOT].into_iter().chain(illustrator).collect(),
            vec![&WRITER],
            vec![&EVALUATOR],
            vec![&PUBLISHER],
        ];
        stages.retain(|stage| !stage.is_empty());
        stages
    }

    fn advance(&self, step: &mut Step) {
        if step.run.waiting {
            return;
        }
        for stage in self.stages(&step.run.spec.parameters) {
            if stage == [&INTERVIEWER] && interview::hold(step) {
                return;
            }
            for agent in stage.iter().copied() {
                if step.run.status_of(agent) == AgentStatus::Pending && step.run.done.is_none() {
                    begin(step, agent);
                }
            }
            if !stage.iter().all(|agent| step.run.is_settled(agent)) {
                return;
            }
        }
    }

    fn goes_on_without(&self, step: &mut Step, agent: &Agent, failure: &Failure) -> bool {
        let is_extra = *agent == ILLUSTRATOR || Study::ALL.iter().any(|it| it.agent() == agent);
        let is_one_of_many = *agent == DOCUMENTS || Lens::ALL.iter().any(|it| it.agent() == agent);
        // A wrong key or address would stop every later task too.
        let goes_on = is_extra || (is_one_of_many && failure.class.remedy() != Remedy::Escalate);
        if goes_on {
            self.advance(step);
        }
        goes_on
    }

    fn payload(&self, run: &Run, agent: &Agent) -> Option<Payload> {
        payloads::of(run, agent)
    }

    /// Together the shares leave about a fifth for the report and the gate.
    fn allowance(&self, agent: &Agent, budget: f64, free: f64) -> f64 {
        let share = match agent {
            _ if *agent == DOCUMENTS => 0.14,
            _ if *agent == RECONCILER || *agent == ILLUSTRATOR => 0.0,
            _ if *agent == FOUNDATION => 0.02,
            _ if Study::ALL.iter().any(|study| study.agent() == agent) => 0.025,
            _ => 0.05,
        };
        free.min(budget * share)
    }

    fn caveats(&self, run: &Run) -> Vec<String> {
        payloads::missing(run).into_iter().map(|gap| gap.reason).collect()
    }
}

fn begin(step: &mut Step, agent: &'static Agent) {
    let run = &step.run;
    let says_something =
        |lens: &Lens| payloads::digest(run, lens.agent()).is_some_and(|it| it.statements > 0);
    match agent {
        _ if *agent == RECONCILER && !Lens::ALL.iter().any(says_something) => {
            let error = format!(
                "no analyst could say anything about {} that passed the check against the sources ({}); give \
                 more documents, set up a search service, or use a stronger model",
                run.spec.company_name,
                run.notes(Lens::CompetitiveStrategy.agent())
            );
            step.end(RunStatus::Failed, error);
        }
        _ => step.order_task(agent, Cause::Ready),
    }
}
