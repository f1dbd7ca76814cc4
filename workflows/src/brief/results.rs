//! What a run's agents have delivered so far.

use std::collections::BTreeMap;

use briefwire_schemas::{
    Agent, Area, BlobRef, Conflict, EVALUATOR, Evaluation, Output, RECONCILER, RESEARCHER, TaskId,
    Verdict, WRITER,
};

use super::Run;
use super::state::TaskState;

impl Run {
    pub(super) fn task(&self, agent: &Agent) -> Option<&TaskState> {
        self.tasks.get(&TaskId::of(agent))
    }

    pub(super) fn output(&self, agent: &Agent) -> Option<&Output> {
        self.task(agent)?.result.as_ref()?.output.as_ref()
    }

    pub(super) fn dossier(&self) -> Option<BlobRef> {
        let Output::Dossier { dossier } = self.output(&RESEARCHER)? else { return None };
        Some(dossier.clone())
    }

    /// With the pages that the analysts found.
    pub(super) fn full_dossier(&self) -> Option<BlobRef> {
        match self.output(&RECONCILER) {
            Some(Output::Ledger { dossier: Some(dossier), .. }) => Some(dossier.clone()),
            _ => self.dossier(),
        }
    }

    pub(super) fn reports(&self) -> BTreeMap<Area, BlobRef> {
        let report = |area: Area| match self.output(area.agent())? {
            Output::Report { report, .. } => Some((area, report.clone())),
            _ => None,
        };
        Area::ALL.into_iter().filter_map(report).collect()
    }

    pub(super) fn conflicts(&self) -> &[Conflict] {
        match self.output(&RECONCILER) {
            Some(Output::Ledger { conflicts, .. }) => conflicts,
            _ => &[],
        }
    }

    pub(super) fn draft(&self) -> Option<BlobRef> {
        let Output::Draft { draft } = self.output(&WRITER)? else { return None };
        Some(draft.clone())
    }

    pub(super) fn evaluation(&self) -> Option<&Evaluation> {
        let Output::Evaluation(evaluation) = self.output(&EVALUATOR)? else { return None };
        Some(evaluation)
    }

    pub(super) fn verdict(&self) -> Option<Verdict> {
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
