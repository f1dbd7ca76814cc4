//! On a call, "Now to our Q3 outlook" dates the forecasts that follow it.

use briefwire_domain::Span;
use briefwire_text::period::{self, PART};
use briefwire_text::prose::{before, sentences_at, span_of, within};

use crate::speaker::{name_in, speaker};

/// How many bytes back an opening still governs.
const REACH: usize = 6_000;
pub(crate) const FORECAST: &str = r"expect(?:s|ed|ing)?|anticipat(?:e|es|ed|ing)|guid(?:ance|ing|es?|ed)|forecast(?:s|ed|ing)?|outlook|project(?:s|ed|ing|ions?) (?:to|that|at|revenue)|projected|targeting|targets (?:revenue|sales)|aims? (?:to|for)|on track|will (?:be|reach|grow)|(?:revenue|sales) (?:target|goal)";

/// The words that name the period of the undated forecast at `span`.
pub(crate) fn opening(text: &str, span: Span) -> Option<Span> {
    let sentences = sentences_at(text, span);
    let quote = Span(sentences.first()?.0, sentences.last()?.1).of(text);
    let is_dated = !period::find(quote).is_empty()
        || pattern!(
            r"(?i)\b(?:{PART}|(?:this|next|the|full|fiscal|coming)[\s-]years?(?:[^-]|$)|long(?:er)?[\s-]term|over time)"
        )
        .is_match(quote);
    if is_dated || !pattern!(r"(?i)\b(?:{FORECAST})\b").is_match(quote) {
        return None;
    }
    let lead = Span(span.0 - before(text, span.0, REACH).len(), span.0);
    let opening = within(lead, span_of(openings().find_iter(lead.of(text)).last()?));
    let voice = |span| speaker(text, span).map(|turn| name_in(turn.of(text)));
    let since = Span(opening.1, span.0).of(text);
    let has_moved_on =
        pattern!(r"(?im)^operator\b|\b(?:rest|remainder) of (?:the|this) (?:fiscal )?year")
            .is_match(since);
    (voice(opening) == voice(span) && !has_moved_on).then_some(opening)
}

pub(crate) fn is_opening(words: &str) -> bool {
    openings().find(words).is_some_and(|found| found.len() == words.len())
}

fn openings() -> &'static regex::Regex {
    const YEAR: &str = r"(?:fiscal(?:\syear)?\s|fy\s?'?)[0-9]{2,4}";
    pattern!(
        r"(?ix)\b(?: (?:{PART}(?:\s(?:of\s)?{YEAR})?|{YEAR}|full[\s-]year)\s(?:[a-z]+\s)?(?:outlook|guidance)
        | (?:outlook|guidance)\sfor\s(?:the\s)?(?:{PART}(?:\s(?:of\s)?{YEAR})?|{YEAR}|full[\s-]year(?:\s20[0-9]{{2}})?) )\b"
    )
}
