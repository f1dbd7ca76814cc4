//! The run's model, with its calls journaled on the bus.

use std::sync::Arc;
use std::time::Duration;

use briefwire_providers::{EndpointError, Service, models};
use briefwire_schemas::{Delivery, Engine};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use crate::{Task, TaskError, Worker};

/// The service that serves a model, and the model's name there.
pub fn service_of(engine: &Engine) -> Option<(Service, &str)> {
    let (provider, name) = engine.provider()?;
    Some((provider.parse().ok()?, name))
}

/// Cheap to clone. The task's delivery reports the usage of all clones.
#[derive(Clone)]
pub struct Model {
    client: Arc<models::Model>,
    in_flight: Arc<Semaphore>,
    previous_failure: Option<String>,
}

impl Model {
    /// None for an evidence-only task.
    pub(crate) fn of(task: &Task, worker: &Worker) -> Result<Option<Self>, EndpointError> {
        let Some((service, name)) = service_of(&task.assignment.binding.model) else {
            return Ok(None);
        };
        let (caller, settings) = (task.caller(), &worker.settings.models);
        let (endpoint, timeout) =
            (caller.endpoint(service)?, Duration::from_secs(settings.model_timeout_seconds));
        let client = models::Model::new(caller, endpoint, name.into(), settings.window(), timeout);
        Ok(Some(Self {
            client: client.into(),
            in_flight: worker.model_calls.clone(),
            previous_failure: task.assignment.previous_failure.clone(),
        }))
    }

    pub async fn ask<T: JsonSchema + DeserializeOwned>(
        &self,
        system: &str,
        user: &str,
    ) -> Result<T, TaskError> {
        // Without this a second attempt would send the same prompt, and get the journaled bad reply.
        let retry = self
            .previous_failure
            .as_ref()
            .map(|failure| format!("{user}\n\nAn earlier attempt failed: {failure}"));
        let _slot = self.in_flight.acquire().await;
        Ok(self.client.ask(system, retry.as_deref().unwrap_or(user)).await?)
    }

    /// The tokens that a prompt may hold. A second attempt gets half, in case size was the trouble.
    pub fn input_budget(&self) -> usize {
        self.client.input_budget() / if self.previous_failure.is_some() { 2 } else { 1 }
    }

    /// Writes what was spent into the task's delivery.
    pub(crate) fn account(&self, delivery: &mut Delivery) {
        delivery.usage = self.client.usage();
    }
}
