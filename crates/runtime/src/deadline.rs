//! How much time an attempt has left. The worker keeps count, and the orchestrator enforces it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

/// How often a worker says that it is at work, and looks whether the work is still wanted.
pub(crate) const HEARTBEAT: Duration = Duration::from_secs(3);

/// Cheap to clone.
#[derive(Clone)]
pub struct Deadline(Arc<Mutex<Count>>);

struct Count {
    due: Instant,
    waits: usize,
    /// When the first of the present waits began.
    stopped: Instant,
}

/// The deadline stands still for as long as this lives.
#[must_use]
pub struct DeadlinePause(Deadline);

impl Deadline {
    pub(crate) fn after(allowed: Duration) -> Self {
        let now = Instant::now();
        Self(Arc::new(Mutex::new(Count { due: now + allowed, waits: 0, stopped: now })))
    }

    /// For a wait that is not the task's doing, or work that has a time limit of its own.
    pub fn excuse(&self) -> DeadlinePause {
        let mut count = self.count();
        if count.waits == 0 {
            count.stopped = Instant::now();
        }
        count.waits += 1;
        DeadlinePause(self.clone())
    }

    pub(crate) fn extend(&self, by: Duration) {
        self.count().due += by;
    }

    /// While it stands still, enough to outlast a few lost heartbeats.
    pub(crate) fn left(&self) -> Duration {
        let count = self.count();
        match count.waits {
            0 => count.due.saturating_duration_since(Instant::now()),
            _ => count.due.saturating_duration_since(count.stopped).max(HEARTBEAT * 5),
        }
    }

    fn count(&self) -> MutexGuard<'_, Count> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for DeadlinePause {
    fn drop(&mut self) {
        let mut count = self.0.count();
        count.waits -= 1;
        if count.waits == 0 {
            count.due = count.due + count.stopped.elapsed();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stands_still_until_the_last_wait_ends() {
        let (deadline, wait) =
            (Deadline::after(Duration::from_secs(60)), Duration::from_millis(20));
        let due = deadline.count().due;
        let (first, second) = (deadline.excuse(), deadline.excuse());
        let left = deadline.left();
        std::thread::sleep(wait);
        drop(first);
        assert_eq!(deadline.left(), left);
        drop(second);
        assert!(deadline.count().due >= due + wait);
    }
}
