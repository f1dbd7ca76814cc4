//! Management's latest forecasts of revenue.

use briefwire_schemas::{ContextRole, Field, SourceType, Span, Topic};
use briefwire_text::period::{Period, Time};
use briefwire_text::prose::span_in;
use briefwire_text::quantity::{self, Quantity, Unit};

use super::phrase::{self, Word};
use crate::calendar::Cover;
use crate::draft::{Draft, Value, month};
use crate::reading::{Corpus, Reading, Sentence};

/// Guidance is replaced each quarter; after a year it is history.
const MAX_AGE: i64 = 366;
/// How many sentences earlier a speaker may have said which period the outlook covers.
const LOOK_BACK: usize = 12;
const LOOKS_AHEAD: [&str; 6] = ["expect", "guidance", "outlook", "target", "forecast", "anticipat"];
/// What may stand right before the measure, so that no segment's name does.
#[rustfmt::skip]
const OPENERS: [&str; 16] = [
    "expect", "expects", "expecting", "anticipate", "anticipates", "targeting", "targets", "forecast", "forecasts",
    "initiating", "initiates", "raising", "raises", "updating", "reaffirming", "guidance",
];
#[rustfmt::skip]
const LINKS: [&str; 14] = [
    "guidance", "target", "outlook", "is", "are", "expected", "be", "range", "between", "approximately", "about",
    "now", "reach", "around",
];

pub(super) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    use SourceType::*;
    let reports = corpus.own().filter(|it| matches!(it.kind, PressRelease | Transcript | Filing));
    let recent = reports.filter(|document| document.age <= MAX_AGE || document.date.is_none());
    recent
        .map(|document| in_document(corpus, document))
        .find(|drafts| !drafts.is_empty())
        .unwrap_or_default()
}

fn looks_ahead(text: &str) -> bool {
    let lower = text.to_lowercase();
    LOOKS_AHEAD.iter().any(|word| lower.contains(word))
}

fn in_document(corpus: &Corpus, document: &Reading) -> Vec<Draft> {
    let reported = Cover::read(document.text).period(corpus.calendar);
    let mut found: Vec<(Period, Draft)> = Vec::new();
    let sentences = document.sentences.iter().enumerate();
    for (index, sentence) in sentences.filter(|(_, it)| it.own && phrase::may_name_result(it.text))
    {
        let earlier =
            document.sentences.iter().take(index).skip(index.saturating_sub(LOOK_BACK)).rev();
        // A list of forecasts says that it is one, and for when, only in the line above it.
        let list_lead = earlier.clone().next().filter(|above| {
            let is_other = ["segment", "division", "prior", "previous", "results"]
                .iter()
                .any(|word| above.text.contains(word));
            looks_ahead(above.text)
                && !is_other
                && (above.text.ends_with(':') || above.text.contains("follow"))
        });
        if list_lead.is_none() && !looks_ahead(sentence.text) {
            continue;
        }
        let Some((lead, range)) = forecast(sentence, document, list_lead.is_some()) else {
            continue;
        };
        let earlier = earlier.filter(|it| {
            list_lead.map_or(it.text.contains("uidance") || it.text.contains("utlook"), |lead| {
                lead.span == it.span
            })
        });
        let mut places =
            [(lead, sentence.span)].into_iter().chain(earlier.map(|it| (it.text, it.span)));
        let Some((period, said)) = places
            .find_map(|(words, span)| Some((ahead(words, reported?.0)?, span)))
            .or_else(|| {
                Some((
                    Time::read(lead).named.filter(|it| it.year() > 0 && reported.is_none())?,
                    sentence.span,
                ))
            })
        else {
            continue;
        };
        if found.iter().any(|(known, _)| *known == period)
            || reported.is_some_and(|(last, _)| order(period) <= order(last).max(closed_year(last)))
        {
            continue;
        }
        let context = reported.map(|(_, span)| (ContextRole::Period, span));
        let mut quoted = vec![sentence.span, said];
        quoted.dedup();
        let evidence =
            quoted.iter().map(|span| document.evidence_with(*span, context.as_slice())).collect();
        let draft = Draft::citing(
            Topic::Guidance,
            text(corpus, document, sentence, &range, period),
            evidence,
        );
        found.push((
            period,
            draft.facts(facts(&range, period)).dated(document.date).speaker(sentence.speaker),
        ));
    }
    found.sort_by_key(|(period, _)| (matches!(period, Period::Quarter(..)), order(*period)));
    found.into_iter().map(|(_, draft)| draft).collect()
}

/// The words before a forecast of the whole company's revenue, and its one or two amounts.
fn forecast<'a>(
    sentence: &Sentence<'a>,
    document: &Reading,
    is_listed: bool,
) -> Option<(&'a str, Vec<(f64, String)>)> {
    let text = sentence.text;
    let amounts = phrase::amounts(text, document.entry);
    let lead = Span(0, amounts.first()?.span.0).of(text);
    let words = phrase::words(lead);
    let (_, [opening, _, between]) =
        phrase::measure(&words, lead).filter(|(it, _)| it.field == Field::Revenue)?;
    let opener = opening.iter().rposition(|word| !word.is_plain);
    let is_opened = opener
        .map_or(is_listed || between.iter().any(|it| it.is(&["expected", "guidance"])), |at| {
            opening[at].is(&OPENERS)
        });
    // "For Acme Cloud, we expect…" is one segment's outlook.
    let clause = opening
        .split_inclusive(|word| word.ends_clause)
        .next()
        .filter(|it| it.len() < opening.len());
    let is_part = clause.is_some_and(|it| {
        it.iter().take(2).any(|it| it.is(&["in", "for", "within"]))
            && it.iter().any(|it| !it.is_plain)
    });
    let is_linked = between.iter().all(|word: &Word| word.is_plain || word.is(&LINKS));
    let is_range = |[low, high]: &[Quantity; 2]| {
        matches!(Span(low.span.1, high.span.0).of(text).trim(), "to" | "and" | "-" | "–")
            && low.value < high.value
    };
    let count = if amounts.first_chunk().is_some_and(is_range) { 2 } else { 1 };
    let money = |amount: &Quantity| match &amount.unit {
        Unit::Currency(code) if amount.scaled => Some((amount.value, code.clone())),
        _ => None,
    };
    let range: Option<Vec<_>> = amounts.iter().take(count).map(money).collect();
    // An opening clause may be about the past: "After a strong Q4, we raise our 2030 target".
    let own = opener.and_then(|at| lead.get(span_in(lead, opening[at].text).0..));
    let lead = own.filter(|own| !Time::read(own).is_empty()).unwrap_or(lead);
    (is_opened && is_linked && !is_part).then_some((lead, range?))
}

fn text(
    corpus: &Corpus,
    document: &Reading,
    sentence: &Sentence,
    range: &[(f64, String)],
    period: Period,
) -> String {
    let amounts =
        Vec::from_iter(range.iter().map(|(value, code)| quantity::format_exactly(*value, code)));
    let when = document.date.map(|date| format!("{} ", month(date))).unwrap_or_default();
    let place = match document.kind {
        SourceType::Transcript => "call",
        SourceType::Filing => "filing",
        _ => "release",
    };
    let kind = if sentence.text.contains("target") {
        "set a revenue target"
    } else {
        "gave revenue guidance"
    };
    format!(
        "In its {when}{place}, {} {kind} of {} for {}.",
        corpus.name(),
        amounts.join(" to "),
        period.words()
    )
}

/// Orders periods in time. A year comes after its fourth quarter.
fn order(period: Period) -> (i32, u8) {
    match period {
        Period::Quarter(year, quarter) => (year, quarter),
        Period::Half(year, half) => (year, half * 2),
        other => (other.year(), 5),
    }
}

fn closed_year(reported: Period) -> (i32, u8) {
    let (year, quarter) = order(reported);
    (year, if quarter == 4 { 5 } else { 0 })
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
        _ => ["full year", "full-year", "for the year"]
            .iter()
            .any(|it| words.to_lowercase().contains(it))
            .then_some(Period::FiscalYear(next_year)),
    }
}

fn facts(range: &[(f64, String)], period: Period) -> Vec<Value> {
    let names: &[&str] =
        if range.len() == 1 { &["revenue"] } else { &["revenue, low end", "revenue, high end"] };
    let fact = |((value, currency), name): (&(f64, String), &&str)| {
        Value::money(Field::Guidance, *value, currency).qualifier(*name).period(Some(period))
    };
    range.iter().zip(names).map(fact).collect()
}
