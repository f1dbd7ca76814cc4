//! Lists of words and phrases, matched whole and in any case.

use crate::Span;

/// Plain phrases in lower case, with `|` between them. Where several fit, the longest wins.
pub type Phrases = &'static str;

pub trait Words {
    fn text(&self) -> &str;

    /// Where each of `phrases` stands, in order.
    fn places(&self, phrases: Phrases) -> impl Iterator<Item = Span> {
        let (text, phrases) = (self.text(), phrases.split('|').collect::<Vec<_>>());
        let (mut in_word, mut end) = (false, 0);
        text.char_indices().filter_map(move |(at, letter)| {
            let continues = std::mem::replace(&mut in_word, letter.is_alphanumeric()) && in_word;
            let rest = text.get(at..).filter(|_| !continues && at >= end)?;
            end = at + opening(rest, phrases.iter().copied())?;
            Some(Span(at, end))
        })
    }

    fn has(&self, phrases: Phrases) -> bool {
        self.places(phrases).next().is_some()
    }

    fn is(&self, phrases: Phrases) -> bool {
        self.after(phrases) == Some("")
    }

    fn opens_with(&self, phrases: Phrases) -> bool {
        self.after(phrases).is_some()
    }

    fn closes_with(&self, phrases: Phrases) -> bool {
        self.before(phrases).is_some()
    }

    /// What follows the phrase that opens the text.
    fn after(&self, phrases: Phrases) -> Option<&str> {
        let text = self.text().trim_start();
        Some(text.get(opening(text, phrases.split('|'))?..)?.trim_start())
    }

    /// What precedes the phrase that ends the text.
    fn before(&self, phrases: Phrases) -> Option<&str> {
        let text = self.text().trim_end();
        let rest = |phrase: &str| {
            let (rest, end) = text.split_at_checked(text.len().checked_sub(phrase.len())?)?;
            (end.eq_ignore_ascii_case(phrase) && !joins(rest, end)).then(|| rest.trim_end())
        };
        phrases.split('|').filter_map(rest).min_by_key(|rest| rest.len())
    }

    /// Without the run of `phrases` at its start.
    fn past(&self, phrases: Phrases) -> &str {
        let rests = std::iter::successors(Some(self.text()), |rest| rest.after(phrases));
        rests.last().unwrap_or_default().trim_start()
    }

    /// Without the run of `phrases` at its end.
    fn short_of(&self, phrases: Phrases) -> &str {
        let rests = std::iter::successors(Some(self.text()), |rest| rest.before(phrases));
        rests.last().unwrap_or_default().trim_end()
    }

    /// The words on either side of `span`.
    fn around(&self, span: Span) -> (&str, &str) {
        let text = self.text();
        (Span(0, span.0).of(text).trim_end(), Span(span.1, text.len()).of(text).trim_start())
    }

    /// The words before and after the first of `phrases`.
    fn cut(&self, phrases: Phrases) -> Option<(&str, &str)> {
        Some(self.around(self.places(phrases).next()?))
    }

    /// Up to the first of `phrases`, or all of it.
    fn until(&self, phrases: Phrases) -> &str {
        self.cut(phrases).map_or(self.text(), |(before, _)| before)
    }

    /// The first `bytes` at most.
    fn head(&self, bytes: usize) -> &str {
        crate::prose::after(self.text(), 0, bytes)
    }

    fn word_count(&self) -> usize {
        self.text().split_whitespace().count()
    }

    /// Whether each word but the likes of "of" opens with a capital or a digit.
    fn is_titled(&self) -> bool {
        let is_small = |word: &str| word.starts_with(char::is_lowercase) && !word.is(LINKS);
        self.text().starts_with(char::is_uppercase) && !self.text().split(' ').any(is_small)
    }
}

const LINKS: Phrases = "a|about|an|and|at|by|for|in|of|on|or|our|the|to|with";

impl Words for str {
    fn text(&self) -> &str {
        self
    }
}

/// The length of the longest of `phrases` that opens `text`.
fn opening<'p>(text: &str, phrases: impl Iterator<Item = &'p str>) -> Option<usize> {
    let first = text.as_bytes().first()?.to_ascii_lowercase();
    let fits = |phrase: &&str| {
        phrase.as_bytes().first() == Some(&first)
            && (text.split_at_checked(phrase.len())).is_some_and(|(start, rest)| {
                start.eq_ignore_ascii_case(phrase) && !joins(start, rest)
            })
    };
    phrases.filter(fits).map(str::len).max()
}

fn joins(left: &str, right: &str) -> bool {
    left.ends_with(char::is_alphanumeric) && right.starts_with(char::is_alphanumeric)
}
