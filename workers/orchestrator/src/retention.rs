//! Deleting what is older than `--keep-runs`. A run that has not ended, or that the watchlist
//! compares with, is kept however old. Uploads to the gateway go after a day in any case.

use std::collections::BTreeSet;
use std::time::Duration;

use briefwire_nats::{Bus, BusError, Shelf, subjects};
use briefwire_schemas::{RunId, Watched};
use chrono::{DateTime, Utc};

use crate::Orchestrator;

const LONGEST_INTERVAL: Duration = Duration::from_secs(3600);
/// One that ends sooner need not list every object.
const SHORT_COMMAND: Duration = Duration::from_secs(300);
/// An upload belongs to no run until its request is published and admitted.
const SHORTEST_LIFE_OF_AN_UPLOAD: Duration = Duration::from_secs(24 * 3600);

impl Orchestrator {
    pub(crate) async fn expire_forever(&self) -> ! {
        let (bus, keep) = (&self.worker.bus, self.worker.settings.storage.keep_runs);
        if keep.is_none() {
            tokio::time::sleep(SHORT_COMMAND).await;
        }
        loop {
            if let Some(keep) = keep
                && let Err(error) = expire(bus, keep).await
            {
                tracing::warn!(%error, "old runs were not deleted; will try again");
            }
            if let Err(error) = expire_uploads(bus).await {
                tracing::warn!(%error, "old uploads were not deleted; will try again");
            }
            tokio::time::sleep(
                keep.map_or(LONGEST_INTERVAL, |keep| (keep / 2).min(LONGEST_INTERVAL)),
            )
            .await;
        }
    }
}

async fn expire_uploads(bus: &Bus) -> Result<(), BusError> {
    bus.remove_uploads_before(bus.now().await? - SHORTEST_LIFE_OF_AN_UPLOAD).await
}

async fn expire(bus: &Bus, keep: Duration) -> Result<(), BusError> {
    let now = bus.now().await?;
    let (mut blobs, mut sequence) = (bus.blobs_by_run().await?, 0);
    let watches = bus.watches_after(&mut 0).await?;
    let watched = BTreeSet::from_iter(watches.iter().flat_map(Watched::runs));
    while let Some(result) = bus.record_after(Shelf::AllResults, sequence).await?
        && result.stored_at < now - keep
    {
        sequence = result.sequence;
        let Some(run) = subjects::run_of(&result.subject).filter(|run| !watched.contains(run))
        else {
            continue;
        };
        bus.delete_run(&run, &blobs.remove(&run).unwrap_or_default()).await?;
        tracing::info!(%run, "deleted, as --keep-runs has passed");
    }
    for letter in bus.records(Shelf::DeadLetters).await? {
        if letter.stored_at < now - keep {
            bus.drop_dead_letter(letter.sequence).await?;
        }
    }
    // Any upload may be for a request that is still queued.
    if bus.queued_requests().await? > 0 {
        return Ok(());
    }
    let mut owners: BTreeSet<RunId> = bus.all_runs().await?.into_iter().collect();
    owners.insert(RunId::of_dead_letters());
    owners.extend(watches.iter().map(|it| it.id.shelf()));
    for (run, uploads) in blobs.iter().filter(|(run, _)| !owners.contains(run)) {
        if are_older(bus, run, uploads, now - keep.max(SHORTEST_LIFE_OF_AN_UPLOAD)).await? {
            for sha256 in uploads {
                bus.remove_blob(run, sha256).await?;
            }
        }
    }
    Ok(())
}

async fn are_older(
    bus: &Bus,
    run: &RunId,
    blobs: &[String],
    limit: DateTime<Utc>,
) -> Result<bool, BusError> {
    for sha256 in blobs {
        if bus.blob_stored_at(run, sha256).await?.is_some_and(|at| at >= limit) {
            return Ok(false);
        }
    }
    Ok(true)
}
