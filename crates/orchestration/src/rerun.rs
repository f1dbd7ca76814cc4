//! A run that starts with the earlier results of another.

use briefwire_bus::{Bus, BusError, Position};
use briefwire_client::review;
use briefwire_engine::{Entry, ReusedWork, Run, Spec};
use briefwire_protocol::{Corrections, RequestError, Rerun, Review, RunId};
use briefwire_runtime::{AdmitError, Registry, Request};

/// The earlier run, and what is kept of it. None for a request that starts at the beginning.
pub async fn earlier(
    bus: &Bus,
    workflows: Registry,
    Request { workflow, common, parameters }: &Request,
    owner: Option<&str>,
) -> Result<Option<(Run, ReusedWork)>, AdmitError> {
    let Some(Rerun { run_id, from, .. }) = &common.rerun else { return Ok(None) };
    let refuse = |field, problem: String| Err(RequestError::new(field, problem).into());
    let log: Vec<Entry> = bus.read_log(run_id, &mut Position::default()).await?;
    // Clients of the bus can read every run, and a user of the gateway only their own.
    let is_readable = |it: &Run| owner.is_none() || it.spec().binding.owner.as_deref() == owner;
    let Some(earlier) = Run::replay(&workflows, &log).ok().flatten().filter(is_readable) else {
        let problem = format!(
            "there is no run {run_id} that can be read; check its id (see `briefwire runs`)"
        );
        return refuse("rerun.run_id", problem);
    };
    let (Spec { parameters: before, company_name, .. }, fixed) =
        (earlier.spec(), workflow.fixed_in_a_rerun());
    if before.workflow != parameters.workflow
        || fixed.iter().any(|it| before.fields.get(*it) != parameters.fields.get(*it))
    {
        let fixed = fixed.join("` or `");
        let problem =
            format!("run {run_id} has another workflow, or another `{fixed}`; give the same");
        return refuse("rerun.run_id", problem);
    }
    if *company_name != common.company_name {
        let problem = format!("run {run_id} is on {company_name}; give that name");
        return refuse("company_name", problem);
    }
    match earlier.work_to_reuse(&log, from) {
        Ok(reused) => Ok(Some((earlier, reused))),
        Err(error) => refuse("rerun.from", error.to_string()),
    }
}

/// A rerun keeps the corrections of the run that it repeats. A version takes its own from the
/// review, and never from the request, which could name anyone as their author.
pub async fn corrections(
    bus: &Bus,
    before: &Run,
    version: Option<usize>,
) -> Result<Corrections, AdmitError> {
    let earlier = before.spec.binding.corrections.clone();
    let Some(version) = version else { return Ok(Corrections { earlier_draft: None, ..earlier }) };
    let (first, first_requested_at) = review::origin(&before.spec);
    let review: Review = bus.library_record(first.as_str()).await?;
    let Some(own) = version.checked_sub(1).and_then(|count| review.corrections.get(..count)) else {
        return Err(
            RequestError::new("rerun.version", "there is no such version; leave it out").into()
        );
    };
    Ok(Corrections {
        version: Some(version),
        first_version: Some(first),
        first_requested_at: Some(first_requested_at),
        standing: earlier.standing,
        own: own.to_vec(),
        earlier_draft: before.best.as_ref().map(|it| it.draft.clone()),
    })
}

pub async fn copy_objects(bus: &Bus, from: &RunId, to: &RunId) -> Result<(), BusError> {
    for sha256 in bus.blobs_by_run().await?.remove(from).unwrap_or_default() {
        match bus.copy_blob(from, to, &sha256).await {
            // If the new run needs it, it finds it missing and makes it anew.
            Ok(()) | Err(BusError::MissingBlob(_) | BusError::DamagedBlob(_)) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
