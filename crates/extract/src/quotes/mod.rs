//! The company's own words, chosen by where they stand and quoted whole, attributed and dated.

mod attribution;
mod events;
mod lists;
mod prose;
pub(crate) mod risks;
mod sections;
mod topics;

use std::collections::BTreeSet;

pub(crate) use attribution::{listing, quotation, quoted, source};
use briefwire_domain::{Area, Topic};
use briefwire_text::prose::stems;
pub(crate) use lists::items;
pub(crate) use prose::{addresses_a_model, is_clean, stands_alone};

use crate::draft::Draft;
use crate::outline::Passage;
use crate::reading::Corpus;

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
