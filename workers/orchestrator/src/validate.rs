//! Output is checked before it enters a run, so that a complete task means valid data.

use std::collections::BTreeSet;

use briefwire_nats::{Bus, BusError};
use briefwire_schemas::decision::{self, MAX_QUESTIONS, Outcome, SEATS};
use briefwire_schemas::strategy::Notes;
use briefwire_schemas::{
    Agent, AnalystReport, Artifact, Delivery, DeliveryStatus, Dimension, Dossier, Draft, Failure,
    FailureClass, Ledger, Output, RunId, validate_findings, validate_links,
};

/// The delivery as it is, or else a failure that says what is wrong with it.
pub async fn checked(
    bus: &Bus,
    run: &RunId,
    agent: &Agent,
    delivery: Delivery,
) -> Result<Delivery, BusError> {
    let verdict = match (&delivery.output, &delivery.error, delivery.status) {
        (None, Some(_), DeliveryStatus::Error) => Ok(()),
        (Some(output), None, DeliveryStatus::Complete | DeliveryStatus::Partial) => {
            match check(bus, run, agent, output).await {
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
    bus: &Bus,
    run: &RunId,
    agent: &Agent,
    output: &Output,
) -> Result<Result<(), String>, BusError> {
    if !output.is_from(agent) {
        return Ok(Err("it is not the kind of output that this agent gives".to_owned()));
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
        Output::Report { report, claims } => {
            let report: AnalystReport = bus.get_json(run, report).await?;
            require(report.area.agent() == agent, "it is another analyst's report")
                .and(require(report.findings.len() == *claims, "its count of claims is wrong"))
                .and(require(
                    (0.0..=1.0).contains(&report.output.confidence),
                    "its confidence is not between 0 and 1",
                ))
                .and(validate_findings(&report.findings))
        }
        Output::Ledger { ledger, dossier, .. } => {
            if let Some(dossier) = dossier {
                bus.get_json::<Dossier>(run, dossier).await?;
            }
            validate_findings(&bus.get_json::<Ledger>(run, ledger).await?.findings)
        }
        Output::Draft { draft } | Output::Advice { draft, .. } => {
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
        Output::Sample { text } => require(!text.is_empty(), "it is empty"),
        Output::Notes { notes, .. } => {
            let notes: Notes = bus.get_json(run, notes).await?;
            require(notes.body.is_from(agent), "they are another task's notes")
                .and(validate_findings(&notes.findings))
        }
        Output::Decision { outcome } => match &**outcome {
            Outcome::Ranking(ranking) => {
                require(ranking.frameworks.len() >= SEATS, "it ranks too few frameworks")
            }
            Outcome::Assessment(it) => {
                require(it.questions.len() <= MAX_QUESTIONS, "it asks too many questions")
            }
            Outcome::Questions { questions } => {
                let ids = BTreeSet::from_iter(questions.iter().map(|it| &it.id));
                require(ids.len() == questions.len(), "two questions have one id")
            }
            Outcome::Application { notes } => {
                validate_findings(&bus.get_json::<decision::Notes>(run, notes).await?.findings)
            }
        },
        Output::Pictures { pictures } => {
            for (_, picture) in pictures {
                if !bus.has_blob(run, picture).await? {
                    return Ok(Err("a picture was not stored".to_owned()));
                }
            }
            Ok(())
        }
    })
}

fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}
