//! What each agent of a decision analysis is given.

use briefwire_engine::Run;
use briefwire_protocol::{Agent, BlobRef, ModelId, PUBLISHER, Payload, RECONCILER, WRITER};

use super::context;
use crate::types::{
    APPLIERS, ASSESSORS, Case, DecisionParameters, QUESTIONER, RANKER, Step, StepResult, Writing,
};

pub fn of(run: &Run, agent: &Agent) -> Option<Payload> {
    let (decision, case) = (run.spec.parameters.read::<DecisionParameters>()?, context::case(run)?);
    let slot = |agents: &[Agent]| agents.iter().position(|it| it == agent);
    let step = match (slot(&ASSESSORS), slot(&APPLIERS)) {
        (Some(slot), _) => Step::Assess { case, slot },
        (_, Some(slot)) => Step::Apply { case, slot },
        _ if *agent == RANKER => Step::Rank { case, embedding_model: embedding_model(run) },
        _ if *agent == QUESTIONER => Step::Merge { case, assessments: context::assessments(run) },
        _ if *agent == RECONCILER => Step::Collate { notes: notes(run) },
        _ if *agent == WRITER => Step::Write(Box::new(Writing {
            user: decision.user.clone(),
            ranking: context::ranking(run)?,
            chosen_by: context::selection(run)?.1,
            assessments: context::assessments(run),
            notes: notes(run),
            failures: failures(run, &case),
            dossier: run.full_dossier()?,
            ledger: run.ledger()?,
            previous: run.draft(),
            case,
        })),
        _ if *agent == PUBLISHER => {
            return Some(Payload::Publish(run.publish_task()?.into()));
        }
        _ => return None,
    };
    Some(Payload::own(&step))
}

fn embedding_model(run: &Run) -> Result<ModelId, String> {
    let named = run.spec.parameters.read::<DecisionParameters>().and_then(|it| it.embedding_model);
    let model = named
        .filter(|it| it.provider().is_some())
        .ok_or("there is no embedding service (see --embedding-model)")?;
    match run.spec.budget.is_some() && !run.spec.binding.prices.contains_key(&model) {
        true => Err(format!("the run has a budget and the price of {model} is unknown")),
        false => Ok(model),
    }
}

fn notes(run: &Run) -> Vec<BlobRef> {
    let of = |agent| match context::outcome(run, agent)? {
        StepResult::Application { notes } => Some(notes),
        _ => None,
    };
    APPLIERS.iter().filter_map(of).collect()
}

fn failures(run: &Run, case: &Case) -> Vec<String> {
    let failure = |(agent, framework): (&Agent, &String)| {
        let (title, error) = (case.material.title_of(framework), run.blocked_by(agent)?);
        Some(format!("{title} failed, so the recommendation was made without it: {error}."))
    };
    APPLIERS.iter().zip(&case.frameworks).filter_map(failure).collect()
}
