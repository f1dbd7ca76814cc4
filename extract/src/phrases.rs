//! Lists of words and phrases, matched whole and in any case.

use briefwire_text::Span;

/// In lower case. A list says nothing of order: where several fit at one place, the longest wins.
pub(crate) type Phrases = &'static [&'static str];

/// The length of the longest of `phrases` that opens `text`.
fn opening(text: &str, phrases: Phrases) -> Option<usize> {
    let first = text.as_bytes().first()?.to_ascii_lowercase();
    let mut longest = None;
    for phrase in phrases {
        if phrase.as_bytes().first() == Some(&first)
            && let Some((start, rest)) = text.split_at_checked(phrase.len())
            && start.eq_ignore_ascii_case(phrase)
            && !joins(start, rest)
        {
            longest = longest.max(Some(phrase.len()));
        }
    }
    longest
}

fn joins(left: &str, right: &str) -> bool {
    left.ends_with(char::is_alphanumeric) && right.starts_with(char::is_alphanumeric)
}

/// Where each of `phrases` stands in `text`, in order.
pub(crate) fn find(text: &str, phrases: Phrases) -> impl Iterator<Item = Span> {
    let (mut in_word, mut end) = (false, 0);
    text.char_indices().filter_map(move |(at, letter)| {
        let continues = std::mem::replace(&mut in_word, letter.is_alphanumeric()) && in_word;
        if continues || at < end {
            return None;
        }
        end = at + opening(text.get(at..)?, phrases)?;
        Some(Span(at, end))
    })
}

pub(crate) fn has(text: &str, phrases: Phrases) -> bool {
    find(text, phrases).next().is_some()
}

pub(crate) fn is(text: &str, phrases: Phrases) -> bool {
    opening(text, phrases) == Some(text.len())
}

pub(crate) fn starts(text: &str, phrases: Phrases) -> bool {
    after(text, phrases).is_some()
}

pub(crate) fn ends(text: &str, phrases: Phrases) -> bool {
    before(text, phrases).is_some()
}

/// What follows the phrase that opens `text`.
pub(crate) fn after<'t>(text: &'t str, phrases: Phrases) -> Option<&'t str> {
    let text = text.trim_start();
    Some(text.get(opening(text, phrases)?..)?.trim_start())
}

/// What precedes the phrase that ends `text`.
pub(crate) fn before<'t>(text: &'t str, phrases: Phrases) -> Option<&'t str> {
    let text = text.trim_end();
    let rest = |phrase: &&str| {
        let (rest, end) = text.split_at_checked(text.len().checked_sub(phrase.len())?)?;
        (end.eq_ignore_ascii_case(phrase) && !joins(rest, end)).then(|| rest.trim_end())
    };
    phrases.iter().filter_map(rest).min_by_key(|rest| rest.len())
}

/// `text` without the run of `phrases` at its start.
pub(crate) fn trim_start<'t>(mut text: &'t str, phrases: Phrases) -> &'t str {
    while let Some(rest) = after(text, phrases) {
        text = rest;
    }
    text.trim_start()
}

/// `text` without the run of `phrases` at its end.
pub(crate) fn trim_end<'t>(mut text: &'t str, phrases: Phrases) -> &'t str {
    while let Some(rest) = before(text, phrases) {
        text = rest;
    }
    text.trim_end()
}

/// The words on either side of `span`.
pub(crate) fn around(text: &str, span: Span) -> (&str, &str) {
    (Span(0, span.0).of(text).trim_end(), Span(span.1, text.len()).of(text).trim_start())
}

/// The words before and after the first of `phrases`.
pub(crate) fn split<'t>(text: &'t str, phrases: Phrases) -> Option<(&'t str, &'t str)> {
    Some(around(text, find(text, phrases).next()?))
}

/// `text` up to the first of `phrases`, or all of it.
pub(crate) fn until<'t>(text: &'t str, phrases: Phrases) -> &'t str {
    split(text, phrases).map_or(text, |(before, _)| before)
}
