//! A worker outwaits a broker's troubles, so that they do not cost it a result that it has paid for.

use std::time::{Duration, Instant};

use crate::{Bus, BusError};

/// Several times what a cluster needs to elect a leader.
const PATIENCE: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(500);
const PAUSE_WHEN_FULL: Duration = Duration::from_secs(2);

impl Bus {
    /// The same connection, which now tries again after a passing fault, and waits for as long as
    /// the storage is full. `capacity` is its size in bytes, where the server does not tell it.
    pub fn for_workers(self, capacity: Option<u64>) -> Self {
        Self { is_patient: true, capacity, ..self }
    }

    /// For whoever must answer someone, and cannot wait for the broker to come back.
    pub fn impatient(self) -> Self {
        Self { is_patient: false, ..self }
    }

    /// `operation` must be safe to repeat, also if it took effect and only its answer was lost.
    pub(crate) async fn patiently<T, F: Future<Output = Result<T, BusError>>>(
        &self,
        operation: impl Fn() -> F,
    ) -> Result<T, BusError> {
        let (started, mut has_warned) = (Instant::now(), false);
        loop {
            let pause = match operation().await {
                Err(error @ BusError::Full(_)) if self.is_patient => {
                    if !std::mem::replace(&mut has_warned, true) {
                        tracing::warn!("waiting, as {error}");
                    }
                    PAUSE_WHEN_FULL
                }
                Err(error)
                    if self.is_patient && error.is_transient() && started.elapsed() < PATIENCE =>
                {
                    tracing::debug!(%error, "trying again");
                    PAUSE
                }
                outcome => return outcome,
            };
            tokio::time::sleep(pause).await;
        }
    }
}
