//! The providers' journal, cache and rate limits, kept on the bus.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use briefwire_bus::{Bus, BusError, Call};
use briefwire_protocol::Attempt;
use briefwire_providers::{Cache, CallOutcome, Journal, RateLimits, Service, StoreError, Stores};
use chrono::{DateTime, Utc};

use crate::{Deadline, metrics};

/// Whoever began a call may only have lost its lease, and be about to store the reply.
const OTHER_WORKERS_GRACE: Duration = Duration::from_millis(1_500);

pub struct OnBus {
    pub bus: Bus,
    pub attempt: Attempt,
    pub owner: Option<String>,
    pub cache_life: Duration,
    pub deadline: Deadline,
}

impl OnBus {
    pub fn into_stores(self) -> Stores {
        let stores = Arc::new(self);
        Stores { journal: stores.clone(), cache: stores.clone(), limits: stores }
    }

    /// Each user has a cache of their own, as a reply's age would show what another has researched.
    fn cache_key(&self, request_hash: &str) -> String {
        match &self.owner {
            Some(owner) => briefwire_domain::sha256(format!("{owner} {request_hash}")),
            None => request_hash.to_owned(),
        }
    }

    fn call<'a>(&'a self, request_hash: &'a str) -> Call<'a> {
        Call { run: &self.attempt.run, task: &self.attempt.task, request_hash }
    }
}

fn failed(error: BusError) -> StoreError {
    StoreError(error.to_string())
}

#[async_trait]
impl Journal for OnBus {
    async fn result(&self, request_hash: &str) -> Result<Option<Vec<u8>>, StoreError> {
        self.bus.call_result(&self.call(request_hash)).await.map_err(failed)
    }

    async fn begin(&self, request_hash: &str) -> Result<Option<Vec<u8>>, StoreError> {
        if self.bus.record_intent(&self.call(request_hash)).await.map_err(failed)? {
            return Ok(None);
        }
        tokio::time::sleep(OTHER_WORKERS_GRACE).await;
        let result =
            self.bus.current_call_result(&self.call(request_hash)).await.map_err(failed)?;
        if result.is_none() {
            tracing::info!("repeating a call that has no result");
            metrics::repeated_calls().increment(1);
        }
        Ok(result)
    }

    async fn finish(&self, request_hash: &str, result: Vec<u8>) -> Result<Vec<u8>, StoreError> {
        // It waits for as long as the broker is full.
        let _pause = self.deadline.excuse();
        self.bus.record_result(&self.call(request_hash), result).await.map_err(failed)
    }
}

#[async_trait]
impl Cache for OnBus {
    async fn get(&self, request_hash: &str) -> Option<Vec<u8>> {
        if self.cache_life.is_zero() {
            return None;
        }
        let cached = self.bus.cached(&self.cache_key(request_hash), self.cache_life).await;
        let cached =
            cached.inspect_err(|error| tracing::warn!(%error, "the cache was not read")).ok()?;
        metrics::cache_lookups(cached.is_some()).increment(1);
        cached
    }

    async fn put(&self, request_hash: &str, reply: &[u8]) {
        if let Err(error) = self.bus.cache(&self.cache_key(request_hash), reply).await {
            tracing::warn!(%error, "a reply was not cached");
        }
    }
}

#[async_trait]
impl RateLimits for OnBus {
    async fn now(&self) -> Result<DateTime<Utc>, StoreError> {
        self.bus.now().await.map_err(failed)
    }

    async fn wait(&self, time: Duration) {
        let _pause = self.deadline.excuse();
        tokio::time::sleep(time).await;
    }

    fn note(&self, service: Service, outcome: CallOutcome) {
        metrics::provider_requests(service, outcome).increment(1);
    }

    async fn load(&self, lane: &str) -> Result<(Vec<u8>, u64), StoreError> {
        self.bus.rate_limit_state(lane).await.map_err(failed)
    }

    async fn swap(&self, lane: &str, version: u64, state: Vec<u8>) -> Result<bool, StoreError> {
        self.bus.swap_rate_limit_state(lane, version, state).await.map_err(failed)
    }
}

/// Gives what the journal holds, and refuses both the intent and the turn that any call needs.
pub fn read_only(stores: Stores) -> Stores {
    let journal = Arc::new(ReadOnly(stores.journal));
    Stores { cache: journal.clone(), limits: journal.clone(), journal }
}

struct ReadOnly(Arc<dyn Journal>);

fn refused<T>() -> Result<T, StoreError> {
    Err(StoreError("it asks for a call that is not in the run's journal".to_owned()))
}

#[async_trait]
impl Journal for ReadOnly {
    async fn result(&self, request_hash: &str) -> Result<Option<Vec<u8>>, StoreError> {
        self.0.result(request_hash).await
    }

    async fn begin(&self, _: &str) -> Result<Option<Vec<u8>>, StoreError> {
        refused()
    }

    async fn finish(&self, _: &str, _: Vec<u8>) -> Result<Vec<u8>, StoreError> {
        refused()
    }
}

#[async_trait]
impl Cache for ReadOnly {
    async fn get(&self, _: &str) -> Option<Vec<u8>> {
        None
    }

    async fn put(&self, _: &str, _: &[u8]) {}
}

#[async_trait]
impl RateLimits for ReadOnly {
    async fn now(&self) -> Result<DateTime<Utc>, StoreError> {
        refused()
    }

    async fn load(&self, _: &str) -> Result<(Vec<u8>, u64), StoreError> {
        refused()
    }

    async fn swap(&self, _: &str, _: u64, _: Vec<u8>) -> Result<bool, StoreError> {
        refused()
    }
}
