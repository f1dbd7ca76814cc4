//! Deleting runs.

use briefwire_bus::{Bus, RecordKind};
use briefwire_protocol::{ErrorCode, RunId};
use briefwire_runtime::Registry;

use crate::{ClientError, allowance, read_run};

/// Deletes all of them or, if one has not ended, none. Gives them with the briefs that they started.
pub async fn delete(
    bus: &Bus,
    workflows: Registry,
    runs: &[RunId],
) -> Result<Vec<RunId>, ClientError> {
    let (blobs, mut all) = (bus.blobs_by_run().await?, Vec::new());
    for run in runs {
        // A landscape's briefs hold the same documents. Those that it only reused are not its own.
        let landscape = read_run(bus, workflows, run).await.ok().flatten();
        let briefs = landscape.iter().flat_map(|it| it.briefs()).map(|(.., id)| id);
        let own = briefs.filter(|id| blobs.contains_key(id) && !runs.contains(id));
        all.extend(own.chain([run.clone()]));
    }
    for id in runs.iter().chain(&all) {
        // A log that cannot be read will never end, and uploads may have no run, so both may go.
        match read_run(bus, workflows, id).await {
            Ok(Some(run)) if run.tracking().done.is_none() => return Err(not_ended(id)),
            Ok(Some(run)) if run.spec().binding.owner.is_some() => {
                allowance::settle(bus, workflows, run.spec().binding.owner.as_deref(), Some(id))
                    .await?
            }
            Ok(None)
                if !blobs.contains_key(id)
                    && bus.record_after(RecordKind::Result(id), 0).await?.is_none() =>
            {
                return Err(ClientError::no_run(id));
            }
            Err(error) => drop(error.lasting()?),
            _ => {}
        }
    }
    for run in &all {
        bus.delete_run(run, blobs.get(run).map_or(&[], Vec::as_slice)).await?;
    }
    bus.forget_memos_of(&all).await?;
    bus.tidy().await?;
    Ok(all)
}

pub fn not_ended(id: &RunId) -> ClientError {
    let cause = format!("run {id} has not ended, so nothing was deleted");
    ClientError::refused(
        ErrorCode::Conflict,
        cause,
        "cancel it first",
        format!("`briefwire cancel {id}`"),
    )
}
