//! Figures in plain sentences: those that name a measure and its value, and whose subject is the
//! company or, in its own document, the measure.

use briefwire_schemas::{Basis, ContextRole, FactScope, Field, Span};
use briefwire_text::period::Period;
use briefwire_text::quantity::{self, Quantity, Unit, exact};
use rust_decimal::Decimal;

use super::found::{self, Found, Witness};
use super::label::Label;
use super::phrase::{self, Word, joined, words};
use super::source::FigureSource;
use super::time::Time;
use super::vocabulary::Measure;
use crate::calendar::Dated;
use crate::draft::capitalise;
use crate::pattern::span_of;
use crate::reading::{Corpus, Sentence};

/// A smaller sum is a price, or a result for each share.
const SMALLEST: f64 = 10_000.0;
#[rustfmt::skip]
const NOT_A_RESULT: [&str; 17] = [
    "expect", "guidance", "forecast", "target", "project", "will ", "would ", "could ", "outlook", "run rate",
    "run-rate", "pro forma", "segment", "division", "estimate", "anticipat", "if ",
];
/// The last word before the amount.
const LINKS: [&str; 12] = [
    "of",
    "was",
    "were",
    "to",
    "at",
    "totaled",
    "totalled",
    "totaling",
    "totalling",
    "reached",
    "is",
    "hit",
];
/// What else may stand between a measure and its amount.
#[rustfmt::skip]
const MOVES: [&str; 23] = [
    "came", "amounted", "stood", "grew", "rose", "increased", "decreased", "declined", "fell", "up", "down", "by",
    "climbed", "jumped", "improved", "percent", "per", "cent", "year-over-year", "year-on-year", "over", "yoy", "also",
];
const HEDGES: [&str; 4] = ["a", "record", "approximately", "about"];
#[rustfmt::skip]
const VERBS: [&str; 14] = [
    "delivered", "had", "reported", "reports", "generated", "posted", "posts", "achieved", "recorded", "made",
    "earned", "announced", "announces", "delivers",
];
/// What may follow an amount and its period without narrowing it.
#[rustfmt::skip]
const SEQUELS: [&str; 19] = [
    "up", "down", "compared", "versus", "vs", "an", "which", "representing", "or", "as", "against", "driven",
    "reflecting", "increased", "decreased", "grew", "growing", "rose", "with",
];
const COMPARISONS: [&str; 8] = ["with", "to", "from", "and", "versus", "vs", "against", "prior"];

/// What a sentence says before its first amount.
struct Lead<'a> {
    measure: &'static Measure,
    label: &'a str,
    /// A name that stands before the measure, as in "Pumps revenue".
    segment: Option<&'a str>,
    is_owners_share: bool,
    /// Its words on the period.
    when: String,
}

pub(super) fn read(corpus: &Corpus, source: &FigureSource) -> Vec<Found> {
    let is_spoken = |it: &&Sentence| {
        (it.own || !source.is_own)
            && [Field::Revenue, Field::NetIncome]
                .iter()
                .any(|field| phrase::may_name(*field, it.text))
    };
    let sentences = source.document.sentences.iter().filter(is_spoken);
    let mut all = Vec::from_iter(
        sentences.filter_map(|sentence| in_sentence(corpus, source, sentence)).flatten(),
    );
    // A speaker who has moved on to a segment says "revenue" too, but never a larger one.
    all.sort_by_key(|(is_share, it)| (!is_share, std::cmp::Reverse(it.figure.value.abs())));
    let mut found: Vec<Found> = Vec::new();
    for (_, new) in all {
        match found.iter_mut().find(|old| old.is_same_slot(&new)) {
            Some(old) if old.agrees(&new) && new.last_digit < old.last_digit => *old = new,
            Some(_) => {}
            None => found.push(new),
        }
    }
    // Segments count only if together they are the company's revenue, or nearly.
    let sum = |period: Period, field| -> Decimal {
        found
            .iter()
            .filter(|it| (it.figure.measure, it.figure.period) == (field, period))
            .map(|it| it.figure.value)
            .fold(Decimal::ZERO, Decimal::saturating_add)
    };
    let is_whole = |it: &Found| {
        let (parts, whole) =
            (sum(it.figure.period, Field::SegmentRevenue), sum(it.figure.period, Field::Revenue));
        it.figure.measure != Field::SegmentRevenue
            || parts > it.figure.value && (parts - whole).abs() <= whole / Decimal::from(20)
    };
    found.iter().filter(|it| is_whole(it)).cloned().collect()
}

fn in_sentence(
    corpus: &Corpus,
    source: &FigureSource,
    sentence: &Sentence,
) -> Option<Vec<(bool, Found)>> {
    let text = sentence.text;
    let mut amounts = quantity::find_in(text, source.entry.source.currency.as_deref());
    amounts.retain(|amount| matches!(amount.unit, Unit::Currency(_)));
    let first = amounts.first()?;
    let is_forecast = |words: &str| {
        NOT_A_RESULT
            .iter()
            .any(|word| format!(" {}", words.to_lowercase()).contains(&format!(" {word}")))
    };
    let tail = |index: usize| {
        Span(amounts[index].span.1, amounts.get(index + 1).map_or(text.len(), |it| it.span.0))
            .of(text)
    };
    let (before, after) = (Span(0, first.span.0).of(text), tail(0));
    let is_under_outlook = sentence.heading.len() < 60
        && ["outlook", "guidance", "target"]
            .iter()
            .any(|word| sentence.heading.to_lowercase().contains(word))
        && !sentence.heading.to_lowercase().contains("result");
    let (lead, after) = lead(corpus, source, sentence, before, after)
        .filter(|_| !is_forecast(before) && !is_under_outlook)?;
    let when = sequel(after)
        .filter(|_| !is_forecast(after.split([',', ';']).next().unwrap_or_default()))?;
    let (dated, note) = period(source, sentence, &format!("{} {when}", lead.when), lead.measure)?;
    let mut found =
        vec![(lead.is_owners_share, figure(source, sentence, &lead, first, dated, note)?)];
    // "…, compared with $90 million in 2024".
    for (index, amount) in amounts.iter().enumerate().skip(1) {
        let joint = words(if index == 1 { after } else { tail(index - 1) });
        let is_joined = joint.last().is_some_and(|it| it.is(&COMPARISONS))
            && joint.iter().all(|it| {
                it.is_plain
                    || it.is(&COMPARISONS)
                    || it.is(&SEQUELS)
                    || it.is(&MOVES)
                    || it.is(&["increase", "decrease"])
                    || is_number(it)
            });
        let time =
            sequel(tail(index)).filter(|_| is_joined && amount.unit == first.unit).map(Time::read);
        let other = time.filter(|it| {
            it.year.is_some()
                && (it.months.is_some()
                    || dated.months == Some(12)
                    || joint.last().is_some_and(|it| it.is(&["and"])))
        });
        let Some(other) = other
            .and_then(|time| spoken_period(source, &time))
            .filter(|it| it.period != dated.period)
        else {
            break;
        };
        found.extend(
            figure(source, sentence, &lead, amount, other, None)
                .map(|it| (lead.is_owners_share, it)),
        );
    }
    Some(found)
}

fn is_number(word: &Word) -> bool {
    word.text.starts_with(|c: char| c.is_ascii_digit())
}

/// Also gives what is left of the words `after` the amount.
fn lead<'a>(
    corpus: &Corpus,
    source: &FigureSource,
    sentence: &Sentence<'a>,
    before: &'a str,
    after: &'a str,
) -> Option<(Lead<'a>, &'a str)> {
    let mut all = words(before);
    let is_labelled = before.trim_end().ends_with(':');
    while all.pop_if(|word| word.is(&HEDGES) || word.text.is_empty()).is_some() {}
    let following = words(after);
    let (measure, opening, own, between, after) = match phrase::measure(&all, before) {
        Some((measure, [opening, own, between])) => {
            (is_labelled || between.last()?.is(&LINKS)).then_some(())?;
            (measure, opening, joined(own, before), between, after)
        }
        // "We delivered $5 million in revenue."
        None => {
            let near = following
                .get(..following.len().min(5))
                .filter(|it| it.first().is_some_and(|it| it.is(&["in", "of"])))?;
            let (measure, [_, own, _]) = phrase::measure(near, after)
                .filter(|(_, [gap, ..])| gap.iter().all(|it| it.is_plain) && gap.len() < 3)?;
            let label = joined(own, after);
            (measure, all.as_slice(), label, &all[..0], after.get(span_of(label, after).1..)?)
        }
    };
    let is_owners_share = between.first().is_some_and(|it| it.is(&["attributable"]));
    let rest = if is_owners_share { owners_end(corpus, between, before)? } else { between };
    let start = opening
        .iter()
        .take_while(|word| {
            word.is_plain
                && !(word.is(&["the"])
                    && opening.iter().any(|it| it.is(&VERBS))
                    && opening
                        .iter()
                        .position(|it| it.text.as_ptr() == word.text.as_ptr())
                        .and_then(|at| opening.get(at + 1))
                        .is_some_and(|next| next.is(&["company", "group"])))
        })
        .count();
    let end = opening
        .iter()
        .rposition(|word| {
            !word.is_plain || word.is(&VERBS) && word.text.as_ptr() != opening[0].text.as_ptr()
        })
        .map_or(start, |last| (last + 1).max(start));
    let (mut subject, mut segment) = (&opening[start..end], None);
    let is_ours = match subject.split_last() {
        None => sentence.own && (!between.is_empty() || is_labelled),
        Some((verb, doer)) if verb.is(&VERBS) => {
            subject =
                doer.split_last().filter(|(last, _)| last.is(&["today"])).map_or(doer, |it| it.1);
            corpus.is_subject(source.document, sentence, joined(subject, before))
        }
        // "It was a strong quarter, with revenue of…"
        Some((last, doer)) if last.is(&["with"]) => {
            sentence.own
                && doer.last().is_some_and(|it| it.ends_clause && it.is(&["quarter", "year"]))
                && doer.len() < 9
        }
        Some(_) => {
            let name = joined(subject, before);
            match name.strip_suffix("’s").or(name.strip_suffix("'s")) {
                Some(owner) => {
                    corpus.is_subject(source.document, sentence, owner)
                        || sentence.own
                            && ["company", "group"].contains(&owner.to_lowercase().as_str())
                }
                None if corpus.is(name) => true,
                None => {
                    segment = Some(name);
                    sentence.own
                        && measure.field == Field::Revenue
                        && subject.len() < 6
                        && subject
                            .iter()
                            .all(|it| !it.text.starts_with(char::is_lowercase) || it.is(&["and"]))
                }
            }
        }
    };
    let is_direct =
        rest.iter().all(|it| it.is_plain || it.is(&LINKS) || it.is(&MOVES) || is_number(it));
    let with = if subject.last().is_some_and(|it| it.is(&["with"])) {
        joined(subject, before)
    } else {
        ""
    };
    let moves_from = rest.iter().position(|it| it.is(&MOVES)).unwrap_or(rest.len());
    let pieces = [
        joined(&opening[..start], before),
        with,
        joined(&opening[end..], before),
        if own.contains("for the") { "year" } else { "" },
        joined(&rest[..moves_from], before),
    ];
    (is_ours && is_direct).then(|| {
        (Lead { measure, label: own, segment, is_owners_share, when: pieces.join(" ") }, after)
    })
}

/// What follows "attributable to shareholders"; none if it is attributed to somebody else.
fn owners_end<'w, 'a>(
    corpus: &Corpus,
    between: &'w [Word<'a>],
    text: &str,
) -> Option<&'w [Word<'a>]> {
    let end = between
        .iter()
        .skip(2)
        .position(|it| it.is(&LINKS) && !it.is(&["of"]) || it.is(&MOVES) || it.is(&["for", "in"]))
        .map_or(between.len() - 1, |at| at + 2);
    let owner = joined(between.get(2..end)?, text);
    let label = Label::new(owner);
    (corpus.names(owner) || label.has_any(&["owners", "company", "parent"]))
        .then_some(&between[end..])
        .filter(|_| !label.has("noncontrolling"))
}

/// The words on the period that follow an amount; none if others narrow it, as "from pumps" does.
fn sequel(after: &str) -> Option<&str> {
    let all = words(after);
    if after.starts_with([',', ';', '.']) || after.trim_start().starts_with('(') {
        return Some("");
    }
    let stop = all.iter().position(|it| !it.is_plain || it.is(&["and", "to"]));
    // The comma of "March 31, 2025" ends no clause.
    let comma = all.iter().enumerate().position(|(at, it)| {
        it.ends_clause
            && !(is_number(it) && it.text.len() < 3 && all.get(at + 1).is_some_and(is_number))
    });
    let end = comma.map(|at| at + 1).filter(|end| stop.is_none_or(|stop| *end <= stop));
    let next = stop.and_then(|stop| all.get(stop)).filter(|_| end.is_none());
    let is_open = next.is_none_or(|it| {
        it.is(&SEQUELS)
            || it.is(&["and"])
            || it.is(&["from"]) && stop == Some(all.len() - 1)
            || is_number(it)
    });
    is_open.then(|| joined(&all[..end.or(stop).unwrap_or(all.len())], after))
}

/// In a sentence, a bare year is the whole year whatever the document reports on.
fn spoken_period(source: &FigureSource, time: &Time) -> Option<Dated> {
    let is_year = time.months.is_none() && time.day.is_none();
    source
        .calendar
        .flow(
            &Time { months: time.months.or(is_year.then_some(12)), ..time.clone() },
            &source.cover,
        )
        .filter(|_| time.months.is_some() || is_year)
}

/// By the sentence's own words, or else by its heading or the document's title, which is then quoted.
fn period(
    source: &FigureSource,
    sentence: &Sentence,
    words: &str,
    measure: &Measure,
) -> Option<(Dated, Option<Span>)> {
    let lower = words.to_lowercase().replace("quarterly", "quarter").replace("annual", "year");
    let time = Time::read(&lower);
    if time.year.is_some() {
        return Some((spoken_period(source, &time)?, None));
    }
    let heading = Time::read(sentence.heading);
    let by_heading = spoken_period(source, &heading).filter(|it| {
        sentence.own
            && time.months.is_none_or(|months| Some(months) == it.months)
            && time.named.is_none()
    });
    if let Some(dated) =
        by_heading.filter(|_| sentence.heading.len() < 60 && !sentence.heading.contains(" and "))
    {
        return Some((dated, Some(span_of(sentence.heading, source.text))));
    }
    let (reported, title) =
        source.cover.reported().filter(|_| sentence.own && !source.document.is_site())?;
    let is_total = measure.field != Field::Revenue
        || ["total", "consolidated", "enterprise", "group"].iter().any(|word| lower.contains(word));
    let is_named = |part| time.named.is_none_or(|named| named == part);
    let (period, months) = match (reported, time.months.or(heading.months)) {
        (Period::Quarter(_, quarter), Some(3)) if is_named(Period::Quarter(0, quarter)) => {
            (reported, 3)
        }
        (Period::Quarter(_, ..4), None) if is_total => (reported, 3),
        (Period::Quarter(year, 4), Some(12)) | (Period::FiscalYear(year), Some(12)) => {
            (Period::FiscalYear(year), 12)
        }
        (Period::FiscalYear(_), None) if is_total && !source.cover.is_interim() => (reported, 12),
        (Period::Half(_, half), Some(6)) if is_named(Period::Half(0, half)) => (reported, 6),
        _ => return None,
    };
    Some((Dated { period, months: Some(months), end: None }, Some(title)))
}

fn figure(
    source: &FigureSource,
    sentence: &Sentence,
    lead: &Lead,
    amount: &Quantity,
    dated: Dated,
    note: Option<Span>,
) -> Option<Found> {
    let Unit::Currency(currency) = &amount.unit else { return None };
    let value = exact(amount.value).filter(|_| amount.value.abs() >= SMALLEST)?;
    let value = if Label::new(lead.label).is_negative { -value.abs() } else { value };
    let cell = Span(sentence.span.0 + amount.span.0, sentence.span.0 + amount.span.1);
    let mut figure =
        found::figure(lead.measure.field, &capitalise(lead.label), dated, value, currency, cell);
    if let Some(segment) = lead.segment {
        (figure.measure, figure.scope, figure.basis) =
            (Field::SegmentRevenue, FactScope::Segment, Basis::BySegment);
        (figure.entity, figure.label) = (Some(segment.to_owned()), segment.to_owned());
    }
    let witness = if sentence.own { Witness::Management } else { Witness::Outsider };
    Some(Found {
        last_digit: exact(amount.precision)?,
        context: Vec::from_iter(note.map(|note| (ContextRole::Period, note))),
        speaker: sentence.speaker.map(str::to_owned),
        ..source.found(figure, witness, sentence.span)
    })
}
