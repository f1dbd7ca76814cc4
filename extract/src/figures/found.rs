//! A figure as a reader of tags, tables or sentences proposes it, and as a claim states it.

use briefwire_schemas::{Basis, ContextRole, Evidence, FactScope, Field, Figure, SourceId, Span};
use briefwire_tables::Label;
use briefwire_text::period::Period;
use briefwire_text::quantity::{format_money, nearest};
use chrono::NaiveDate;
use rust_decimal::Decimal;

use super::vocabulary::Measure;
use crate::calendar::Dated;
use crate::draft::{Draft, capitalise};
use crate::reading::Reading;

/// The strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Witness {
    Tagged,
    Statement,
    Registry,
    /// A workbook or data set that was given for the company.
    Data,
    Management,
    Outsider,
}

#[derive(Debug, Clone)]
pub(super) struct Found {
    pub figure: Figure,
    pub witness: Witness,
    pub source: SourceId,
    /// When it was last reported, as a later report restates an earlier one.
    pub reported: Option<NaiveDate>,
    /// What its last printed digit is worth.
    pub last_digit: Decimal,
    /// The row or sentence of each of its cells.
    pub quotes: Vec<Span>,
    pub context: Vec<(ContextRole, Span)>,
    pub speaker: Option<String>,
}

/// The group's own reported figure, from one printed number in base units.
pub(super) fn figure(
    measure: Field,
    label: &str,
    dated: Dated,
    value: Decimal,
    currency: &str,
    cell: Span,
) -> Figure {
    Figure {
        measure,
        label: label.to_owned(),
        scope: FactScope::Group,
        entity: None,
        period: dated.period,
        months: dated.months,
        end: dated.end,
        value: value.normalize(),
        currency: currency.to_owned(),
        basis: Basis::Reported,
        cells: vec![cell],
        scale: 1,
    }
}

/// Adds figures to those that are `known`. The first of each stands, unless a later one gives it
/// with more digits.
pub(super) fn most_exact(mut known: Vec<Found>, more: Vec<Found>) -> Vec<Found> {
    for new in more {
        match known.iter_mut().find(|old| old.is_same_slot(&new)) {
            Some(old) if old.agrees(&new) && new.last_digit < old.last_digit => *old = new,
            Some(_) => {}
            None => known.push(new),
        }
    }
    known
}

impl Found {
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

    pub fn draft(&self, document: &Reading) -> Option<Draft> {
        let figure = &self.figure;
        let measure = Measure::of(figure.measure)?;
        let evidence = self.quotes.iter().map(|quote| self.evidence(document, *quote)).collect();
        let draft = Draft::citing(measure.topic, sentence(figure, measure), evidence);
        Some(draft.figure(figure.clone()).dated(figure.end).speaker(self.speaker.as_deref()))
    }

    fn evidence(&self, document: &Reading, quote: Span) -> Evidence {
        let mut evidence = document.evidence(quote);
        evidence.context.retain(|part| part.role != ContextRole::Scale);
        for &(role, span) in self.context.iter().filter(|(_, span)| span.0 < span.1) {
            let holds = |outer: Span| outer.0 <= span.0 && span.1 <= outer.1;
            let is_shown = |part: &briefwire_schemas::ContextQuote| {
                holds(part.span)
                    && (role != ContextRole::Scale || part.span == span && part.role == role)
            };
            if !evidence.context.iter().any(is_shown)
                && (role == ContextRole::Scale || !holds(quote))
            {
                evidence.context.push(document.entry.context(role, span));
            }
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
    let is_plural = |words: &str| {
        words
            .split([',', '('])
            .next()
            .is_some_and(|it| it.trim_end().ends_with('s') && !it.contains(" from "))
    };
    let name = measure.negative_name.filter(|_| is_negative).unwrap_or(measure.name);
    match (figure.measure, &figure.entity) {
        (Field::SegmentRevenue, Some(segment))
            if says_revenue || lower.ends_with("income") || lower.starts_with("income") =>
        {
            (capitalise(segment), is_plural(&lower))
        }
        (Field::SegmentRevenue, Some(segment)) => (format!("Revenue from {segment}"), false),
        (Field::Revenue, _) if says_revenue && figure.cells.len() == 1 => {
            (capitalise(&lower), is_plural(&lower))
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
