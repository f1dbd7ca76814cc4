//! Putting companies on the watchlist. An orchestrator does the rest.

use briefwire_bus::{Bus, BusError};
use briefwire_protocol::{BriefRequest, Change, CompanyFile, Interval, Mark, WatchId, Watched};

use crate::ClientError;

const MAX_MARKS: usize = 500;

/// Its first check is due at once. One that is there already gets this request and interval, and
/// keeps what it compares with. Its uploads must be under [`WatchId::uploads_id`].
pub async fn add(
    bus: &Bus,
    (id, owner): (WatchId, Option<&str>),
    request: &BriefRequest,
    (every, wants_history): (Interval, bool),
) -> Result<Watched, BusError> {
    loop {
        let (request, next_due) =
            (BriefRequest { request_id: None, rerun: None, ..request.clone() }, bus.now().await?);
        let (known, revision) = match bus.watch(&id).await? {
            Some((known, _))
                if known.request == request && known.every == every && !wants_history =>
            {
                return Ok(known);
            }
            Some(stored) => stored,
            None => (Watched::new(id.clone(), owner), 0),
        };
        let watch = Watched {
            request,
            every,
            next_due,
            wants_history: wants_history || known.wants_history,
            ..known
        };
        if bus.swap_watch(&watch, revision).await? {
            return Ok(watch);
        }
    }
}

/// Its schedule then runs from now. One that is being checked is left to that.
pub async fn check_now(bus: &Bus, id: &WatchId) -> Result<(), BusError> {
    while let Some((watch, revision)) = bus.watch(id).await?.filter(|it| it.0.checking.is_none()) {
        if bus.swap_watch(&Watched { next_due: bus.now().await?, ..watch }, revision).await? {
            break;
        }
    }
    Ok(())
}

/// It holds for every change of the same kind at that company. None takes a mark back.
pub async fn mark(
    bus: &Bus,
    watch: &Watched,
    change: &Change,
    mark: Option<Mark>,
) -> Result<(), ClientError> {
    let write = |file: &mut CompanyFile| {
        file.marks.remove(&change.kind());
        file.marks.extend(mark.map(|it| (change.kind(), it)));
        (file.name, file.owner) = (watch.company().to_owned(), watch.owner.clone());
        match file.marks.len() > MAX_MARKS {
            true => Err(ClientError::invalid(&format!(
                "a company may have {MAX_MARKS} marks; take some back"
            ))),
            false => Ok(()),
        }
    };
    bus.change_library_record(&CompanyFile::key(watch.owner.as_deref(), watch.company()), write)
        .await
}

pub async fn marks(
    bus: &Bus,
    watch: &Watched,
) -> Result<std::collections::BTreeMap<String, Mark>, BusError> {
    let key = CompanyFile::key(watch.owner.as_deref(), watch.company());
    Ok(bus.library_record::<CompanyFile>(&key).await?.marks)
}

/// A stored watch keeps its id, though the list of legal forms that a new id leaves out may grow.
pub fn id_among(all: &[Watched], owner: Option<&str>, company: &str) -> WatchId {
    let name = briefwire_protocol::slug(company);
    let is_same = |it: &&Watched| {
        it.owner.as_deref() == owner && briefwire_protocol::slug(it.company()) == name
    };
    all.iter().find(is_same).map_or_else(|| WatchId::of(owner, company), |known| known.id.clone())
}

/// Of every owner, by name.
pub async fn all(bus: &Bus) -> Result<Vec<Watched>, BusError> {
    let mut watches = bus.watches_after(&mut 0).await?;
    watches.sort_by_cached_key(|it| it.company().to_lowercase());
    Ok(watches)
}
