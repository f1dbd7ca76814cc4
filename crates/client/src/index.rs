//! Finding runs without reading their logs.

use briefwire_bus::{Bus, BusError, Indexed, NameKey, RecordKind};
use briefwire_engine::{Entry, Spec};
use briefwire_protocol::{RunId, WorkflowName};
use chrono::{DateTime, Utc};

pub fn entry(spec: &Spec, ended_at: Option<DateTime<Utc>>) -> Indexed {
    Indexed {
        run: spec.run_id.clone(),
        workflow: spec.parameters.workflow.clone(),
        owner: NameKey::of(spec.binding.owner.as_deref()),
        user: NameKey::of(spec.parameters.user()),
        is_part: spec.parent.is_some(),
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
    let Some(last) = bus.last_record(RecordKind::Log(run)).await? else { return Ok(None) };
    Ok(Some(serde_json::from_slice::<Entry>(&last.body).map_or(last.stored_at, |entry| entry.at)))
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
        is_part: false,
        requested_at: first.stored_at,
        ended_at,
    };
    Ok(Some(spec_in(&first.body).map_or_else(damaged, |spec| entry(&spec, ended_at))))
}
