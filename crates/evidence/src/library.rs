//! A run's sources, ready to be searched and checked against.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use briefwire_domain::{Evidence, Source, SourceId, Span, Target};
use briefwire_text::prose::line_around;

use crate::search::{DocumentIndex, Index, line_items};
use crate::{Checker, Entry, Outline, Passage, passages};

/// Between two neighbouring passages there may be a heading, or a table's header.
const MAX_GAP_BYTES: usize = 200;

pub struct Library {
    target: Target,
    entries: Vec<Entry>,

    /// Whether a search prefers what is about the target.
    is_focused: bool,
    index: OnceLock<Index>,
}

impl Library {
    pub fn new(target: Target, entries: Vec<Entry>) -> Self {
        Self { target, entries, is_focused: true, index: OnceLock::new() }
    }

    /// For sources that are on no one company. `target` only gives them a name.
    pub fn unfocused(target: Target, entries: Vec<Entry>) -> Self {
        Self { is_focused: false, ..Self::new(target, entries) }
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

    /// The best passages for `queries`, spread over the queries and the sources, whose texts together
    /// have at most `token_budget` tokens. Those about the target come before those about others.
    pub fn search(&self, queries: &[String], token_budget: usize) -> Vec<Passage> {
        self.search_weighted(queries, token_budget, &|_| 1.0)
    }

    /// The same, with each source's matches multiplied by its `weight`. With 0 it is left out.
    pub fn search_weighted(
        &self,
        queries: &[String],
        token_budget: usize,
        weight: &dyn Fn(&Source) -> f32,
    ) -> Vec<Passage> {
        self.index().search((&self.target, &self.entries), queries, token_budget, weight)
    }

    /// The same for a person who skims: a statement that is found is led by the one row that was asked for.
    pub fn look_up(&self, queries: &[String], token_budget: usize) -> Vec<Passage> {
        let (mut passages, mut rows) = (Vec::new(), BTreeMap::new());
        for passage in self.search(queries, token_budget) {
            if let Some(((entry, index), query)) = self.indexed(&passage.source).zip(queries.last())
            {
                let all = || line_items(query, &self.target, &entry.document.text, &index.outline);
                let on_its_page = |row: &mut Span| {
                    entry.page_at(*row) == entry.page_at(passage.span) && *row != passage.span
                };
                let leading =
                    rows.entry(&entry.source.id).or_insert_with(all).extract_if(.., on_its_page);
                passages.extend(leading.map(|row| passages::show(entry, row)));
            }
            passages.push(passage);
        }
        passages
    }

    /// How well each of `texts` matches `query`, from 0. A year or the company's name alone is no match.
    pub fn relevance<'t>(&self, query: &str, texts: impl Iterator<Item = &'t str>) -> Vec<f32> {
        crate::search::relevance(query, &self.target, texts)
    }

    /// The words of `query` that stand in no passage.
    pub fn absent_words(&self, query: &str) -> Vec<String> {
        self.index().absent_words(query)
    }

    pub fn outline(&self, id: &SourceId) -> Option<&Outline> {
        Some(&self.indexed(id)?.1.outline)
    }

    /// The passages that overlap `span`, in order.
    pub fn read(&self, id: &SourceId, span: Span) -> impl Iterator<Item = Passage> {
        self.indexed(id).into_iter().flat_map(move |(entry, index)| {
            index.passages[index.within(span)].iter().map(|it| passages::show(entry, it.span))
        })
    }

    /// Neighbours on one page as one passage, so that a table's header is shown once.
    pub fn joined(&self, passages: Vec<Passage>) -> Vec<Passage> {
        let join = |run: &[Passage]| {
            let (first, last) = run.first().zip(run.last())?;
            Some(passages::show(self.entry(&first.source)?, Span(first.span.0, last.span.1)))
        };
        let page = |it: &Passage| self.entry(&it.source).and_then(|entry| entry.page_at(it.span));
        let are_neighbours = |a: &Passage, b: &Passage| {
            a.source == b.source
                && (a.span.1..a.span.1 + MAX_GAP_BYTES).contains(&b.span.0)
                && page(a) == page(b)
        };
        passages.chunk_by(are_neighbours).filter_map(join).collect()
    }

    fn indexed(&self, id: &SourceId) -> Option<(&Entry, &DocumentIndex)> {
        let number = self.entries.iter().position(|entry| entry.source.id == *id)?;
        self.entries.get(number).zip(self.index().of_entry(number))
    }

    /// The first call indexes those documents that this process has not lately indexed.
    fn index(&self) -> &Index {
        self.index
            .get_or_init(|| Index::new(self.is_focused.then_some(&self.target), &self.entries))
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
