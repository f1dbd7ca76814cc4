//! An answer: get the sources, read them, publish. It has no gate.

use briefwire_client::copy::CopiedReport;
use briefwire_domain::Choice;
use briefwire_engine::{Command, Flow, Run, Step};
use briefwire_protocol::{
    Agent, AgentStatus, ChildBrief, Description, PUBLISHER, Parameters, Payload, RESEARCHER,
    RunStatus,
};
use serde_json::{Value, json};

use crate::AskWorkflow;
use crate::types::{ANSWERER, AnswerTask, Answered, AskParameters, DESCRIPTION};

impl Flow for AskWorkflow {
    fn description(&self) -> Description {
        DESCRIPTION
    }

    fn own_agents(&self) -> Vec<&'static Agent> {
        vec![&ANSWERER]
    }

    fn stages(&self, parameters: &Parameters) -> Vec<Vec<&'static Agent>> {
        let is_researched = parameters.read::<AskParameters>().is_none_or(|it| it.needs_research());
        let agents =
            is_researched.then_some(&RESEARCHER).into_iter().chain([&ANSWERER, &PUBLISHER]);
        agents.map(|agent| vec![agent]).collect()
    }

    fn advance(&self, step: &mut Step) {
        let asked: AskParameters = step.run.spec.parameters.read().unwrap_or_default();
        if asked.needs_research() && step.run.status_of(&RESEARCHER) == AgentStatus::Pending {
            return step.order_research(asked.has_sources().then_some(Choice::DocumentsOnly));
        }
        for company in asked.to_brief().into_iter().skip(step.run.children.len()) {
            step.emit(Command::StartBrief(
                ChildBrief { company, named_by: None, report: None }.into(),
            ));
        }
        if step.run.awaits_briefs() {
            return;
        }
        let children = &step.run.children;
        if !children.is_empty() && children.iter().all(|child| child.found().is_none()) {
            let causes = self.caveats(&step.run).join(" ");
            return step
                .end(RunStatus::Failed, format!("no company could be researched. {causes}"));
        }
        _ = self.stages(&step.run.spec.parameters).iter().all(|stage| step.complete(stage));
    }

    fn payload(&self, run: &Run, agent: &Agent) -> Option<Payload> {
        if *agent == ANSWERER {
            let mut parameters: AskParameters = run.spec.parameters.read()?;
            parameters.earlier.extend(run.children.iter().filter_map(|child| {
                let (run_id, found) = (child.report.as_ref()?.run_id.clone(), child.found()?);
                Some(CopiedReport {
                    run_id,
                    paper: found.paper.clone(),
                    sources: found.sources.clone(),
                })
            }));
            return Some(Payload::own(&AnswerTask { dossier: run.dossier(), parameters }));
        }
        let Answered { dossier, draft, .. } = run.read(&ANSWERER)?;
        Some(Payload::Publish(run.publish_unscored(dossier, draft).into()))
    }

    fn allowance(&self, _: &Agent, _budget: f64, free: f64) -> f64 {
        free
    }

    fn presumes_documents_internal(&self) -> bool {
        false
    }

    fn caveats(&self, run: &Run) -> Vec<String> {
        run.children.iter().filter_map(ChildBrief::why_left_out).collect()
    }

    fn status(&self, run: &Run) -> Option<Value> {
        Some(json!(run.read::<Answered>(&ANSWERER)?.status))
    }
}
