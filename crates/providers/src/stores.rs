//! What a caller keeps outside itself. Workers keep it on the bus.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use crate::Service;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StoreError(pub String);

/// Where one task's calls are recorded, so that doing the task again does not make them again.
#[async_trait]
pub trait Journal: Send + Sync {
    async fn result(&self, request_hash: &str) -> Result<Option<Vec<u8>>, StoreError>;

    /// Gives a result if another worker had begun the call, and has just finished it.
    async fn begin(&self, request_hash: &str) -> Result<Option<Vec<u8>>, StoreError>;

    /// Gives the result that stands, which is another worker's if that one came first.
    async fn finish(&self, request_hash: &str, result: Vec<u8>) -> Result<Vec<u8>, StoreError>;
}

/// Recent replies, shared by all runs. Losing one costs only a fetch, so it has no errors.
#[async_trait]
pub trait Cache: Send + Sync {
    async fn get(&self, request_hash: &str) -> Option<Vec<u8>>;

    async fn put(&self, request_hash: &str, reply: &[u8]);
}

/// How one request to a service went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CallOutcome {
    Answered,
    Throttled,
    /// The service is down or slow.
    Failed,
    /// It said no, or its answer was of no use.
    Refused,
}

/// The state of each rate limit, shared by all replicas.
#[async_trait]
pub trait RateLimits: Send + Sync {
    /// By a clock that all replicas share.
    async fn now(&self) -> Result<DateTime<Utc>, StoreError>;

    /// Waits for a turn, which counts against no deadline.
    async fn wait(&self, time: Duration) {
        tokio::time::sleep(time).await;
    }

    /// For whoever keeps count.
    fn note(&self, _: Service, _: CallOutcome) {}

    /// The state and its version; empty and 0 for a new rate limit.
    async fn load(&self, limit: &str) -> Result<(Vec<u8>, u64), StoreError>;

    /// False if the rate limit is no longer at `version`.
    async fn swap(&self, limit: &str, version: u64, state: Vec<u8>) -> Result<bool, StoreError>;
}

#[derive(Clone)]
pub struct Stores {
    pub journal: Arc<dyn Journal>,
    pub cache: Arc<dyn Cache>,
    pub limits: Arc<dyn RateLimits>,
}

impl Stores {
    /// For calls that belong to no run.
    pub fn in_memory() -> Self {
        let new = Arc::<Memory>::default;
        Self { journal: new(), cache: new(), limits: new() }
    }
}

#[derive(Default)]
struct Memory(Mutex<BTreeMap<String, (Vec<u8>, u64)>>);

impl Memory {
    fn values(&self) -> MutexGuard<'_, BTreeMap<String, (Vec<u8>, u64)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn value(&self, key: &str) -> Option<Vec<u8>> {
        self.values().get(key).map(|(value, _)| value.clone())
    }
}

#[async_trait]
impl Journal for Memory {
    async fn result(&self, request_hash: &str) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(self.value(request_hash))
    }

    /// An intent matters only to whoever takes over after a crash, and memory does not outlive one.
    async fn begin(&self, _: &str) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(None)
    }

    async fn finish(&self, request_hash: &str, result: Vec<u8>) -> Result<Vec<u8>, StoreError> {
        Ok(self.values().entry(request_hash.to_owned()).or_insert((result, 0)).0.clone())
    }
}

#[async_trait]
impl Cache for Memory {
    async fn get(&self, request_hash: &str) -> Option<Vec<u8>> {
        self.value(request_hash)
    }

    async fn put(&self, request_hash: &str, reply: &[u8]) {
        self.values().insert(request_hash.to_owned(), (reply.to_vec(), 0));
    }
}

#[async_trait]
impl RateLimits for Memory {
    async fn now(&self) -> Result<DateTime<Utc>, StoreError> {
        Ok(Utc::now())
    }

    async fn load(&self, limit: &str) -> Result<(Vec<u8>, u64), StoreError> {
        Ok(self.values().get(limit).cloned().unwrap_or_default())
    }

    async fn swap(&self, limit: &str, version: u64, state: Vec<u8>) -> Result<bool, StoreError> {
        let mut values = self.values();
        let stored = values.entry(limit.to_owned()).or_default();
        let is_current = stored.1 == version;
        if is_current {
            *stored = (state, version + 1);
        }
        Ok(is_current)
    }
}
