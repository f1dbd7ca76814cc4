//! BM25 over passages, and the choice of a varied, trustworthy set of them.

use std::collections::{BTreeMap, BTreeSet};

use bm25::{Embedder, EmbedderBuilder, Scorer, Tokenizer};
use briefwire_domain::{CELL_SEPARATOR, SourceType, Span, Target};
use briefwire_text::prose::{self, estimate_tokens};

use crate::about::is_own_product;
use crate::focus::{Focus, compares, focus, row_is_about};
use crate::target::names_namesake;
use crate::{Entry, Passage, names_target, passages, trust};

/// How many matches of a query compete for its turns.
const CANDIDATES: usize = 200;
/// Of a passage on the market or a rival, against one on the company.
const BACKGROUND_WEIGHT: f32 = 0.6;
/// What each passage already taken from a source costs that source's next one.
const CROWDING: f32 = 0.12;
/// Passages that share this much of their vocabulary say the same.
const DUPLICATE_SHARE: f32 = 0.8;
/// The usual count of content words in a passage.
const AVERAGE_LENGTH: f32 = 70.0;

#[derive(Default)]
struct Stems;

impl Tokenizer for Stems {
    fn tokenize(&self, text: &str) -> Vec<String> {
        prose::stems(text)
    }
}

pub(crate) struct Index {
    embedder: Embedder<u32, Stems>,
    scorer: Scorer<usize>,
    passages: Vec<Indexed>,
}

struct Indexed {
    entry: usize,
    span: Span,
    /// For the strength and age of its source.
    weight: f32,
}

impl Index {
    pub fn new(target: &Target, entries: &[Entry], is_wide: bool) -> Self {
        let embedder = EmbedderBuilder::<u32, Stems>::with_avgdl(AVERAGE_LENGTH).build();
        let mut index = Self { embedder, scorer: Scorer::new(), passages: Vec::new() };

        let foci: Vec<(&Entry, Focus)> =
            entries.iter().map(|it| (it, focus(target, &it.source, &it.document.text))).collect();
        let own_texts = foci.iter().filter(|it| it.1 == Focus::Own).map(|it| &*it.0.document.text);
        let newest = entries.iter().filter_map(|entry| entry.source.published).max();
        let mut products: BTreeMap<&str, bool> = BTreeMap::new();

        for (number, (entry, focus)) in foci.iter().enumerate() {
            let (source, text, kind) =
                (&entry.source, &entry.document.text, entry.source.source_type);
            if source.our_company {
                continue;
            }
            let days =
                newest.zip(source.published).map(|(newest, date)| (newest - date).num_days());
            let age = days.map_or(1.0, |days| days as f32 / 365.0);
            let strength = 0.85 + 0.05 * f32::from(trust::rank(kind, false));
            let weight = strength * (0.55 + 0.45 * 0.6f32.powf(age));
            for span in passages::split(entry, *focus == Focus::Mixed) {
                let words = span.of(text);
                let heading = entry.heading_over(span).map_or("", |heading| heading.of(text));
                let is_listing = matches!(kind, SourceType::Reviews | SourceType::Dataset);
                let row = words.split_once(CELL_SEPARATOR).filter(|_| is_listing);
                let mut is_ours = |product| {
                    let is_claimed = || is_own_product(target, product, own_texts.clone());
                    kind == SourceType::Reviews
                        && *products.entry(product).or_insert_with(is_claimed)
                };
                let is_about = match (focus.under(heading, target, source), row) {
                    (Focus::Own, _) => true,
                    (Focus::Mixed, Some((product, _))) => {
                        row_is_about(target, words) || is_ours(product)
                    }
                    _ if names_target(target, words) => true,
                    (Focus::Devoted, _) => !names_namesake(target, words),
                    (Focus::Mixed, _) => names_target(target, heading) && !compares(heading),
                };
                // Rows on a thousand other companies would crowd out all else.
                if (is_about || (is_wide && row.is_none())) && has_content(words) {
                    let share = if is_about || kind.is_private() { 1.0 } else { BACKGROUND_WEIGHT };
                    let matched = format!("{heading}\n{}\n{words}", entry.labels_over(span));
                    index.scorer.upsert(&index.passages.len(), index.embedder.embed(&matched));
                    index.passages.push(Indexed { entry: number, span, weight: weight * share });
                }
            }
        }
        index
    }

    /// The queries take turns, each with its best passage that is new and fits.
    pub fn search(
        &self,
        entries: &[Entry],
        queries: &[String],
        token_budget: usize,
    ) -> Vec<Passage> {
        let mut queues: Vec<Vec<(f32, &Indexed)>> =
            queries.iter().map(|query| self.matches(query)).collect();
        let mut taken_from = vec![0.0_f32; entries.len()];
        let mut chosen: Vec<(Passage, BTreeSet<String>)> = Vec::new();
        let mut room = token_budget;
        while queues.iter().any(|queue| !queue.is_empty()) && room >= 20 {
            for queue in &mut queues {
                let crowding = |found: &Indexed| 1.0 + CROWDING * taken_from[found.entry];
                queue.sort_by(|a, b| (a.0 / crowding(a.1)).total_cmp(&(b.0 / crowding(b.1))));
                while let Some((_, found)) = queue.pop() {
                    let entry = &entries[found.entry];
                    let words = found.span.of(&entry.document.text);
                    if estimate_tokens(words) > room {
                        continue;
                    }
                    let vocabulary: BTreeSet<String> =
                        prose::words(words).filter(|word| !prose::is_function_word(word)).collect();
                    if chosen.iter().any(|(_, other)| is_duplicate(&vocabulary, other)) {
                        continue;
                    }
                    let passage = passages::show(entry, found.span);
                    let Some(left) = room.checked_sub(estimate_tokens(&passage.text)) else {
                        continue;
                    };
                    room = left;
                    chosen.push((passage, vocabulary));
                    taken_from[found.entry] += 1.0;
                    break;
                }
            }
        }
        chosen.into_iter().map(|(passage, _)| passage).collect()
    }

    fn matches(&self, query: &str) -> Vec<(f32, &Indexed)> {
        let found = self.scorer.matches(&self.embedder.embed(query));
        let weighted = found.into_iter().filter_map(|found| {
            self.passages.get(found.id).map(|passage| (found.score * passage.weight, passage))
        });
        let mut weighted: Vec<(f32, &Indexed)> = weighted.collect();
        weighted.sort_by(|a, b| {
            b.0.total_cmp(&a.0).then((a.1.entry, a.1.span).cmp(&(b.1.entry, b.1.span)))
        });
        weighted.truncate(CANDIDATES);
        weighted.reverse();
        weighted
    }
}

/// "Learn more" would match a query by its heading alone.
fn has_content(words: &str) -> bool {
    let mut content = prose::words(words).filter(|word| !prose::is_function_word(word));
    content.nth(2).is_some() || !briefwire_text::quantity::find(words).is_empty()
}

/// Passages with other figures are never duplicates: last year's table has this year's words.
fn is_duplicate(a: &BTreeSet<String>, b: &BTreeSet<String>) -> bool {
    let is_figure =
        |word: &&String| word.starts_with(|c: char| c.is_ascii_digit()) && word.len() != 4;
    let shared = a.intersection(b).count() as f32;
    shared >= DUPLICATE_SHARE * a.len().max(b.len()) as f32
        && !a.difference(b).any(|word| is_figure(&word))
}
