//! The words before an amount, taken apart into a subject, a measure and a period.

use briefwire_domain::Span;
use briefwire_tables::Label;
use briefwire_text::period::{Time, month_in};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{overlap, span_in};

use super::vocabulary::{MEASURES, Measure};

/// Words that say when, or that it is the whole company's, and narrow nothing.
const PLAIN: Phrases = "for|in|during|of|the|this|our|its|a|full|fiscal|financial|quarterly|annual|\
    total|consolidated|enterprise|company|gaap|record|overall|ended|ending|on|group|reported|\
    statutory|period|whole|and|to";
/// The longest label that a sentence may use, in words.
const MAX_LABEL_WORDS: usize = 6;

#[derive(Debug, Clone, Copy)]
pub(super) struct Word<'a> {
    /// Without the marks around it.
    pub text: &'a str,
    pub is_time: bool,
    /// It is part of a period, or one of [`PLAIN`].
    pub is_plain: bool,
    /// A comma or a like mark follows it.
    pub ends_clause: bool,
}

impl Word<'_> {
    pub fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }
}

impl Words for Word<'_> {
    fn text(&self) -> &str {
        self.text
    }
}

pub(super) fn words(text: &str) -> Vec<Word<'_>> {
    let time = Time::read(text);
    let word = |written| {
        let place = span_in(text, written);
        let bare = str::trim_matches(written, |c: char| !c.is_alphanumeric() && c != '&');
        let is_month = bare.starts_with(char::is_uppercase) && month_in(bare).is_some();
        let is_time = is_month || time.spans.iter().any(|span| overlap(*span, place));
        let is_plain = is_time || bare.is_empty() || bare.is(PLAIN);
        Word { text: bare, is_time, is_plain, ends_clause: written.ends_with([',', ';', ':', '.']) }
    };
    text.split([' ', '\u{a0}']).filter(|it| !it.is_empty()).map(word).collect()
}

/// The text from the first of `words` to the last.
pub(super) fn joined<'a>(words: &[Word], text: &'a str) -> &'a str {
    let mut spans = words.iter().filter(|it| !it.text.is_empty()).map(|it| span_in(text, it.text));
    let first = spans.next().unwrap_or(Span(0, 0));
    Span(first.0, spans.next_back().unwrap_or(first).1).of(text)
}

/// The last measure that `words` name, with the words before it, its own and those after it.
pub(super) fn measure<'w, 'a>(
    words: &'w [Word<'a>],
    text: &str,
) -> Option<(&'static Measure, [&'w [Word<'a>]; 3])> {
    let named = |(start, end): (usize, usize)| {
        let own = words.get(start..end)?;
        let is_edge = |word: Option<&Word>| word.is_some_and(|it| !it.is_plain || it.is("year"));
        let label =
            (is_edge(own.first()) && is_edge(own.last())).then(|| Label::new(joined(own, text)))?;
        let measure = MEASURES.iter().find(|it| it.is_spoken_as(&label))?;
        Some((measure, [&words[..start], own, &words[end..]]))
    };
    let mut ends = (1..=words.len()).rev().take(24);
    ends.find_map(|end| {
        (end.saturating_sub(MAX_LABEL_WORDS)..end).find_map(|start| named((start, end)))
    })
}

/// Whether a sentence is worth taking apart.
pub(super) fn may_name_result(text: &str) -> bool {
    let stems =
        ["evenue", "ales", "urnover", "ncome", "arnings", "rofit", "oss", "ash flow", "esult"];
    text.contains(|c: char| c.is_ascii_digit()) && stems.iter().any(|stem| text.contains(stem))
}
