//! Source passages in a prompt.

use briefwire_domain::Source;
use briefwire_evidence::{Library, Passage};
use briefwire_text::prose::estimate_tokens;

use crate::prompt::{Prompt, inert};

const PASSAGE_LABEL_TOKENS: usize = 8;

pub fn label(index: usize) -> String {
    format!("P{}", index + 1)
}

/// Of the entry at `index` in its library.
pub(crate) fn document_label(index: usize) -> String {
    format!("D{}", index + 1)
}

impl Prompt {
    /// Fills the room that is left with passages, and gives them in the order of their labels.
    pub fn passages(
        &mut self,
        library: &Library,
        candidates: impl IntoIterator<Item = Passage>,
    ) -> Vec<Passage> {
        let passages = fitting(library, candidates, self.room());
        self.push(&listed(library, &passages, 0));
        passages
    }
}

/// `before` is how many passages have had their labels already.
pub(crate) fn listed(library: &Library, passages: &[Passage], before: usize) -> String {
    let mut text = "\n<passages>\n".to_owned();
    for (index, passage) in passages.iter().enumerate() {
        if passages.get(index.wrapping_sub(1)).is_none_or(|it| it.source != passage.source) {
            text += &source_heading(library, passage);
        }
        let page = library.entry(&passage.source).and_then(|it| it.page_at(passage.span));
        let page = page.map(|page| format!(" page {page}")).unwrap_or_default();
        let shown = inert(&passage.text).replace("\n\n", "\n");
        text += &format!("[{}]{page}\n{shown}\n\n", label(before + index));
    }
    text + "</passages>\n"
}

/// Such as `D2, press release, 2025-03-03: Results`.
pub(crate) fn describe(index: usize, source: &Source) -> String {
    let date = source.published.map_or("undated".to_owned(), |date| date.to_string());
    let part = if is_snippet(source) { " (search snippet)" } else { "" };
    let title: String = source.title.chars().take(100).collect();
    format!("{}, {}{part}, {date}: {title}", document_label(index), source.source_type.label())
}

fn source_heading(library: &Library, passage: &Passage) -> String {
    let mut sources = library.entries().iter().map(|entry| &entry.source).enumerate();
    let found = sources.find(|(_, source)| source.id == passage.source);
    found
        .map(|(at, source)| format!("=== {}\n\n", inert(&describe(at, source))))
        .unwrap_or_default()
}

/// Those of the candidates that fit, taken in turn.
pub(crate) fn fitting(
    library: &Library,
    candidates: impl IntoIterator<Item = Passage>,
    mut budget: usize,
) -> Vec<Passage> {
    let mut chosen: Vec<Passage> = Vec::new();
    for passage in candidates {
        let is_first = chosen.iter().all(|other| other.source != passage.source);
        let heading =
            if is_first { estimate_tokens(&source_heading(library, &passage)) } else { 0 };
        let cost = heading + PASSAGE_LABEL_TOKENS + estimate_tokens(&passage.text);
        if let Some(left) = budget.checked_sub(cost).filter(|_| !chosen.contains(&passage)) {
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
