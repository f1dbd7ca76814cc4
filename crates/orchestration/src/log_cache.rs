//! The logs that this replica has lately read. It is only a cache: every append names the entry
//! that it expects to follow.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use briefwire_bus::{Incoming, Position};
use briefwire_engine::Entry;
use briefwire_protocol::RunId;
use tokio::sync::oneshot;

/// Runs that other replicas finish are dropped once there are this many.
const MOST_RUNS: usize = 512;

#[derive(Default)]
pub struct CachedLog {
    pub entries: Vec<Entry>,
    pub position: Position,
    /// One for each entry at the end that is decided and not yet stored.
    pub unstored: Vec<Unstored>,
}

pub struct Unstored {
    /// The one that brought its event.
    pub message: Option<Incoming>,
    /// Dropped if the entry is given up.
    pub stored: oneshot::Sender<()>,
}

impl CachedLog {
    /// The receiver is told once the entry is stored.
    pub fn push(&mut self, entry: Entry, message: Option<&Incoming>) -> oneshot::Receiver<()> {
        let (stored, receiver) = oneshot::channel();
        self.entries.push(entry);
        self.unstored.push(Unstored { message: message.cloned(), stored });
        receiver
    }

    pub fn stored_len(&self) -> usize {
        self.entries.len() - self.unstored.len()
    }

    /// Whoever waits for one of them decides again.
    pub fn give_up_unstored(&mut self) {
        self.entries.truncate(self.stored_len());
        self.unstored.clear();
    }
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
