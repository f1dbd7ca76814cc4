//! Figures in plain sentences: those that name a measure and its value, and whose subject is the
//! company or, in its own document, the measure.

mod lead;

use std::cmp::Reverse;

use briefwire_schemas::{Basis, ContextRole, FactScope, Field, Figure, Span};
use briefwire_tables::Label;
use briefwire_text::period::{Period, Time};
use briefwire_text::prose::span_in;
use briefwire_text::quantity::{self, Notation, Quantity, Unit, exact};
use rust_decimal::Decimal;

use self::lead::{Joint, Lead, Subject};
use super::found::{self, Found, Witness};
use super::phrase;
use super::source::FigureSource;
use crate::calendar::Dated;
use crate::draft::capitalise;
use crate::reading::{Corpus, Sentence};

/// A smaller sum is a price, or a result for each share.
const SMALLEST: f64 = 10_000.0;
/// How many sentences a line such as "We expect:" may lead.
const LIST_LENGTH: usize = 8;
#[rustfmt::skip]
const NOT_A_RESULT: [&str; 17] = [
    "expect", "guidance", "forecast", "target", "project", "will ", "would ", "could ", "outlook", "run rate",
    "run-rate", "pro forma", "segment", "division", "estimate", "anticipat", "if ",
];

pub(super) fn read(corpus: &Corpus, source: &FigureSource) -> Vec<Found> {
    let sentences = source.document.sentences.iter().enumerate();
    let spoken =
        sentences.filter(|(_, it)| (it.own || !source.is_own) && phrase::may_name_result(it.text));
    let mut all = Vec::new();
    for (_, sentence) in spoken.filter(|(index, _)| !is_under_other_figures(source, *index)) {
        // "…, and net income was…" is a clause of its own, for the same period.
        let mut earlier = None;
        for clause in sentence.text.split(", and ") {
            let Some(found) = in_clause(corpus, source, sentence, clause, earlier.as_ref()) else {
                break;
            };
            earlier = found.first().cloned();
            all.extend(found);
        }
    }
    // A speaker who has moved on to a segment says "revenue" too, but never a larger one.
    all.sort_by_key(|it| {
        (!it.figure.label.contains("attributable"), Reverse(it.figure.value.abs()))
    });
    let found = found::most_exact(Vec::new(), all);
    let sum = |period: Period, field| {
        let of_period =
            found.iter().filter(|it| (it.figure.measure, it.figure.period) == (field, period));
        of_period.map(|it| it.figure.value).fold(Decimal::ZERO, Decimal::saturating_add)
    };
    // Segments count only if together they are the company's revenue, or nearly.
    let is_whole = |it: &&Found| {
        let [parts, whole] =
            [Field::SegmentRevenue, Field::Revenue].map(|field| sum(it.figure.period, field));
        it.figure.measure != Field::SegmentRevenue
            || parts > it.figure.value && (parts - whole).abs() <= whole / Decimal::from(20)
    };
    found.iter().filter(is_whole).cloned().collect()
}

/// Whether a sentence stands under a heading such as "Outlook", or in a list after "We expect:".
fn is_under_other_figures(source: &FigureSource, index: usize) -> bool {
    let Some((sentence, above)) = source.document.sentences[..=index].split_last() else {
        return false;
    };
    let mut above =
        above.iter().rev().take(LIST_LENGTH).take_while(|it| it.heading == sentence.heading);
    let is_short = sentence.heading.split(' ').count() < 7 && !sentence.heading.contains(" and ");
    (is_short && is_no_result(sentence.heading))
        || above.find(|it| it.text.ends_with(':')).is_some_and(|it| is_no_result(it.text))
}

fn is_no_result(words: &str) -> bool {
    let words = format!(" {}", words.to_lowercase());
    NOT_A_RESULT.iter().any(|word| words.contains(&format!(" {word}")))
}

fn in_clause(
    corpus: &Corpus,
    source: &FigureSource,
    sentence: &Sentence,
    text: &str,
    earlier: Option<&Found>,
) -> Option<Vec<Found>> {
    let mut amounts = phrase::amounts(text, source.entry);
    amounts.retain(|amount| amount.value.abs() >= SMALLEST);
    let after = |index: usize| {
        Span(amounts[index].span.1, amounts.get(index + 1).map_or(text.len(), |it| it.span.0))
            .of(text)
    };
    let before = Span(0, amounts.first()?.span.0).of(text);
    let lead = Lead::read(before, after(0)).filter(|_| !is_no_result(before))?;
    let is_ours = match lead.subject {
        Subject::Measure => sentence.own && earlier.is_none_or(|it| it.figure.entity.is_none()),
        Subject::Named(name) => corpus.is_subject(source.document, sentence, name),
        Subject::Prefix(name) => {
            corpus.is(name) || sentence.own && lead.measure.field == Field::Revenue && is_name(name)
        }
    };
    let is_owners = lead.owner.is_none_or(|owner| {
        let label = Label::new(owner);
        (corpus.names(owner) || label.has_any(&["owners", "company", "parent"]))
            && !label.has("noncontrolling")
    });
    let when = lead::period_after(lead.rest).filter(|_| is_ours && is_owners)?;
    let when = format!("{} {when}", lead.when);
    let (dated, note) = match earlier.filter(|_| Time::read(&when).is_empty()) {
        Some(Found { figure, context, .. }) => (
            Dated { period: figure.period, months: figure.months, end: figure.end },
            context.first().map(|it| it.1),
        ),
        None => period(source, sentence, &when, lead.measure.field)?,
    };
    let owner = lead.owner.map(|owner| format!(" attributable to {owner}")).unwrap_or_default();
    let label = capitalise(lead.label) + &owner;
    let mut first = figure(source, sentence, text, lead.measure.field, &label, &amounts[0], dated)?;
    first.context.extend(note.map(|note| (ContextRole::Period, note)));
    if let Subject::Prefix(segment) = lead.subject
        && !corpus.is(segment)
    {
        let figure = &mut first.figure;
        (figure.measure, figure.scope, figure.basis) =
            (Field::SegmentRevenue, FactScope::Segment, Basis::BySegment);
        (figure.entity, figure.label) = (Some(segment.to_owned()), segment.to_owned());
        return Some(vec![first]);
    }
    // "…, compared with $90 million in 2024" and "… (2024: £5m)".
    let further = amounts.iter().enumerate().skip(1).map_while(|(index, amount)| {
        let joint = Joint::read(if index == 1 { lead.rest } else { after(index - 1) })?;
        let other = compared_period(source, &joint, after(index), dated)
            .filter(|_| amount.unit == amounts[0].unit)?;
        let label = joint.label.map_or(label.clone(), |it| format!("Net {it}{owner}"));
        let found = figure(source, sentence, text, lead.measure.field, &label, amount, other)?;
        Some(Found { context: first.context.clone(), ..found })
    });
    Some(
        [first.clone()]
            .into_iter()
            .chain(in_brackets(&first, &amounts[0], text, source.text))
            .chain(further)
            .collect(),
    )
}

/// Nordic reports give last year's figure in brackets: "SEK 412.6 million (371.0)".
fn in_brackets(first: &Found, amount: &Quantity, clause: &str, text: &str) -> Option<Found> {
    let printed = clause
        .get(amount.span.0..)?
        .split_once(" (")
        .filter(|it| it.0.len() <= amount.span.1 - amount.span.0)?
        .1
        .split(')')
        .next()?;
    let (size, scale) =
        (quantity::cell(printed, Notation::Point)?, amount.scale_in(clause)? as u64);
    let (value, now) = (size.checked_mul(scale.into())?, first.figure.value);
    // A footnote's mark has one digit, and a loss may be in brackets without its sign.
    let is_like = printed.len() > 1
        && now > Decimal::ZERO
        && value.abs() < now * Decimal::TEN
        && value.abs() > now / Decimal::TEN;
    let (period, cells) = (first.figure.period.year_before()?, vec![span_in(text, printed)]);
    let figure = Figure {
        period,
        end: None,
        value: value.normalize(),
        cells,
        scale,
        ..first.figure.clone()
    };
    is_like.then(|| Found { figure, ..first.clone() })
}

/// The period of an amount that is set against one for the period `first`.
fn compared_period(
    source: &FigureSource,
    joint: &Joint,
    after: &str,
    first: Dated,
) -> Option<Dated> {
    let earlier = [
        "a year earlier",
        "a year ago",
        "last year",
        "in the prior year",
        "in the previous year",
        "in the same period last year",
        "in the prior-year",
    ];
    if joint.when.is_some_and(|it| {
        it.is_empty() || it.starts_with("previous year") || it.starts_with("prior year")
    }) || earlier.iter().any(|words| after.trim_start().starts_with(words))
    {
        return Some(Dated { period: first.period.year_before()?, end: None, ..first });
    }
    let time = Time::read(joint.when.or_else(|| lead::period_after(after))?);
    // In a half-year report "(2024: £5m)" is the half of 2024.
    if time.months.is_none() && first.months != Some(12) && !joint.is_beside {
        let period = first
            .period
            .year_before()
            .filter(|it| joint.when.is_some() && Some(it.year()) == time.year)?;
        return Some(Dated { period, end: None, ..first });
    }
    spoken(source, &time).filter(|it| it.period != first.period)
}

fn is_name(words: &str) -> bool {
    words.split(' ').count() < 6
        && words.split(' ').all(|word| !word.starts_with(char::is_lowercase) || word == "and")
}

/// In a sentence, a bare year is the whole year whatever the document reports on.
fn spoken(source: &FigureSource, time: &Time) -> Option<Dated> {
    let months = time.months.or(time.day.is_none().then_some(12))?;
    source.calendar.flow(&Time { months: Some(months), ..time.clone() }, &source.cover)
}

/// By the sentence's own words, or else by its heading or the document's title, which is then quoted.
fn period(
    source: &FigureSource,
    sentence: &Sentence,
    words: &str,
    field: Field,
) -> Option<(Dated, Option<Span>)> {
    let words = words.to_lowercase().replace("quarterly", "quarter").replace("annual", "year");
    let time = Time::read(&words);
    if time.year.is_some() {
        return Some((spoken(source, &time)?, None));
    }
    sentence.own.then_some(())?;
    // A heading that is all but a period, such as "Highlights of the fourth quarter 2024".
    let heading = Some(Time::read(sentence.heading)).filter(|it| {
        let rest = it.rest(sentence.heading);
        !it.is_empty()
            && !rest.contains("and")
            && !rest.contains("eports")
            && rest.split_whitespace().count() < 5
    });
    let by_heading = heading.as_ref().and_then(|it| spoken(source, it));
    if let Some(dated) = by_heading
        .filter(|it| time.named.is_none() && time.months.is_none_or(|own| Some(own) == it.months))
    {
        return Some((dated, Some(span_in(source.text, sentence.heading))));
    }
    let (reported, title) =
        source.cover.period(source.calendar).filter(|_| !source.document.is_site())?;
    // A document gives the whole company's revenue before any segment's.
    let names_revenue = |it: &&Sentence| {
        Label::new(it.text).has_any(&["revenue", "sales"])
            && !phrase::amounts(it.text, source.entry).is_empty()
    };
    let is_first = || {
        source
            .document
            .sentences
            .iter()
            .find(names_revenue)
            .is_some_and(|it| it.span == sentence.span)
    };
    let is_total = field != Field::Revenue
        || is_first()
        || ["total", "consolidated", "enterprise", "group"].iter().any(|it| words.contains(it));
    let is_named = |part| time.named.is_none_or(|named| named == part);
    let (period, months) = match (reported, time.months.or(heading.and_then(|it| it.months))) {
        (Period::Quarter(_, quarter), Some(3)) if is_named(Period::Quarter(0, quarter)) => {
            (reported, 3)
        }
        (Period::Quarter(_, ..4), None) if is_total => (reported, 3),
        (Period::Quarter(year, 4) | Period::FiscalYear(year), Some(12)) => {
            (Period::FiscalYear(year), 12)
        }
        (Period::FiscalYear(_), None) if is_total && !source.cover.is_interim() => (reported, 12),
        (Period::Half(..), None) if is_total && !source.text.contains("uarter") => (reported, 6),
        (Period::Half(_, half), Some(6)) if is_named(Period::Half(0, half)) => (reported, 6),
        _ => return None,
    };
    Some((Dated { period, months: Some(months), end: None }, Some(title)))
}

fn figure(
    source: &FigureSource,
    sentence: &Sentence,
    clause: &str,
    field: Field,
    label: &str,
    amount: &Quantity,
    dated: Dated,
) -> Option<Found> {
    let Unit::Currency(currency) = &amount.unit else { return None };
    let value = exact(amount.value)?;
    let value = if Label::new(label).is_negative { -value.abs() } else { value };
    let cell = span_in(source.text, amount.span.of(clause));
    let witness = if sentence.own { Witness::Management } else { Witness::Outsider };
    Some(Found {
        last_digit: exact(amount.precision)?,
        speaker: sentence.speaker.map(str::to_owned),
        ..source.found(
            found::figure(field, label, dated, value, currency, cell),
            witness,
            sentence.span,
        )
    })
}
