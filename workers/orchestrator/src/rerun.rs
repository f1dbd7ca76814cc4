//! A run copies what it takes from another, so that either can be deleted.

use briefwire_nats::{Bus, BusError, Position, Refusal};
use briefwire_schemas::{Ask, Request, RequestError, Rerun, RunId};
use briefwire_workflows::engine::{Entry, Inheritance, Run};

/// None for a request that starts at the beginning.
pub async fn inherit(
    bus: &Bus,
    run: &RunId,
    Request { common: request, ask }: &Request,
) -> Result<Result<Option<Inheritance>, RequestError>, Refusal> {
    let Some(Rerun { run_id, from }) = &request.rerun else { return Ok(Ok(None)) };
    let log: Vec<Entry> = bus.read_log(run_id, &mut Position::default()).await?;
    let Ok(Some(earlier)) = Run::replay(&log) else {
        let problem = format!("there is no run {run_id} that can be read; see `briefwire runs`");
        return Ok(Err(RequestError::new("rerun.run_id", problem)));
    };
    let company = &earlier.spec().company_name;
    if *company != request.company_name {
        let problem = format!("run {run_id} is on {company}; give that name");
        return Ok(Err(RequestError::new("company_name", problem)));
    }
    let asked = |ask: &Ask| ask.inquiry().map(|it| (it.question.clone(), it.role));
    if asked(&earlier.spec().ask) != asked(ask) {
        let problem = format!("run {run_id} has another workflow, question or role; give the same");
        return Ok(Err(RequestError::new("rerun.run_id", problem)));
    }
    let inheritance = match earlier.bequest(&log, from) {
        Ok(inheritance) => inheritance,
        Err(error) => return Ok(Err(RequestError::new("rerun.from", error))),
    };
    for sha256 in bus.blobs_by_run().await?.remove(run_id).unwrap_or_default() {
        match bus.blob(run_id, &sha256).await {
            Ok(bytes) => drop(bus.put_bytes(run, &bytes).await?),
            // If the new run needs it, it finds it missing and makes it anew.
            Err(BusError::MissingBlob(_) | BusError::DamagedBlob(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(Ok(Some(inheritance)))
}
