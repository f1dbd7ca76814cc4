//! Small pieces of English.

pub use briefwire_text::wording::{capitalised, list};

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
