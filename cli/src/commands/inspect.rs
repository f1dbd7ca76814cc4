//! Commands that only read.

use std::path::Path;

use briefwire_bus::{Bus, BusError};
use briefwire_client::index;
use briefwire_engine as engine;
use briefwire_engine::unreadable_log;
use briefwire_protocol::{RunId, Tracking};

use super::follow;
use crate::arguments::Common;
use crate::exit::{CliError, Exit};
use crate::session::{Roles, Session, with_bus};
use crate::watch::RunWatcher;
use crate::{bundle, print};

/// The first `limit` of the runs that `list` gives.
pub async fn recent(
    limit: usize,
    list: impl AsyncFn(&Bus) -> Result<Vec<RunId>, BusError>,
    common: &Common,
) -> Result<Vec<Tracking>, CliError> {
    with_bus(common, Roles::Never, async |session: &Session| {
        let mut runs = Vec::new();
        for id in list(&session.bus).await? {
            if runs.len() >= limit {
                break;
            }
            match RunWatcher::new(&session.bus, &id).run().await {
                Ok(run) => runs.extend(run.map(|run| run.tracking())),
                Err(CliError::Bus(error)) if error.is_transient() => return Err(error.into()),
                Err(error) => eprintln!("run {id} is left out: {error}"),
            }
        }
        Ok(runs)
    })
    .await
}

pub async fn runs(limit: usize, common: &Common) -> Result<Exit, CliError> {
    let runs = recent(limit, async |bus| index::recently_active(bus, limit).await, common).await?;
    print::result(&runs, common, || print::runs(&runs));
    Ok(Exit::Success)
}

pub async fn escalations(common: &Common) -> Result<Exit, CliError> {
    let (runs, damaged) = with_bus(common, Roles::Never, async |session: &Session| {
        let (mut runs, mut damaged) = (Vec::new(), Vec::new());
        for id in session.bus.escalated_runs().await? {
            match RunWatcher::new(&session.bus, &id).run().await {
                Ok(run) => runs.extend(run.map(|run| run.tracking())),
                Err(CliError::Bus(error)) if error.is_transient() => return Err(error.into()),
                Err(error) => damaged.push((id, unreadable_log(&error.to_string()))),
            }
        }
        runs.retain(|run| run.escalation.is_some());
        runs.sort_by_key(|run| run.requested_at);
        Ok((runs, damaged))
    })
    .await?;
    let waiting =
        runs.iter().filter_map(|run| Some(print::escalation(run, run.escalation.as_ref()?)));
    let damaged = damaged.iter().map(|(id, open)| format!("Run {id}: {}", print::diagnosis(open)));
    if common.json {
        print::json(&runs);
        damaged.for_each(|text| print::note(&text));
        return Ok(Exit::Success);
    }
    match waiting.chain(damaged).collect::<Vec<_>>().join("\n\n") {
        text if text.is_empty() => eprintln!("Nothing waits for a person."),
        text => print::out(text),
    }
    Ok(Exit::Success)
}

pub async fn status(id: &RunId, common: &Common) -> Result<Exit, CliError> {
    let tracking = with_bus(common, Roles::Never, async |session: &Session| {
        let mut watch = RunWatcher::new(&session.bus, id);
        let run = watch.existing().await?;
        watch.tracking(&run).await
    })
    .await?;
    print::result(&tracking, common, || print::status(&tracking));
    Ok(Exit::Success)
}

pub async fn timeline(id: &RunId, common: &Common) -> Result<Exit, CliError> {
    let timeline = with_bus(common, Roles::Never, async |session: &Session| {
        let mut watch = RunWatcher::new(&session.bus, id);
        let run = watch.existing().await?;
        Ok(engine::timeline(&run, watch.log()))
    })
    .await?;
    print::result(&timeline, common, || print::timeline(&timeline));
    Ok(Exit::Success)
}

pub async fn export(id: &RunId, out: Option<&Path>, common: &Common) -> Result<Exit, CliError> {
    out.map_or(Ok(()), bundle::check_folder)?;
    with_bus(common, Roles::Never, async |session: &Session| {
        let run = RunWatcher::new(&session.bus, id).existing().await?;
        let tracking = run.tracking();
        let folder = out
            .map_or_else(|| bundle::default_folder(&tracking.target_company, id), Path::to_owned);
        bundle::write(&session.bus, &run, &folder).await?;
        follow::conclude(&tracking, Some(&folder), common)
    })
    .await
}
