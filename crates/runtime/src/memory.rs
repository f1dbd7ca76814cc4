//! What a task must find the same when it is done again, and what later runs may reuse.

use briefwire_domain::sha256;
use briefwire_protocol::FailureClass;
use chrono::{DateTime, Utc};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Task, TaskError};

impl Task {
    /// The journaled value of this name. `make` is awaited only if the task has none yet.
    pub async fn once<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        make: impl Future<Output = Result<T, TaskError>>,
    ) -> Result<T, TaskError> {
        let (journal, key) = (self.caller().stores.journal, key_of(name));
        let lost = |error: briefwire_providers::StoreError| TaskError::Interrupted(error.0);
        let stored = match journal.result(&key).await.map_err(lost)? {
            Some(stored) => stored,
            None => {
                let record = json(&make.await?);
                journal.finish(&key, record).await.map_err(lost)?
            }
        };
        serde_json::from_slice(&stored).map_err(|error| {
            TaskError::new(FailureClass::State, format!("its journal cannot be read: {error}"))
        })
    }

    /// What [`Self::once`] has journaled under this name.
    pub async fn recall<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let stored = self.caller().stores.journal.result(&key_of(name)).await.ok()??;
        serde_json::from_slice(&stored).ok()
    }

    /// The time at which the task first came to this point.
    pub async fn moment(&self, name: &str) -> Result<DateTime<Utc>, TaskError> {
        self.once(name, self.now()).await
    }

    /// By the broker's clock. What depends on it must be journaled.
    pub async fn now(&self) -> Result<DateTime<Utc>, TaskError> {
        Ok(self.worker.bus.now().await?)
    }

    /// What a run of the same owner made from these `inputs`, and true; or else what `make` gives.
    pub async fn reusing<T: Serialize + DeserializeOwned>(
        &self,
        inputs: &[&str],
        make: impl Future<Output = Result<T, TaskError>>,
    ) -> Result<(T, bool), TaskError> {
        let bus = &self.worker.bus;
        let key = sha256(json(&(&self.assignment.binding.owner, inputs)));
        let look_up = async {
            if self.source_settings().cache_life().is_zero() {
                return Ok(None);
            }
            Ok(bus.memo(&key).await?.and_then(|bytes| serde_json::from_slice::<T>(&bytes).ok()))
        };
        let (value, is_reused) = match self.once(&format!("memo {key}"), look_up).await? {
            Some(value) => (value, true),
            None => (make.await?, false),
        };
        if !self.worker.is_replaying {
            let (_pause, bytes) = (self.deadline.excuse(), json(&value));
            bus.keep_memo(&key, &self.attempt.run, &bytes).await?;
        }
        Ok((value, is_reused))
    }
}

fn key_of(name: &str) -> String {
    sha256(format!("once {name}"))
}

fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::json!(value).to_string().into_bytes()
}
