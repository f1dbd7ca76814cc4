//! A competitor landscape: a brief on each company, as a run of its own, and then one report on all.

mod discovery;
#[cfg(test)]
mod tests;

use briefwire_schemas::landscape::{self, Seat};
use briefwire_schemas::{
    Agent, AgentStatus, AgentTracking, Ask, EVALUATOR, Failure, PUBLISHER, Payload, RECONCILER,
    RunId, RunStatus, TaskId, WRITER, sha256,
};

use crate::engine::{Cause, Command, Flow, Run, Step};

pub struct Landscape;

impl Flow for Landscape {
    fn stages(&self, _: &Ask) -> Vec<Vec<&'static Agent>> {
        [&RECONCILER, &WRITER, &EVALUATOR, &PUBLISHER].map(|agent| vec![agent]).into()
    }

    fn advance(&self, step: &mut Step) {
        // It must not go out without a company that a resumption would bring in.
        let is_incomplete = step.run.outage.has_failed_a_brief;
        for seat in discovery::newcomers(&step.run).into_iter().filter(|_| !is_incomplete) {
            step.emit(Command::Commission(seat.into()));
        }
        if step.run.awaits_briefs() {
            return;
        }
        let has_none = step.run.seats.iter().all(|seat| seat.found().is_none());
        if has_none || is_incomplete {
            let causes = Vec::from_iter(self.caveats(&step.run).into_iter().take(3)).join(" ");
            let which = if has_none { "no" } else { "not every" };
            return step
                .end(RunStatus::Failed, format!("{which} company could be researched. {causes}"));
        }
        match step.run.spec.agents().into_iter().find(|agent| !step.run.is_settled(agent)) {
            Some(agent) if *agent == EVALUATOR => step.order_evaluation(),
            Some(agent) => step.order(agent, Cause::Ready, self.payload(&step.run, agent)),
            None => {}
        }
    }

    fn goes_on_without(&self, _: &mut Step, _: &Agent, _: &Failure) -> bool {
        false
    }

    fn payload(&self, run: &Run, agent: &Agent) -> Option<Payload> {
        let seats = run.seats.clone();
        let step = match agent {
            _ if *agent == RECONCILER => landscape::Step::Collate { seats },
            _ if *agent == WRITER => landscape::Step::Write {
                seats,
                dossier: run.full_dossier()?,
                ledger: run.ledger()?,
                previous: run.draft(),
            },
            _ => return Some(Payload::Publish(run.publish_task()?.into())),
        };
        Some(Payload::Landscape(step.into()))
    }

    fn allowance(&self, _: &Agent, _: f64, _: f64) -> f64 {
        0.0
    }

    fn caveats(&self, run: &Run) -> Vec<String> {
        let failed = |seat: &Seat| {
            Some(format!(
                "{} is left out: {}.",
                seat.company.company_name,
                seat.error()?.trim_end_matches('.')
            ))
        };
        let alone = (run.seats.len() == 1 && run.seats.iter().all(|seat| seat.found().is_some()))
            .then(|| {
                "No competitor is named in the evidence, so there is nothing to compare. Name some."
                    .to_owned()
            });
        run.seats.iter().filter_map(failed).chain(alone).collect()
    }

    fn works_without_model(&self) -> bool {
        true
    }
}

impl Run {
    pub(crate) fn awaits_briefs(&self) -> bool {
        self.seats.iter().any(|seat| seat.report.is_none())
    }

    /// The briefs that a landscape starts unless it can reuse one, each with its seat's number.
    pub fn briefs(&self) -> impl Iterator<Item = (usize, &Seat, RunId)> {
        // No request can take this id first, nor is it that of a deleted namesake's brief.
        let salt = sha256(self.spec.binding.requested_at.to_rfc3339());
        let id = move |at: usize| {
            RunId::for_request(&format!("{}-{}-{}", self.spec.run_id, at + 1, &salt[..6]))
        };
        self.seats.iter().enumerate().map(move |(at, seat)| (at, seat, id(at)))
    }

    /// Those that it has no report of.
    pub fn open_briefs(&self) -> impl Iterator<Item = (usize, &Seat, RunId)> {
        self.briefs().filter(|(_, seat, _)| seat.report.is_none())
    }

    /// Whether a landscape may take this brief in place of a new one.
    pub fn is_whole(&self) -> bool {
        let is_delivered = self.done.as_ref().is_some_and(|done| done.error.is_none());
        let failed =
            self.tasks.values().any(|state| state.result.is_none() || state.order.without_model);
        is_delivered
            && !failed
            && !self.hurried
            && !self.budget_reached
            && self.search_given_up.is_none()
    }

    pub(crate) fn company_tracking(&self) -> impl Iterator<Item = AgentTracking> {
        self.briefs().map(|(at, seat, id)| {
            let report = seat.report.as_ref();
            let run_id = report.map_or(id, |it| it.run_id.clone());
            let (status, notes) = match (report, seat.error()) {
                (_, Some(error)) => (AgentStatus::Blocked, error.to_owned()),
                (Some(it), _) if it.reused => {
                    (AgentStatus::Complete, format!("reused run {run_id}"))
                }
                (Some(_), _) => (AgentStatus::Complete, format!("run {run_id}")),
                (None, _) if self.done.is_some() => (AgentStatus::Stopped, format!("run {run_id}")),
                (None, _) => (AgentStatus::Running, format!("run {run_id}")),
            };
            AgentTracking {
                name: seat.company.company_name.clone(),
                task_id: TaskId::of_company(at + 1),
                status,
                output_received: seat.found().is_some(),
                confidence: None,
                attempt: 1,
                revisions: 0,
                notes,
                usage: report.map(|it| it.usage).unwrap_or_default(),
                calls: Vec::new(),
                run_id: Some(run_id),
            }
        })
    }
}
