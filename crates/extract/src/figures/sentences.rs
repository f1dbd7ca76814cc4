//! Figures in plain sentences: those that name a measure and its value, and whose subject is the
//! company or, in its own document, the measure.

mod lead;

use std::cmp::Reverse;

use briefwire_domain::{Basis, ContextRole, Field, Figure, Span};
use briefwire_tables::Label;
use briefwire_text::period::{Period, Time};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{span_in, within};
use briefwire_text::quantity::{self, Notation, Quantity, exact};
use rust_decimal::Decimal;

use self::lead::{Joint, Lead, Subject};
use super::found::{self, Found, Origin, Printed};
use super::phrase;
use crate::calendar::{Cover, Dated};
use crate::draft::capitalised;
use crate::reading::{Corpus, Reading, Sentence};
use crate::records::Labelled;

/// A smaller sum is a price, or a result for each share.
const SMALLEST: f64 = 10_000.0;
/// How many sentences a line such as "We expect:" may lead.
const LIST_LENGTH: usize = 8;
#[rustfmt::skip]
const NOT_A_RESULT: [&str; 17] = [
    "expect", "guidance", "forecast", "target", "project", "will ", "would ", "could ", "outlook", "run rate",
    "run-rate", "pro forma", "segment", "division", "estimate", "anticipat", "if ",
];
const YEAR_BEFORE: Phrases = "a year earlier|a year ago|last year|in the prior year|\
    in the previous year|in the same period last year|in the prior-year";

pub(super) fn read<'a>(corpus: &Corpus, document: &'a Reading) -> Vec<Found<'a>> {
    let mut all = Vec::new();
    for (index, sentence) in document.sentences.iter().enumerate() {
        let is_read = sentence.own == document.own && phrase::may_name_result(sentence.text);
        if !is_read || is_under_other_figures(sentence, &document.sentences[..index]) {
            continue;
        }
        // "…, and net income was…" is a clause of its own, for the same period.
        let mut earlier = None;
        for clause in sentence.text.split(", and ") {
            let Some(found) = in_clause(corpus, document, sentence, clause, earlier.as_ref())
            else {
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
fn is_under_other_figures(sentence: &Sentence, above: &[Sentence]) -> bool {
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

fn in_clause<'a>(
    corpus: &Corpus,
    document: &'a Reading,
    sentence: &Sentence<'a>,
    text: &str,
    earlier: Option<&Found>,
) -> Option<Vec<Found<'a>>> {
    let mut amounts = quantity::money(text, document.currency());
    amounts.retain(|amount| amount.value.abs() >= SMALLEST);
    let after = |index: usize| {
        let end = amounts.get(index + 1).map_or(text.len(), |next| next.span.0);
        Span(amounts[index].span.1, end).of(text)
    };
    let before = Span(0, amounts.first()?.span.0).of(text);
    let lead = Lead::read(before, after(0)).filter(|_| !is_no_result(before))?;
    let is_ours = match lead.subject {
        Subject::Measure => sentence.own && earlier.is_none_or(|it| it.figure.entity.is_none()),
        Subject::Named(name) => corpus.is_subject(document, sentence, name),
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
    let field = lead.measure.field;
    let (dated, note) = match earlier.filter(|_| Time::read(&when).is_empty()) {
        Some(earlier) => (Dated::of(&earlier.figure), earlier.context.first().map(|it| it.1)),
        None => period(document, sentence, &when, field)?,
    };
    let figure = |label: &str, amount: &Quantity, dated| {
        let origin = if sentence.own { Origin::Management } else { Origin::Outsider };
        let place = [span_in(document.text, text), sentence.span];
        let found = written(document, origin, (field, label), dated, amount, place)?;
        let context = Vec::from_iter(note.map(|note| (ContextRole::Period, note)));
        Some(Found { speaker: sentence.speaker, context, ..found })
    };
    let owner = lead.owner.map(|owner| format!(" attributable to {owner}")).unwrap_or_default();
    let label = capitalised(lead.label) + &owner;
    let first = figure(&label, &amounts[0], dated)?;
    if let Subject::Prefix(segment) = lead.subject
        && !corpus.is(segment)
    {
        return Some(vec![first.into_segment(segment, Basis::BySegment)]);
    }
    // "…, compared with $90 million in 2024" and "… (2024: £5m)".
    let further = amounts.iter().enumerate().skip(1).map_while(|(index, amount)| {
        let joint = Joint::read(if index == 1 { lead.rest } else { after(index - 1) })?;
        let other = compared_period(&document.cover, &joint, after(index), dated)?;
        let label = joint.label.map_or(label.clone(), |it| format!("Net {it}{owner}"));
        figure(&label, amount, other).filter(|_| amount.unit == amounts[0].unit)
    });
    let bracketed = in_brackets(&first, &amounts[0], text);
    Some([first].into_iter().chain(bracketed).chain(further).collect())
}

/// "Revenue | US$2.1 billion (2023)" in an infobox or a profile.
pub(super) fn in_infobox<'a>(
    &Labelled { document, ref item, context, .. }: &Labelled<'a>,
) -> Option<Found<'a>> {
    let field = match item.key.as_str() {
        "revenue" => Field::Revenue,
        "netincome" => Field::NetIncome,
        _ => return None,
    };
    let row = item.span.of(document.text);
    let amount = quantity::find(row).into_iter().find(|amount| amount.scaled)?;
    let time = Time::read(row.around(amount.span).1.cut("(")?.1.until(")"));
    let year =
        time.year.filter(|_| time.months.is_none() && time.day.is_none() && !time.is_several)?;
    let dated = Dated { period: Period::FiscalYear(year), months: Some(12), end: None };
    let measure = (field, item.label.as_str());
    let found = written(document, Origin::Outsider, measure, dated, &amount, [item.span; 2])?;
    Some(Found { context: Vec::from_iter(context.map(|it| (ContextRole::Heading, it))), ..found })
}

/// The figure of an `amount` that was found in a `clause` of a `quote`.
fn written<'a>(
    document: &'a Reading,
    origin: Origin,
    measure: (Field, &str),
    dated: Dated,
    amount: &Quantity,
    [clause, quote]: [Span; 2],
) -> Option<Found<'a>> {
    let value = exact(amount.value)?;
    let value = if Label::new(measure.1).is_negative { -value.abs() } else { value };
    let printed =
        Printed { value, currency: amount.currency()?, cell: within(clause, amount.span), quote };
    let found = Found::new(document, origin, measure, dated, printed);
    Some(Found { last_digit: exact(amount.precision)?, ..found })
}

/// Nordic reports give last year's figure in brackets: "SEK 412.6 million (371.0)".
fn in_brackets<'a>(first: &Found<'a>, amount: &Quantity, clause: &str) -> Option<Found<'a>> {
    let (own, rest) = clause.get(amount.span.0..)?.split_once(" (")?;
    let printed = rest.split(')').next().filter(|_| own.len() <= amount.span.len())?;
    let (size, scale) =
        (quantity::cell(printed, Notation::Point)?, amount.scale_in(clause)? as u64);
    let (value, now) = (size.checked_mul(scale.into())?, first.figure.value);
    // A footnote's mark has one digit, and a loss may be in brackets without its sign.
    let is_like =
        printed.len() > 1 && value.abs() < now * Decimal::TEN && value.abs() > now / Decimal::TEN;
    let (period, cells) =
        (first.figure.period.year_before()?, vec![span_in(first.document.text, printed)]);
    let value = value.normalize();
    let figure = Figure { period, end: None, value, cells, scale, ..first.figure.clone() };
    is_like.then(|| Found { figure, ..first.clone() })
}

/// The period of an amount that is set against one for the period `first`.
fn compared_period(cover: &Cover, joint: &Joint, after: &str, first: Dated) -> Option<Dated> {
    let is_undated = |it: &str| it.is_empty() || it.opens_with("previous year|prior year");
    if joint.when.is_some_and(is_undated) || after.opens_with(YEAR_BEFORE) {
        return first.year_before();
    }
    let time = Time::read_in(joint.when.or_else(|| lead::period_after(after))?, cover.order);
    // In a half-year report "(2024: £5m)" is the half of 2024.
    if time.months.is_none() && first.months != Some(12) && !joint.is_beside {
        return first
            .year_before()
            .filter(|it| joint.when.and(time.year) == Some(it.period.year()));
    }
    spoken(cover, &time).filter(|it| it.period != first.period)
}

fn is_name(words: &str) -> bool {
    words.split(' ').count() < 6
        && words.split(' ').all(|word| !word.starts_with(char::is_lowercase) || word == "and")
}

/// In a sentence, a bare year is the whole year whatever the document reports on.
fn spoken(cover: &Cover, time: &Time) -> Option<Dated> {
    let months = time.months.or(time.day.is_none().then_some(12))?;
    cover.flow(&Time { months: Some(months), ..time.clone() })
}

/// By the sentence's own words, or else by its heading or the document's title, which is then quoted.
fn period(
    document: &Reading,
    sentence: &Sentence,
    words: &str,
    field: Field,
) -> Option<(Dated, Option<Span>)> {
    let cover = &document.cover;
    let words = words.to_lowercase().replace("quarterly", "quarter").replace("annual", "year");
    let time = Time::read_in(&words, cover.order);
    if time.year.is_some() {
        return Some((spoken(cover, &time)?, None));
    }
    sentence.own.then_some(())?;
    // A heading that is all but a period, such as "Highlights of the fourth quarter 2024".
    let heading = Some(Time::read_in(sentence.heading, cover.order)).filter(|it| {
        let rest = it.rest(sentence.heading);
        !it.is_empty() && !rest.has("and|reports") && rest.word_count() < 5
    });
    let by_heading = heading.as_ref().and_then(|it| spoken(cover, it));
    if let Some(dated) = by_heading
        .filter(|it| time.named.is_none() && time.months.is_none_or(|own| Some(own) == it.months))
    {
        return Some((dated, Some(span_in(document.text, sentence.heading))));
    }
    let (reported, title) = cover.period().filter(|_| !document.is_site())?;
    // A document gives the whole company's revenue before any segment's.
    let names_revenue = |it: &&Sentence| {
        Label::new(it.text).has_any(&["revenue", "sales"])
            && !quantity::money(it.text, None).is_empty()
    };
    let is_total = field != Field::Revenue
        || words.has("total|consolidated|enterprise|group")
        || document.sentences.iter().find(names_revenue).is_some_and(|it| it.span == sentence.span);
    let is_named = |part| time.named.is_none_or(|named| named == part);
    let (period, months) = match (reported, time.months.or(heading.and_then(|it| it.months))) {
        (Period::Quarter(_, quarter), Some(3)) if is_named(Period::Quarter(0, quarter)) => {
            (reported, 3)
        }
        (Period::Quarter(_, ..4), None) if is_total => (reported, 3),
        (Period::Quarter(year, 4) | Period::FiscalYear(year), Some(12)) => {
            (Period::FiscalYear(year), 12)
        }
        (Period::FiscalYear(_), None) if is_total && !cover.is_interim() => (reported, 12),
        (Period::Half(..), None) if is_total && !document.text.contains("uarter") => (reported, 6),
        (Period::Half(_, half), Some(6)) if is_named(Period::Half(0, half)) => (reported, 6),
        _ => return None,
    };
    Some((Dated { period, months: Some(months), end: None }, Some(title)))
}
