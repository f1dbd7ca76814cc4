//! Locks between processes. The system frees one when the last copy of its file is closed, so a
//! killed process leaves nothing to clean up.

use std::fs::{File, TryLockError};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::BrokerError;

pub const POLL: Duration = Duration::from_millis(5);

/// `None` while another holds the lock.
pub fn try_take(path: &Path) -> Result<Option<File>, BrokerError> {
    let file = File::options().create(true).append(true).mode(0o600).open(path);
    let file = file.map_err(BrokerError::at(path))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(BrokerError::at(path)(cause)),
    }
}

/// Polls, as a blocking wait could not be cancelled.
pub async fn take(path: &Path, patience: Duration) -> Result<File, BrokerError> {
    let deadline = Instant::now() + patience;
    while Instant::now() < deadline {
        if let Some(file) = try_take(path)? {
            return Ok(file);
        }
        sleep(POLL).await;
    }
    Err(BrokerError::Busy { lock: path.to_owned() })
}
