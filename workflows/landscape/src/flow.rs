//! A competitor landscape: a brief on each company, as a run of its own, and then one report on all.

mod discovery;
#[cfg(test)]
mod tests;

use briefwire_engine::{Command, Flow, Run, Step};
use briefwire_protocol::{
    Agent, ChildBrief, Description, EVALUATOR, PUBLISHER, Parameters, Payload, RECONCILER,
    RunStatus, WRITER,
};

use crate::{LandscapeWorkflow, types};

impl Flow for LandscapeWorkflow {
    fn description(&self) -> Description {
        types::DESCRIPTION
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
        for child in discovery::newcomers(&step.run).into_iter().filter(|_| !is_incomplete) {
            step.emit(Command::StartBrief(child.into()));
        }
        if step.run.awaits_briefs() {
            return;
        }
        let has_none = step.run.children.iter().all(|child| child.found().is_none());
        if has_none || is_incomplete {
            let causes = Vec::from_iter(self.caveats(&step.run).into_iter().take(3)).join(" ");
            let which = if has_none { "no" } else { "not every" };
            return step
                .end(RunStatus::Failed, format!("{which} company could be researched. {causes}"));
        }
        _ = self.stages(&step.run.spec.parameters).iter().all(|stage| step.complete(stage));
    }

    fn payload(&self, run: &Run, agent: &Agent) -> Option<Payload> {
        let children = run.children.clone();
        let step = match agent {
            _ if *agent == RECONCILER => types::Step::Collate { children },
            _ if *agent == WRITER => types::Step::Write {
                children,
                dossier: run.full_dossier()?,
                ledger: run.ledger()?,
                previous: run.draft(),
            },
            _ => return Some(Payload::Publish(run.publish_task()?.into())),
        };
        Some(Payload::own(&step))
    }

    fn caveats(&self, run: &Run) -> Vec<String> {
        let alone = (run.children.len() == 1
            && run.children.iter().all(|child| child.found().is_some()))
        .then(|| {
            "No competitor is named in the evidence, so there is nothing to compare. Name some."
                .to_owned()
        });
        run.children.iter().filter_map(ChildBrief::why_left_out).chain(alone).collect()
    }
}
