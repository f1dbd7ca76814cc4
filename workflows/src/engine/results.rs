//! What a run's agents have delivered so far.

use std::collections::BTreeMap;

use briefwire_schemas::decision::Gist;
use briefwire_schemas::{
    Action, Agent, AgentStatus, Area, BlobRef, Conflict, EVALUATOR, EscalationReason, Evaluation,
    Output, RECONCILER, RESEARCHER, Ruling, TaskId, Verdict, WRITER,
};

use super::Run;
use super::state::TaskState;

impl Run {
    pub(crate) fn task(&self, agent: &Agent) -> Option<&TaskState> {
        self.tasks.get(&TaskId::of(agent))
    }

    pub(crate) fn status_of(&self, agent: &Agent) -> AgentStatus {
        self.task(agent).map_or(AgentStatus::Pending, |state| state.status)
    }

    /// Whether it has delivered, or has been given up.
    pub(crate) fn is_settled(&self, agent: &Agent) -> bool {
        use AgentStatus::*;
        matches!(self.status_of(agent), Complete | Partial | Blocked)
    }

    /// The last failure of an agent that has never delivered.
    pub(crate) fn blocked_by(&self, agent: &Agent) -> Option<&str> {
        let state = self.task(agent).filter(|state| state.result.is_none())?;
        Some(&state.failure.as_ref()?.message)
    }

    pub(crate) fn ledger(&self) -> Option<BlobRef> {
        let Output::Ledger { ledger, .. } = self.output(&RECONCILER)? else { return None };
        Some(ledger.clone())
    }

    /// The sides that people have chosen and the values that they have supplied.
    pub(crate) fn rulings_on_facts(&self) -> Vec<Ruling> {
        let settles_a_fact = |ruling: &&Ruling| {
            matches!(ruling.decision.action, Action::Choose | Action::Supply)
                && ruling.reason != EscalationReason::AmbiguousCompany
        };
        self.rulings.iter().filter(settles_a_fact).cloned().collect()
    }

    pub(crate) fn output(&self, agent: &Agent) -> Option<&Output> {
        self.task(agent)?.result.as_ref()?.output.as_ref()
    }

    pub(crate) fn dossier(&self) -> Option<BlobRef> {
        let Output::Dossier { dossier } = self.output(&RESEARCHER)? else { return None };
        Some(dossier.clone())
    }

    /// With the pages that the analysts found.
    pub(crate) fn full_dossier(&self) -> Option<BlobRef> {
        match self.output(&RECONCILER) {
            Some(Output::Ledger { dossier: Some(dossier), .. }) => Some(dossier.clone()),
            _ => self.dossier(),
        }
    }

    pub fn reports(&self) -> BTreeMap<Area, BlobRef> {
        let report = |area: Area| match self.output(area.agent())? {
            Output::Report { report, .. } => Some((area, report.clone())),
            _ => None,
        };
        Area::ALL.into_iter().filter_map(report).collect()
    }

    pub(crate) fn conflicts(&self) -> &[Conflict] {
        match self.output(&RECONCILER) {
            Some(Output::Ledger { conflicts, .. }) => conflicts,
            _ => &[],
        }
    }

    pub(crate) fn draft(&self) -> Option<BlobRef> {
        let (Output::Draft { draft } | Output::Advice { draft, .. }) = self.output(&WRITER)? else {
            return None;
        };
        Some(draft.clone())
    }

    pub(crate) fn gist(&self) -> Option<Gist> {
        let Output::Advice { gist, .. } = self.output(&WRITER)? else { return None };
        Some(gist.clone())
    }

    /// The sources of the draft that is published.
    pub fn best_dossier(&self) -> Option<&BlobRef> {
        self.best.as_ref().map(|best| &best.dossier)
    }

    pub(crate) fn evaluation(&self) -> Option<&Evaluation> {
        let Output::Evaluation(evaluation) = self.output(&EVALUATOR)? else { return None };
        Some(evaluation)
    }

    pub(crate) fn verdict(&self) -> Option<Verdict> {
        self.evaluation().map(|evaluation| evaluation.verdict)
    }

    /// The list of source texts, once the bundle is stored.
    pub fn bundle_sources(&self) -> Option<&BlobRef> {
        let Output::Bundle { sources, .. } = self.output(&briefwire_schemas::PUBLISHER)? else {
            return None;
        };
        Some(sources)
    }
}
