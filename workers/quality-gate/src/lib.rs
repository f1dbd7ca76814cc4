//! The quality gate: it scores a draft and says who must mend what. Code measures every dimension;
//! a model may lower three of them and can raise none. It never changes the draft.
//! Start with `measure`, then `verdict`.

mod judge;
mod measure;
#[cfg(test)]
mod tests;
mod verdict;

use std::collections::{BTreeMap, BTreeSet};

use briefwire_runtime::{BusError, Task, TaskError, Work, Worker, blocking};
use briefwire_schemas::decision::DecisionDraft;
use briefwire_schemas::landscape::LandscapeDraft;
use briefwire_schemas::strategy::StrategyDraft;
use briefwire_schemas::{
    Delivery, Dossier, Draft, EVALUATOR, FailureClass, Output, Payload, Workflow,
};

use crate::judge::BriefJudgement;

/// Scores drafts until shutdown.
pub async fn serve(worker: Worker) -> Result<(), BusError> {
    worker.serve(&[&EVALUATOR], work()).await
}

/// What this role does with a task.
pub fn work() -> impl Work {
    Gate
}

struct Gate;

impl Work for Gate {
    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        let Payload::Evaluate(payload) = &task.assignment.payload else {
            return Err(TaskError::wrong_payload());
        };
        let draft: Draft = task.load(&payload.draft).await?;
        let texts = quoted_texts(task, &task.load(&payload.dossier).await?, &draft).await?;
        let (mut card, draft, question) = match payload.workflow {
            Workflow::Brief => {
                blocking(move || (measure::measure(&draft, &texts), draft, None)).await?
            }
            Workflow::Strategy => {
                let whole: StrategyDraft = task.load(&payload.draft).await?;
                let question = Some((
                    judge::STRATEGY,
                    whole.analysis.foundation_context.strategic_question.clone(),
                ));
                blocking(move || (measure::strategy::measure(&whole, &texts), draft, question))
                    .await?
            }
            Workflow::Landscape => {
                let whole: LandscapeDraft = task.load(&payload.draft).await?;
                let question =
                    Some((judge::LANDSCAPE, format!("How do {} compare?", draft.target.name)));
                blocking(move || (measure::landscape::measure(&whole, &texts), draft, question))
                    .await?
            }
            Workflow::Decision => {
                let whole: DecisionDraft = task.load(&payload.draft).await?;
                let question = Some((judge::DECISION, whole.question.clone()));
                blocking(move || (measure::decision::measure(&whole, &texts), draft, question))
                    .await?
            }
        };
        let noun = payload.workflow.noun();

        if task.round() > 1 {
            card.give_up_searches();
        }

        let mut caveat = None;
        match opinion(task, &draft, question).await {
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

/// A draft that answers a `question` comes with the instructions for judging it.
async fn opinion(
    task: &Task,
    draft: &Draft,
    question: Option<(&str, String)>,
) -> Result<Option<BriefJudgement>, TaskError> {
    // What a model judges, the verdict and the advice, is not in an evidence-only draft.
    let Some(model) = task.model()?.filter(|_| !draft.evidence_only) else { return Ok(None) };
    let text = judge::prompt(draft, model.input_budget());
    match question {
        Some((system, question)) => {
            model.ask(system, &format!("The question: {question}\n\n{text}")).await.map(Some)
        }
        None => model.ask(judge::SYSTEM, &text).await.map(Some),
    }
}
