//! The ways that a run ends.

use briefwire_protocol::{
    AgentStatus, Artifact, Done, EXPORTER, ErrorCode, ErrorInfo, Escalation, EscalationReason,
    Output, PUBLISHER, RunStatus,
};

use super::{Command, Run};
use crate::Step;

impl Step {
    pub fn after_publishing(&mut self) {
        match self.run.spec.docs_folder.clone().filter(|_| !self.run.is_past_deadline) {
            Some(folder) => self.order_export(folder),
            None => self.finish(None),
        }
    }

    /// The brief is stored, so a person is told and the run does not wait.
    pub fn finish_without_export(&mut self, cause: String) {
        let summary =
            format!("The {} is ready, but it could not be made a Google Doc.", self.run.noun());
        let escalation = Escalation::new(EscalationReason::DeliveryFailed, summary);
        self.raise(&EXPORTER, Escalation { details: vec![cause], ..escalation });
        self.finish(None);
    }

    pub fn finish(&mut self, document_url: Option<String>) {
        let (artifacts, caveats) = (self.run.artifacts(), self.run.final_caveats());
        let done = self.done(RunStatus::delivered(&caveats));
        self.emit(Command::Finish(Done { artifacts, caveats, document_url, ..done }));
    }

    /// Ends the run without a result. The task that was last given up gives the error its code.
    pub fn end(&mut self, status: RunStatus, error: String) {
        let blocked = self.run.tasks.values().filter(|it| it.status == AgentStatus::Blocked);
        let failure = blocked.max_by_key(|it| it.place).and_then(|it| it.failure.as_ref());
        let code = match status {
            RunStatus::Cancelled => ErrorCode::Cancelled,
            _ => failure.map_or(ErrorCode::Failed, |failure| failure.class.code()),
        };
        let error_info = Some(ErrorInfo::from_cause(code, &error));
        self.emit(Command::Finish(Done { error: Some(error), error_info, ..self.done(status) }));
    }

    pub(crate) fn fail(&mut self, info: ErrorInfo) {
        let (error, done) = (Some(info.to_string()), self.done(RunStatus::Failed));
        self.emit(Command::Finish(Done { error, error_info: Some(info), ..done }));
    }

    fn done(&self, status: RunStatus) -> Done {
        let evaluation = self.run.best.as_ref().map(|best| &best.evaluation);
        Done {
            run_id: self.run.spec.run_id.clone(),
            request_id: self.run.spec.request_id.clone(),
            status,
            verdict: evaluation.map(|evaluation| evaluation.verdict),
            score: evaluation.map(|evaluation| evaluation.score),
            artifacts: Vec::new(),
            caveats: Vec::new(),
            error: None,
            error_info: None,
            document_url: None,
            resumptions: self.run.resumptions(),
        }
    }
}

impl Run {
    pub(crate) fn artifacts(&self) -> Vec<Artifact> {
        match self.output(&PUBLISHER) {
            Some(Output::Bundle { artifacts, .. }) => artifacts.clone(),
            _ => Vec::new(),
        }
    }
}
