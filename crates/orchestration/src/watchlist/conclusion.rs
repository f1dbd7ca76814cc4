//! What follows from a check's brief: its changes are found, told and remembered.

use briefwire_bus::BusError;
use briefwire_client::{ClientError, Memory, StoredReport, compare, watchlist};
use briefwire_protocol::{
    Account, Change, Changes, Check, EscalationReason, LastCheck, Lookout, ModelId, NotedChange,
    RunId, Subscription, Watched,
};
use briefwire_runtime::Worker;
use chrono::{DateTime, Utc};

use super::lookout;
use crate::bind::{bind, settings_for};

/// These bound a record and a notice, each of which is one message.
const MOST_UNCONFIRMED: usize = 100;
const MOST_CHANGES: usize = 100;
const MAX_QUOTE_BYTES: usize = 2_000;
const MOST_EXPLAINED: usize = 8;

pub fn end(watch: &mut Watched, (run_id, at): (&RunId, DateTime<Utc>), outcome: String) {
    let last = LastCheck { at, run_id: run_id.clone(), outcome, checked: 0, unchecked: Vec::new() };
    (watch.checking, watch.last) = (None, Some(last));
}

/// Takes the delivered run `id` into `watch`. It may be done twice, also by two replicas at once.
pub async fn conclude(
    worker: &Worker,
    watch: &mut Watched,
    check: &Check,
    id: &RunId,
) -> Result<(), ClientError> {
    let (bus, now) = (&worker.bus, worker.bus.now().await?);
    let latest = StoredReport::read(bus, worker.settings.workflows, id).await?;
    // Like is compared with like: a probe with the last probe.
    let like = if *id == check.probe { report_if_kept(worker, &watch.probe).await? } else { None };
    let baseline = report_if_kept(worker, &watch.baseline).await?.map(|it| like.unwrap_or(it));
    let known: Lookout = if baseline.is_some() {
        bus.library_record(watch.id.as_str()).await?
    } else {
        Lookout::default()
    };
    let mut found = match &baseline {
        Some(baseline) => Some(changes(worker, watch, [baseline, &latest], &known).await?),
        None => None,
    };
    // They are announced before the pages are remembered, after which none would be found.
    if let Some((found, announced)) = found.as_mut().zip(bus.changes(id).await?) {
        found.changes = announced.changes;
    }
    // They are stored unmarked, as a mark can be taken back.
    let marks = watchlist::marks(bus, watch).await?;
    let mut material = found.as_ref().map(|it| it.changes.clone()).unwrap_or_default();
    material.iter_mut().for_each(|it| it.follow(&marks));
    material.retain(|it| it.material);
    remember_choice(watch, &latest);
    // A request that is refused is begun too, which says why.
    let binding = bind(&watch.request, &settings_for(watch.owner.as_deref(), &worker.settings));
    let has_a_model = !binding.is_ok_and(|it| it.model == ModelId::EvidenceOnly);
    if check.full.is_none() && has_a_model && (found.is_none() || !material.is_empty()) {
        let note = |it: &Change| {
            let after = it.after.clone()?;
            Some(NotedChange {
                summary: it.summary.clone(),
                quote: after.quote,
                sha256: after.sha256,
            })
        };
        let noted = material.iter().filter_map(note).take(MOST_EXPLAINED).collect();
        watch.checking = Some(Check {
            full: Some(RunId::for_request(&format!("{id}-m"))),
            noted,
            ..check.clone()
        });
        return Ok(());
    }
    let outcome = match &mut found {
        None => "first brief, with nothing to compare".to_owned(),
        Some(found) if found.changes.is_empty() => "no source changed".to_owned(),
        Some(found) => {
            watch.unconfirmed = std::mem::take(&mut found.unconfirmed);
            let subscription: Subscription =
                bus.library_record(&Account::key(watch.owner.as_deref())).await?;
            found.found_at = Some(bus.now().await?);
            bus.announce(found, material.clone(), subscription.schedule.is_some()).await?;
            format!("changes: {}, of which material: {}", found.changes.len(), material.len())
        }
    };
    let unreadable = found.as_ref().map_or(&[][..], |it| &it.unreadable);
    let unchecked = lookout::remember(bus, watch, (known, unreadable), (&latest, now)).await?;
    let checked = latest
        .brief
        .draft
        .sources
        .iter()
        .filter(|it| !it.our_company)
        .count()
        .saturating_sub(unreadable.len());
    let is_quiet = check.full.is_none() && found.is_some_and(|it| it.changes.is_empty());
    watch.checking = is_quiet.then(|| Check { is_quiet, ..check.clone() });
    if !is_quiet {
        (watch.probe, watch.baseline) = (Some(check.probe.clone()), Some(id.clone()));
    }
    // Its history is fetched by the next glance.
    if watch.wants_history && baseline.is_none() {
        watch.next_due = now;
    }
    let run_id = watch.baseline.clone().unwrap_or_else(|| id.clone());
    watch.last = Some(lookout::noted(LastCheck { at: now, run_id, outcome, checked, unchecked }));
    Ok(())
}

async fn changes(
    worker: &Worker,
    watch: &Watched,
    [baseline, latest]: [&StoredReport; 2],
    known: &Lookout,
) -> Result<Changes, ClientError> {
    let memory =
        Memory { carried: &watch.unconfirmed, pages: Some((&known.pages, watch.id.uploads_id())) };
    let mut found = compare(&worker.bus, baseline, latest, &memory).await?;
    found.unconfirmed.retain(|it| it.quote.len() <= MAX_QUOTE_BYTES);
    found.unconfirmed.sort_by_key(|it| std::cmp::Reverse(it.date));
    found.unconfirmed.truncate(MOST_UNCONFIRMED);
    let reasons = Vec::from_iter(briefwire_questions::reasons_in(&latest.brief.draft));
    for change in &mut found.changes {
        change.why = reasons.iter().find(|it| it.0 == change.summary).map(|it| it.1.clone());
        for side in change.before.iter_mut().chain(&mut change.after) {
            side.quote.truncate(side.quote.floor_char_boundary(MAX_QUOTE_BYTES));
        }
    }
    found.changes.sort_by_key(Change::rank);
    found.changes.truncate(MOST_CHANGES);
    Ok(found)
}

/// None if a person has deleted it.
async fn report_if_kept(
    worker: &Worker,
    id: &Option<RunId>,
) -> Result<Option<StoredReport>, BusError> {
    let Some(id) = id else { return Ok(None) };
    let read = StoredReport::read(&worker.bus, worker.settings.workflows, id).await;
    read.map(Some).or_else(|error| error.lasting().map(|_| None))
}

/// A person who has said which company is meant is not asked at every check.
fn remember_choice(Watched { request, .. }: &mut Watched, latest: &StoredReport) {
    if latest.brief.decisions.iter().any(|it| it.reason == EscalationReason::AmbiguousCompany) {
        let target = &latest.brief.draft.target;
        request.ticker = request.ticker.take().or(target.ticker.clone());
        request.website_url = request.website_url.take().or(target.website_url.clone());
    }
}
