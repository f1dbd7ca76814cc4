//! What a person decides about a run. Each is stored, and holds even if no orchestrator is running.

use std::time::Duration;

use briefwire_bus::subjects;
use briefwire_client::removal;
use briefwire_protocol::{Answers, Decision, Tracking};
use serde::Serialize;

use super::{Access, VisibleRun};
use crate::problem::Problem;

/// How long to wait for it to take effect, so that the answer can show that it has.
const PATIENCE: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(40);

impl Access {
    pub async fn resolve(&self, id: &str, decision: Decision) -> Result<Tracking, Problem> {
        let opened = self.open_to_change(id).await?;
        decision.check_length().map_err(|problem| Problem::invalid("note", problem))?;
        let by = self.viewer.name().map(str::to_owned).or(decision.by.clone());
        if opened.run.has_failed() && decision.resumes_a_failed_run() {
            return self
                .send(subjects::resolve(opened.id()), &Decision { by, ..decision }, opened)
                .await;
        }
        let is_meant = |number| decision.escalation.is_none_or(|meant| meant == number);
        let open = opened.run.open_escalation().filter(|open| is_meant(open.number));
        let open = open.ok_or_else(|| {
            Problem::conflict("the run no longer waits for this decision", "look at it again")
        })?;
        if !open.takes(&decision) {
            let problem =
                format!("it is not open; this escalation takes one of: {}", open.options(", "));
            return Err(Problem::invalid("action", problem));
        }
        let decision = Decision { escalation: Some(open.number), by, ..decision };
        self.send(subjects::resolve(opened.id()), &decision, opened).await
    }

    pub async fn answer(&self, id: &str, given: Answers) -> Result<Tracking, Problem> {
        let opened = self.open_to_change(id).await?;
        if opened.run.open_escalation().is_none_or(|open| open.questions.is_empty()) {
            return Err(Problem::conflict("the run has no open question", "look at it again"));
        }
        let empty = (given == Answers::default())
            .then(|| "there are none; answer a question, or finish".to_owned());
        if let Some(problem) = empty.or_else(|| opened.run.refuses(&given)) {
            return Err(Problem::invalid("answers", problem));
        }
        self.send(subjects::answer(opened.id()), &given, opened).await
    }

    /// A run that has ended stays as it is.
    pub async fn cancel(&self, id: &str) -> Result<Tracking, Problem> {
        let opened = self.open_to_change(id).await?;
        if opened.summary().done.is_some() {
            return opened.tracking().await;
        }
        let message = serde_json::json!({ "by": self.viewer.name() });
        self.send(subjects::cancel(opened.id()), &message, opened).await
    }

    /// An orchestrator does it. False if none has within a few seconds.
    pub async fn delete(&self, id: &str) -> Result<bool, Problem> {
        let (opened, bus) = (self.open_own(id).await?, &self.gateway.bus);
        if opened.summary().done.is_none() {
            return Err(removal::not_ended(opened.id()).into());
        }
        bus.publish(subjects::delete(opened.id()), None, &opened.run.spec().binding.requested_at)
            .await?;
        let deadline = tokio::time::Instant::now() + PATIENCE;
        while bus.has_ended(opened.id()).await? && tokio::time::Instant::now() < deadline {
            tokio::time::sleep(POLL).await;
        }
        Ok(!bus.has_ended(opened.id()).await?)
    }

    async fn send(
        &self,
        subject: String,
        message: &impl Serialize,
        mut opened: VisibleRun,
    ) -> Result<Tracking, Problem> {
        self.gateway.bus.publish(subject, None, message).await?;
        let deadline = tokio::time::Instant::now() + PATIENCE;
        while !opened.refresh().await? && tokio::time::Instant::now() < deadline {
            tokio::time::sleep(POLL).await;
        }
        opened.tracking().await
    }
}
