//! The watchlist: one record for each company, changed by compare-and-set, and the changes that were found.

use briefwire_protocol::{Archive, Change, Changes, Lookout, RunId, WatchId, Watched};

use crate::error::{decode, encode};
use crate::notices::DESTINATIONS;
use crate::{Bus, BusError, Record, RecordKind, streams, subjects};

fn read(record: Record) -> Result<(Watched, u64), BusError> {
    Ok((decode("an entry of the watchlist", &record.body)?, record.sequence))
}

impl Bus {
    /// With the revision to give to [`Self::swap_watch`].
    pub async fn watch(&self, id: &WatchId) -> Result<Option<(Watched, u64)>, BusError> {
        let stored = self.last(streams::WATCHES, &subjects::watch(id)).await?;
        stored.map(|it| read(it.into())).transpose()
    }

    /// Those written after `revision`, which moves on. 0 is before all.
    pub async fn watches_after(&self, revision: &mut u64) -> Result<Vec<Watched>, BusError> {
        let (mut watches, mut last) = (Vec::<Watched>::new(), *revision);
        while let Some(record) = self.record_after(RecordKind::Watches, last).await? {
            last = record.sequence;
            match read(record) {
                Ok((watch, _)) => {
                    watches.retain(|earlier| earlier.id != watch.id);
                    watches.push(watch);
                }
                Err(error) => tracing::warn!(%error, "it is left out"),
            }
        }
        *revision = last;
        Ok(watches)
    }

    /// False if another wrote first. A new one has the revision 0.
    pub async fn swap_watch(&self, watch: &Watched, revision: u64) -> Result<bool, BusError> {
        Ok(self.append(subjects::watch(&watch.id), revision, encode(watch)?).await?.is_some())
    }

    /// Its runs and their changes stay.
    pub async fn remove_watch(&self, id: &WatchId) -> Result<(), BusError> {
        self.purge(streams::WATCHES, subjects::watch(id)).await?;
        self.put_library_record(id.as_str(), Lookout::default()).await?;
        self.put_library_record(id.as_str(), Archive::default()).await?;
        for sha256 in self.blobs_by_run().await?.remove(&id.uploads_id()).unwrap_or_default() {
            self.remove_blob(&id.uploads_id(), &sha256).await?;
        }
        self.tidy().await.map(drop)
    }

    /// Stores them, and a notice of the `material` ones for each destination. Each is stored once.
    /// An owner who `has_a_digest` is told in Slack by that.
    pub async fn announce(
        &self,
        changes: &Changes,
        material: Vec<Change>,
        has_a_digest: bool,
    ) -> Result<(), BusError> {
        let subject = subjects::change(&changes.after);
        self.append(subject.clone(), 0, encode(changes)?).await?;
        let material = Changes { changes: material, unconfirmed: Vec::new(), ..changes.clone() };
        let is_told =
            |it: &&&str| !(material.changes.is_empty() || has_a_digest && it.ends_with("slack"));
        for destination in DESTINATIONS.iter().filter(is_told) {
            self.append(subjects::notice(destination, &subject), 0, encode(&material)?).await?;
        }
        Ok(())
    }

    /// The runs that found a change.
    pub async fn changed_runs(&self) -> Result<Vec<RunId>, BusError> {
        let (stream, filter) = RecordKind::AllChanges.place();
        self.runs_in(stream, &filter).await
    }

    /// What a watchlist's run found, if anything.
    pub async fn changes(&self, run: &RunId) -> Result<Option<Changes>, BusError> {
        let record = self.record_after(RecordKind::Changes(run), 0).await?;
        record.map(|it| decode("a list of changes", &it.body)).transpose()
    }
}
