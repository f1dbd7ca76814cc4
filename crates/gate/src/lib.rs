//! The quality gate: it scores a draft and says who must fix what. Code measures every dimension;
//! a model may lower three of them and can raise none. It never changes the draft, and each workflow
//! brings its own [`Rubric`]. Start with [`evaluate`] and [`measure::Scorecard`].

pub mod judge;
pub mod measure;
pub mod verdict;

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::Draft;
use briefwire_protocol::{Delivery, Dossier, EvaluationTask, FailureClass, Output};
use briefwire_runtime::{Task, TaskError, blocking};
use serde::de::DeserializeOwned;

use crate::judge::BriefJudgement;
use crate::measure::Scorecard;

/// How the drafts of one workflow are scored. `T` is what its writer stores.
pub struct Rubric<T> {
    /// It is given the stored text of the draft's sources, by their SHA-256.
    pub measure: fn(&T, &BTreeMap<String, String>) -> Scorecard,
    /// For the model that judges it.
    pub instructions: &'static str,
    /// What the draft is meant to answer.
    pub question: fn(&T) -> Option<String>,
}

/// Does the gate's task.
pub async fn evaluate<T: AsRef<Draft> + DeserializeOwned + Send + Sync + 'static>(
    task: &Task,
    order: &EvaluationTask,
    Rubric { measure, instructions, question }: Rubric<T>,
) -> Result<Delivery, TaskError> {
    let whole: T = task.load(&order.draft).await?;
    let texts = quoted_texts(task, &task.load(&order.dossier).await?, whole.as_ref()).await?;
    let (mut card, whole) = blocking(move || (measure(&whole, &texts), whole)).await?;
    if task.round() > 1 {
        card.give_up_searches();
    }
    let (noun, mut caveat) = (task.workflow()?.description().noun, None);
    match opinion(task, whole.as_ref(), instructions, question(&whole)).await {
        Ok(Some(judgement)) => judgement.lower(&mut card),
        Ok(None) => {}
        Err(TaskError::Failed(failure)) if failure.class == FailureClass::Budget => {
            caveat = Some(format!(
                "The budget left no room for a model to judge this {noun}, so its scores are code's alone."
            ));
        }
        Err(TaskError::Failed(failure)) => {
            caveat = Some(format!(
                "The model could not judge this {noun}, so its scores are code's alone: {}",
                failure.message
            ));
        }
        Err(interrupted) => return Err(interrupted),
    }
    let evaluation = verdict::evaluate(card);
    let notes = format!("{} with {:.2}", evaluation.verdict, evaluation.score);
    Ok(Delivery { caveat, ..Delivery::complete(Output::Evaluation(evaluation), notes) })
}

/// The texts that the draft quotes, by SHA-256: the writer has renumbered their ids.
async fn quoted_texts(
    task: &Task,
    dossier: &Dossier,
    draft: &Draft,
) -> Result<BTreeMap<String, String>, TaskError> {
    let quotes = draft.claims.iter().flat_map(|claim| &claim.evidence);
    let quoted: BTreeSet<_> =
        quotes.filter_map(|q| Some(&draft.source(&q.source)?.sha256)).collect();
    let mut texts = BTreeMap::new();
    for stored in dossier.sources.iter().filter(|stored| quoted.contains(&stored.source.sha256)) {
        let text = task.load_bytes(&stored.text).await?;
        texts.insert(stored.source.sha256.clone(), String::from_utf8_lossy(&text).into_owned());
    }
    Ok(texts)
}

async fn opinion(
    task: &Task,
    draft: &Draft,
    instructions: &str,
    question: Option<String>,
) -> Result<Option<BriefJudgement>, TaskError> {
    // What a model judges, the verdict and the advice, is not in an evidence-only draft.
    let Some(model) = task.model()?.filter(|_| !draft.evidence_only) else { return Ok(None) };
    let question = question.map(|it| format!("The question: {it}\n\n")).unwrap_or_default();
    let text = judge::prompt(draft, instructions, model.input_budget());
    briefwire_agent::ask(&model, instructions, &(question + &text)).await.map(Some)
}
