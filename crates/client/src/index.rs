//! Finding runs without reading their logs.

use std::collections::BTreeSet;

use briefwire_bus::{Bus, BusError, Indexed, NameKey, Record, RecordKind, log_lines, subjects};
use briefwire_engine::{Entry, Spec};
use briefwire_protocol::{RunId, WorkflowName};
use chrono::{DateTime, Utc};

/// Listing this many runs takes about as long as finding the newest among the logs' last messages.
const FEW_RUNS: u64 = 500;
/// More than a long run logs.
const MESSAGES_PER_RUN: usize = 30;

pub fn entry(spec: &Spec, ended_at: Option<DateTime<Utc>>) -> Indexed {
    Indexed {
        run: spec.run_id.clone(),
        workflow: spec.parameters.workflow.clone(),
        owner: NameKey::of(spec.binding.owner.as_deref()),
        user: NameKey::of(spec.parameters.user()),
        company: NameKey::of_company(&spec.company_name),
        is_part: spec.parent.is_some(),
        is_derived: spec.binding.corrections.first_version.is_some()
            || !spec.binding.borrowed.is_empty(),
        requested_at: spec.binding.requested_at,
        ended_at,
    }
}

/// Every run, in no order. Those that the index lacks are read from their logs.
pub async fn all(bus: &Bus) -> Result<Vec<Indexed>, BusError> {
    let (mut index, mut all) = (bus.index().await?, Vec::new());
    for run in bus.all_runs().await? {
        all.extend(match index.remove(&run) {
            None => from_log(bus, &run).await?,
            indexed => indexed,
        });
    }
    Ok(all)
}

type Active = Vec<(DateTime<Utc>, RunId)>;

fn newest_first(mut runs: Active) -> Vec<RunId> {
    runs.sort();
    runs.into_iter().rev().map(|(_, run)| run).collect()
}

/// The most recently active first: all runs, or at least `least` of them.
pub async fn recently_active(bus: &Bus, least: usize) -> Result<Vec<RunId>, BusError> {
    match among_the_last_messages(bus, least).await? {
        Some(found) => Ok(newest_first(found)),
        None => by_activity(bus, all(bus).await?).await,
    }
}

/// Whether there are many runs, and the index seems to have them all.
pub async fn is_large(bus: &Bus) -> Result<bool, BusError> {
    let (runs, _) = bus.logs_extent().await?;
    Ok(runs > FEW_RUNS && bus.index_extent().await?.entries >= runs)
}

/// The wanted runs of one workflow, in the same order.
pub async fn of_workflow(
    bus: &Bus,
    workflow: &str,
    is_wanted: impl Fn(&Indexed) -> bool,
) -> Result<Vec<RunId>, BusError> {
    let mut found = match is_large(bus).await? {
        true => bus.index_of(workflow).await?.into_values().collect(),
        false => all(bus).await?,
    };
    found.retain(|it| it.workflow.as_str() == workflow && is_wanted(it));
    by_activity(bus, found).await
}

async fn by_activity(bus: &Bus, runs: Vec<Indexed>) -> Result<Vec<RunId>, BusError> {
    // One that is indexed as ended may have been resumed.
    let is_long = runs.len() as u64 > FEW_RUNS;
    let ended = BTreeSet::from_iter(if is_long { bus.ended_runs().await? } else { Vec::new() });
    let mut found = Vec::new();
    for entry in runs {
        let active_at = match entry.ended_at.filter(|_| ended.contains(&entry.run)) {
            None => last_active(bus, &entry.run).await?,
            ended_at => ended_at,
        };
        found.push((active_at.unwrap_or_default(), entry.run));
    }
    Ok(newest_first(found))
}

/// None if they do not tell. No entry is newer than its message, though a restored one is older.
async fn among_the_last_messages(bus: &Bus, least: usize) -> Result<Option<Active>, BusError> {
    let (runs, last) = bus.logs_extent().await?;
    if runs <= FEW_RUNS || least as u64 > FEW_RUNS {
        return Ok(None);
    }
    let (mut seen, mut found) = (BTreeSet::new(), Active::new());
    for sequence in (1..=last).rev().take(least * MESSAGES_PER_RUN) {
        let Some(message) = bus.log_message(sequence).await? else { continue };
        if found.iter().filter(|(at, _)| *at >= message.stored_at).count() >= least {
            return Ok(Some(found));
        }
        let run = subjects::run_of(&message.subject).filter(|run| seen.insert(run.clone()));
        found.extend(run.map(|run| (logged_at(&message), run)));
    }
    Ok(None)
}

/// Adds the runs that the index lacks, such as those of format 1.
pub async fn complete(bus: &Bus) -> Result<(), BusError> {
    let index = bus.index().await?;
    for run in bus.all_runs().await?.iter().filter(|run| !index.contains_key(run)) {
        add(bus, run).await?;
    }
    Ok(())
}

pub async fn add(bus: &Bus, run: &RunId) -> Result<(), BusError> {
    match from_log(bus, run).await? {
        Some(entry) => bus.add_to_index(&entry).await,
        None => Ok(()),
    }
}

/// The time of its last log entry, which a restore leaves as it was.
pub async fn last_active(bus: &Bus, run: &RunId) -> Result<Option<DateTime<Utc>>, BusError> {
    Ok(bus.last_record(RecordKind::Log(run)).await?.as_ref().map(logged_at))
}

fn logged_at(last: &Record) -> DateTime<Utc> {
    let entry = log_lines(&last.body).next_back().and_then(|it| serde_json::from_slice(it).ok());
    entry.map_or(last.stored_at, |entry: Entry| entry.at)
}

/// What the run was asked for. None if it has no log, or the log cannot be read.
pub async fn spec_of(bus: &Bus, run: &RunId) -> Result<Option<Spec>, BusError> {
    Ok(bus.record_after(RecordKind::Log(run), 0).await?.and_then(|first| spec_in(&first.body)))
}

/// What a log's first entry asks for.
pub fn spec_in(entry: &[u8]) -> Option<Spec> {
    serde_json::from_slice::<Entry>(entry).ok()?.spec().cloned()
}

async fn from_log(bus: &Bus, run: &RunId) -> Result<Option<Indexed>, BusError> {
    let Some(first) = bus.record_after(RecordKind::Log(run), 0).await? else { return Ok(None) };
    let ended_at = if bus.has_ended(run).await? { last_active(bus, run).await? } else { None };
    // A damaged log is listed too, so that whoever opens it is told.
    let damaged = || Indexed {
        run: run.clone(),
        workflow: WorkflowName::default(),
        owner: NameKey::of(None),
        user: NameKey::of(None),
        company: NameKey::of(None),
        is_part: false,
        is_derived: false,
        requested_at: first.stored_at,
        ended_at,
    };
    Ok(Some(spec_in(&first.body).map_or_else(damaged, |spec| entry(&spec, ended_at))))
}
