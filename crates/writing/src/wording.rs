//! Small pieces of English.

use briefwire_domain::Sentence;
pub use briefwire_text::wording::{capitalised, list};
use chrono::NaiveDate;

pub const UNKNOWN: &str = "What we do not know.";
/// An analyst's gap that opens so says where it looked for what its other gaps lack.
pub const SEARCHED: &str = "Searched:";
pub const UNRATED: &str = "The threat is not rated without a model.";

pub fn uncapitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// The text as a sentence: on one line, and ending in a stop.
pub fn stopped(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let ends = text.trim_end_matches(['"', '”', '’', ')']).ends_with(['.', '!', '?', '…', '。']);
    if ends { text } else { text + "." }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn day(date: NaiveDate) -> String {
    date.format("%-d %B %Y").to_string()
}

pub fn blank() -> Sentence {
    Sentence::note("–")
}
