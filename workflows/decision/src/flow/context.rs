//! What a decision has settled so far.

use briefwire_domain::markdown::one_line;
use briefwire_engine::Run;
use briefwire_protocol::{Agent, Exchange, Question};
use serde::Deserialize;

use crate::types;
use crate::types::{
    ASSESSORS, Assessment, Case, ChosenBy, DecisionParameters, DecisionStatus, Delivered, Gist,
    RANKER, Ranking, SELECTION, SLOTS, StepResult,
};

pub fn outcome(run: &Run, agent: &Agent) -> Option<StepResult> {
    Some(run.read::<Delivered>(agent)?.outcome)
}

pub fn ranking(run: &Run) -> Option<Ranking> {
    let StepResult::Ranking(ranking) = outcome(run, &RANKER)? else { return None };
    Some(ranking)
}

pub fn assessments(run: &Run) -> Vec<Assessment> {
    let of = |agent| match outcome(run, agent)? {
        StepResult::Assessment(assessment) => Some(assessment),
        _ => None,
    };
    ASSESSORS.iter().filter_map(of).collect()
}

/// The top four, unless the request or a person has named others.
pub fn selection(run: &Run) -> Option<(Vec<String>, ChosenBy)> {
    let (named, ranking) =
        (run.spec.parameters.read::<DecisionParameters>()?.frameworks, ranking(run)?);
    let ranked = ranking.ids();
    if !named.is_empty() {
        return Some((named, ChosenBy::Request));
    }
    let reply = run.answers.get(SELECTION);
    let changed = reply.and_then(|typed| types::choose_from_ranking(typed, &ranked).ok()?);
    let top = || ranked.iter().take(SLOTS).map(ToString::to_string).collect();
    Some((changed.unwrap_or_else(top), reply.map_or(ChosenBy::Ranking, |_| ChosenBy::Person)))
}

/// What came unasked, under its label; then each question that was asked.
fn exchanges(run: &Run) -> Vec<Exchange> {
    let unasked = run.answers.keys().filter(|id| run.asked.iter().all(|it| it.id != **id));
    let labels = unasked.map(|id| Question {
        id: id.clone(),
        text: one_line(id),
        why: String::new(),
        fallback: String::new(),
    });
    let questions = labels.chain(run.asked.iter().cloned()).filter(|it| it.id != SELECTION);
    questions.map(|question| Exchange { response: run.response_to(&question), question }).collect()
}

pub fn case(run: &Run) -> Option<Case> {
    let decision = run.spec.parameters.read::<DecisionParameters>()?;
    Some(Case {
        question: decision.question.clone(),
        title: decision.title(),
        exchanges: exchanges(run),
        frameworks: selection(run).map(|(frameworks, _)| frameworks).unwrap_or_default(),
        material: decision.material.clone()?,
    })
}

pub fn status(run: &Run) -> Option<DecisionStatus> {
    let decision = run.spec.parameters.read::<DecisionParameters>()?;
    let is_delivered = run.done.as_ref().is_some_and(|done| done.error.is_none());
    let gist = run
        .best
        .as_ref()
        .filter(|_| is_delivered)
        .and_then(|best| Gist::deserialize(best.gist.as_ref()?).ok());
    let (recommendation, confidence) = gist.map(|it| (it.recommendation, it.confidence)).unzip();
    let chosen = selection(run).filter(|_| run.task(&ASSESSORS[0]).is_some());
    let mut exchanges = exchanges(run);
    exchanges.retain(|it| !run.waiting || run.answers.contains_key(&it.question.id));
    Some(DecisionStatus {
        question: decision.question.clone(),
        user: decision.user.clone(),
        ranking: ranking(run),
        frameworks: chosen.map(|(frameworks, _)| frameworks).unwrap_or_default(),
        exchanges,
        recommendation,
        confidence,
    })
}
