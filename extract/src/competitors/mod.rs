//! The rivals that the company names, and those that others set beside it.

mod sentences;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use briefwire_schemas::{BlockKind, ContextRole, Evidence, Field, Topic};

use crate::draft::{Draft, Value, list, tidy};
use crate::guides::without_rank;
use crate::outline::Passage;
use crate::phrases::{self, Phrases};
use crate::reading::{Corpus, Reading};
use crate::{firms, quotes, records};

const CLAIMS_SHOWN: usize = 4;
const NAMES_IN_A_CLAIM: usize = 10;

const ALTERNATIVES: Phrases = &["alternatives", "competitors"];
/// A ranking of these is not one of things to buy.
const NOT_PRODUCTS: Phrases = &[
    "stock",
    "stocks",
    "shares",
    "invest",
    "companies",
    "startups",
    "employers",
    "places",
    "brands",
    "integrations",
    "plugins",
    "templates",
    "tips",
    "features",
    "alternatives",
];

/// A name, and where it is given.
type Rival = (String, Evidence);

pub(crate) fn drafts(corpus: &Corpus, outlines: &[Vec<Passage>]) -> Vec<Draft> {
    let labelled = records::labelled(corpus);
    let mut told = BTreeSet::new();
    let mut drafts = Vec::new();
    for outline in outlines {
        let Some(document) = outline.first().map(|passage| passage.document) else { continue };
        let mut rivals = sentences::rivals(corpus, outline);
        let listed = labelled
            .iter()
            .filter(|value| value.is(&["competitors"]) && value.document.text == document.text);
        for value in listed {
            rivals.extend(
                firms::leading(&value.item.value).into_iter().map(|name| (name, value.evidence())),
            );
        }
        let is_ranked = rivals.is_empty();
        if rivals.is_empty() {
            rivals = in_headings(corpus, document);
        }
        let rivals = most_named_first(corpus, rivals, &mut told);
        let claims = rivals.chunks(NAMES_IN_A_CLAIM).take(if document.own { 3 } else { 1 });
        for (rivals, also) in claims.zip(["", "also ", "also "]) {
            let names: Vec<&String> = rivals.iter().map(|(name, _)| name).collect();
            let mut evidence: Vec<Evidence> =
                rivals.iter().map(|(_, quote)| quote.clone()).collect();
            evidence.sort_by_key(|quote| quote.span);
            evidence.dedup();
            let (own, all) = (corpus.name(), list(&names));
            let says = match (is_ranked, document.own, names.len()) {
                (true, ..) => format!("compares {own} with {all}"),
                (_, true, 1) => format!("names {all} as a competitor"),
                (_, true, _) => format!("names {all} as competitors"),
                _ => format!("gives as competition for {own}: {all}"),
            };
            let text = format!("{} {also}{says}.", quotes::source(document));
            let facts = names.iter().map(|name| Value::text(Field::Competitor, name));
            drafts.push(
                Draft::citing(Topic::Competitors, text, evidence).facts(facts).dated(document.date),
            );
        }
    }
    drafts.truncate(CLAIMS_SHOWN);
    drafts
}

/// Each rival that is not yet `told`, once.
fn most_named_first(
    corpus: &Corpus,
    mut rivals: Vec<Rival>,
    told: &mut BTreeSet<String>,
) -> Vec<Rival> {
    let key = |name: &str| briefwire_text::names::key(name);
    let mut counts = std::collections::BTreeMap::<String, usize>::new();
    for (name, _) in &rivals {
        *counts.entry(key(name)).or_default() += 1;
    }
    rivals.retain(|(name, _)| !corpus.names(name) && told.insert(key(name)));
    rivals.sort_by_cached_key(|(name, _)| Reverse(counts.get(&key(name)).copied()));
    rivals
}

/// The numbered headings of a guide to the target's alternatives, or of a buyers' guide that ranks it.
fn in_headings(corpus: &Corpus, document: &Reading) -> Vec<Rival> {
    let title = document.entry.source.title.as_str();
    let is_on_alternatives = phrases::has(title, ALTERNATIVES) && corpus.names(title);
    let is_ranking = !document.own
        && phrases::has(title, &["best", "top"])
        && !phrases::has(title, NOT_PRODUCTS);
    let blocks = &document.entry.document.blocks;
    let headline = blocks.iter().take_while(|_| is_on_alternatives || is_ranking).find(|block| {
        let words = block.span.of(document.text);
        let is_cue = match is_on_alternatives {
            true => phrases::has(words, ALTERNATIVES),
            false => without_rank(words).is_some_and(|entry| entry.len() < 60),
        };
        is_cue && corpus.names(words)
    });
    let headings = blocks.iter().filter(|block| matches!(block.kind, BlockKind::Heading { .. }));
    let rival = |block: &briefwire_schemas::Block| {
        let context = [(ContextRole::Heading, headline?.span)];
        let heading = tidy(block.span.of(document.text));
        let name = phrases::until(without_rank(&heading)?, &[":", "–", "—", "(", "- "]);
        let is_name = name.split(' ').count() <= 3 && firms::leading(name) == [name];
        // In a ranking, an entry that names the target is the target or is built on it.
        (is_name && (is_on_alternatives || !corpus.names(&heading)))
            .then(|| (name.to_owned(), document.evidence_with(block.span, &context)))
    };
    Some(headings.filter_map(rival).collect::<Vec<_>>())
        .filter(|rivals| rivals.len() > 2)
        .unwrap_or_default()
}
