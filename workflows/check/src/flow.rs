//! A check: read the memo and the sources, give the verdicts, publish. It has no gate.

use briefwire_domain::Choice;
use briefwire_engine::{Flow, Run, Step};
use briefwire_protocol::{
    Agent, AgentStatus, Description, PUBLISHER, Parameters, Payload, RESEARCHER,
};
use serde_json::{Value, json};

use crate::CheckWorkflow;
use crate::types::{CHECKER, CheckParameters, CheckTask, Checked, DESCRIPTION};

impl Flow for CheckWorkflow {
    fn description(&self) -> Description {
        DESCRIPTION
    }

    fn own_agents(&self) -> Vec<&'static Agent> {
        vec![&CHECKER]
    }

    fn stages(&self, _: &Parameters) -> Vec<Vec<&'static Agent>> {
        [&RESEARCHER, &CHECKER, &PUBLISHER].map(|agent| vec![agent]).into()
    }

    fn advance(&self, step: &mut Step) {
        let given = step.run.spec.parameters.read::<CheckParameters>();
        let has_sources = given.is_some_and(|it| it.has_documents || it.from_run.is_some());
        if step.run.status_of(&RESEARCHER) == AgentStatus::Pending {
            return step.order_research(has_sources.then_some(Choice::DocumentsOnly));
        }
        _ = self.stages(&step.run.spec.parameters).iter().all(|stage| step.complete(stage));
    }

    fn payload(&self, run: &Run, agent: &Agent) -> Option<Payload> {
        if *agent == CHECKER {
            return Some(Payload::own(&CheckTask {
                dossier: run.dossier()?,
                parameters: run.spec.parameters.read()?,
            }));
        }
        let Checked { dossier, draft, .. } = run.read(&CHECKER)?;
        Some(Payload::Publish(run.publish_unscored(dossier, draft).into()))
    }

    fn allowance(&self, _: &Agent, _budget: f64, free: f64) -> f64 {
        free
    }

    fn presumes_documents_internal(&self) -> bool {
        false
    }

    fn status(&self, run: &Run) -> Option<Value> {
        Some(json!(run.read::<Checked>(&CHECKER)?.status))
    }
}
