//! The rivals that the company names, and those that others set beside it.

mod sentences;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{Block, BlockKind, Field, Topic};
use briefwire_text::names::key;
use briefwire_text::phrases::{Phrases, Words};

use crate::draft::{Draft, Named, list_names, tidy};
use crate::outline::Passage;
use crate::reading::{Corpus, Reading};
use crate::{firms, quotes, records};

const CLAIMS_SHOWN: usize = 4;
const NAMES_IN_A_CLAIM: usize = 10;

const ALTERNATIVES: Phrases = "alternatives|competitors";
/// A ranking of these is not one of things to buy.
const NOT_PRODUCTS: Phrases = "stock|stocks|shares|invest|companies|startups|employers|places|\
    brands|integrations|plugins|templates|tips|features|alternatives";

pub(crate) fn drafts(corpus: &Corpus, outlines: &[Vec<Passage>]) -> Vec<Draft> {
    let mut labelled = records::labelled(corpus);
    labelled.retain(|value| value.is("competitors"));
    let (mut told, mut drafts) = (BTreeSet::new(), Vec::new());
    for outline in outlines {
        let Some(document) = outline.first().map(|passage| passage.document) else { continue };
        let mut rivals = sentences::rivals(corpus, outline);
        for value in labelled.iter().filter(|value| std::ptr::eq(value.document, document)) {
            let names = firms::leading(&value.item.value);
            rivals.extend(names.into_iter().map(|name| (name, value.evidence())));
        }
        let is_ranked = rivals.is_empty();
        rivals
            .extend(is_ranked.then(|| in_headings(corpus, document)).flatten().unwrap_or_default());
        let mut counts = BTreeMap::<String, usize>::new();
        rivals.iter().for_each(|(name, _)| *counts.entry(key(name)).or_default() += 1);
        rivals.retain(|(name, _)| !corpus.names(name) && told.insert(key(name)));
        rivals.sort_by_cached_key(|(name, _)| Reverse(counts.get(&key(name)).copied()));
        let claims = rivals.chunks(NAMES_IN_A_CLAIM).take(if document.own { 3 } else { 1 });
        for (rivals, also) in claims.zip(["", "also ", "also "]) {
            let (own, all) = (corpus.name(), list_names(rivals));
            let says = match (is_ranked, document.own, rivals.len()) {
                (true, ..) => format!("compares {own} with {all}"),
                (_, true, 1) => format!("names {all} as a competitor"),
                (_, true, _) => format!("names {all} as competitors"),
                _ => format!("names {all} as competing with {own}"),
            };
            let text = format!("{} {also}{says}.", quotes::source(document));
            let draft = Draft::naming(Topic::Competitors, text, Field::Competitor, rivals);
            drafts.push(draft.dated(document.date));
        }
    }
    drafts.truncate(CLAIMS_SHOWN);
    drafts
}

/// The entry of a numbered heading: "Acme" of "#3. Acme".
fn without_rank(heading: &str) -> Option<&str> {
    let (rank, entry) = heading.past("#").cut(".|)|:")?;
    rank.parse::<u8>().is_ok().then_some(entry)
}

/// The numbered headings of a guide to the target's alternatives, or of a buyers' guide that ranks it.
fn in_headings(corpus: &Corpus, document: &Reading) -> Option<Vec<Named>> {
    let title = document.entry.source.title.as_str();
    let is_on_alternatives = title.has(ALTERNATIVES) && corpus.names(title);
    let is_ranking = !document.own && title.has("best|top") && !title.has(NOT_PRODUCTS);
    let blocks = &document.entry.document.blocks;
    let is_cue = |words: &str| match is_on_alternatives {
        true => words.has(ALTERNATIVES),
        false => is_ranking && without_rank(words).is_some_and(|entry| entry.len() < 60),
    };
    let mut cues = blocks.iter().filter(|block| is_cue(block.span.of(document.text)));
    let headline = cues.find(|block| corpus.names(block.span.of(document.text)))?;
    let headings = blocks.iter().filter(|block| matches!(block.kind, BlockKind::Heading { .. }));
    let rival = |block: &Block| {
        let heading = tidy(block.span.of(document.text));
        let name = without_rank(&heading)?.until(":|–|—|(|- ");
        let is_name = name.word_count() <= 3 && firms::leading(name) == [name];
        // In a ranking, an entry that names the target is the target or is built on it.
        (is_name && (is_on_alternatives || !corpus.names(&heading)))
            .then(|| (name.to_owned(), document.evidence_under(block.span, Some(headline.span))))
    };
    let rivals: Vec<Named> = headings.filter_map(rival).collect();
    (rivals.len() > 2).then_some(rivals)
}
