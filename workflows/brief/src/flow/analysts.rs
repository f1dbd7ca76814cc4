//! The five analysts of a brief: their orders, and going on when they are done.

use std::collections::BTreeMap;

use briefwire_domain::Area;
use briefwire_engine::{Cause, Run, Step};
use briefwire_protocol::{
    Action, Agent, BlobRef, Escalation, EscalationReason, Failure, Opaque, Payload, RESEARCHER,
    Remedy, RunStatus, TaskId,
};

use super::queries;
use crate::types::{Analysed, AnalysisTask, FINANCIAL_ANALYST, analyst_of};

pub fn order(step: &mut Step, area: Area, cause: Cause) {
    let company_name = step.run.spec.company_name.clone();
    let search_queries = queries::of(area, &company_name, cause == Cause::FullRetry);
    let previous = reports(&step.run.own_outputs()).remove(&area);
    let task = step.run.dossier().map(|dossier| AnalysisTask {
        area,
        company_name,
        search_queries,
        dossier,
        previous,
    });
    step.order(analyst_of(area), cause, task.as_ref().map(Payload::own));
}

/// Goes on once no analyst is at work and no person is awaited.
pub fn after_one(step: &mut Step) {
    let states = || Area::ALL.into_iter().filter_map(|area| step.run.task(analyst_of(area)));
    if step.run.waiting || states().any(|state| state.is_unfinished()) {
        return;
    }
    let found_something =
        |area: Area| step.run.read::<Analysed>(analyst_of(area)).is_some_and(|it| it.claims > 0);
    // A watch compares sources, whether or not they yield a claim.
    let is_watched = matches!(step.run.spec.parent, Some(briefwire_protocol::Parent::Watch(_)))
        && states().all(|state| state.failure.is_none());
    if is_watched || Area::ALL.into_iter().any(found_something) {
        return step.order_reconciling();
    }
    let error = match states().find_map(|state| state.failure.as_ref()) {
        Some(failure) => format!("no analyst could deliver: {}", failure.message),
        None => format!(
            "no source says anything that could be checked about {} ({}); check the spelling of the name, \
             and give its website, its ticker or documents about it",
            step.run.spec.company_name,
            step.run.notes(&RESEARCHER),
        ),
    };
    step.end(RunStatus::Failed, error);
}

/// False if the run cannot go on.
pub fn go_on_without(step: &mut Step, agent: &Agent, failure: &Failure) -> bool {
    // A wrong key or address stops every analyst alike, so there is nothing to wait for.
    let stops_all =
        failure.class.remedy() == Remedy::Escalate && reports(&step.run.own_outputs()).is_empty();
    if stops_all && !step.run.may_wait_after(failure) {
        return false;
    }
    if *agent == FINANCIAL_ANALYST && step.run.output(agent).is_none() {
        escalate_financial(step, failure.message.clone());
    } else {
        after_one(step);
    }
    true
}

fn escalate_financial(step: &mut Step, error: String) {
    let agent = &FINANCIAL_ANALYST;
    let summary = format!("{} is blocked, and a board briefing needs its figures.", agent.name);
    let escalation = Escalation {
        caveat: missing_area(Area::Financial, &error),
        details: vec![error],
        actions: vec![Action::Retry, Action::Supply, Action::Proceed, Action::Abort],
        ..Escalation::new(EscalationReason::CriticalAgentBlocked, summary)
    };
    step.ask(agent, escalation);
}

/// The analysts that never delivered, each with the reason.
pub fn missing(run: &Run) -> impl Iterator<Item = (Area, String)> {
    let missing = |area: Area| Some((area, missing_area(area, run.blocked_by(analyst_of(area))?)));
    Area::ALL.into_iter().filter_map(missing)
}

fn missing_area(area: Area, error: &str) -> String {
    format!("The {} analysis could not be done: {error}.", area.slug())
}

pub fn reports(outputs: &BTreeMap<TaskId, Opaque>) -> BTreeMap<Area, BlobRef> {
    let of = |area: Area| Some((area, outputs.get(&area.into())?.read::<Analysed>()?.report));
    Area::ALL.into_iter().filter_map(of).collect()
}
