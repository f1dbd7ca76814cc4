//! One document's passages, by the terms of their words, headings, captions and column names.

use std::sync::{Arc, LazyLock};

use briefwire_domain::{ContextRole, SourceType, Span, sha256};
use briefwire_text::prose::estimate_tokens;
use quick_cache::Weighter;
use quick_cache::sync::{Cache, DefaultLifecycle};

use super::terms::{Stemmer, Term, pairs};
use super::worth;
use crate::outline::{Outline, Statement};
use crate::{Entry, passages};

/// BM25's constants, and the usual count of terms in a passage.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.4;
const AVERAGE_LENGTH: f32 = 70.0;
/// What a word counts for in the heading or caption just above a passage, and in one further up.
const NEAR_HEADING: f32 = 1.5;
const FAR_HEADING: f32 = 0.4;
/// Of the indexes that a process keeps for later tasks and queries.
const KEPT_BYTES: u64 = 48 << 20;

/// The hash of a text, whether it is a transcript, and whether its rows are apart.
type Key = (String, bool, bool);

static KEPT: LazyLock<Cache<Key, Arc<DocumentIndex>, Bytes>> = LazyLock::new(|| {
    let options = quick_cache::OptionsBuilder::new()
        .shards(1)
        .estimated_items_capacity(256)
        .weight_capacity(KEPT_BYTES)
        .build()
        .expect("the options are valid");
    Cache::with_options(options, Bytes, Default::default(), DefaultLifecycle::default())
});

#[derive(Clone)]
struct Bytes;

impl Weighter<Key, Arc<DocumentIndex>> for Bytes {
    fn weight(&self, _: &Key, index: &Arc<DocumentIndex>) -> u64 {
        (size_of_val(&*index.postings) + size_of_val(&*index.passages) + 256) as u64
    }
}

pub(crate) struct DocumentIndex {
    pub outline: Outline,
    /// In the document's order.
    pub passages: Vec<Indexed>,
    /// Sorted by term.
    postings: Vec<Posting>,
}

pub(crate) struct Indexed {
    pub span: Span,
    pub page: Option<u32>,
    pub tokens: usize,
    pub worth: f32,
}

pub(super) struct Posting {
    term: Term,
    pub passage: u32,
    /// BM25's factor for how often the passage has the term.
    pub strength: f32,
}

impl DocumentIndex {
    /// With `apart`, each row and paragraph is a passage of its own.
    pub(super) fn of(entry: &Entry, apart: bool) -> Arc<Self> {
        let key = (
            sha256(&entry.document.text),
            entry.source.source_type == SourceType::Transcript,
            apart,
        );
        let built = || Ok::<_, std::convert::Infallible>(Arc::new(Self::build(entry, apart)));
        let Ok(index) = KEPT.get_or_insert_with(&key, built);
        index
    }

    fn build(entry: &Entry, apart: bool) -> Self {
        let (text, outline) = (&entry.document.text, Outline::of(&entry.document));
        let (mut stemmer, mut postings, mut indexed) = (Stemmer::default(), Vec::new(), Vec::new());
        for (span, passage) in passages::split(entry, apart).into_iter().zip(0..) {
            let (words, headings) = (span.of(text), outline.headings_over(span));
            let (mut counts, mut length) = (Vec::<(Term, f32)>::new(), 0);
            let mut count = |part: &str, weight: f32| {
                let terms = stemmer.terms(part);
                counts.extend(terms.iter().copied().chain(pairs(&terms)).map(|it| (it, weight)));
                terms.len()
            };
            for line in words.lines() {
                length += count(line, 1.0);
            }
            let context = passages::context(entry, span);
            for (role, part) in &context {
                count(
                    part.of(text),
                    if *role == ContextRole::Heading { NEAR_HEADING } else { 1.0 },
                );
            }
            for heading in headings.iter().filter(|it| context.iter().all(|(_, part)| part != *it))
            {
                count(heading.of(text), FAR_HEADING);
            }
            counts.sort_unstable_by_key(|(term, _)| *term);
            let damping =
                SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length as f32 / AVERAGE_LENGTH);
            postings.extend(counts.chunk_by(|a, b| a.0 == b.0).map(|same| {
                let times: f32 = same.iter().map(|(_, weight)| weight).sum();
                let strength = times * (SATURATION + 1.0) / (times + damping);
                Posting { term: same[0].0, passage, strength }
            }));
            indexed.push(Indexed {
                span,
                page: entry.page_at(span),
                tokens: estimate_tokens(words),
                worth: worth::of(words, headings.iter().map(|it| it.of(text))),
            });
        }
        postings.sort_unstable_by_key(|it| (it.term, it.passage));
        postings.shrink_to_fit();
        Self { outline, passages: indexed, postings }
    }

    pub(super) fn postings(&self, term: Term) -> &[Posting] {
        let rest = &self.postings[self.postings.partition_point(|it| it.term < term)..];
        &rest[..rest.partition_point(|it| it.term == term)]
    }

    /// The places of the passages that overlap `span`.
    pub fn within(&self, span: Span) -> std::ops::Range<usize> {
        let start = self.passages.partition_point(|it| it.span.1 <= span.0);
        start..self.passages.partition_point(|it| it.span.0 < span.1).max(start)
    }

    pub(super) fn statements(&self) -> &[Statement] {
        &self.outline.statements
    }
}
