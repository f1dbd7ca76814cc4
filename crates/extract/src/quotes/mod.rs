//! The company's own words, chosen by where they stand and quoted whole, attributed and dated.

mod events;
mod lists;
mod prose;
mod risks;
mod sections;
mod topics;

use std::collections::BTreeSet;

use briefwire_domain::{Area, SourceType, Topic};
use briefwire_text::Span;
use briefwire_text::phrases::Words;
use briefwire_text::prose::stems;
pub(crate) use lists::items;
pub(crate) use prose::{addresses_a_model, is_clean, stands_alone};

use crate::draft::{Draft, list, month, tidy};
use crate::outline::Passage;
use crate::reading::{Corpus, Reading, Sentence};

const ITEMS_SHOWN: usize = 7;
/// Quotes that share more of their words than this say the same thing.
const MAX_OVERLAP: f64 = 0.6;

pub(crate) fn drafts(corpus: &Corpus, outlines: &[Vec<Passage>], area: Area) -> Vec<Draft> {
    let mut chosen =
        Chosen { corpus, drafts: events::drafts(corpus, outlines, area), said: Vec::new() };
    // The first document that speaks to a topic is the best placed to.
    for rule in topics::RULES.iter().filter(|rule| rule.0.area() == Some(area)) {
        let mut found = outlines.iter().map(|outline| sections::quotes(corpus, rule, outline));
        found.any(|quotes| chosen.take(rule.1, quotes) > 0);
    }
    if Topic::RiskFactors.area() == Some(area) {
        outlines.iter().any(|outline| risks::choose(&mut chosen, outline) > 0);
    }
    chosen.drafts
}

struct Chosen<'c> {
    corpus: &'c Corpus<'c>,
    drafts: Vec<Draft>,
    /// The stems of each draft's quotes.
    said: Vec<BTreeSet<String>>,
}

impl Chosen<'_> {
    /// Adds the first `limit` of `drafts` that say something new and pass the check, and counts them.
    fn take(&mut self, limit: usize, drafts: impl Iterator<Item = Draft>) -> usize {
        let before = self.drafts.len();
        let is_new = |draft: &Draft| {
            let quotes = draft.claim().evidence.iter();
            let words: BTreeSet<String> = quotes.flat_map(|quote| stems(&quote.quote)).collect();
            let repeats = self.said.iter().any(|other| {
                let shared = other.intersection(&words).count();
                shared as f64 > MAX_OVERLAP * other.len().min(words.len()) as f64
            });
            let is_new = !repeats && draft.is_admitted(self.corpus.library);
            self.said.extend(is_new.then_some(words));
            is_new
        };
        // The bound keeps a document that repeats itself from being checked sentence by sentence.
        self.drafts.extend(drafts.take(limit * 20).filter(is_new).take(limit));
        self.drafts.len() - before
    }
}

/// "Its annual report of February 2023", "An article of May 2024 on tarn.example".
pub(crate) fn source(document: &Reading) -> String {
    let opens_with = |words| document.opening(3_000).has(words);
    let is_annual = document.is_annual_report && opens_with("annual report|10-k|20-f|40-f");
    let kind = match document.kind {
        SourceType::Encyclopedia => "An encyclopedia page",
        SourceType::Internal => "An internal document",
        SourceType::News if !document.own => "An article",
        _ if !document.own => "A third-party page",
        SourceType::Filing if is_annual => "Its annual report",
        SourceType::Filing if opens_with("10-q|quarterly report") => "Its quarterly report",
        SourceType::Filing => "Its filing",
        SourceType::Transcript => "Its call",
        SourceType::PressRelease => "Its release",
        _ => "Its web page",
    };
    let site = document.outlet().filter(|_| !document.own).map(|site| format!(" on {site}"));
    match (document.date, site.unwrap_or_default()) {
        (Some(date), site) => format!("{kind} of {}{site}", month(date)),
        (None, site) => format!("{kind}{site} (undated)"),
    }
}

/// `text` between quotation marks, with those inside it made single.
pub(crate) fn quoted(text: &str) -> String {
    format!("“{}”", tidy(text).replace('“', "‘").replace('”', "’"))
}

/// A claim that is nothing but `sentences`, and who said them when.
pub(crate) fn quotation(topic: Topic, document: &Reading, sentences: &[&Sentence]) -> Draft {
    let is_cut = sentences.last().is_some_and(|last| last.text.ends_with(char::is_alphanumeric));
    let quotes: Vec<String> = sentences.iter().map(|sentence| quoted(sentence.text)).collect();
    let quotes = quotes.join(" ") + if is_cut { "." } else { "" };
    let speaker = sentences.first().and_then(|sentence| sentence.speaker);
    let text = match (speaker, source(document)) {
        (Some(name), source) => format!("On its {}, {name} said: {quotes}", source.past("its")),
        (None, source) => format!("{source} says: {quotes}"),
    };
    let evidence = sentences.iter().map(|sentence| document.evidence(sentence.span)).collect();
    Draft::citing(topic, text, evidence).speaker(speaker).dated(document.date)
}

/// A claim that the document `says` the words at `items`, which stand under `lead_in`.
pub(crate) fn listing(
    topic: Topic,
    document: &Reading,
    says: &str,
    lead_in: Option<Span>,
    items: &[Span],
) -> Draft {
    let shown = || items.iter().copied().take(ITEMS_SHOWN);
    let mut quotes: Vec<String> = shown().map(|item| quoted(item.of(document.text))).collect();
    quotes.extend((items.len() > ITEMS_SHOWN).then(|| "more".to_owned()));
    let text = format!("{} {says} {}.", source(document), list(&quotes)).replace(".”.", ".”");
    let evidence = lead_in.into_iter().chain(shown()).map(|span| document.evidence(span)).collect();
    Draft::citing(topic, text, evidence).dated(document.date)
}
