//! Claims that quote someone: Acme said in May 2025: “We sell through dealers.”

use briefwire_domain::{Claim, Sentence, Topic};
use briefwire_text::prose::has_word;

const BOASTS: &str = "best comprehensive leader leading pioneered powerful trusted unique uniquely \
    unmatched world";
/// These state an ambition, and say nothing of the business.
pub const AMBITIONS: &str = "mission vision purpose";

/// Opens a quotation whose speaker and date are those of the one before it.
pub const ALSO: &str = "Also:";

const HEADLINED: &str = " was headlined “";

/// The attribution and the words of a text that is one quotation.
fn quotation(text: &str) -> Option<(&str, &str)> {
    text.strip_suffix('”')?.split_once(": “")
}

/// A text without its attribution.
pub fn words(text: &str) -> &str {
    quotation(text).map_or(text, |(_, words)| words)
}

pub fn is_boast(claim: &Claim) -> bool {
    let is_pitch =
        matches!(claim.topic, Topic::ProductOverview | Topic::KeyFeatures | Topic::TargetMarket);
    is_pitch
        && quotation(&claim.text)
            .is_some_and(|(_, words)| has_word(words, BOASTS) || words.contains("#1"))
}

/// Of neighbours that quote the same speaker on the same date, only the first says so.
pub fn attribute_once(sentences: &mut [Sentence]) {
    let (mut last, mut last_outlet) = (None, None);
    for sentence in sentences {
        let headline = sentence.text.split_once(HEADLINED).map(|(by, rest)| (by.to_owned(), rest));
        let outlet = headline.as_ref().map(|(by, _)| by.clone());
        if let Some((_, rest)) = headline.filter(|_| outlet == last_outlet) {
            sentence.text = format!("Another{HEADLINED}{rest}");
        }
        last_outlet = outlet;
        let quoted = quotation(&sentence.text).map(|(by, words)| (by.to_owned(), words.to_owned()));
        if let Some((_, words)) = quoted.as_ref().filter(|(by, _)| last.as_ref() == Some(by)) {
            sentence.text = format!("{ALSO} “{words}”");
        }
        last = quoted.map(|(by, _)| by);
    }
}
