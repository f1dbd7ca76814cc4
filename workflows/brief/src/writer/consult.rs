//! Before it writes, the writer may put questions to an analyst. The analyst works within the
//! writer's task and has no tool that reaches outside, as the writer has seen the reader's profile.

use std::sync::Arc;

use briefwire_agent::analyst::{self, Inputs as Shown};
use briefwire_agent::{Findings, ask};
use briefwire_domain::{Area, ClaimId, Draft, Finding, SectionId, argument, judgement};
use briefwire_evidence::Library;
use briefwire_protocol::Depth;
use briefwire_runtime::{Model, Task, TaskError, blocking, unless_retryable};
use briefwire_writing::Inputs;
use schemars::JsonSchema;
use serde::Deserialize;

use super::model::prompt;

const ANALYST: &str = include_str!("../../prompts/analysts/answer.md");
/// Starts the ids of the claims that answer.
const LETTER: char = 'x';
const MAX_QUESTIONS: usize = 3;
const READING_TOKENS: usize = 24_000;
const SEARCH_TOKENS: usize = 2_500;

#[derive(Deserialize, JsonSchema)]
struct WriterQuestions {
    #[serde(default)]
    questions: Vec<Question>,
}

#[derive(Deserialize, JsonSchema)]
struct Question {
    section: Area,
    question: String,
}

#[derive(Clone, Deserialize, JsonSchema)]
struct Answers {
    answers: Vec<Answer>,
}
argument!(Answers: answers);

#[derive(Clone, Deserialize, JsonSchema)]
struct Answer {
    claims: Vec<ClaimId>,
    question: usize,
}
judgement!(Answer:);

/// The answers, for the ledger. A revision keeps those that the `previous` draft got.
pub async fn consult(
    task: &Task,
    model: &Model,
    inputs: &mut Inputs,
    previous: Option<&Draft>,
) -> Result<Vec<Finding>, TaskError> {
    Ok(match previous {
        Some(draft) => answers_in(draft, inputs),
        None if task.assignment.binding.depth == Depth::Quick => Vec::new(),
        // The brief can be written without them.
        None => unless_retryable(answers(task, model, inputs).await)?.unwrap_or_default(),
    })
}

async fn answers(
    task: &Task,
    model: &Model,
    inputs: &mut Inputs,
) -> Result<Vec<Finding>, TaskError> {
    let message = prompt::questions(&inputs.fact_base(), model.input_budget());
    let WriterQuestions { mut questions } = ask(model, prompt::QUESTIONS, &message).await?;
    questions.truncate(MAX_QUESTIONS);
    if questions.is_empty() {
        return Ok(Vec::new());
    }
    let entries = briefwire_gather::load(task, &inputs.dossier.sources).await?;
    let library = Arc::new(Library::new(inputs.dossier.target.clone(), entries));
    let queries = Vec::from_iter(questions.iter().map(|it| it.question.clone()));
    let numbered =
        String::from_iter(queries.iter().zip(1..).map(|(it, number)| format!("\n{number}. {it}")));
    let heading = format!("The company: {}{numbered}", library.target().name);
    let mut checked = Findings::new(library.clone(), LETTER, SectionId::Appendix);
    let passages = blocking(move || library.search(&queries, SEARCH_TOKENS)).await?;
    let shown =
        Shown { heading, passages, reading_tokens: Some(READING_TOKENS), ..Shown::default() };
    let Answers { answers } = analyst::run(task, ANALYST, &shown, &mut checked).await?.analysis;
    inputs.dossier.count_read(checked.read);
    let placed = |mut finding: Finding| {
        let answer = answers.iter().find(|it| it.claims.contains(&finding.claim.id))?;
        finding.claim.section = questions.get(answer.question.checked_sub(1)?)?.section.section();
        // Nothing would reconcile its values with the ledger's.
        finding.facts.clear();
        Some(finding).filter(|it| it.claim.based_on.is_empty())
    };
    Ok(checked.findings.into_iter().filter_map(placed).collect())
}

fn answers_in(draft: &Draft, inputs: &mut Inputs) -> Vec<Finding> {
    for stored in &mut inputs.dossier.sources {
        let before = draft.sources.iter().find(|it| it.sha256 == stored.source.sha256);
        stored.source.percent_read =
            stored.source.percent_read.max(before.and_then(|it| it.percent_read));
    }
    inputs.dossier.findings_of(draft, |id| id.has_letter(LETTER))
}
