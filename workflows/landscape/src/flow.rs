//! A competitor landscape: a brief on each company, as a run of its own, and then one report on all.

mod discovery;
#[cfg(test)]
mod tests;

use briefwire_engine::{Command, Flow, Run, Step};
use briefwire_protocol::{
    Agent, Description, EVALUATOR, PUBLISHER, Parameters, Payload, RECONCILER, RunStatus, Seat,
    WRITER,
};

use crate::{DESCRIPTION, LandscapeWorkflow, types};

impl Flow for LandscapeWorkflow {
    fn description(&self) -> Description {
        DESCRIPTION
    }

    fn own_agents(&self) -> Vec<&'static Agent> {
        Vec::new()
    }

    fn stages(&self, _: &Parameters) -> Vec<Vec<&'static Agent>> {
        [&RECONCILER, &WRITER, &EVALUATOR, &PUBLISHER].map(|agent| vec![agent]).into()
    }

    fn advance(&self, step: &mut Step) {
        // It must not go out without a company that a resumption would bring in.
        let is_incomplete = step.run.has_lost_a_brief_to_an_outage();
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
        _ = self.stages(&step.run.spec.parameters).iter().all(|stage| step.complete(stage));
    }

    fn payload(&self, run: &Run, agent: &Agent) -> Option<Payload> {
        let seats = run.seats.clone();
        let step = match agent {
            _ if *agent == RECONCILER => types::Step::Collate { seats },
            _ if *agent == WRITER => types::Step::Write {
                seats,
                dossier: run.full_dossier()?,
                ledger: run.ledger()?,
                previous: run.draft(),
            },
            _ => return Some(Payload::Publish(run.publish_task()?.into())),
        };
        Some(Payload::own(&step))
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
}
