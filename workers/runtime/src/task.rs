use std::sync::{Arc, OnceLock};

use briefwire_providers::models;
use briefwire_schemas::{
    Agent, Assignment, Attempt, BlobRef, Body, Engine, Envelope, Limits, ORCHESTRATOR_NAME,
    Progress, Usage,
};
use chrono::Utc;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::model::BusJournal;
use crate::{Model, TaskError, Worker};

/// One attempt at one task, and all that its agent may touch: its run's blobs and its run's model.
pub struct Task {
    pub agent: &'static Agent,
    pub attempt: Attempt,
    pub assignment: Assignment,
    worker: Worker,
    model: OnceLock<Model>,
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

    /// The model that the run is bound to; none for an evidence-only run.
    pub fn model(&self) -> Result<Option<Model>, TaskError> {
        let binding = &self.assignment.binding;
        let Engine::OpenAi(name) = &binding.model else { return Ok(None) };
        if self.model.get().is_none() {
            let settings = &self.worker.settings;
            let server = settings
                .models
                .server(binding.offline || settings.offline, self.worker.model_calls.clone())?;
            let journal =
                BusJournal { bus: self.worker.bus.clone(), attempt: self.attempt.clone() };
            let client = Arc::new(models::Model::new(
                server,
                name.clone(),
                settings.models.window(),
                journal,
            ));
            self.model.get_or_init(|| Model {
                client,
                previous_failure: self.assignment.previous_failure.clone(),
            });
        }
        Ok(self.model.get().cloned())
    }

    pub(crate) fn usage(&self) -> Usage {
        self.model.get().map(Model::usage).unwrap_or_default()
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
