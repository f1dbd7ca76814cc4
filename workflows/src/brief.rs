//! The company brief: research, five analysts, reconcile, write, evaluate, publish.

mod analysts;
mod queries;
#[cfg(test)]
pub(crate) mod tests;

use briefwire_schemas::{
    Agent, AgentStatus, Area, Ask, EVALUATOR, Failure, Gap, PUBLISHER, Payload, RECONCILER,
    RESEARCHER, ReconcileTask, Role, WRITER, WriteTask,
};

use crate::engine::{Cause, Flow, Run, Step};

/// The analysts must leave enough to write up what they found.
const ANALYSTS_SHARE: f64 = 0.6;

pub struct Brief;

impl Flow for Brief {
    fn stages(&self, _: &Ask) -> Vec<Vec<&'static Agent>> {
        let first = [vec![&RESEARCHER], Area::ALL.map(Area::agent).into()];
        let later = [&RECONCILER, &WRITER, &EVALUATOR, &PUBLISHER].map(|agent| vec![agent]);
        first.into_iter().chain(later).collect()
    }

    fn advance(&self, step: &mut Step) {
        let lacks = |agent| step.run.status_of(agent) == AgentStatus::Pending;
        let areas: Vec<Area> = Area::ALL.into_iter().filter(|area| lacks(area.agent())).collect();
        if lacks(&RESEARCHER) {
            step.order_research(None);
        } else if !areas.is_empty() {
            areas.into_iter().for_each(|area| step.order_analysis(area, Cause::Ready));
        } else if lacks(&RECONCILER) {
            step.after_analyst();
        } else if lacks(&WRITER) {
            step.order_writing(Cause::Ready);
        } else if lacks(&EVALUATOR) {
            step.order_evaluation();
        } else {
            step.order_publishing();
        }
    }

    fn after_research(&self, step: &mut Step) {
        Area::ALL.into_iter().for_each(|area| step.order_analysis(area, Cause::Ready));
    }

    fn after_own_task(&self, step: &mut Step) {
        step.after_analyst();
    }

    fn after_reconciling(&self, step: &mut Step) {
        step.order_writing(Cause::Ready);
    }

    fn goes_on_without(&self, step: &mut Step, agent: &Agent, failure: &Failure) -> bool {
        agent.role == Role::Analyst && step.without_analyst(agent, failure)
    }

    fn payload(&self, run: &Run, agent: &Agent) -> Option<Payload> {
        Some(if *agent == RECONCILER {
            let gap = |(area, reason): (Area, String)| Gap { section: area.section(), reason };
            Payload::Reconcile(ReconcileTask {
                dossier: run.dossier()?,
                reports: run.reports(),
                gaps: run.missing_areas().map(gap).collect(),
                rulings: run.rulings_on_facts(),
            })
        } else if *agent == WRITER {
            let (dossier, ledger) = (run.full_dossier()?, run.ledger()?);
            Payload::Write(WriteTask { dossier, ledger, previous: run.draft() })
        } else {
            Payload::Publish(run.publish_task()?.into())
        })
    }

    fn allowance(&self, agent: &Agent, budget: f64, free: f64) -> f64 {
        match agent.role {
            Role::Analyst => free.min(budget * ANALYSTS_SHARE / Area::ALL.len() as f64),
            _ => 0.0,
        }
    }

    fn caveats(&self, run: &Run) -> Vec<String> {
        run.missing_areas().map(|(_, reason)| reason).collect()
    }

    fn works_without_model(&self) -> bool {
        true
    }
}
