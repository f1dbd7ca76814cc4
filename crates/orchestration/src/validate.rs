//! Output is checked before it enters a run, so that a complete task means valid data.

use briefwire_bus::BusError;
use briefwire_domain::{Draft, Ledger, validate_findings, validate_links};
use briefwire_protocol::{
    Agent, Artifact, Delivery, DeliveryStatus, Dimension, Dossier, Failure, FailureClass, Output,
    RunId,
};
use briefwire_runtime::{Worker, require, wrong_kind};

/// The delivery as it is, or else a failure that says what is wrong with it.
pub async fn checked(
    worker: &Worker,
    run: &RunId,
    agent: &Agent,
    delivery: Delivery,
) -> Result<Delivery, BusError> {
    let verdict = match (&delivery.output, &delivery.error, delivery.status) {
        (None, Some(_), DeliveryStatus::Error) => Ok(()),
        (Some(output), None, DeliveryStatus::Complete | DeliveryStatus::Partial) => {
            match check(worker, run, agent, output).await {
                Err(error) if error.is_transient() => return Err(error),
                Err(error) => Err(error.to_string()),
                Ok(verdict) => verdict,
            }
        }
        _ => Err("its status, output and error do not agree".to_owned()),
    };
    Ok(match verdict {
        Ok(()) => delivery,
        Err(problem) => {
            let message = format!("the output of {} is not valid: {problem}", agent.name);
            Delivery {
                usage: delivery.usage,
                calls: delivery.calls,
                budget_reached: delivery.budget_reached,
                ..Delivery::failed(Failure { class: FailureClass::InvalidOutput, message })
            }
        }
    })
}

async fn check(
    worker: &Worker,
    run: &RunId,
    agent: &Agent,
    output: &Output,
) -> Result<Result<(), String>, BusError> {
    let bus = &worker.bus;
    if !output.is_from(agent) {
        return Ok(wrong_kind());
    }
    Ok(match output {
        Output::Dossier { dossier } => {
            // It may have no source yet: the analysts search too.
            let dossier: Dossier = bus.get_json(run, dossier).await?;
            require(!dossier.target.name.is_empty(), "it names no company")
        }
        Output::Candidates { candidates, .. } => {
            require(!candidates.is_empty(), "it has no candidate")
        }
        Output::Ledger { ledger, dossier, .. } => {
            if let Some(dossier) = dossier {
                bus.get_json::<Dossier>(run, dossier).await?;
            }
            validate_findings(&bus.get_json::<Ledger>(run, ledger).await?.findings)
        }
        Output::Draft { draft, .. } => {
            let draft: Draft = bus.get_json(run, draft).await?;
            let mut evidence = draft.claims.iter().flat_map(|claim| &claim.evidence);
            require(
                evidence.all(|quote| draft.source(&quote.source).is_some()),
                "a claim quotes a source that is not listed",
            )
            .and(validate_links(draft.claims.iter(), draft.facts.iter()))
        }
        Output::Evaluation(evaluation) => {
            let scored = |dimension: &Dimension| match evaluation.dimension_scores.get(dimension) {
                Some(score) => (1..=10).contains(score),
                None => !dimension.applies_to_evidence_only(),
            };
            require(Dimension::ALL.iter().all(scored), "a dimension has no score from 1 to 10")
        }
        Output::Bundle { artifacts, sources } => {
            bus.get_json::<Vec<Artifact>>(run, sources).await?;
            for artifact in artifacts {
                if !bus.has_blob(run, &artifact.blob).await? {
                    return Ok(Err(format!("{} was not stored", artifact.name)));
                }
            }
            require(!artifacts.is_empty(), "it has no file")
        }
        Output::Exported { url } => require(!url.is_empty(), "it has no address"),
        Output::Own(own) => match worker.settings.workflows.owner_of(agent) {
            Some(workflow) => workflow.check_output(bus, run, agent, own).await?,
            None => wrong_kind(),
        },
    })
}
