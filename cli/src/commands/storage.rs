//! Deleting runs, and copying them to and from a file.

use std::path::Path;

use briefwire_bus::{Bus, RecordKind};
use briefwire_protocol::RunId;
use briefwire_workflows::WORKFLOWS;

use crate::arguments::Common;
use crate::exit::{CliError, Exit};
use crate::session::{Roles, Session, with_bus};
use crate::watch::RunWatcher;
use crate::{archive, print};

pub async fn delete(runs: &[RunId], common: &Common) -> Result<Exit, CliError> {
    with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        let blobs = bus.blobs_by_run().await?;
        let mut all = Vec::new();
        for run in runs {
            // A landscape's briefs hold the same documents. Those that it only reused are not its own.
            let landscape = briefwire_client::read_run(bus, WORKFLOWS, run).await.ok().flatten();
            let briefs = landscape.iter().flat_map(|it| it.briefs()).map(|(.., id)| id);
            let own = briefs.filter(|id| blobs.contains_key(id) && !runs.contains(id));
            all.extend(own.chain([run.clone()]));
        }
        for run in runs.iter().chain(&all) {
            check_has_ended(bus, run, blobs.contains_key(run)).await?;
        }
        for run in &all {
            bus.delete_run(run, blobs.get(run).map_or(&[], Vec::as_slice)).await?;
            print::out(format!("Run {run} is deleted."));
        }
        bus.forget_memos_of(&all).await?;
        bus.tidy().await?;
        Ok(Exit::Success)
    })
    .await
}

/// A log that cannot be read will never end, and uploads may have no run, so both may go.
async fn check_has_ended(bus: &Bus, id: &RunId, has_blobs: bool) -> Result<(), CliError> {
    let mut watch = RunWatcher::new(bus, id);
    match watch.run().await {
        Ok(Some(run)) if run.tracking().done.is_none() => Err(CliError::BadInput(format!(
            "run {id} has not ended, so nothing was deleted; end it first with `briefwire cancel {id}`"
        ))),
        Ok(None) if !has_blobs && bus.record_after(RecordKind::Result(id), 0).await?.is_none() => {
            Err(watch.unknown())
        }
        Err(CliError::Bus(error)) if error.is_transient() => Err(error.into()),
        _ => Ok(()),
    }
}

pub async fn backup(file: &Path, common: &Common) -> Result<Exit, CliError> {
    let job = async |session: &Session| archive::write(&session.bus, file).await;
    let contents = with_bus(common, Roles::Never, job).await?;
    print::result(&contents, common, || {
        print::out(format!("{} holds {contents}.", file.display()))
    });
    Ok(Exit::Success)
}

pub async fn restore(file: &Path, common: &Common) -> Result<Exit, CliError> {
    archive::check(file)?;
    let job = async |session: &Session| archive::restore(&session.bus, file).await;
    let restored = with_bus(common, Roles::Never, job).await?;
    if common.json {
        print::json(&restored);
    } else {
        let archive::Restored { runs, already_here, .. } = &restored;
        print::out(format!("Runs restored: {runs}. Here already: {already_here}."));
    }
    for run in &restored.in_the_way {
        eprintln!(
            "error: this broker has another log for run {run}, which is kept; to replace it, run \
             `briefwire delete {run}` and restore again"
        );
    }
    Ok(if restored.in_the_way.is_empty() { Exit::Success } else { Exit::Failed })
}
