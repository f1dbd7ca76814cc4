//! The first step of a check, which for most is also the last.

use std::time::Duration;

use briefwire_bus::{Bus, BusError, Refusal};
use briefwire_protocol::{Check, Glance, Glanced, LastCheck, Lookout, Watched};
use briefwire_runtime::Worker;
use chrono::{DateTime, TimeDelta, Utc};
use tokio::task::JoinSet;

use super::lookout;
use crate::bind::{bind, settings_for};

/// A brief also reads what no glance does, such as registries and web search.
const LONGEST_WITHOUT_A_BRIEF: TimeDelta = TimeDelta::days(28);
const MARGIN: Duration = Duration::from_secs(10);
/// After no researcher has answered.
const PAUSE: Duration = Duration::from_secs(3);

/// The replica that wins the record has the glance made. If it dies, another does once the time is up.
pub async fn begin(
    worker: &Worker,
    (mut watch, revision): (Watched, u64),
    now: DateTime<Utc>,
    glances: &mut JoinSet<()>,
) -> Result<(), Refusal> {
    if watch.checking.is_none() {
        worker.bus.check_room().await?;
        let (full, is_quiet, glancing_until, noted) = Default::default();
        let request = lookout::request_hash(&worker.bus, &watch).await?;
        let check = Check {
            request,
            probe: watch.id.check_at(watch.next_due),
            full,
            is_quiet,
            glancing_until,
            noted,
        };
        (watch.next_due, watch.checking) = (watch.due_after(now), Some(check));
    }
    let until = watch.baseline.is_some().then(|| now + Bus::GLANCE_TIME + MARGIN);
    watch.checking.iter_mut().for_each(|it| it.glancing_until = until);
    if worker.bus.swap_watch(&watch, revision).await? && until.is_some() {
        let worker = worker.clone();
        glances.spawn(async move {
            if let Err(error) = look(&worker, &watch).await {
                tracing::debug!(id = %watch.id, %error, "a glance will be asked for again");
                let again = Some(Utc::now() + PAUSE);
                _ = change(&worker.bus, &watch, |it| {
                    it.checking.iter_mut().for_each(|it| it.glancing_until = again)
                })
                .await;
            }
        });
    }
    Ok(())
}

/// False if the watch is gone, or another replica has taken the glance over.
async fn change(
    bus: &Bus,
    claimed: &Watched,
    change: impl Fn(&mut Watched),
) -> Result<bool, BusError> {
    while let Some((mut watch, revision)) =
        bus.watch(&claimed.id).await?.filter(|it| it.0.checking == claimed.checking)
    {
        change(&mut watch);
        if bus.swap_watch(&watch, revision).await? {
            return Ok(true);
        }
    }
    Ok(false)
}

async fn look(worker: &Worker, watch: &Watched) -> Result<(), BusError> {
    let (bus, key, now) = (&worker.bus, watch.id.as_str(), worker.bus.now().await?);
    let known: Lookout = bus.library_record(key).await?;
    let go_on =
        |watch: &mut Watched| watch.checking.iter_mut().for_each(|it| it.glancing_until = None);
    let holds = watch.checking.as_ref().is_some_and(|it| it.request == known.request)
        && now - known.gathered_at < LONGEST_WITHOUT_A_BRIEF;
    // A request that is refused goes on too, which says why.
    let binding =
        bind(&watch.request, &settings_for(watch.owner.as_deref(), &worker.settings)).ok();
    let Some((binding, run_id)) = binding.zip(watch.baseline.clone()).filter(|_| holds) else {
        return change(bus, watch, go_on).await.map(drop);
    };
    if !bus.has_ended(&run_id).await? {
        return change(bus, watch, go_on).await.map(drop);
    }
    let (scope, offline, wants_history) = (binding.scope, binding.offline, watch.wants_history);
    let asked = Glance { watch: watch.id.clone(), scope, offline, lookout: known, wants_history };
    let Glanced { mut lookout, has_news, checked, unchecked, archive } = bus.glance(&asked).await?;
    let has_history = archive.is_some();
    if let Some(archive) = archive {
        bus.put_library_record(key, archive).await?;
    }
    let outcome = match (checked, unchecked.len()) {
        (0, 1..) => "could not check",
        _ => "no source changed",
    };
    let last = lookout::noted(LastCheck {
        at: now,
        run_id,
        outcome: outcome.to_owned(),
        checked,
        unchecked,
    });
    let conclude = |watch: &mut Watched| {
        watch.wants_history &= !has_history;
        if has_news {
            go_on(watch)
        } else {
            (watch.checking, watch.last) = (None, Some(last.clone()))
        }
    };
    if has_news {
        lookout.request.clear();
    }
    // In this order, a kill between the two loses no news.
    if change(bus, watch, conclude).await? && lookout != asked.lookout {
        bus.put_library_record(key, lookout).await?;
    }
    Ok(())
}
