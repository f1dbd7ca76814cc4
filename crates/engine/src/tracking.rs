use briefwire_protocol::{
    Agent, AgentStatus, AgentTracking, CriticalPath, EVALUATOR, EXPORTER, GateStatus, Role,
    RunStatus, TaskId, Tracking, Verdict,
};

use super::Run;
use super::outage::Service;
use super::state::TaskState;

impl Run {
    pub fn tracking(&self) -> Tracking {
        let unfinished = if self.waiting { RunStatus::Waiting } else { RunStatus::Running };
        let status = self.done.as_ref().map_or(unfinished, |done| done.status);
        let best = self.best.as_ref().map(|best| &best.evaluation);
        let evaluating = self.status_of(&EVALUATOR) == AgentStatus::Running;
        let agents =
            self.agents().into_iter().chain(self.spec.docs_folder.as_ref().map(|_| &EXPORTER));
        let own = self.flow.status(self).map(|it| (self.flow.description().name.to_owned(), it));
        Tracking {
            task_id: self.spec.run_id.clone(),
            run_id: self.spec.run_id.clone(),
            workflow: self.spec.parameters.workflow.clone(),
            target_company: self.spec.company_name.clone(),
            status,
            engine: self.spec.binding.model.clone(),
            requested_at: self.spec.binding.requested_at,
            agents: self
                .company_tracking()
                .chain(agents.map(|agent| self.agent_tracking(agent)))
                .collect(),
            critical_path_status: self.critical_path(status),
            quality_gate_status: match best.map(|evaluation| evaluation.verdict) {
                _ if evaluating => GateStatus::Running,
                None => GateStatus::NotStarted,
                Some(Verdict::Pass) => GateStatus::Passed,
                Some(Verdict::Revise) => GateStatus::Revise,
                Some(Verdict::Fail) => GateStatus::Failed,
            },
            score: best.map(|evaluation| evaluation.score),
            conflicts_identified: self.conflicts().iter().map(|it| it.note.clone()).collect(),
            revision_count: self.full_retries
                + self.tasks.values().map(|state| state.revisions).sum::<u32>(),
            escalation_triggered: self.raised > 0,
            escalation: self.what_is_open(),
            pause: self.pause(),
            claims_rejected: self.claims_rejected,
            usage: self.usage,
            done: self.done.clone(),
            own: own.into_iter().collect(),
            parent: self.spec.parent.clone(),
            owner: self.spec.binding.owner.clone(),
        }
    }

    /// What the agent's last attempt said, whether it failed or delivered.
    pub fn notes(&self, agent: &Agent) -> &str {
        let Some(state) = self.task(agent) else { return "" };
        let failure = state.failure.as_ref().map(|failure| &failure.message);
        failure.or(state.result.as_ref().map(|result| &result.notes)).map_or("", String::as_str)
    }

    fn agent_tracking(&self, agent: &Agent) -> AgentTracking {
        let state = self.task(agent);
        let result = state.and_then(|state| state.result.as_ref());
        // A task that tries the model for all still counts as paused.
        let awaits_model = state.and_then(TaskState::awaited_service) == Some(Service::Model);
        let pause = self.pause().filter(|_| awaits_model);
        AgentTracking {
            name: agent.name.to_owned(),
            task_id: TaskId::of(agent),
            status: if pause.is_some() { AgentStatus::Paused } else { self.status_of(agent) },
            output_received: result.is_some(),
            confidence: result.and_then(|result| result.confidence),
            attempt: state.map_or(0, |state| state.order.attempt.saturating_sub(state.resumed)),
            revisions: state.map_or(0, |state| state.revisions),
            notes: pause.map_or_else(|| self.notes(agent).to_owned(), |pause| pause.to_string()),
            findings: Vec::new(),
            usage: state.map(|state| state.usage).unwrap_or_default(),
            calls: state.map(|state| state.calls.clone()).unwrap_or_default(),
            run_id: None,
        }
    }

    fn critical_path(&self, status: RunStatus) -> CriticalPath {
        let on_the_path =
            |agent: &&Agent| agent.role != Role::Analyst || self.flow.is_critical(agent);
        let failing = self
            .agents()
            .into_iter()
            .filter(on_the_path)
            .any(|agent| self.task(agent).is_some_and(|state| state.failure.is_some()));
        match status {
            RunStatus::Delivered | RunStatus::DeliveredWithCaveat => CriticalPath::Complete,
            RunStatus::Waiting | RunStatus::Failed | RunStatus::Cancelled => CriticalPath::Blocked,
            RunStatus::Running if failing || self.is_paused() => CriticalPath::AtRisk,
            RunStatus::Running => CriticalPath::OnTrack,
        }
    }
}
