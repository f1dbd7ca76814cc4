//! Deleting what is older than `--keep-runs`, and uploads that no request came for. A run that has
//! not ended, or that the watchlist compares with or has yet to tell of, is kept however old.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use briefwire_bus::{Bus, BusError, RecordKind};
use briefwire_client::index;
use briefwire_protocol::{Account, CompanyFile, RunId, Subscription, WatchId, Watched};
use chrono::{DateTime, Utc};

/// An upload belongs to no run until its request is published and admitted.
const SHORTEST_LIFE_OF_AN_UPLOAD: Duration = Duration::from_secs(24 * 3600);
const LONGEST_LIFE_OF_AN_UPLOAD: Duration = Duration::from_secs(7 * 24 * 3600);

type Blobs = BTreeMap<RunId, Vec<String>>;

pub async fn expire(bus: &Bus, keep: Option<Duration>) -> Result<(), BusError> {
    let (now, mut blobs) = (bus.now().await?, bus.blobs_by_run().await?);
    let watches = bus.watches_after(&mut 0).await?;
    if let Some(keep) = keep {
        expire_runs(bus, now - keep, &watches, &mut blobs).await?;
        for letter in bus.records(RecordKind::DeadLetters).await? {
            if letter.stored_at < now - keep {
                bus.drop_dead_letter(letter.sequence).await?;
            }
        }
    }
    // The gateway's. A run has its own name for each that it uses.
    for (uploads_id, uploads) in blobs.extract_if(.., |uploads_id, _| uploads_id.is_of_uploads()) {
        for upload in uploads.chunks(1) {
            remove_if_older(bus, &uploads_id, upload, now - SHORTEST_LIFE_OF_AN_UPLOAD).await?;
        }
    }
    let files = bus.library_records::<CompanyFile>("").await?;
    let accounts = bus.library_records::<Account>("").await?;
    let kept = files.iter().map(|it| (&it.owner, &it.documents));
    let kept =
        kept.chain(accounts.iter().map(|it| (&it.owner, &it.styles))).flat_map(|(owner, files)| {
            let uploads = files.iter().filter_map(|it| it.upload.as_ref());
            uploads.map(|it| (RunId::of_library(owner.as_deref()), &it.sha256))
        });
    let kept = BTreeSet::from_iter(kept);
    for (library, documents) in blobs.extract_if(.., |id, _| id.is_of_library()) {
        for removed in documents.chunks(1).filter(|it| !kept.contains(&(library.clone(), &it[0]))) {
            remove_if_older(bus, &library, removed, now - SHORTEST_LIFE_OF_AN_UPLOAD).await?;
        }
    }
    // Any upload may be for a request that is still queued.
    if bus.queued_requests().await? > 0 {
        return Ok(());
    }
    let mut owners = BTreeSet::from_iter(bus.all_runs().await?);
    owners.insert(RunId::of_dead_letters());
    owners.extend(watches.iter().map(|it| it.id.uploads_id()));
    let life = keep.unwrap_or(Duration::MAX);
    let limit = now - life.clamp(SHORTEST_LIFE_OF_AN_UPLOAD, LONGEST_LIFE_OF_AN_UPLOAD);
    for (run, uploads) in blobs.iter().filter(|(run, _)| !owners.contains(run)) {
        remove_if_older(bus, run, uploads, limit).await?;
    }
    Ok(())
}

async fn expire_runs(
    bus: &Bus,
    limit: DateTime<Utc>,
    watches: &[Watched],
    blobs: &mut Blobs,
) -> Result<(), BusError> {
    let watched = BTreeSet::from_iter(watches.iter().flat_map(Watched::runs));
    let mut ended = bus.ended_runs().await?;
    // A check's changes go with its run, and a digest may not have told them yet.
    let schedules =
        bus.library_records::<Subscription>("").await?.into_iter().filter_map(|it| it.schedule);
    if let Some(longest) = schedules.map(|it| it.every.span()).max() {
        let untold = bus.now().await? - longest * 2;
        ended.retain(|run| WatchId::of_check(run).is_none_or(|(_, due)| due < untold));
    }
    let index = index::all(bus).await?;
    let recent = index.iter().filter(|it| it.ended_at.unwrap_or(it.requested_at) >= limit);
    let recent = BTreeSet::from_iter(recent.map(|it| &it.run));
    let mut deleted = Vec::new();
    for run in ended.iter().filter(|run| !recent.contains(run) && !watched.contains(run)) {
        // One that has no log is half deleted.
        if index::last_active(bus, run).await?.is_none_or(|at| at < limit) {
            bus.delete_run(run, &blobs.remove(run).unwrap_or_default()).await?;
            tracing::info!(%run, "deleted, as --keep-runs has passed");
            deleted.push(run.clone());
        }
    }
    bus.forget_memos_of(&deleted).await
}

/// All of them or none.
async fn remove_if_older(
    bus: &Bus,
    run: &RunId,
    blobs: &[String],
    limit: DateTime<Utc>,
) -> Result<(), BusError> {
    for sha256 in blobs {
        if bus.blob_stored_at(run, sha256).await?.is_some_and(|at| at >= limit) {
            return Ok(());
        }
    }
    for sha256 in blobs {
        bus.remove_blob(run, sha256).await?;
    }
    Ok(())
}
