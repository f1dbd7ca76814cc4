//! What code has worked out for one run, for later runs of the same owner. Working it out again
//! gives the same, so it is not journaled.

use std::sync::LazyLock;
use std::time::SystemTime;

use briefwire_domain::sha256;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Task, TaskError};

/// Another build may work it out differently. None if this one cannot be told from others.
static BUILD: LazyLock<Option<(u64, SystemTime)>> = LazyLock::new(|| {
    let program = std::env::current_exe().ok()?.metadata().ok()?;
    Some((program.len(), program.modified().ok()?))
});

pub struct Computed<'a> {
    task: &'a Task,
    key: Option<String>,
}

impl Task {
    /// `inputs` must be all that the result depends on.
    pub fn computed_from(&self, inputs: &impl Serialize) -> Computed<'_> {
        let is_on = !self.worker.is_replaying && !self.source_settings().cache_life().is_zero();
        let key = BUILD.filter(|_| is_on).map(|build| {
            sha256(serde_json::json!((build, &self.assignment.binding.owner, inputs)).to_string())
        });
        Computed { task: self, key }
    }
}

impl Computed<'_> {
    pub async fn get<T: DeserializeOwned>(&self) -> Result<Option<T>, TaskError> {
        let Some(key) = &self.key else { return Ok(None) };
        let bytes = self.task.worker.bus.memo(key).await?;
        Ok(bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()))
    }

    /// For as long as the task's run is kept.
    pub async fn keep(&self, value: &impl Serialize) -> Result<(), TaskError> {
        let (Some(key), task) = (&self.key, self.task) else { return Ok(()) };
        let (blob, _pause) = (task.store(value).await?, task.deadline.excuse());
        Ok(task.worker.bus.point_memo(key, &task.attempt.run, blob).await?)
    }
}
