//! The state of each rate limit, and the broker's clock that replicas keep it by.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use async_nats::jetstream::response::Response;
use chrono::{DateTime, Utc};
use serde::Deserialize;

use crate::{Bus, BusError, streams};

const CLOCK_READING_LASTS: Duration = Duration::from_secs(60);

/// The broker's time, and when it was read.
type Reading = (DateTime<Utc>, Instant);

#[derive(Clone, Default)]
pub(crate) struct Clock(Arc<Mutex<Option<Reading>>>);

#[derive(Deserialize)]
struct Stamped {
    ts: DateTime<Utc>,
}

fn subject(lane: &str) -> String {
    format!("briefwire.lane.{lane}")
}

impl Bus {
    /// By the broker's clock, so that machines whose own clocks differ still agree.
    pub async fn now(&self) -> Result<DateTime<Utc>, BusError> {
        let reading = || self.clock.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((time, read)) = *reading()
            && read.elapsed() < CLOCK_READING_LASTS
        {
            return Ok(time + read.elapsed());
        }
        let (action, options) = ("tell the time", serde_json::Map::new());
        let ask = || async {
            let info = self.jetstream.request(format!("STREAM.INFO.{}", streams::LANES), &options);
            match info.await.map_err(BusError::during(action))? {
                Response::Ok(Stamped { ts }) => Ok(ts),
                Response::Err { error } => Err(BusError::during(action)(error)),
            }
        };
        let time = self.patiently(ask).await?;
        Ok(reading().insert((time, Instant::now())).0)
    }

    /// Its state and version; empty and 0 for a new one.
    pub async fn lane(&self, lane: &str) -> Result<(Vec<u8>, u64), BusError> {
        let last = self.last(streams::LANES, &subject(lane)).await?;
        Ok(last.map(|message| (message.payload.to_vec(), message.sequence)).unwrap_or_default())
    }

    /// False if the lane is no longer at `version`.
    pub async fn swap_lane(
        &self,
        lane: &str,
        version: u64,
        state: Vec<u8>,
    ) -> Result<bool, BusError> {
        Ok(self.append(subject(lane), version, state).await?.is_some())
    }
}
