//! The answerer's task. It has the user's question, so it has no tool that reaches outside.

mod draft;
mod figures;
mod found;
mod sources;
mod written;

use std::sync::Arc;

use briefwire_agent::analyst::{self, Inputs};
use briefwire_agent::tools::Effort;
use briefwire_agent::{Findings, matching};
use briefwire_domain::{Claim, ClaimId, Finding, SectionId};
use briefwire_evidence::Passage;
use briefwire_protocol::{Corrections, Delivery, Depth, FailureClass, Output};
use briefwire_runtime::{Task, TaskError, blocking};
use briefwire_writing::wording::counted;
use serde_json::json;

use self::draft::Content;
use self::sources::Sources;
use self::written::Written;
use crate::types::{AnswerStatus, AnswerTask, Answered};

const INSTRUCTIONS: &str = include_str!("../prompts/answer.md");
/// What its conversation may send at the standard depth.
const READING_TOKENS: usize = 120_000;
const SEARCH_TOKENS: usize = 9_000;
const MOST_FIGURES: usize = 16;

/// What code finds for a question.
struct Matches {
    /// All that code reads from the sources. Each has passed its check.
    findings: Vec<Finding>,
    /// Those of them that match, and the passages. The best are first.
    figures: Vec<ClaimId>,
    passages: Vec<Passage>,
}

/// With a repair and the judge.
pub fn most_input_tokens(depth: Depth) -> u64 {
    let reading = Effort::at(depth, READING_TOKENS).map_or(12_000, |it| it.input_tokens);
    reading as u64 + 30_000
}

pub async fn answer(task: &Task, order: &AnswerTask) -> Result<Delivery, TaskError> {
    let (sources, question) = (Sources::load(task, order).await?, &order.parameters.question);
    task.progress(format!("searching {}", counted(sources.library.entries().len(), "source")))
        .await;
    // "And the year before?" finds nothing by its own words.
    let in_context = sources.thread.last().map(|it| format!("{question} {}", it.question));
    let queries = Vec::from_iter(in_context.into_iter().chain([question.clone()]));
    let (mut matches, sources) = blocking(move || (find(&sources, &queries), sources)).await?;
    let corrections = task.assignment.binding.corrections.clone();
    briefwire_corrections::strike([&mut matches.findings], &corrections, &sources.dossier);
    matches.figures.retain(|id| matches.findings.iter().any(|it| it.claim.id == *id));

    let (mut caveat, mut budget_reached, mut rejected, mut content) =
        (None, false, Vec::new(), None);
    if task.model()?.is_some() {
        let mut checked =
            Findings::new(Arc::clone(&sources.library), "a", SectionId::ExecutiveSummary);
        checked.known = matches.findings.iter().map(|it| it.claim.clone()).collect();
        match analyst::run::<Written>(
            task,
            INSTRUCTIONS,
            &inputs(order, &sources, &matches, &corrections),
            &mut checked,
        )
        .await
        {
            Ok(answer) => {
                caveat = (answer.fallen > 0).then(|| {
                    format!("{} of the model's answer failed the check against the sources, and so it may be incomplete.", counted(answer.fallen, "statement"))
                });
                rejected.clone_from(&checked.rejected);
                content = Content::written(answer, checked, &matches);
            }
            // The run tells the reader.
            Err(TaskError::Failed(failure)) if failure.class == FailureClass::Budget => {
                budget_reached = true
            }
            // What matches the question is worth more than no result.
            Err(TaskError::Failed(failure)) if failure.class == FailureClass::InvalidOutput => {
                caveat = Some(format!(
                    "The model gave no answer that could be used: {}.",
                    failure.message
                ))
            }
            Err(error) => return Err(error),
        }
    }
    let question = question.clone();
    let mut content = content
        .unwrap_or_else(|| found::content(&question, &matches, &sources.library, &corrections));
    let (replacements, asked) =
        briefwire_corrections::apply(task, [&mut content.findings], &sources.dossier).await?;
    content.take_corrections(replacements);
    let caveat = caveat.into_iter().chain(asked).reduce(|one, other| format!("{one}\n\n{other}"));
    let (draft, dossier) =
        blocking(move || draft::assemble(question, content, &matches.passages, sources)).await?;
    let opening = draft.outcome.answer.split("\n\n").next().unwrap_or_default().to_owned();
    let notes = format!("answered, with {}", counted(draft.draft.claims.len(), "claim"));
    let (dossier, draft) = (task.store(&dossier).await?, task.store(&draft).await?);
    let output = Output::own(&Answered { dossier, draft, status: AnswerStatus { opening } });
    Ok(Delivery { caveat, budget_reached, rejected, ..Delivery::complete(output, notes) })
}

fn find(sources: &Sources, queries: &[String]) -> Matches {
    let (library, findings) = (&*sources.library, figures::of(sources));
    let claims = Vec::<Claim>::from_iter(findings.iter().map(|it| it.claim.clone()));
    let own = queries
        .iter()
        .rev()
        .map(|query| matching(library, query, &claims))
        .find(|it| !it.is_empty());
    let figures = own.into_iter().flatten().take(MOST_FIGURES).map(|it| it.id.clone()).collect();
    Matches { findings, figures, passages: library.look_up(queries, SEARCH_TOKENS) }
}

fn inputs(
    AnswerTask { parameters, .. }: &AnswerTask,
    sources: &Sources,
    matches: &Matches,
    corrections: &Corrections,
) -> Inputs {
    let names = if parameters.companies.is_empty() {
        Vec::from_iter(sources.company.clone())
    } else {
        parameters.companies.clone()
    };
    let about = if names.is_empty() {
        String::new()
    } else {
        format!("It is about: {}\n", names.join("; "))
    };
    let struck = String::from_iter(corrections.struck().map(|(_, claim)| {
        format!("The reader has struck this, so do not state it: {}\n", claim.text)
    }));
    let latest_first = Vec::from_iter(sources.thread.iter().rev());
    Inputs {
        heading: format!("{about}{struck}The question: {}", parameters.question),
        background: Some(("earlier_exchanges", json!(latest_first))),
        known: matches.figures.clone(),
        passages: matches.passages.clone(),
        reading_tokens: Some(READING_TOKENS),
    }
}
