//! The run's model, with its calls journaled on the bus.

use std::sync::Arc;

use briefwire_nats::{Bus, BusError, Call};
use briefwire_providers::{Journal, JournalError, models};
use briefwire_schemas::{Attempt, Usage};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::{TaskError, telemetry};

/// Cheap to clone. The task's delivery reports the usage of all clones.
#[derive(Clone)]
pub struct Model {
    pub(crate) client: Arc<models::Model<BusJournal>>,
    pub(crate) previous_failure: Option<String>,
}

impl Model {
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
        Ok(self.client.ask(system, retry.as_deref().unwrap_or(user)).await?)
    }

    /// The tokens that a prompt may hold. A second attempt gets half, in case size was the trouble.
    pub fn input_budget(&self) -> usize {
        self.client.input_budget() / if self.previous_failure.is_some() { 2 } else { 1 }
    }

    pub(crate) fn usage(&self) -> Usage {
        self.client.usage()
    }
}

pub(crate) struct BusJournal {
    pub bus: Bus,
    pub attempt: Attempt,
}

impl BusJournal {
    fn call<'a>(&'a self, request_hash: &'a str) -> Call<'a> {
        Call { run: &self.attempt.run, task: &self.attempt.task, request_hash }
    }
}

fn unrecorded(error: BusError) -> JournalError {
    JournalError(error.to_string())
}

impl Journal for BusJournal {
    async fn result(&self, request_hash: &str) -> Result<Option<Vec<u8>>, JournalError> {
        self.bus.call_result(&self.call(request_hash)).await.map_err(unrecorded)
    }

    async fn begin(&self, request_hash: &str) -> Result<(), JournalError> {
        if !self.bus.record_intent(&self.call(request_hash)).await.map_err(unrecorded)? {
            tracing::info!("repeating a model call whose outcome is unknown");
            telemetry::count_repeated_call();
        }
        Ok(())
    }

    async fn finish(&self, request_hash: &str, result: Vec<u8>) -> Result<Vec<u8>, JournalError> {
        self.bus.record_result(&self.call(request_hash), result).await.map_err(unrecorded)
    }
}
