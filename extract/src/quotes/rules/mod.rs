//! What a sentence must say to be quoted under each topic. An earlier rule has first pick.

mod financial;
mod market;
mod product;
mod sentiment;
mod team;

use std::sync::OnceLock;

use briefwire_schemas::{Area, Topic};
use regex::Regex;

use crate::pattern::compile;

pub(super) const ANY_AGE: i64 = i64::MAX;
pub(super) const RECENT: i64 = 400;
pub(super) const LATELY: i64 = 1100;

#[derive(Debug, Clone, Copy)]
pub(super) enum Voice {
    Company,
    /// The company in writing: speech on a call is too loose to describe a product.
    Written,
    Filing,
    Site,
    /// The home page and those just under it.
    Front,
    /// Someone else, in a sentence that names the company.
    Outsider,
    Anyone,
}

pub(super) struct Rule {
    pub topic: Topic,
    pub voice: Voice,
    pub limit: usize,
    /// In days before the company's newest document.
    pub max_age: i64,
    /// A group named `subject` must be the target.
    wanted: &'static str,
    /// Each match makes the sentence a better one.
    telling: &'static str,
    unwanted: &'static str,
    /// Words of the headings under which the best sentences stand.
    pub headings: &'static [&'static str],
    patterns: OnceLock<[Regex; 3]>,
}

const fn rule(topic: Topic, voice: Voice, limit: usize, wanted: &'static str) -> Rule {
    Rule {
        topic,
        voice,
        limit,
        max_age: ANY_AGE,
        wanted,
        telling: "",
        unwanted: HEDGED,
        headings: &[],
        patterns: OnceLock::new(),
    }
}

impl Rule {
    /// What is wanted, what is telling and what is unwanted.
    pub fn patterns(&self) -> &[Regex; 3] {
        let or_nothing =
            |source: &str| compile(if source.is_empty() { r"[^\s\S]" } else { source });
        self.patterns.get_or_init(|| [self.wanted, self.telling, self.unwanted].map(or_nothing))
    }

    const fn within(mut self, days: i64) -> Self {
        self.max_age = days;
        self
    }

    const fn prefer(mut self, telling: &'static str) -> Self {
        self.telling = telling;
        self
    }

    const fn unless(mut self, unwanted: &'static str) -> Self {
        self.unwanted = unwanted;
        self
    }

    const fn under(mut self, headings: &'static [&'static str]) -> Self {
        self.headings = headings;
        self
    }
}

const HEDGED: &str = r"\b(?:may|might|could|if|would)\b";
const FIGURES: &str = r"<MONEY>|\d%";
const NAMES: &str = r" [A-Z][A-Za-z\d]+";
const OVERVIEW: &[&str] =
    &["overview", "general", "our company", "what we offer", "business", "about"];

pub(super) fn of(area: Area) -> &'static [Rule] {
    match area {
        Area::Product => &product::RULES,
        Area::Market => &market::RULES,
        Area::Financial => &financial::RULES,
        Area::Team => &team::RULES,
        Area::Sentiment => &sentiment::RULES,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_compiles_is_in_its_own_area_and_passes_over_an_idle_sentence() {
        for area in Area::ALL {
            for rule in of(area) {
                assert_eq!(rule.topic.area(), Some(area));
                assert!(!rule.patterns()[0].is_match("Nothing happened that day."));
            }
        }
    }
}
