//! The index of runs, kept in memory in the order of their requests, so that a page of a list costs
//! the same however many are stored.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use briefwire_bus::{Bus, BusError, IndexExtent, Indexed};
use briefwire_client::index;
use briefwire_protocol::RunId;
use tokio::sync::{Mutex, MutexGuard};

/// Further behind than this, listing the whole index is quicker than following it.
const MOST_FOLLOWED: u64 = 5_000;
/// Until this share of the entries is gone, a deleted run stays here, and is left out when it is opened.
const STALE_ONE_IN: u64 = 50;

pub struct Listed {
    pub indexed: Indexed,
    /// What a search looks at, in lower case, once its log has been read.
    pub text: OnceLock<String>,
}

/// The microsecond of its request, which is what a cursor counts in.
pub fn place(run: &Indexed) -> u64 {
    run.requested_at.timestamp_micros().unsigned_abs()
}

#[derive(Default)]
pub struct Catalog(Mutex<Runs>);

#[derive(Default)]
pub struct Runs {
    /// As it would be if nothing had been deleted since it was listed.
    followed: Option<IndexExtent>,
    in_order: BTreeMap<(u64, RunId), Arc<Listed>>,
    places: BTreeMap<RunId, u64>,
}

impl Catalog {
    pub async fn current(&self, bus: &Bus) -> Result<MutexGuard<'_, Runs>, BusError> {
        self.with_deleted(bus, |entries| entries / STALE_ONE_IN).await
    }

    /// For whoever does not open the runs. After a deletion it lists the whole index.
    pub async fn exact(&self, bus: &Bus) -> Result<MutexGuard<'_, Runs>, BusError> {
        self.with_deleted(bus, |_| 0).await
    }

    async fn with_deleted(
        &self,
        bus: &Bus,
        most: fn(u64) -> u64,
    ) -> Result<MutexGuard<'_, Runs>, BusError> {
        let mut runs = self.0.lock().await;
        let stored = bus.index_extent().await?;
        let can_follow = |own: &IndexExtent| {
            let behind = stored.last.checked_sub(own.last).filter(|it| *it <= MOST_FOLLOWED);
            behind.is_some_and(|behind| {
                (own.entries + behind).saturating_sub(stored.entries) <= most(stored.entries)
            })
        };
        let Some(mut own) = runs.followed.filter(can_follow) else {
            let all = index::all(bus).await?;
            let mut earlier = std::mem::take(&mut *runs).in_order;
            for run in all {
                let known = earlier.remove(&(place(&run), run.run.clone()));
                runs.insert(run, known.map(|it| it.text.clone()).unwrap_or_default());
            }
            runs.followed = Some(stored);
            return Ok(runs);
        };
        while own.last < stored.last
            && let Some((last, entry)) = bus.indexed_after(own.last).await?
        {
            own = IndexExtent { last, entries: own.entries + 1 };
            entry.into_iter().for_each(|entry| runs.insert(entry, OnceLock::new()));
            runs.followed = Some(own);
        }
        Ok(runs)
    }
}

impl Runs {
    /// Unless a later entry of that id is here.
    fn insert(&mut self, indexed: Indexed, text: OnceLock<String>) {
        let (run, at) = (indexed.run.clone(), place(&indexed));
        if let Some(&known) = self.places.get(&run) {
            let key = (known, run.clone());
            if (known, self.in_order[&key].indexed.ended_at) >= (at, indexed.ended_at) {
                return;
            }
            self.in_order.remove(&key);
        }
        self.places.insert(run.clone(), at);
        self.in_order.insert((at, run), Listed { indexed, text }.into());
    }

    /// The newest first, from before the place `cursor`.
    pub fn before(&self, cursor: Option<u64>) -> impl Iterator<Item = &Arc<Listed>> {
        // Any id will do, as the runs of that microsecond are skipped.
        let end = (cursor.unwrap_or(u64::MAX), RunId::of_dead_letters());
        self.in_order.range(..end.clone()).rev().filter(move |it| it.0.0 < end.0).map(|it| it.1)
    }
}
