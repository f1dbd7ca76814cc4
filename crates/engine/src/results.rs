//! What a run's agents have delivered so far.

use std::collections::BTreeMap;

use briefwire_domain::Conflict;
use briefwire_protocol::{
    Action, Agent, AgentStatus, BlobRef, EVALUATOR, EscalationReason, Evaluation, LoggedDecision,
    Opaque, Output, RECONCILER, RESEARCHER, Tagged, TaskId, Verdict, WRITER,
};

use super::Run;
use super::state::TaskState;

impl Run {
    pub fn task(&self, agent: &Agent) -> Option<&TaskState> {
        self.tasks.get(&TaskId::of(agent))
    }

    pub fn status_of(&self, agent: &Agent) -> AgentStatus {
        self.task(agent).map_or(AgentStatus::Pending, |state| state.status)
    }

    /// Whether it has delivered, or has been given up.
    pub fn is_settled(&self, agent: &Agent) -> bool {
        use AgentStatus::*;
        matches!(self.status_of(agent), Complete | Partial | Blocked)
    }

    /// The last failure of an agent that has never delivered.
    pub fn blocked_by(&self, agent: &Agent) -> Option<&str> {
        let state = self.task(agent).filter(|state| state.result.is_none())?;
        Some(&state.failure.as_ref()?.message)
    }

    pub fn ledger(&self) -> Option<BlobRef> {
        let Output::Ledger { ledger, .. } = self.output(&RECONCILER)? else { return None };
        Some(ledger.clone())
    }

    /// The sides that people have chosen and the values that they have supplied.
    pub fn rulings_on_facts(&self) -> Vec<LoggedDecision> {
        let settles_a_fact = |ruling: &&LoggedDecision| {
            matches!(ruling.decision.action, Action::Choose | Action::Supply)
                && ruling.reason != EscalationReason::AmbiguousCompany
        };
        self.rulings.iter().filter(settles_a_fact).cloned().collect()
    }

    pub fn output(&self, agent: &Agent) -> Option<&Output> {
        self.task(agent)?.result.as_ref()?.output.as_ref()
    }

    pub fn dossier(&self) -> Option<BlobRef> {
        let Output::Dossier { dossier } = self.output(&RESEARCHER)? else { return None };
        Some(dossier.clone())
    }

    /// With the pages that the analysts found.
    pub fn full_dossier(&self) -> Option<BlobRef> {
        match self.output(&RECONCILER) {
            Some(Output::Ledger { dossier: Some(dossier), .. }) => Some(dossier.clone()),
            _ => self.dossier(),
        }
    }

    /// What one of the workflow's own agents has delivered.
    pub fn read<T: Tagged>(&self, agent: &Agent) -> Option<T> {
        self.output(agent)?.read()
    }

    pub fn own_outputs(&self) -> BTreeMap<TaskId, Opaque> {
        let own = |(task, state): (&TaskId, &TaskState)| match &state.result.as_ref()?.output {
            Some(Output::Own(opaque)) => Some((task.clone(), opaque.clone())),
            _ => None,
        };
        self.tasks.iter().filter_map(own).collect()
    }

    pub fn conflicts(&self) -> &[Conflict] {
        match self.output(&RECONCILER) {
            Some(Output::Ledger { conflicts, .. }) => conflicts,
            _ => &[],
        }
    }

    pub fn draft(&self) -> Option<BlobRef> {
        let Output::Draft { draft, .. } = self.output(&WRITER)? else { return None };
        Some(draft.clone())
    }

    pub fn gist(&self) -> Option<serde_json::Value> {
        let Output::Draft { gist, .. } = self.output(&WRITER)? else { return None };
        gist.clone()
    }

    /// The sources of the draft that is published.
    pub fn best_dossier(&self) -> Option<&BlobRef> {
        match &self.task(&briefwire_protocol::PUBLISHER).map(|it| &it.order.payload) {
            Some(briefwire_protocol::Payload::Publish(task)) => Some(&task.dossier),
            _ => self.best.as_ref().map(|best| &best.dossier),
        }
    }

    pub fn evaluation(&self) -> Option<&Evaluation> {
        let Output::Evaluation(evaluation) = self.output(&EVALUATOR)? else { return None };
        Some(evaluation)
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.evaluation().map(|evaluation| evaluation.verdict)
    }

    /// The list of source texts, once the bundle is stored.
    pub fn bundle_sources(&self) -> Option<&BlobRef> {
        let Output::Bundle { sources, .. } = self.output(&briefwire_protocol::PUBLISHER)? else {
            return None;
        };
        Some(sources)
    }
}
