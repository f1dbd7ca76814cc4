//! Putting companies on the watchlist. An orchestrator does the rest.

use briefwire_bus::{Bus, BusError};
use briefwire_protocol::{BriefRequest, Interval, WatchId, Watched};

/// Its first check is due at once. One that is there already gets this request and interval, and
/// keeps what it compares with. Its uploads must be under [`WatchId::uploads_id`].
pub async fn add(
    bus: &Bus,
    owner: Option<&str>,
    request: &BriefRequest,
    every: Interval,
) -> Result<Watched, BusError> {
    let id = id_for(bus, owner, &request.company_name).await?;
    loop {
        let (request, next_due) =
            (BriefRequest { request_id: None, rerun: None, ..request.clone() }, bus.now().await?);
        let (known, revision) = match bus.watch(&id).await? {
            Some((known, _)) if known.request == request && known.every == every => {
                return Ok(known);
            }
            Some(stored) => stored,
            None => (Watched::new(id.clone(), owner), 0),
        };
        let watch = Watched { request, every, next_due, ..known };
        if bus.swap_watch(&watch, revision).await? {
            return Ok(watch);
        }
    }
}

/// A stored watch keeps its id, though the list of legal forms that a new id leaves out may grow.
pub async fn id_for(bus: &Bus, owner: Option<&str>, company: &str) -> Result<WatchId, BusError> {
    let id = WatchId::of(owner, company);
    let is_same = |it: &Watched| WatchId::of(it.owner.as_deref(), it.company()) == id;
    Ok(all(bus).await?.into_iter().find(is_same).map_or(id, |known| known.id))
}

/// Of every owner, by name.
pub async fn all(bus: &Bus) -> Result<Vec<Watched>, BusError> {
    let mut watches = bus.watches_after(&mut 0).await?;
    watches.sort_by_cached_key(|it| it.company().to_lowercase());
    Ok(watches)
}
