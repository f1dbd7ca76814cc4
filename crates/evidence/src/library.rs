//! A run's sources, ready to be searched and checked against.

use std::sync::OnceLock;

use briefwire_domain::{Evidence, SourceId, Span, Target};
use briefwire_text::prose::line_around;

use crate::search::Index;
use crate::{Checker, Entry, passages};

pub struct Library {
    target: Target,
    entries: Vec<Entry>,
    /// Whether a search also finds passages that are not about the target.
    is_wide: bool,
    index: OnceLock<Index>,
}

/// A stretch of one source that makes sense by itself.
#[derive(Debug, Clone, PartialEq)]
pub struct Passage {
    pub source: SourceId,
    pub span: Span,
    /// As shown to a model: the spanned text under its heading, table header and scale.
    pub text: String,
}

impl Library {
    pub fn new(target: Target, entries: Vec<Entry>) -> Self {
        Self { target, entries, is_wide: false, index: OnceLock::new() }
    }

    /// One whose searches also find what is said of the market and of rivals.
    pub fn wide(target: Target, entries: Vec<Entry>) -> Self {
        Self { is_wide: true, ..Self::new(target, entries) }
    }

    pub fn target(&self) -> &Target {
        &self.target
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn entry(&self, id: &SourceId) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.source.id == *id)
    }

    /// The best passages about the target for `queries`, spread over the queries and the sources,
    /// whose texts together have at most `token_budget` tokens. The first call builds the index.
    pub fn search(&self, queries: &[String], token_budget: usize) -> Vec<Passage> {
        let index =
            self.index.get_or_init(|| Index::new(&self.target, &self.entries, self.is_wide));
        index.search(&self.entries, queries, token_budget)
    }

    /// Every passage, in the sources' own order.
    pub fn passages(&self) -> Vec<Passage> {
        let of_entry = |entry| {
            passages::split(entry, false).into_iter().map(move |span| passages::show(entry, span))
        };
        self.entries.iter().flat_map(of_entry).collect()
    }

    /// The paragraph or row that a quote stands in.
    pub fn passage_at(&self, quote: &Evidence) -> Option<Passage> {
        let entry = self.entry(&quote.source)?;
        Some(passages::show(entry, line_around(&entry.document.text, quote.span, 400)))
    }

    pub fn checker(&self) -> Checker<'_> {
        let sources =
            self.entries.iter().map(|entry| (&entry.source, entry.document.text.as_str()));
        Checker::new(&self.target, sources)
    }
}
