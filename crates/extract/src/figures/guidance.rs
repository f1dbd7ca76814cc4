//! Management's latest forecasts of revenue.

use briefwire_domain::{ContextRole, Field, SourceType, Span, Topic};
use briefwire_text::period::{Period, Time};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::span_in;
use briefwire_text::quantity::{self, Quantity, format_exactly};

use super::phrase;
use crate::draft::{Draft, Value, month};
use crate::reading::{Corpus, Reading, Sentence};

/// Guidance is replaced each quarter; after a year it is history.
const MAX_AGE: i64 = 366;
/// How many sentences earlier a speaker may have said which period the outlook covers.
const LOOK_BACK: usize = 12;
const LOOKS_AHEAD: [&str; 6] = ["expect", "guidance", "outlook", "target", "forecast", "anticipat"];
/// What may stand right before the measure, so that no segment's name does.
const OPENERS: Phrases = "expect|expects|expecting|anticipate|anticipates|targeting|targets|\
    forecast|forecasts|initiating|initiates|raising|raises|updating|reaffirming|guidance";
const LINKS: Phrases = "guidance|target|outlook|is|are|expected|be|range|between|approximately|\
    about|now|reach|around";

pub(super) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let recent =
        corpus.own().filter(|it| it.kind.has_issuer() && (it.age <= MAX_AGE || it.date.is_none()));
    recent.map(|it| in_document(corpus, it)).find(|drafts| !drafts.is_empty()).unwrap_or_default()
}

/// The first forecast for each period: the years, then the quarters.
fn in_document(corpus: &Corpus, document: &Reading) -> Vec<Draft> {
    let places = 0..document.sentences.len();
    let mut found = Vec::from_iter(places.filter_map(|at| read(corpus, document, at)));
    found.sort_by_key(|(period, _)| (matches!(period, Period::Quarter(..)), order(*period)));
    found.dedup_by_key(|(period, _)| *period);
    found.into_iter().map(|(_, draft)| draft).collect()
}

fn looks_ahead(text: &str) -> bool {
    let lower = text.to_lowercase();
    LOOKS_AHEAD.iter().any(|word| lower.contains(word))
}

fn read(corpus: &Corpus, document: &Reading, index: usize) -> Option<(Period, Draft)> {
    let sentence =
        document.sentences.get(index).filter(|it| it.own && phrase::may_name_result(it.text))?;
    let earlier = document.sentences[index.saturating_sub(LOOK_BACK)..index].iter().rev();
    // A list of forecasts says that it is one, and for when, only in the line above it.
    let list_lead = earlier.clone().next().filter(|Sentence { text, .. }| {
        let is_other = text.has("segment|segments|division|prior|previous|previously|results");
        looks_ahead(text) && !is_other && (text.ends_with(':') || text.contains("follow"))
    });
    (list_lead.is_some() || looks_ahead(sentence.text)).then_some(())?;
    let (lead, range) = forecast(sentence.text, document, list_lead.is_some())?;
    let dates = |it: &&Sentence| {
        list_lead.map_or(it.text.has("guidance|outlook"), |lead| lead.span == it.span)
    };
    let mut places = [(lead, sentence.span)]
        .into_iter()
        .chain(earlier.filter(dates).map(|it| (it.text, it.span)));
    let (reported, title) = document.cover.period().unzip();
    let (period, said) = match reported {
        Some(last) => places.find_map(|(words, span)| Some((ahead(words, last)?, span)))?,
        None => (Time::read(lead).named.filter(|it| it.year() > 0)?, sentence.span),
    };
    // A fourth quarter closes its year too.
    let closed = reported.map(order).map(|(year, last)| (year, if last == 4 { 5 } else { last }));
    (Some(order(period)) > closed).then_some(())?;

    let amounts = range.iter().filter_map(|it| Some((it.value, it.currency()?)));
    let names: &[&str] =
        if range.len() == 1 { &["revenue"] } else { &["revenue, low end", "revenue, high end"] };
    let facts = amounts.clone().zip(names).map(|((value, code), name)| {
        Value::money(Field::Guidance, value, code).qualifier(*name).period(Some(period))
    });
    let amounts =
        Vec::from_iter(amounts.map(|(value, code)| format_exactly(value, code))).join(" to ");
    let when = document.date.map(|date| format!("{} ", month(date))).unwrap_or_default();
    let place = match document.kind {
        SourceType::Transcript => "call",
        SourceType::Filing => "filing",
        _ => "release",
    };
    let is_target = sentence.text.contains("target");
    let kind = if is_target { "set a revenue target" } else { "gave revenue guidance" };
    let (name, words) = (corpus.name(), period.words());
    let text = format!("In its {when}{place}, {name} {kind} of {amounts} for {words}.");
    let context = title.map(|span| (ContextRole::Period, span));
    let quoted = [sentence.span].into_iter().chain(Some(said).filter(|it| *it != sentence.span));
    let evidence = quoted.map(|span| document.evidence_with(span, context.as_slice())).collect();
    let draft = Draft::citing(Topic::Guidance, text, evidence).facts(facts);
    Some((period, draft.dated(document.date).speaker(sentence.speaker)))
}

/// The words before a forecast of the whole company's revenue, and its one or two amounts.
fn forecast<'a>(
    text: &'a str,
    document: &Reading,
    is_listed: bool,
) -> Option<(&'a str, Vec<Quantity>)> {
    let mut amounts = quantity::money(text, document.currency());
    let lead = text.head(amounts.first()?.span.0);
    let words = phrase::words(lead);
    let (_, [opening, _, between]) =
        phrase::measure(&words, lead).filter(|(it, _)| it.field == Field::Revenue)?;
    let opener = opening.iter().rfind(|word| !word.is_plain);
    let says_so = is_listed || between.iter().any(|it| it.is("expected|guidance"));
    // "For Acme Cloud, we expect…" is one segment's outlook.
    let clause = opening.split_inclusive(|word| word.ends_clause).next().unwrap_or_default();
    let is_part = clause.len() < opening.len()
        && clause.iter().take(2).any(|it| it.is("in|for|within"))
        && clause.iter().any(|it| !it.is_plain);
    let is_linked = between.iter().all(|word| word.is_plain || word.is(LINKS));
    let is_range = |[low, high]: &[Quantity; 2]| {
        Span(low.span.1, high.span.0).of(text).is("to|and|-|–") && low.value < high.value
    };
    amounts.truncate(if amounts.first_chunk().is_some_and(is_range) { 2 } else { 1 });
    // An opening clause may be about the past: "After a strong Q4, we raise our 2030 target".
    let own = opener.and_then(|word| lead.get(span_in(lead, word.text).0..));
    let lead = own.filter(|own| !Time::read(own).is_empty()).unwrap_or(lead);
    let is_forecast = opener.map_or(says_so, |word| word.is(OPENERS)) && is_linked && !is_part;
    (is_forecast && amounts.iter().all(|it| it.scaled)).then_some((lead, amounts))
}

/// Orders periods in time. A year comes after its fourth quarter.
fn order(period: Period) -> (i32, u8) {
    period.last_quarter().unwrap_or((period.year(), 5))
}

/// The period that `words` name; a bare quarter or year is the next one.
fn ahead(words: &str, reported: Period) -> Option<Period> {
    let (time, (year, last)) = (Time::read(words), order(reported));
    let next_year = year + i32::from(last >= 4);
    match (time.named, time.year) {
        (Some(Period::Quarter(0, quarter)), _) => {
            (quarter == last.min(4) % 4 + 1).then_some(Period::Quarter(next_year, quarter))
        }
        (Some(named), _) => Some(named).filter(|it| it.year() > 0),
        (None, Some(year)) if time.day.is_none() && time.months != Some(3) => {
            Some(Period::FiscalYear(year))
        }
        _ => words.has("full year|full-year|for the year").then_some(Period::FiscalYear(next_year)),
    }
}
