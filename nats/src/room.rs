//! New runs wait while storage is short, so that those that have begun have room to finish.

use crate::{Bus, BusError, streams};

const ADMITS_BELOW_PERCENT: u64 = 80;
/// A full stream of requests refuses its own senders, and admitting is what empties it.
const WATCHED: [&str; 6] = [
    streams::BLOB_STREAM,
    streams::LOG,
    streams::JOURNAL,
    streams::RESULTS,
    streams::TASKS,
    streams::INPUTS,
];

impl Bus {
    /// [`BusError::Full`] if a stream, the account or the store is 80% full.
    pub async fn check_room(&self) -> Result<(), BusError> {
        let action = "tell how full it is";
        let account = self.jetstream.query_account().await.map_err(BusError::during(action))?;
        let allowed = account.limits.max_storage.and_then(|bytes| u64::try_from(bytes).ok());
        check("the account", account.storage, allowed)?;
        check("the store", account.storage, self.capacity)?;
        for name in WATCHED {
            let info = self.stream(name).await?.get_info().await;
            let info = info.map_err(BusError::during(action))?;
            check(name, info.state.bytes, info.config.max_bytes.try_into().ok())?;
        }
        Ok(())
    }
}

fn check(what: &str, used: u64, limit: Option<u64>) -> Result<(), BusError> {
    match limit.filter(|limit| *limit > 0) {
        Some(limit) if used.saturating_mul(100) / limit >= ADMITS_BELOW_PERCENT => {
            Err(BusError::Full(format!(
                "{what} holds {used} of {limit} bytes, and no run is begun past {ADMITS_BELOW_PERCENT}%"
            )))
        }
        _ => Ok(()),
    }
}
