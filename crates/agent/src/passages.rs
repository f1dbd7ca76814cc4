//! Source passages in a prompt.

use briefwire_domain::Source;
use briefwire_evidence::{Library, Passage};
use briefwire_text::prose::estimate_tokens;

use crate::prompt::{Prompt, inert};

const PASSAGE_LABEL_TOKENS: usize = 6;

pub fn label(index: usize) -> String {
    format!("P{}", index + 1)
}

impl Prompt {
    /// Fills the room that is left with passages, and gives them in the order of their labels.
    pub fn passages(
        &mut self,
        library: &Library,
        candidates: impl IntoIterator<Item = Passage>,
    ) -> Vec<Passage> {
        let passages = fitting(library, candidates.into_iter(), self.room());
        let mut text = "\n<passages>\n".to_owned();
        for (index, passage) in passages.iter().enumerate() {
            if passages.get(index.wrapping_sub(1)).is_none_or(|it| it.source != passage.source) {
                text += &source_heading(library, passage);
            }
            let shown = inert(&passage.text).replace("\n\n", "\n");
            text += &format!("[{}]\n{shown}\n\n", label(index));
        }
        self.push(&(text + "</passages>\n"));
        passages
    }
}

fn kind_and_date(source: &Source, remark: &str) -> String {
    let date = source.published.map_or("undated".to_owned(), |date| date.to_string());
    format!("{}{remark}, {date}", source.source_type.label())
}

fn source_heading(library: &Library, passage: &Passage) -> String {
    let Some(source) = library.entry(&passage.source).map(|entry| &entry.source) else {
        return String::new();
    };
    let title: String = source.title.chars().take(100).collect();
    let part = if is_snippet(source) { " (search snippet)" } else { "" };
    format!("=== {}: {}\n\n", kind_and_date(source, part), inert(&title))
}

/// Those of the candidates that fit, taken in turn.
fn fitting(
    library: &Library,
    candidates: impl Iterator<Item = Passage>,
    mut budget: usize,
) -> Vec<Passage> {
    let mut chosen: Vec<Passage> = Vec::new();
    for passage in candidates {
        let is_first = chosen.iter().all(|other| other.source != passage.source);
        let heading =
            if is_first { estimate_tokens(&source_heading(library, &passage)) } else { 0 };
        if let Some(left) =
            budget.checked_sub(heading + PASSAGE_LABEL_TOKENS + estimate_tokens(&passage.text))
        {
            budget = left;
            chosen.push(passage);
        }
    }
    // In each document's own order, so that a qualification follows what it qualifies.
    chosen.sort_by_key(|passage| (passage.source.number(), passage.source.clone(), passage.span));
    chosen
}

pub fn is_snippet(source: &Source) -> bool {
    source.fetched.is_some_and(|fetched| fetched.snippet)
}
