//! What a watchlist has found over some time.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use briefwire_bus::{Bus, BusError};
use briefwire_protocol::{Coverage, Digest, DigestEntry, Mark, RunId, WatchId, Watched};
use chrono::{DateTime, TimeDelta, Utc};

use crate::{sharing, watchlist};

/// A check may wait this long for a person or a model, and its changes still count as new.
const LONGEST_CHECK: TimeDelta = TimeDelta::days(60);

/// An owner's own, and those that are shared with them.
pub async fn watches_for(bus: &Bus, reader: Option<&str>) -> Result<Vec<Watched>, BusError> {
    let (user, mut rights, mut own) =
        (reader.and_then(|it| it.parse().ok()), BTreeMap::new(), Vec::new());
    for watch in watchlist::all(bus).await? {
        if let Some(user) = user.as_ref().filter(|_| !rights.contains_key(&watch.owner)) {
            let right = sharing::right_to_watchlist(bus, user, watch.owner.as_deref()).await?;
            rights.insert(watch.owner.clone(), right.is_some());
        }
        if watch.owner.as_deref() == reader || rights.get(&watch.owner) == Some(&true) {
            own.push(watch);
        }
    }
    Ok(own)
}

/// What their checks have found after `since`, under today's marks. The newest check is first.
pub async fn entries(
    bus: &Bus,
    watches: &[Watched],
    since: DateTime<Utc>,
) -> Result<Vec<DigestEntry>, BusError> {
    let by_id = BTreeMap::from_iter(watches.iter().map(|it| (&it.id, it)));
    let check = |run: RunId| {
        let (id, due) = WatchId::of_check(&run)?;
        Some((due, *by_id.get(&id)?, run)).filter(|_| due + LONGEST_CHECK > since)
    };
    let (mut checks, mut all) =
        (Vec::from_iter(bus.changed_runs().await?.into_iter().filter_map(check)), Vec::new());
    checks.sort_by_key(|it| std::cmp::Reverse(it.0));
    let mut marks_of = BTreeMap::new();
    for (due, watch, run_id) in checks {
        let found = bus.changes(&run_id).await?.map(|it| (it.found_at.unwrap_or(due), it.changes));
        let Some((at, changes)) = found.filter(|it| it.0 > since) else { continue };
        let marks = match marks_of.entry(&watch.id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(watchlist::marks(bus, watch).await?),
        };
        all.extend(changes.into_iter().zip(1..).map(|(mut change, number)| {
            change.follow(marks);
            DigestEntry { watch: watch.id.clone(), run_id: run_id.clone(), number, at, change }
        }));
    }
    Ok(all)
}

pub async fn of(
    bus: &Bus,
    watches: Vec<Watched>,
    since: DateTime<Utc>,
) -> Result<Digest, BusError> {
    let (until, mut entries) = (bus.now().await?, entries(bus, &watches, since).await?);
    entries.retain(|it| it.change.mark != Some(Mark::Noise) || it.change.mentions_us);
    entries.sort_by_key(|it| it.change.rank());
    let coverage =
        |it: Watched| Coverage { watch: it.id, company: it.request.company_name, last: it.last };
    Ok(Digest { since, until, entries, companies: watches.into_iter().map(coverage).collect() })
}
