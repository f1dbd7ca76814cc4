//! What each agent of a decision analysis is given.

use briefwire_schemas::decision::{
    APPLIERS, ASSESSORS, Case, Outcome, QUESTIONER, RANKER, Step, Writing,
};
use briefwire_schemas::{Agent, BlobRef, Engine, PUBLISHER, Payload, RECONCILER, WRITER};

use crate::engine::Run;

pub fn of(run: &Run, agent: &Agent) -> Option<Payload> {
    let (dilemma, case) = (run.spec.ask.dilemma()?, run.case()?);
    let seat = |agents: &[Agent]| agents.iter().position(|it| it == agent);
    let step = match (seat(&ASSESSORS), seat(&APPLIERS)) {
        (Some(seat), _) => Step::Assess { case, seat },
        (_, Some(seat)) => Step::Apply { case, seat },
        _ if *agent == RANKER => Step::Rank { case, embedding_model: embedding_model(run) },
        _ if *agent == QUESTIONER => Step::Merge { case, assessments: run.assessments() },
        _ if *agent == RECONCILER => Step::Collate { notes: notes(run) },
        _ if *agent == WRITER => Step::Write(Box::new(Writing {
            user: dilemma.user.clone(),
            ranking: run.ranking()?.clone(),
            chosen_by: run.selection()?.1,
            assessments: run.assessments(),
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
    Some(Payload::Decision(step.into()))
}

fn embedding_model(run: &Run) -> Result<Engine, String> {
    let named = run.spec.ask.dilemma().and_then(|it| it.embedding_model.clone());
    let model = named
        .filter(|it| it.provider().is_some())
        .ok_or("there is no embedding service (see --embedding-model)")?;
    match run.spec.budget.is_some() && !run.spec.binding.prices.contains_key(&model) {
        true => Err(format!("the run has a budget and the price of {model} is unknown")),
        false => Ok(model),
    }
}

fn notes(run: &Run) -> Vec<BlobRef> {
    let of = |agent| match run.outcome(agent)? {
        Outcome::Application { notes } => Some(notes.clone()),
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
