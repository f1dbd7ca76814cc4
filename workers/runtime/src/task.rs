use std::sync::OnceLock;

use briefwire_providers::Caller;
use briefwire_schemas::{
    Agent, Assignment, Attempt, BlobRef, Body, Delivery, Envelope, Limits, ORCHESTRATOR_NAME,
    Progress,
};
use chrono::Utc;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::settings::SourceSettings;
use crate::{Model, TaskError, Worker, stores};

/// One attempt at one task, and all that its agent may touch: its run's blobs, its model and its tools.
pub struct Task {
    pub agent: &'static Agent,
    pub attempt: Attempt,
    pub assignment: Assignment,
    worker: Worker,
    model: OnceLock<Option<Model>>,
}

impl Task {
    pub(crate) fn new(
        worker: Worker,
        agent: &'static Agent,
        attempt: Attempt,
        assignment: Assignment,
    ) -> Self {
        Self { agent, attempt, assignment, worker, model: OnceLock::new() }
    }

    pub async fn load<T: DeserializeOwned>(&self, blob: &BlobRef) -> Result<T, TaskError> {
        Ok(self.worker.bus.get_json(&self.attempt.run, blob).await?)
    }

    pub async fn store<T: Serialize>(&self, value: &T) -> Result<BlobRef, TaskError> {
        Ok(self.worker.bus.put_json(&self.attempt.run, value).await?)
    }

    pub async fn load_bytes(&self, blob: &BlobRef) -> Result<Vec<u8>, TaskError> {
        Ok(self.worker.bus.get_bytes(&self.attempt.run, blob).await?)
    }

    pub async fn store_bytes(&self, bytes: &[u8]) -> Result<BlobRef, TaskError> {
        Ok(self.worker.bus.put_bytes(&self.attempt.run, bytes).await?)
    }

    pub fn limits(&self) -> Limits {
        self.worker.settings.limits.limits()
    }

    /// Tells whoever follows the run what this task is doing.
    pub async fn progress(&self, notes: impl Into<String>) {
        let update = self.envelope(Body::ProgressUpdate(Progress { notes: notes.into() }));
        if let Err(error) = self.worker.bus.report_progress(self.agent, &update).await {
            tracing::debug!(%error, "progress not reported");
        }
    }

    pub fn source_settings(&self) -> &SourceSettings {
        &self.worker.settings.sources
    }

    /// The way to outside services. It refuses those that are not among the agent's tools.
    pub fn caller(&self) -> Caller {
        let cache_life = self.source_settings().cache_life();
        Caller {
            network: self.worker.network.clone(),
            stores: stores::on_bus(self.worker.bus.clone(), self.attempt.clone(), cache_life),
            offline: self.assignment.binding.offline,
            tools: self.agent.tools,
            attempt: self.attempt.number,
        }
    }

    /// The model that the task is bound to; none for an evidence-only one.
    pub fn model(&self) -> Result<Option<Model>, TaskError> {
        let model = Model::of(self, &self.worker)?;
        Ok(self.model.get_or_init(|| model).clone())
    }

    pub(crate) fn account(&self, delivery: &mut Delivery) {
        if let Some(Some(model)) = self.model.get() {
            model.account(delivery);
        }
    }

    pub(crate) fn envelope(&self, body: Body) -> Envelope {
        Envelope::new(self.attempt.clone(), self.agent.name, ORCHESTRATOR_NAME, Utc::now(), body)
    }
}

/// Runs long computation off the async threads, which must stay free to renew leases.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, TaskError> {
    tokio::task::spawn_blocking(work).await.map_err(|error| match error.try_into_panic() {
        Ok(panic) => std::panic::resume_unwind(panic),
        Err(cancelled) => TaskError::Interrupted(cancelled.to_string()),
    })
}
