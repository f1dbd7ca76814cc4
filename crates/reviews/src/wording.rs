//! The clauses in which a reviewer makes a point.

use briefwire_text::phrases::{Phrases, Words};

/// With one of these a sentence makes no point for its side.
const NO_POINT: Phrases = "nothing|no complaints|no issues|no problems|yet to find";

/// The first sentence of `text` that has `phrase` in a clause that makes a point.
pub fn sentence_with<'t>(text: &'t str, phrase: &str) -> Option<&'t str> {
    let wanted = Vec::from_iter(phrase.split(' '));
    // Most reviews lack it, and this is far quicker than taking them apart.
    let lower = text.to_lowercase();
    wanted.iter().all(|word| lower.contains(word)).then_some(())?;
    let has_it = |words: Vec<&str>| words.windows(wanted.len()).any(|run| run == wanted);
    sentences(text).find(|sentence| points(&sentence.to_lowercase()).any(has_it))
}

pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut before = ' ';
    let ends = move |letter| {
        matches!(std::mem::replace(&mut before, letter), '.' | '!' | '?') && letter == ' '
    };
    text.split(ends).map(str::trim)
}

/// The words of each clause.
pub fn clauses(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let clauses = text.split([',', ';', ':', '.', '!', '?', '(', ')', '/', '"', '—']);
    clauses.map(|clause| clause.split_whitespace().collect())
}

/// "While the search is good, …" concedes a point; it does not make it.
pub fn points(sentence: &str) -> impl Iterator<Item = Vec<&str>> {
    let concedes = sentence.opens_with("while|although|though");
    clauses(if sentence.has(NO_POINT) { "" } else { sentence }).skip(concedes.into())
}
