//! The five analysts of a brief: their orders, and going on when they are done.

use briefwire_schemas::{
    Action, Agent, AnalysisTask, Area, Escalation, EscalationReason, FINANCIAL_ANALYST, Failure,
    Output, Payload, RESEARCHER, Remedy, RunStatus,
};

use super::queries;
use crate::engine::{Cause, Run, Step};

impl Step {
    pub fn order_analysis(&mut self, area: Area, cause: Cause) {
        let company_name = self.run.spec.company_name.clone();
        let search_queries = queries::of(area, &company_name, cause == Cause::FullRetry);
        let previous = self.run.reports().remove(&area);
        let task = self.run.dossier().map(|dossier| AnalysisTask {
            area,
            company_name,
            search_queries,
            dossier,
            previous,
        });
        self.order(area.agent(), cause, task.map(Payload::Analyse));
    }

    /// Goes on once no analyst is at work and no person is awaited.
    pub fn after_analyst(&mut self) {
        let states = || Area::ALL.into_iter().filter_map(|area| self.run.task(area.agent()));
        if self.run.waiting || states().any(|state| state.is_unfinished()) {
            return;
        }
        let found_something = |area: Area| {
            matches!(self.run.output(area.agent()), Some(Output::Report { claims: 1.., .. }))
        };
        if Area::ALL.into_iter().any(found_something) {
            return self.order_reconciling();
        }
        let error = match states().find_map(|state| state.failure.as_ref()) {
            Some(failure) => format!("no analyst could deliver: {}", failure.message),
            None => format!(
                "no source says anything that could be checked about {} ({}); check the spelling of the name, \
                 and give its website, its ticker or documents about it",
                self.run.spec.company_name,
                self.run.notes(&RESEARCHER),
            ),
        };
        self.end(RunStatus::Failed, error);
    }

    /// False if the run cannot go on.
    pub(super) fn without_analyst(&mut self, agent: &Agent, failure: &Failure) -> bool {
        // A wrong key or address stops every analyst alike, so there is nothing to wait for.
        let stops_all = failure.class.remedy() == Remedy::Escalate && self.run.reports().is_empty();
        if stops_all && !self.run.may_wait_after(failure) {
            return false;
        }
        if *agent == FINANCIAL_ANALYST && self.run.output(agent).is_none() {
            self.escalate_financial(failure.message.clone());
        } else {
            self.after_analyst();
        }
        true
    }

    fn escalate_financial(&mut self, error: String) {
        let agent = &FINANCIAL_ANALYST;
        let summary = format!("{} is blocked, and a board briefing needs its figures.", agent.name);
        let escalation = Escalation {
            caveat: missing_area(Area::Financial, &error),
            details: vec![error],
            actions: vec![Action::Retry, Action::Supply, Action::Proceed, Action::Abort],
            ..Escalation::new(EscalationReason::CriticalAgentBlocked, summary)
        };
        self.ask(agent, escalation);
    }
}

impl Run {
    /// The analysts that never delivered, each with the reason.
    pub(super) fn missing_areas(&self) -> impl Iterator<Item = (Area, String)> {
        let missing = |area: Area| Some((area, missing_area(area, self.blocked_by(area.agent())?)));
        Area::ALL.into_iter().filter_map(missing)
    }
}

fn missing_area(area: Area, error: &str) -> String {
    format!("The {} analysis could not be done: {error}.", area.agent().slug)
}
