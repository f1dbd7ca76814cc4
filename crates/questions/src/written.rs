//! A model's answers, checked by code and read by the judge.

use std::sync::Arc;

use briefwire_agent::Findings;
use briefwire_agent::analyst::{self, Inputs};
use briefwire_domain::{Argued, Line, SectionId, Sentence, Statement, argument, in_turns};
use briefwire_evidence::Library;
use briefwire_runtime::{Task, TaskError, blocking};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Answered, Topic, quoted};

const INSTRUCTIONS: &str = include_str!("../prompts/section.md");
const READING_TOKENS: usize = 40_000;
const SEARCH_TOKENS: usize = 1_200;

#[derive(Clone, Deserialize, JsonSchema)]
struct OwnAnswers {
    answers: Vec<Answer>,
}
argument!(OwnAnswers: answers);

#[derive(Clone, Deserialize, JsonSchema)]
struct Answer {
    /// The number of the question or row.
    number: usize,
    /// For a row of a comparison, its words, copied. Null for a question.
    row: Option<String>,
    sentences: Vec<Line>,
}

/// "Yes" means nothing alone, so a cell is also judged under its row.
impl Argued for Answer {
    fn retain_statements(&mut self, stands: &mut dyn FnMut(Statement) -> bool) -> bool {
        let Some(row) = &self.row else { return self.sentences.retain_statements(stands) };
        self.sentences.truncate(1);
        let Some(cell) = self.sentences.first_mut() else { return false };
        let (kind, placed) = (cell.sentence().kind, format!("{row}: {}", cell.text));
        let texts = vec![("row and cell", placed.as_str()), ("cell", cell.text.as_str())];
        stands(Statement { claims: &mut cell.claims, kind, texts })
    }
}

pub async fn answers(
    task: &Task,
    topic: &Topic,
    library: &Arc<Library>,
) -> Result<(Vec<Vec<Sentence>>, Answered), TaskError> {
    let numbered =
        topic.asked.iter().zip(1..).map(|(it, number)| format!("\n{number}. {}", it.text));
    let what = if topic.id == SectionId::Features { "Rows of a comparison" } else { "Questions" };
    let heading =
        format!("The company: {}\n{what}:{}", library.target().name, String::from_iter(numbered));
    let (searched, asked) = (library.clone(), topic.asked.clone());
    let passages = blocking(move || {
        in_turns(asked.iter().map(|it| searched.search(&quoted::queries(it), SEARCH_TOKENS)))
    })
    .await?;
    let inputs =
        Inputs { heading, passages, reading_tokens: Some(READING_TOKENS), ..Inputs::default() };
    let mut checked = Findings::new(library.clone(), topic.prefix.clone(), topic.id);
    let OwnAnswers { answers } =
        analyst::run(task, INSTRUCTIONS, &inputs, &mut checked).await?.analysis;
    let Findings { mut findings, verdicts, rejected, read, .. } = checked;
    // Nothing would reconcile their values with the ledger's.
    findings.iter_mut().for_each(|it| it.facts.clear());
    // A cell was judged under the words that the model copied, so those must be its row's.
    let words = |text: &str| Vec::from_iter(briefwire_text::prose::words(text));
    let to = |(asked, number): (&briefwire_protocol::Asked, usize)| {
        let is_placed = |it: &Answer| {
            topic.id != SectionId::Features
                || it.row.as_deref().map(words) == Some(words(&asked.text))
        };
        let answer = answers.iter().find(|it| it.number == number && is_placed(it));
        answer.into_iter().flat_map(|it| &it.sentences).map(Line::sentence).collect()
    };
    Ok((
        topic.asked.iter().zip(1..).map(to).collect(),
        Answered { findings, verdicts, rejected, read, ..Answered::default() },
    ))
}
