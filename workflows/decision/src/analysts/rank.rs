//! A model rates the question, and code ranks the frameworks by that.

use briefwire_agent::{Prompt, ask};
use briefwire_protocol::{Delivery, ModelId};
use briefwire_runtime::{Task, TaskError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::citable::CitableClaims;
use super::relevance::{self, Similarities};
use crate::types::{Case, Framework, Ranking, SLOTS, StepResult, Trait, TraitRating};

const INSTRUCTIONS: &str = include_str!("../../prompts/analysts/rank.md");
/// Enough of any research to see what kind of data there is.
const PROMPT_TOKENS: usize = 2_000;

// In the order of `Trait::ALL`.
#[derive(Deserialize, JsonSchema)]
struct QuestionTraits {
    complexity: TraitRating,
    data_availability: TraitRating,
    time_sensitivity: TraitRating,
    quantitative_need: TraitRating,
    stakeholder_involvement: TraitRating,
    strategic_reach: TraitRating,
}

pub async fn frameworks(
    task: &Task,
    case: &Case,
    embedding_model: &Result<ModelId, String>,
) -> Result<Delivery, TaskError> {
    let (model, citable) = (task.required_model()?, CitableClaims::of(task, case).await?);
    let mut prompt = Prompt::new(PROMPT_TOKENS.min(model.input_budget() / 2), "Rate the decision.");
    citable.add_to(&mut prompt);
    let rated: QuestionTraits = ask(&model, INSTRUCTIONS, &prompt.finish()).await?;
    let ratings = [
        rated.complexity,
        rated.data_availability,
        rated.time_sensitivity,
        rated.quantitative_need,
        rated.stakeholder_involvement,
        rated.strategic_reach,
    ];
    let reasons = ratings.iter().map(|it| it.reason.clone()).collect();
    let mut stands = citable.judge_labels(&model, reasons).await?.into_iter();
    let ratings = ratings.map(|TraitRating { reason, level }| TraitRating {
        reason: if stands.next() == Some(true) { reason } else { String::new() },
        level: level.min(100),
    });

    let catalog: Vec<Framework> = task.load(&case.material.catalog).await?;
    let Similarities { scores, method, calls } =
        relevance::measure(task, &case.question, &catalog, embedding_model).await?;
    let traits = Trait::ALL.iter().copied().zip(ratings);
    let ranking = Ranking::new(traits.collect(), method, catalog.iter().zip(scores));
    let top = ranking.frameworks.iter().take(SLOTS).map(|it| format!("{} {}", it.id, it.score));
    let note = Vec::from_iter(top).join(", ");
    Ok(Delivery { calls, ..super::delivered(StepResult::Ranking(ranking), note) })
}
