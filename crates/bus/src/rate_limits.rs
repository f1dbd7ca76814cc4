//! The state of each rate limit, and the broker's clock that replicas keep it by.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use async_nats::jetstream::response::Response;
use chrono::{DateTime, Utc};
use serde::Deserialize;

use crate::{Bus, BusError, streams};

const CLOCK_SAMPLE_LASTS: Duration = Duration::from_secs(60);

/// The broker's time, and when it was read.
type ClockSample = (DateTime<Utc>, Instant);

#[derive(Clone, Default)]
pub(crate) struct Clock(Arc<Mutex<Option<ClockSample>>>);

#[derive(Deserialize)]
struct Stamped {
    ts: DateTime<Utc>,
}

fn subject(name: &str) -> String {
    format!("briefwire.lane.{name}")
}

impl Bus {
    /// By the broker's clock, so that machines whose own clocks differ still agree.
    pub async fn now(&self) -> Result<DateTime<Utc>, BusError> {
        let sample = || self.clock.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((time, read)) = *sample()
            && read.elapsed() < CLOCK_SAMPLE_LASTS
        {
            return Ok(time + read.elapsed());
        }
        let (action, options) = ("tell the time", serde_json::Map::new());
        let ask = || async {
            let info =
                self.jetstream.request(format!("STREAM.INFO.{}", streams::RATE_LIMITS), &options);
            match info.await.map_err(BusError::during(action))? {
                Response::Ok(Stamped { ts }) => Ok(ts),
                Response::Err { error } => Err(BusError::during(action)(error)),
            }
        };
        let time = self.patiently(ask).await?;
        Ok(sample().insert((time, Instant::now())).0)
    }

    /// Its state and version; empty and 0 for a new one.
    pub async fn rate_limit_state(&self, name: &str) -> Result<(Vec<u8>, u64), BusError> {
        let last = self.last(streams::RATE_LIMITS, &subject(name)).await?;
        Ok(last.map(|message| (message.payload.to_vec(), message.sequence)).unwrap_or_default())
    }

    /// False if it is no longer at `version`.
    pub async fn swap_rate_limit_state(
        &self,
        name: &str,
        version: u64,
        state: Vec<u8>,
    ) -> Result<bool, BusError> {
        Ok(self.append(subject(name), version, state).await?.is_some())
    }
}
