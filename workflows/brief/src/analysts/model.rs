//! The model engine: show passages, take findings, and give the model one chance to mend or follow up.

mod ground;
mod prompt;
mod reply;
mod searches;
mod specialty;

use briefwire_agent::support;
use briefwire_domain::{Area, Claim, ClaimKind, Profile, RejectedClaim, RejectionReason};
use briefwire_evidence::Passage;
use briefwire_runtime::{Model, Task, TaskError, blocking};
use briefwire_text::prose::estimate_tokens;
use prompt::{Briefing, Round};
use reply::Findings;
use specialty::Specialty;

use crate::analysts::follow_up;
use crate::analysts::record::Record;
use crate::analysts::search::Search;
use crate::types::AnalysisTask;

const MAX_SEARCHES: usize = 3;
/// The second round costs a fraction of the first, but needs room for a few passages.
const SECOND_ROUND_SHARE: usize = 3;
const SECOND_ROUND_FLOOR_TOKENS: usize = 3_000;

/// Adds the model's findings to the record. Gives a caveat if its work was too poor to go unmentioned.
pub async fn investigate(
    task: &Task,
    model: &Model,
    analysis: &AnalysisTask,
    reader: Option<&Profile>,
    search: &mut Search<'_>,
    record: &mut Record,
) -> Result<Option<String>, TaskError> {
    let briefing = Briefing::new(task, analysis, reader);
    match record.area {
        Area::Product => {
            two_rounds::<specialty::Product>(task, model, briefing, search, record).await
        }
        Area::Market => {
            two_rounds::<specialty::Market>(task, model, briefing, search, record).await
        }
        Area::Financial => {
            two_rounds::<specialty::Financial>(task, model, briefing, search, record).await
        }
        Area::Team => two_rounds::<specialty::Team>(task, model, briefing, search, record).await,
        Area::Sentiment => {
            two_rounds::<specialty::Sentiment>(task, model, briefing, search, record).await
        }
    }
}

async fn two_rounds<D: Specialty>(
    task: &Task,
    model: &Model,
    briefing: Briefing,
    search: &mut Search<'_>,
    record: &mut Record,
) -> Result<Option<String>, TaskError> {
    let system =
        format!("{}\n{}", include_str!("../../prompts/analysts/common.md"), D::INSTRUCTIONS);
    let budget = model.input_budget().saturating_sub(estimate_tokens(&system));
    let round = || Round { queries: briefing.queries.clone(), budget, ..Round::default() };
    let mut first = ask::<D>(task, model, &system, &briefing, round(), record).await?;
    // There was nothing to show the model, but further searches may find something.
    if first.is_none() && !follow_up::search(search, record, &[]).await?.is_empty() {
        first = ask::<D>(task, model, &system, &briefing, round(), record).await?;
    }
    let Some(mut first) = first else { return Ok(None) };
    let searched = follow_up::search(search, record, &first.next.queries).await?;
    first.next.queries.extend(searched);
    let budget = (budget / SECOND_ROUND_SHARE).max(SECOND_ROUND_FLOOR_TOKENS).min(budget);
    let round = Round { budget, ..first.next };
    let second = match ask::<D>(task, model, &system, &briefing, round, record).await {
        // The first round's findings are worth more than another attempt at both.
        Err(TaskError::Failed(failure)) => {
            tracing::warn!("the follow-up round failed: {}", failure.message);
            None
        }
        outcome => outcome?,
    };
    second_reading(task, model, record).await?;
    let corrected = second.as_ref().is_some_and(|second| !second.invents);
    let unreliable = (first.invents && !corrected) || first.failed > record.by_model.len();
    let failed_again = second.map_or(0, |second| second.failed);
    Ok(unreliable.then(|| {
        format!(
            "In the {} analysis, {} of the model's statements failed the check against the sources and were left out.",
            record.area.slug(),
            first.failed + failed_again
        )
    }))
}

struct Outcome {
    failed: usize,
    invents: bool,
    next: Round,
}

/// A true finding often fails on its period or subject, which its quotes leave unsaid. That is no
/// reason to warn the reader.
fn is_invention(failure: &RejectedClaim) -> bool {
    use RejectionReason::*;
    matches!(failure.reason, UnknownSource | QuoteNotFound | Value | Scale | Sign | Name | Negation)
}

/// None if there is no passage to ask about.
async fn ask<D: Specialty>(
    task: &Task,
    model: &Model,
    system: &str,
    briefing: &Briefing,
    round: Round,
    record: &mut Record,
) -> Result<Option<Outcome>, TaskError> {
    let (briefing, known) = (briefing.clone(), record.clone());
    let (user, passages): (String, Vec<Passage>) =
        blocking(move || prompt::write(&briefing, &known, &round)).await?;
    if passages.is_empty() {
        return Ok(None);
    }
    task.progress(format!("asking the model about {} passages", passages.len())).await;
    let reply: Findings<D> = model.ask(system, &user).await?;
    record.by_rule_alone = false;
    let mut extended = record.clone();
    let (extended, outcome) = blocking(move || {
        let already_rejected = extended.rejected.len();
        let cited = ground::take(reply.findings, &passages, &mut extended);
        let failures = extended.rejected.get(already_rejected..).unwrap_or_default().to_vec();
        extended.not_found =
            briefwire_agent::quotes::harmless(reply.not_found, &extended.library.target().name);
        let queries = reply.searches.into_iter().take(MAX_SEARCHES).collect();
        let outcome = Outcome {
            failed: failures.len(),
            invents: failures.iter().any(is_invention),
            next: Round { queries, failures, again: cited, seen: passages, budget: 0 },
        };
        (extended, outcome)
    })
    .await?;
    *record = extended;
    Ok(Some(outcome))
}

async fn second_reading(task: &Task, model: &Model, record: &mut Record) -> Result<(), TaskError> {
    let is_new_fact =
        |claim: &Claim| claim.kind == ClaimKind::Fact && record.by_model.contains(&claim.id);
    let claims: Vec<&Claim> = record
        .findings
        .iter()
        .map(|finding| &finding.claim)
        .filter(|claim| is_new_fact(claim))
        .collect();
    let readings = support::read(task, model, &claims, &record.library).await?;
    readings.apply(&mut record.findings, &mut record.rejected);
    // What rested on a removed claim falls with it.
    record.admit(Vec::new());
    Ok(())
}
