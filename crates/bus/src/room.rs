//! When a run may begin. Requests wait in their stream, where they cost nothing and have no deadline.

use std::time::Duration;

use async_nats::jetstream::stream::State;

use crate::{Bus, BusError, streams};

const ADMITS_BELOW_PERCENT: u64 = 80;
/// A full stream of requests refuses its own senders, and admitting is what empties it.
const WATCHED: [&str; 7] = [
    streams::BLOB_STREAM,
    streams::LOG,
    streams::JOURNAL,
    streams::RESULTS,
    streams::TASKS,
    streams::OUTPUTS,
    streams::INPUTS,
];
/// More than the private broker's reserve, which is for deleting and not for runs.
const DISK_MARGIN_BYTES: u64 = 12 << 20;
/// More than a page, so that it needs new room on a disk.
const PROBE_BYTES: usize = 4200;
pub(crate) const PROBE_SUBJECT: &str = "briefwire.lane._room";
const SHORTEST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

struct StorageUse {
    what: &'static str,
    used: u64,
    limit: u64,
}

impl Bus {
    /// [`BusError::Full`] if a stream, the account or the store is 80% full, so that the runs that
    /// have begun have room to finish.
    pub async fn check_room(&self) -> Result<(), BusError> {
        let is_full =
            |it: &StorageUse| it.used.saturating_mul(100) / it.limit >= ADMITS_BELOW_PERCENT;
        match self.storage_use().await?.into_iter().find(is_full) {
            Some(StorageUse { what, used, limit }) => Err(BusError::Full(format!(
                "{what} holds {used} of {limit} bytes, and no run is begun past {ADMITS_BELOW_PERCENT}%"
            ))),
            None => Ok(()),
        }
    }

    /// Whether no run would be begun. Only a write tells of the disk of a server elsewhere.
    pub async fn is_full(&self) -> bool {
        let probe = async {
            self.check_room().await?;
            if self.store_folder.is_none() {
                let bus = self.clone().impatient();
                bus.send(PROBE_SUBJECT.to_owned(), vec![0; PROBE_BYTES]).await?;
            }
            Ok(())
        };
        matches!(probe.await, Err(BusError::Full(_)))
    }

    /// The share that is used of whatever is fullest; 0 where nothing has a known limit.
    pub async fn fullness(&self) -> Result<f64, BusError> {
        let shares =
            self.storage_use().await?.into_iter().map(|it| it.used as f64 / it.limit as f64);
        Ok(shares.fold(0.0, f64::max))
    }

    async fn storage_use(&self) -> Result<Vec<StorageUse>, BusError> {
        let action = "tell how full it is";
        let account = self.jetstream.query_account().await.map_err(BusError::during(action))?;
        let allowed = account.limits.max_storage.and_then(|bytes| u64::try_from(bytes).ok());
        let mut all = vec![
            ("the account", account.storage, allowed),
            ("the store", account.storage, self.capacity),
        ];
        // Other programs fill the disk too.
        if let Some(disk) = self.store_folder.as_deref().and_then(|it| rustix::fs::statvfs(it).ok())
        {
            let free =
                disk.f_bavail.saturating_mul(disk.f_frsize).saturating_sub(DISK_MARGIN_BYTES);
            let used = account.storage.max(1);
            all.push(("the store, with what its disk has free,", used, Some(used + free)));
        }
        for name in WATCHED {
            let info = self.stream(name).await?.get_info().await;
            let info = info.map_err(BusError::during(action))?;
            all.push((name, info.state.bytes, info.config.max_bytes.try_into().ok()));
        }
        let with_limit = |(what, used, limit): (_, _, Option<u64>)| {
            Some(StorageUse { what, used, limit: limit.filter(|limit| *limit > 0)? })
        };
        Ok(all.into_iter().filter_map(with_limit).collect())
    }

    pub(crate) async fn until_room(&self) {
        let mut has_warned = false;
        while let Err(error @ BusError::Full(_)) = self.check_room().await {
            if !std::mem::replace(&mut has_warned, true) {
                tracing::warn!("requests wait, as {error}");
            }
            tokio::time::sleep(LONGEST_PAUSE * 2).await;
        }
    }

    /// Waits until no task lacks a worker and fewer than `most_runs` are at work. So a batch goes as
    /// fast as its workers do, and leaves no line for another request to stand in.
    pub(crate) async fn until_spare_capacity(&self, most_runs: u64) {
        let mut pause = SHORTEST_PAUSE;
        while !self.has_spare_capacity(most_runs).await.unwrap_or_default() {
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }

    async fn has_spare_capacity(&self, most_runs: u64) -> Result<bool, BusError> {
        let (runs, tasks, consumers) = tokio::try_join!(
            self.runs_at_work(),
            self.messages_in(streams::TASKS),
            self.consumers_of(streams::TASKS)
        )?;
        Ok(runs < most_runs && tasks <= consumers.iter().map(|it| it.num_ack_pending as u64).sum())
    }

    /// Each has a timer. One that waits for a person has none, and one that is paused may have two.
    pub async fn runs_at_work(&self) -> Result<u64, BusError> {
        self.messages_in(streams::TIMERS).await
    }

    pub(crate) async fn messages_in(&self, stream: &str) -> Result<u64, BusError> {
        Ok(self.state_of(stream).await?.messages)
    }

    pub(crate) async fn state_of(&self, stream: &str) -> Result<State, BusError> {
        let info = self.stream(stream).await?.get_info().await;
        Ok(info.map_err(BusError::during("count messages"))?.state)
    }
}
