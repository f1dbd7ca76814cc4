//! A figure as a reader of tags, tables or sentences proposes it, and as a claim states it.

use briefwire_domain::{Basis, ContextRole, Evidence, FactScope, Field, Figure, Span};
use briefwire_tables::Label;
use briefwire_text::period::Period;
use briefwire_text::phrases::Words;
use briefwire_text::quantity::{format_money, nearest};
use chrono::NaiveDate;
use rust_decimal::Decimal;

use super::vocabulary::Measure;
use crate::calendar::Dated;
use crate::draft::{Draft, capitalised};
use crate::reading::Reading;

/// The strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    Tagged,
    Statement,
    Registry,
    /// A workbook or data set that was given for the company.
    Data,
    Management,
    Outsider,
}

#[derive(Clone)]
pub(super) struct Found<'a> {
    pub figure: Figure,
    pub origin: Origin,
    pub document: &'a Reading<'a>,
    /// When it was last reported, as a later report restates an earlier one.
    pub reported: Option<NaiveDate>,
    /// What its last printed digit is worth.
    pub last_digit: Decimal,
    /// The row or sentence of each of its cells.
    pub quotes: Vec<Span>,
    pub context: Vec<(ContextRole, Span)>,
    pub speaker: Option<&'a str>,
}

/// A printed number: its value in base units, its currency, its place, and its row or sentence.
pub(super) struct Printed<'p> {
    pub value: Decimal,
    pub currency: &'p str,
    pub cell: Span,
    pub quote: Span,
}

/// Adds figures to those that are `known`. The first of each stands, unless a later one gives it
/// with more digits.
pub(super) fn most_exact<'a>(mut known: Vec<Found<'a>>, more: Vec<Found<'a>>) -> Vec<Found<'a>> {
    for new in more {
        match known.iter_mut().find(|old| old.is_same_slot(&new)) {
            Some(old) if old.agrees(&new) && new.last_digit < old.last_digit => *old = new,
            Some(_) => {}
            None => known.push(new),
        }
    }
    known
}

impl<'a> Found<'a> {
    /// The group's figure for a measure, which the document has under `label`.
    pub fn new(
        document: &'a Reading,
        origin: Origin,
        (measure, label): (Field, &str),
        Dated { period, months, end }: Dated,
        printed: Printed,
    ) -> Self {
        let figure = Figure {
            measure,
            label: label.to_owned(),
            scope: FactScope::Group,
            entity: None,
            period,
            months,
            end,
            value: printed.value.normalize(),
            currency: printed.currency.to_owned(),
            basis: if origin == Origin::Outsider { Basis::ThirdParty } else { Basis::Reported },
            cells: vec![printed.cell],
            scale: 1,
        };
        let reported = document.date.or(document.cover.ended.map(|(_, end)| end));
        let (last_digit, quotes, context) = (Decimal::ONE, vec![printed.quote], Vec::new());
        Self { figure, origin, document, reported, last_digit, quotes, context, speaker: None }
    }

    /// The same amount as the revenue of the part of the company that has this `name`.
    pub fn into_segment(mut self, name: &str, basis: Basis) -> Self {
        let figure = &mut self.figure;
        (figure.measure, figure.scope, figure.basis) =
            (Field::SegmentRevenue, FactScope::Segment, basis);
        (figure.entity, figure.label) = (Some(name.to_owned()), name.to_owned());
        self
    }

    pub fn is_result(&self) -> bool {
        matches!(self.figure.measure, Field::Revenue | Field::NetIncome)
    }

    pub fn is_from(&self, document: &Reading) -> bool {
        self.document.entry.source.id == document.entry.source.id
    }

    /// Whether both are values of one thing for one period.
    pub fn is_same_slot(&self, other: &Self) -> bool {
        let (a, b) = (&self.figure, &other.figure);
        (a.measure, a.period, a.odd_length(), &a.entity)
            == (b.measure, b.period, b.odd_length(), &b.entity)
    }

    /// Whether both are one value, allowing for the rounding of the coarser.
    pub fn agrees(&self, other: &Self) -> bool {
        self.figure.currency == other.figure.currency
            && (self.figure.value - other.figure.value).abs()
                <= self.last_digit.max(other.last_digit)
    }

    pub fn draft(&self) -> Option<Draft> {
        let (figure, measure) = (&self.figure, Measure::of(self.figure.measure)?);
        let evidence = self.quotes.iter().map(|quote| self.evidence(*quote)).collect();
        let draft = Draft::citing(measure.topic, sentence(figure, measure), evidence);
        Some(draft.figure(figure.clone()).dated(figure.end).speaker(self.speaker))
    }

    /// Its scale is the one that was read with it, whatever other note stands near.
    fn evidence(&self, quote: Span) -> Evidence {
        let mut evidence = self.document.evidence(quote);
        evidence.context.retain(|part| part.role != ContextRole::Scale);
        for &(role, span) in &self.context {
            let is_shown =
                quote.holds(span) || evidence.context.iter().any(|it| it.span.holds(span));
            let is_new = role == ContextRole::Scale || !is_shown;
            self.document.entry.add_context(&mut evidence, is_new.then_some((role, span)));
        }
        evidence
    }
}

/// "Net sales were $412.6 million in fiscal 2025."
fn sentence(figure: &Figure, measure: &Measure) -> String {
    let is_negative = figure.value.is_sign_negative() && !figure.value.is_zero();
    let (subject, is_plural) = subject(figure, measure, is_negative);
    let verb = if is_plural { "were" } else { "was" };
    let sign = if is_negative && measure.negative_name.is_none() { "negative " } else { "" };
    let amount = format_money(nearest(figure.value.abs()), &figure.currency);
    let when = match (figure.period, figure.months) {
        (Period::Date(_), Some(months)) => format!("in the {months} months to"),
        (Period::Date(_), None) => "on".to_owned(),
        (_, None) => "at the end of".to_owned(),
        _ => "in".to_owned(),
    };
    let note = match (figure.basis, figure.scope) {
        (Basis::ThirdParty, _) => ", according to a third party",
        (Basis::Restated, _) => ", as restated",
        (_, FactScope::ParentCompany) => ", for the parent company alone",
        _ => "",
    };
    format!("{subject} {verb} {sign}{amount} {when} {}{note}.", figure.period.words())
}

fn subject(figure: &Figure, measure: &Measure, is_negative: bool) -> (String, bool) {
    let label = Label::new(&figure.label);
    let lower = figure.label.to_lowercase();
    let says_revenue = label.has_any(&["revenue", "sales"]);
    let is_plural =
        |words: &str| words.until(",|(").ends_with('s') && !words.until(",|(").has("from");
    let name = measure.negative_name.filter(|_| is_negative).unwrap_or(measure.name);
    match (figure.measure, &figure.entity) {
        (Field::SegmentRevenue, Some(segment))
            if says_revenue || lower.ends_with("income") || lower.starts_with("income") =>
        {
            (capitalised(segment), is_plural(&lower))
        }
        (Field::SegmentRevenue, Some(segment)) => (format!("Revenue from {segment}"), false),
        (Field::Revenue, _) if says_revenue && figure.cells.len() == 1 => {
            (capitalised(&lower), is_plural(&lower))
        }
        (Field::Revenue | Field::Debt, _) => (format!("{name} ({lower})"), false),
        (Field::NetIncome, _) if label.has_any(&["attributable", "owners"]) => {
            (format!("{name} attributable to its owners"), false)
        }
        (Field::Cash, _) if !label.has("equivalents") => ("Cash".to_owned(), false),
        _ => {
            (name.to_owned(), is_plural(name) && !is_negative || figure.measure == Field::Premiums)
        }
    }
}
