//! The company's own words, chosen by where they stand and quoted whole, attributed and dated.

mod events;
mod lists;
mod prose;
mod risks;
mod sections;
mod topics;

use std::collections::BTreeSet;

use briefwire_schemas::{Area, SourceType, Topic};
use briefwire_text::Span;
use briefwire_text::prose::stems;

use crate::draft::{Draft, month, tidy};
use crate::outline::Passage;
use crate::phrases;
use crate::reading::{Corpus, Reading};

pub(crate) use lists::items;
pub(crate) use prose::{addresses_a_model, is_clean, stands_alone};

/// Quotes that share more of their words than this say the same thing.
const MAX_OVERLAP: f64 = 0.6;

pub(crate) fn drafts(corpus: &Corpus, outlines: &[Vec<Passage>], area: Area) -> Vec<Draft> {
    let mut chosen = Chosen { corpus, drafts: Vec::new(), said: Vec::new() };
    events::choose(&mut chosen, outlines, area);
    for rule in topics::RULES.iter().filter(|rule| rule.topic.area() == Some(area)) {
        // The first document that speaks to a topic is the best placed to.
        for outline in outlines {
            if chosen.take(rule.limit, sections::quotes(corpus, rule, outline)) > 0 {
                break;
            }
        }
    }
    if Topic::RiskFactors.area() == Some(area) {
        risks::choose(&mut chosen, outlines);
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
    let opens_with = |words| phrases::has(document.opening(3_000), words);
    let kind = match document.kind {
        SourceType::Encyclopedia => "An encyclopedia page",
        SourceType::Internal => "An internal document",
        SourceType::News if !document.own => "An article",
        _ if !document.own => "A third-party page",
        _ if document.is_annual_report => "Its annual report",
        SourceType::Filing if opens_with(&["10-q", "quarterly report"]) => "Its quarterly report",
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

/// A claim that is nothing but the words at `spans`, and who said them when.
fn quotation(topic: Topic, document: &Reading, spans: &[Span], speaker: Option<&str>) -> Draft {
    let quotes: Vec<String> = spans.iter().map(|span| quoted(span.of(document.text))).collect();
    let source = source(document);
    let text = match speaker {
        Some(name) => {
            format!("On {}, {name} said: {}", source.replacen("Its", "its", 1), quotes.join(" "))
        }
        None => format!("{source} says: {}", quotes.join(" ")),
    };
    let evidence = spans.iter().map(|span| document.evidence(*span)).collect();
    Draft::citing(topic, text, evidence).speaker(speaker).dated(document.date)
}
