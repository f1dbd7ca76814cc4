//! A run that starts with the earlier results of another.

use briefwire_nats::{Bus, BusError, Position, Refusal};
use briefwire_schemas::decision::{APPLIERS, Dilemma};
use briefwire_schemas::{Answers, Ask, Request, RequestError, Rerun, RunId};
use briefwire_workflows::engine::{Entry, Inheritance, Run};

/// With what the earlier run was asked. None for a request that starts at the beginning.
pub async fn inherit(
    bus: &Bus,
    run: &RunId,
    Request { common: request, ask }: &Request,
    owner: Option<&str>,
) -> Result<Result<Option<(Inheritance, Ask)>, RequestError>, Refusal> {
    let Some(Rerun { run_id, from }) = &request.rerun else { return Ok(Ok(None)) };
    let log: Vec<Entry> = bus.read_log(run_id, &mut Position::default()).await?;
    // Clients of the bus can read every run, and a user of the gateway only their own.
    let is_readable = |it: &Run| owner.is_none() || it.spec().binding.owner.as_deref() == owner;
    let Some(earlier) = Run::replay(&log).ok().flatten().filter(is_readable) else {
        let problem = format!("there is no run {run_id} that can be read; see `briefwire runs`");
        return Ok(Err(RequestError::new("rerun.run_id", problem)));
    };
    let asked = |ask: &Ask| {
        let dilemma = ask.dilemma().map(|it| (it.question.clone(), it.from_run.clone()));
        (ask.inquiry().map(|it| (it.question.clone(), it.role)), dilemma)
    };
    if asked(&earlier.spec().ask) != asked(ask) {
        let problem = format!(
            "run {run_id} has another workflow, question, role or `from_run`; give the same"
        );
        return Ok(Err(RequestError::new("rerun.run_id", problem)));
    }
    let company = &earlier.spec().company_name;
    if *company != request.company_name {
        let problem = format!("run {run_id} is on {company}; give that name");
        return Ok(Err(RequestError::new("company_name", problem)));
    }
    let inheritance = match earlier.bequest(&log, from) {
        Ok(inheritance) => inheritance,
        Err(error) => return Ok(Err(RequestError::new("rerun.from", error))),
    };
    if let Some(error) = ask.dilemma().and_then(|it| refuse_changes(it, &earlier, &inheritance)) {
        return Ok(Err(error));
    }
    for sha256 in bus.blobs_by_run().await?.remove(run_id).unwrap_or_default() {
        match bus.copy_blob(run_id, run, &sha256).await {
            // If the new run needs it, it finds it missing and makes it anew.
            Ok(()) | Err(BusError::MissingBlob(_) | BusError::DamagedBlob(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(Ok(Some((inheritance, earlier.spec().ask.clone()))))
}

/// A changed answer must be to one of the decision's questions, and must reach its frameworks.
fn refuse_changes(
    dilemma: &Dilemma,
    earlier: &Run,
    inheritance: &Inheritance,
) -> Option<RequestError> {
    let before = earlier.tracking().decision?;
    let ids = before.exchanges.iter().map(|it| it.question.id.as_str());
    let mut numbered = dilemma.answers.clone();
    numbered.retain(|key, _| {
        key.rsplit_once('.').is_some_and(|(_, n)| !key.contains(' ') && n.parse::<u8>().is_ok())
    });
    if let Err(problem) = Answers::check(&numbered, ids) {
        return Some(RequestError::new("answers", problem));
    }
    let old = earlier.spec().ask.answers();
    let is_changed = dilemma.answers.iter().any(|(id, answer)| old.get(id) != Some(answer))
        || (!dilemma.frameworks.is_empty() && dilemma.frameworks != before.frameworks);
    let problem =
        "it is too late for other answers or frameworks to count; start from `apply` or `assess`";
    (is_changed && APPLIERS.iter().any(|it| inheritance.keeps(it)))
        .then(|| RequestError::new("rerun.from", problem))
}
