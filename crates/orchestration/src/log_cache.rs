//! The logs that this replica has lately read. It is only a cache: every append names the entry
//! that it expects to follow.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use briefwire_bus::Position;
use briefwire_engine::Entry;
use briefwire_protocol::RunId;

/// Runs that other replicas finish are dropped once there are this many.
const MOST_RUNS: usize = 512;

#[derive(Default)]
pub struct CachedLog {
    pub entries: Vec<Entry>,
    pub position: Position,
}

type Shared = Arc<tokio::sync::Mutex<CachedLog>>;

#[derive(Default)]
pub struct Logs(Mutex<BTreeMap<RunId, Shared>>);

impl Logs {
    pub fn of(&self, run: &RunId) -> Shared {
        let mut logs = self.all();
        if logs.len() >= MOST_RUNS {
            logs.retain(|_, log| Arc::strong_count(log) > 1);
        }
        logs.entry(run.clone()).or_default().clone()
    }

    pub fn forget(&self, run: &RunId) {
        self.all().remove(run);
    }

    fn all(&self) -> MutexGuard<'_, BTreeMap<RunId, Shared>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
