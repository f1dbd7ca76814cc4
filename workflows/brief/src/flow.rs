//! The company brief: research, five analysts, reconcile, write, evaluate, publish.

mod analysts;
mod queries;
#[cfg(test)]
mod tests;

use briefwire_domain::{Area, Gap};
use briefwire_engine::{Cause, Flow, Run, Step};
use briefwire_protocol::{
    Agent, AgentStatus, Description, EVALUATOR, Failure, PUBLISHER, Parameters, Payload,
    RECONCILER, RESEARCHER, Role, WRITER,
};
use serde_json::json;

use crate::BriefWorkflow;
use crate::types::{AnalysisTask, FINANCIAL_ANALYST, ReconcileTask, WriteTask, analyst_of};

/// Where the publisher's task has each analyst's report.
pub const REPORTS: &str = "reports";

/// The analysts must leave enough to write up what they found.
const ANALYSTS_SHARE: f64 = 0.6;

impl Flow for BriefWorkflow {
    fn description(&self) -> Description {
        crate::types::DESCRIPTION
    }

    fn own_agents(&self) -> Vec<&'static Agent> {
        Area::ALL.map(analyst_of).into()
    }

    fn stages(&self, _: &Parameters) -> Vec<Vec<&'static Agent>> {
        let first = [vec![&RESEARCHER], self.own_agents()];
        let later = [&RECONCILER, &WRITER, &EVALUATOR, &PUBLISHER].map(|agent| vec![agent]);
        first.into_iter().chain(later).collect()
    }

    fn advance(&self, step: &mut Step) {
        let lacks = |agent| step.run.status_of(agent) == AgentStatus::Pending;
        let areas: Vec<Area> =
            Area::ALL.into_iter().filter(|area| lacks(analyst_of(*area))).collect();
        if lacks(&RESEARCHER) {
            step.order_research(None);
        } else if !areas.is_empty() {
            areas.into_iter().for_each(|area| analysts::order(step, area, Cause::Ready));
        } else if lacks(&RECONCILER) {
            analysts::after_one(step);
        } else if lacks(&WRITER) {
            step.order_writing(Cause::Ready);
        } else if lacks(&EVALUATOR) {
            step.order_evaluation();
        } else {
            step.order_publishing();
        }
    }

    fn after_research(&self, step: &mut Step) {
        Area::ALL.into_iter().for_each(|area| analysts::order(step, area, Cause::Ready));
    }

    fn after_own_task(&self, step: &mut Step) {
        analysts::after_one(step);
    }

    fn after_reconciling(&self, step: &mut Step) {
        step.order_writing(Cause::Ready);
    }

    fn revisers(&self) -> Vec<&'static Agent> {
        self.own_agents()
    }

    fn revise(&self, step: &mut Step, agent: &'static Agent, cause: Cause) {
        Area::for_slug(agent.slug).into_iter().for_each(|area| analysts::order(step, area, cause));
    }

    fn simplified(&self, payload: &Payload) -> Payload {
        let Some(mut task) = payload.read::<AnalysisTask>() else { return payload.clone() };
        task.search_queries.truncate(1);
        Payload::own(&task)
    }

    fn is_critical(&self, analyst: &Agent) -> bool {
        *analyst == FINANCIAL_ANALYST
    }

    fn presumes_documents_internal(&self) -> bool {
        false
    }

    fn goes_on_without(&self, step: &mut Step, agent: &Agent, failure: &Failure) -> bool {
        agent.role == Role::Analyst && analysts::go_on_without(step, agent, failure)
    }

    fn payload(&self, run: &Run, agent: &Agent) -> Option<Payload> {
        Some(if *agent == RECONCILER {
            let gap = |(area, reason): (Area, String)| Gap { section: area.section(), reason };
            Payload::own(&ReconcileTask {
                dossier: run.dossier()?,
                reports: analysts::reports(&run.own_outputs()),
                gaps: analysts::missing(run).map(gap).collect(),
                rulings: run.rulings_on_facts(),
            })
        } else if *agent == WRITER {
            let (dossier, ledger) = (run.full_dossier()?, run.ledger()?);
            let previous = run.draft().or(run.spec.binding.corrections.earlier_draft.clone());
            Payload::own(&WriteTask { dossier, ledger, previous })
        } else {
            let mut task = run.publish_task()?;
            let reports = analysts::reports(&run.best.as_ref()?.outputs);
            task.own.insert(REPORTS.to_owned(), json!(reports));

            Payload::Publish(task.into())
        })
    }

    fn allowance(&self, agent: &Agent, budget: f64, free: f64) -> f64 {
        match agent.role {
            Role::Analyst => free.min(budget * ANALYSTS_SHARE / Area::ALL.len() as f64),
            _ => 0.0,
        }
    }

    fn caveats(&self, run: &Run) -> Vec<String> {
        analysts::missing(run).map(|(_, reason)| reason).collect()
    }
}
