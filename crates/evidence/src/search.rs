//! Finding passages. Each document has an index of its own, which libraries share. This file ranks
//! across them: by BM25, by what a passage is worth, and for variety.

mod glossary;
mod index;
mod query;
mod scope;
mod terms;
mod worth;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use briefwire_domain::{Source, Target};
use briefwire_text::prose::{self, estimate_tokens};

pub(crate) use self::index::DocumentIndex;
use self::query::Query;
pub(crate) use self::query::{line_items, relevance};

use crate::{Entry, Passage, passages};

/// How many matches of a query compete for its turns.
const CANDIDATES: usize = 200;
/// What each passage already taken from a source, and from a page, costs the next one from there.
const SOURCE_CROWDING: f32 = 0.12;
const PAGE_CROWDING: f32 = 0.3;
/// Passages that share this much of their vocabulary say the same.
const DUPLICATE_SHARE: f32 = 0.8;

pub(crate) struct Index {
    /// One for each entry.
    documents: Vec<Weighted>,
}

struct Weighted {
    index: Arc<DocumentIndex>,
    /// One for each passage. With 0 it is never found.
    weights: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Match {
    score: f32,
    entry: usize,
    passage: usize,
}

impl Index {
    pub fn new(target: Option<&Target>, entries: &[Entry]) -> Self {
        let mut scope = scope::Scope::new(target, entries);
        let weighted = |(number, entry)| {
            let index = DocumentIndex::of(entry, scope.is_mixed(number));
            let weights = index.passages.iter().map(|it| it.worth * scope.weight(number, it.span));
            Weighted { weights: weights.collect(), index }
        };
        Self { documents: entries.iter().enumerate().map(weighted).collect() }
    }

    /// The words of `query` that no passage has.
    pub fn absent_words(&self, query: &str) -> Vec<String> {
        let mut stemmer = terms::Stemmer::default();
        let is_absent =
            |term: &_| self.documents.iter().all(|it| it.index.postings(*term).is_empty());
        prose::words(query).filter(|word| stemmer.terms(word).iter().any(is_absent)).collect()
    }

    pub fn of_entry(&self, number: usize) -> Option<&DocumentIndex> {
        Some(&self.documents.get(number)?.index)
    }

    /// The queries take turns, each with its best passage that is new and fits.
    pub fn search(
        &self,
        (target, entries): (&Target, &[Entry]),
        queries: &[String],
        token_budget: usize,
        source_weight: &dyn Fn(&Source) -> f32,
    ) -> Vec<Passage> {
        let weights = Vec::from_iter(entries.iter().map(|entry| source_weight(&entry.source)));
        let mut queues = Vec::from_iter(
            queries.iter().map(|it| self.matches(&Query::read(it, target), &weights)),
        );
        let (mut of_source, mut of_page) = (vec![0.0_f32; entries.len()], BTreeMap::new());
        let mut chosen: Vec<(Passage, BTreeSet<String>)> = Vec::new();
        let mut room = token_budget;
        let indexed = |it: &Match| &self.documents[it.entry].index.passages[it.passage];
        while queues.iter().any(|queue| !queue.is_empty()) && room >= 20 {
            for queue in &mut queues {
                let crowded = |it: &Match| {
                    let on_page = indexed(it).page.and_then(|page| of_page.get(&(it.entry, page)));
                    it.score
                        / (1.0 + SOURCE_CROWDING * of_source[it.entry])
                        / (1.0 + PAGE_CROWDING * on_page.unwrap_or(&0.0))
                };
                queue.sort_by(|a, b| crowded(a).total_cmp(&crowded(b)));
                while let Some(found) = queue.pop() {
                    let (entry, place) = (&entries[found.entry], indexed(&found));
                    if place.tokens > room {
                        continue;
                    }
                    let words = prose::words(place.span.of(&entry.document.text));
                    let vocabulary = words.filter(|word| !prose::is_function_word(word)).collect();
                    if chosen.iter().any(|(_, other)| is_duplicate(&vocabulary, other)) {
                        continue;
                    }
                    let passage = passages::show(entry, place.span);
                    room = match room.checked_sub(estimate_tokens(&passage.text)) {
                        Some(left) => left,
                        // Its context does not fit, and that of smaller ones seldom would.
                        None if place.tokens < 60 => return finished(chosen),
                        None => continue,
                    };
                    chosen.push((passage, vocabulary));
                    of_source[found.entry] += 1.0;
                    if let Some(page) = place.page {
                        *of_page.entry((found.entry, page)).or_default() += 1.0;
                    }
                    break;
                }
            }
        }
        finished(chosen)
    }

    /// The best last.
    fn matches(&self, query: &Query, source_weights: &[f32]) -> Vec<Match> {
        let indexes = || self.documents.iter().map(|it| &it.index);
        let all = indexes().map(|it| it.passages.len()).sum::<usize>() as f32;
        let rarity = |term| {
            let having = indexes().map(|it| it.postings(term).len()).sum::<usize>() as f32;
            (1.0 + (all - having + 0.5) / (having + 0.5)).ln()
        };
        let terms = Vec::from_iter(
            query.terms.iter().map(|(term, weight)| (*term, weight * rarity(*term))),
        );
        let mut matches = Vec::new();
        for (entry, Weighted { index, weights }) in self.documents.iter().enumerate() {
            let mut scores = vec![0.0_f32; weights.len()];
            for (term, weight) in &terms {
                for posting in index.postings(*term) {
                    scores[posting.passage as usize] += weight * posting.strength;
                }
            }
            query.raise_statements(&mut scores, index);
            let weighted = scores.iter().zip(weights).map(|(score, weight)| score * weight);
            let found = |(passage, score): (usize, f32)| Match {
                score: score * source_weights[entry],
                entry,
                passage,
            };
            matches.extend(weighted.enumerate().map(found).filter(|it| it.score > 0.0));
        }
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
        matches.truncate(CANDIDATES);
        matches.reverse();
        matches
    }
}

fn finished(chosen: Vec<(Passage, BTreeSet<String>)>) -> Vec<Passage> {
    chosen.into_iter().map(|(passage, _)| passage).collect()
}

/// Passages with other figures are never duplicates: last year's table has this year's words.
fn is_duplicate(a: &BTreeSet<String>, b: &BTreeSet<String>) -> bool {
    let is_figure =
        |word: &&String| word.starts_with(|c: char| c.is_ascii_digit()) && word.len() != 4;
    let shared = a.intersection(b).count() as f32;
    shared >= DUPLICATE_SHARE * a.len().max(b.len()) as f32
        && !a.difference(b).any(|word| is_figure(&word))
}
