//! Each user's monthly budget and storage quota.
//!
//! A run's budget is set aside before it starts, by compare-and-set, and what it did not spend is given
//! back when it ends. So runs that start together cannot pass the limit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use briefwire_bus::{Bus, BusError, NameKey};
use briefwire_protocol::{Account, Allowance, ErrorCode, ErrorInfo, Held, People, RunId, Spending};
use briefwire_runtime::Registry;
use chrono::{DateTime, TimeDelta, Utc};
use quick_cache::sync::Cache;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{ClientError, index, read_run, watchlist};

const LEAST_USD: f64 = 0.01;
/// Money for a run that never got a log is given back after this.
const UNBORN: TimeDelta = TimeDelta::minutes(10);

/// By hash, so they never change.
static SIZES: LazyLock<Cache<String, u64>> = LazyLock::new(|| Cache::new(200_000));

/// What a user may use, and has used.
#[derive(Serialize, JsonSchema)]
pub struct Standing {
    #[serde(flatten)]
    pub allowance: Allowance,
    /// In this month, with what is set aside for runs at work. It is counted only under a budget.
    pub spent_usd: f64,
    pub stored_bytes: u64,
}

pub async fn of(bus: &Bus, owner: Option<&str>) -> Result<Allowance, BusError> {
    let Some(user) = owner else { return Ok(Allowance::default()) };
    Ok(bus.library_record::<People>(People::KEY).await?.allowance_of(user))
}

pub async fn standing(
    bus: &Bus,
    workflows: Registry,
    owner: Option<&str>,
) -> Result<Standing, BusError> {
    let (mut spending, now) = (bus.library_record(&Account::key(owner)).await?, bus.now().await?);
    let spent_usd = Costs::of(bus, workflows, &spending, now).await?.settle(&mut spending);
    Ok(Standing {
        allowance: of(bus, owner).await?,
        spent_usd,
        stored_bytes: stored(bus, owner).await?,
    })
}

/// How the runs that money is set aside for stand.
struct Costs {
    month: String,
    ended: BTreeMap<RunId, f64>,
    /// They may be resumed, and then count with their whole budget again.
    failed: BTreeMap<RunId, f64>,
}

impl Costs {
    async fn of(
        bus: &Bus,
        workflows: Registry,
        spending: &Spending,
        now: DateTime<Utc>,
    ) -> Result<Self, BusError> {
        let month_of = |time: DateTime<Utc>| time.format("%Y-%m").to_string();
        let mut costs =
            Self { month: month_of(now), ended: BTreeMap::new(), failed: BTreeMap::new() };
        for (id, held) in &spending.open {
            let run =
                read_run(bus, workflows, id).await.or_else(|it| it.lasting().map(|_| None))?;
            let tracking = run.as_ref().map(|it| it.tracking());
            let (list, usd) = match (run, tracking.filter(|it| it.done.is_some())) {
                (Some(run), Some(_)) if run.has_failed() && month_of(held.since) != costs.month => {
                    (&mut costs.ended, 0.0)
                }
                (Some(run), Some(ended)) if run.has_failed() => {
                    (&mut costs.failed, ended.usage.charged_usd())
                }
                (Some(_), Some(ended)) => (&mut costs.ended, ended.usage.charged_usd()),
                (None, _) if now - held.since > UNBORN => (&mut costs.ended, 0.0),
                _ => continue,
            };
            list.insert(id.clone(), usd);
        }
        Ok(costs)
    }

    /// Gives all that counts against this month.
    fn settle(&self, spending: &mut Spending) -> f64 {
        if spending.month < self.month {
            (spending.month, spending.spent_usd) = (self.month.clone(), 0.0);
        }
        for (id, usd) in &self.ended {
            spending.spent_usd += spending.open.remove(id).map_or(0.0, |_| *usd);
        }
        let open = spending.open.iter().map(|(id, held)| self.failed.get(id).unwrap_or(&held.usd));
        spending.spent_usd + open.sum::<f64>()
    }
}

/// Gives the run's budget: what is `wanted` or what is left, whichever is less. A run that wants no
/// particular amount gets half of what is left, so that another can start beside it.
pub async fn set_aside(
    bus: &Bus,
    workflows: Registry,
    (owner, limit): (Option<&str>, f64),
    (run, wanted): (&RunId, Option<f64>),
) -> Result<f64, ClientError> {
    let (key, now) = (Account::key(owner), bus.now().await?);
    let costs = Costs::of(bus, workflows, &bus.library_record(&key).await?, now).await?;
    let change = |spending: &mut Spending| {
        let counted = costs.settle(spending);
        let left = limit - counted + spending.open.get(run).map_or(0.0, |it| it.usd);
        let usd = (wanted.unwrap_or((left / 2.0).max(LEAST_USD)).min(left) * 1e4).floor() / 1e4;
        if left < LEAST_USD {
            let cause = format!(
                "the monthly budget of ${limit:.2} is spent, or set aside for runs at work"
            );
            let remedy = "wait for those to end or for next month, or ask the operator for more";
            return Err(ClientError::Refused(ErrorInfo::new(ErrorCode::OverBudget, cause, remedy)));
        }
        spending.open.insert(run.clone(), Held { usd, since: now });
        Ok(usd)
    };
    bus.change_library_record(&key, change).await
}

/// Books the runs that have ended, so that deleting one gives nothing back. `forgotten` is about to be deleted.
pub async fn settle(
    bus: &Bus,
    workflows: Registry,
    owner: Option<&str>,
    forgotten: Option<&RunId>,
) -> Result<(), BusError> {
    let key = Account::key(owner);
    let spending: Spending = bus.library_record(&key).await?;
    if spending.open.is_empty() {
        return Ok(());
    }
    let mut costs = Costs::of(bus, workflows, &spending, bus.now().await?).await?;
    costs.ended.extend(forgotten.and_then(|id| costs.failed.remove_entry(id)));
    bus.change_library_record(&key, |spending| Ok::<_, BusError>(costs.settle(spending)))
        .await
        .map(drop)
}

/// Each file counts once, however many of the owner's runs have it.
async fn stored(bus: &Bus, owner: Option<&str>) -> Result<u64, BusError> {
    let (user, mut runs) = (owner.and_then(|it| it.parse().ok()), Vec::new());
    for it in index::all(bus).await?.into_iter().filter(|it| it.owner == NameKey::of(owner)) {
        // One that closed with a share cannot be reached, and so not be deleted.
        let is_closed = match user.as_ref().zip(index::spec_of(bus, &it.run).await?) {
            Some((user, spec)) => crate::sharing::right_of(bus, user, &spec).await?.is_none(),
            None => false,
        };
        runs.extend((!is_closed).then_some(it));
    }
    let watches = watchlist::all(bus).await?.into_iter().filter(|it| it.owner.as_deref() == owner);
    let places = runs.into_iter().map(|it| it.run).chain(watches.map(|it| it.id.uploads_id()));
    let places =
        BTreeSet::from_iter(places.chain([RunId::of_library(owner), RunId::of_uploads(owner)]));
    let mut sizes = BTreeMap::new();
    for (run, hashes) in bus.blobs_by_run().await?.into_iter().filter(|it| places.contains(&it.0)) {
        for hash in hashes {
            let size = match SIZES.get(&hash) {
                None => bus
                    .blob_size(&run, &hash)
                    .await?
                    .inspect(|size| SIZES.insert(hash.clone(), *size)),
                known => known,
            };
            sizes.extend(size.map(|size| (hash, size)));
        }
    }
    Ok(sizes.values().sum())
}

/// Refuses if the owner has no room for so many more bytes.
pub async fn check_storage(
    bus: &Bus,
    owner: Option<&str>,
    incoming: u64,
) -> Result<(), ClientError> {
    let Some(quota) = of(bus, owner).await?.storage_quota else { return Ok(()) };
    let stored = stored(bus, owner).await?;
    if stored.saturating_add(incoming) < quota {
        return Ok(());
    }
    let cause = format!(
        "this would pass the storage quota of {}, of which {} are in use",
        megabytes(quota),
        megabytes(stored)
    );
    let remedy = "delete runs that are no longer needed, or ask the operator for more";
    Err(ClientError::Refused(ErrorInfo::new(ErrorCode::StorageFull, cause, remedy)))
}

pub fn megabytes(bytes: u64) -> String {
    format!("{} MB", briefwire_text::quantity::grouped(bytes as f64 / 1e6, 1))
}
