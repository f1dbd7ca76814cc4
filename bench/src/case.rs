//! A true claim with its false twins.

use briefwire_domain::{Claim, ClaimId, Finding, Span, Topic};
use briefwire_evidence::Entry;
use serde::Deserialize;

pub struct Case<'a> {
    pub entry: &'a Entry,
    pub quotes: Vec<Span>,
    pub text: String,
    /// Those that only its maker could make. [`crate::corrupt`] adds the other kinds.
    pub corruptions: Vec<(Corruption, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Corruption {
    Digit,
    Scale,
    Sign,
    Period,
    /// Another row, segment or party of the same document.
    Neighbour,
    /// Another company's name, or a denial. Only a judge can tell these.
    #[serde(other)]
    Meaning,
}

impl Case<'_> {
    pub fn finding(&self, text: &str) -> Finding {
        let evidence = self.quotes.iter().map(|span| self.entry.evidence(*span)).collect();
        let claim = Claim::fact(ClaimId::new('f', 1), Topic::Revenue, text, evidence);
        Finding { claim, facts: Vec::new(), detail: None }
    }

    pub fn quoted(&self) -> String {
        let quotes = self.quotes.iter().map(|span| span.of(&self.entry.document.text));
        quotes.collect::<Vec<_>>().join(" ")
    }
}
