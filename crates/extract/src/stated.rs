//! The amounts and dates that a sentence states, with the words around them.

use briefwire_domain::SourceType;
use briefwire_text::period::{self, Period};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::quantity::{self, format_money};
use briefwire_text::{Span, currency};
use chrono::{Datelike, NaiveDate};

use crate::reading::Reading;

pub(crate) const HEDGES: Phrases = "over|more than|about|nearly|almost|approximately|around|\
    roughly|some";
/// The figures and dates after these are of another time.
pub(crate) const COMPARISONS: Phrases = "up from|down from|compared to|compared with|versus";

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Money {
    pub value: f64,
    /// The ISO code.
    pub currency: String,
}

impl Money {
    pub fn words(&self) -> String {
        format_money(self.value, &self.currency)
    }
}

/// An amount in a sentence.
pub(crate) struct Amount<'t> {
    pub money: Money,
    pub before: &'t str,
    pub after: &'t str,
    /// The words since the amount before it, and those up to the next.
    pub lead: &'t str,
    pub terms: &'t str,
}

/// Every amount of money in `text`. A bare `$` is `local`, if that is a dollar.
pub(crate) fn amounts<'t>(text: &'t str, local: Option<&str>) -> Vec<Amount<'t>> {
    let found = quantity::money(text, local);
    let amount = |(at, this): (usize, &quantity::Quantity)| {
        let currency = this.currency()?.to_owned();
        let (before, after) = text.around(this.span);
        let start = found.get(at.wrapping_sub(1)).map_or(0, |earlier| earlier.span.1);
        let end = found.get(at + 1).map_or(text.len(), |next| next.span.0);
        let (lead, terms) = (Span(start, this.span.0).of(text), Span(this.span.1, end).of(text));
        Some(Amount { money: Money { value: this.value, currency }, before, after, lead, terms })
    };
    found.iter().enumerate().filter_map(amount).collect()
}

/// The amount in a cell or field, whose currency and scale may stand in its `label`.
pub(crate) fn money(text: &str, label: &str, local: Option<&str>) -> Option<Money> {
    let named = currency::find(label).next().and_then(|at| currency::code(at.of(label), local));
    let number = quantity::find_in(text, named.or(local)).into_iter().next()?;
    let scale = quantity::table_scale(label).filter(|_| !number.scaled).unwrap_or(1.0);
    let currency = number.currency().or(named.filter(|_| number.span == Span(0, text.len())))?;
    Some(Money { value: number.times(scale).value, currency: currency.to_owned() })
}

/// "over ", if the words `before` a figure end with it, or nothing.
pub(crate) fn hedge(before: &str) -> String {
    let rest = before.short_of(HEDGES);
    let hedge = before.get(rest.len()..).unwrap_or_default().trim().to_lowercase();
    if hedge.is_empty() { hedge } else { hedge + " " }
}

impl<'a> Reading<'a> {
    /// The currency that a bare sign stands for.
    pub fn currency(&self) -> Option<&'a str> {
        self.entry.source.currency.as_deref()
    }

    /// Its date, unless it is a page that is kept up for years.
    pub fn published(&self) -> Option<NaiveDate> {
        self.date.filter(|_| self.kind != SourceType::Encyclopedia)
    }

    /// When `words` hold: the period that they name, or the day on which it was published.
    pub fn period(&self, words: &str) -> Option<Period> {
        period(words, self.order).or(self.published().map(Period::Date))
    }
}

/// The first period of `text` that dates what it tells: "founded in 2014" dates nothing else.
pub(crate) fn period(text: &str, order: period::Order) -> Option<Period> {
    const ORIGINS: Phrases = "founded in|founding in|launched in|started in|established in|since";
    let dates = |(period, span)| (!text.around(span).0.closes_with(ORIGINS)).then_some(period);
    period::find_in(text, order).into_iter().find_map(dates)
}

/// A day counts as its month.
pub(crate) fn to_month(period: Period) -> Period {
    period.day().map_or(period, |date| Period::Month(date.year(), date.month()))
}

/// " as of March 2025", " in 2025", or words that say that there is no date.
pub(crate) fn when(period: Option<Period>) -> String {
    match period.map(to_month) {
        Some(month @ Period::Month(..)) => format!(" as of {}", month.words()),
        Some(period) => format!(" in {}", period.words()),
        None => ", according to an undated source".to_owned(),
    }
}
