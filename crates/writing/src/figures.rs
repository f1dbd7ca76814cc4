//! Numeric facts side by side: a period against the one a year before, a price against its last.

mod prices;
mod series;
mod splits;

use briefwire_domain::{ClaimId, Fact, Field};
use briefwire_text::period::Period;
use briefwire_text::quantity::{self, format_count, format_money};
use chrono::NaiveDate;

pub use self::splits::{BY_SEGMENT, Split};
use crate::fact_base::{FactBase, period};

/// The days between the ends of two years of twelve months, or of 52 or 53 weeks.
const A_YEAR_APART: std::ops::RangeInclusive<i64> = 350..=380;

/// A fact whose value is a number.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub fact: &'a Fact,
    pub value: f64,
    period: Option<Period>,
    /// Its source says "$41.5 billion", where a statement would give every million.
    is_rounded: bool,
}

/// A year, half or quarter. Later ones are greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FiscalPeriod {
    pub year: i32,
    /// Of the fiscal year, from 1 to 12.
    pub last_month: u8,
    pub months: u8,
}

/// A figure with the one that it is fairly compared to.
#[derive(Clone, Copy)]
pub struct Trend<'a> {
    pub now: Figure<'a>,
    pub before: Option<Figure<'a>>,
}

impl<'a> Figure<'a> {
    pub fn of(fact: &'a Fact) -> Option<Self> {
        Some(Self { fact, value: fact.value.number()?, period: period(fact), is_rounded: false })
    }

    pub fn claim(self) -> ClaimId {
        self.fact.claim.clone()
    }

    /// The segment or plan; empty for the group's own figure.
    pub fn qualifier(self) -> &'a str {
        self.fact.qualifier.as_deref().unwrap_or_default()
    }

    pub fn currency(self) -> Option<&'a str> {
        self.fact.currency()
    }

    /// Such as "$41.5 billion" or "1,200".
    pub fn amount(self) -> String {
        match self.currency() {
            Some(currency) => format_money(self.value, currency),
            None => format_count(self.value),
        }
    }

    /// Such as " per user per month"; empty for a plain amount.
    pub fn cadence(self) -> String {
        let unit = self.fact.full_unit().unwrap_or_default();
        unit.split('/').skip(1).map(|per| format!(" per {per}")).collect()
    }

    /// Such as "fiscal 2025".
    pub fn when(self) -> Option<String> {
        let words = self.period?.words();
        let end = if self.is_closing_balance() { "end of " } else { "" };
        Some(format!("{end}{}", words.trim_start_matches("the ")))
    }

    fn is_closing_balance(self) -> bool {
        self.fact.field.is_balance() && self.fiscal_period().is_some()
    }

    /// Such as " in fiscal 2025"; empty for an undated figure.
    pub fn during(self) -> String {
        match self.period {
            Some(date @ Period::Date(_)) => format!(" as of {}", date.words()),
            Some(other) if self.is_closing_balance() => format!(" at the end of {}", other.words()),
            Some(other) => format!(" in {}", other.words()),
            None => String::new(),
        }
    }

    pub fn fiscal_period(self) -> Option<FiscalPeriod> {
        let (year, number, months) = match self.period? {
            Period::FiscalYear(year) | Period::Year(year) => (year, 1, 12),
            Period::Half(year, half) => (year, half, 6),
            Period::Quarter(year, quarter) => (year, quarter, 3),
            _ => return None,
        };
        Some(FiscalPeriod { year, last_month: number.saturating_mul(months), months })
    }

    /// The day of a balance.
    pub fn day(self) -> Option<NaiveDate> {
        match self.period? {
            Period::Date(date) => Some(date),
            _ => None,
        }
    }

    pub fn is_third_party(self) -> bool {
        self.fact.basis.as_ref().is_some_and(|basis| basis.starts_with("third"))
    }

    fn is_like(self, other: Self) -> bool {
        self.fact.full_unit() == other.fact.full_unit()
            && self.qualifier().eq_ignore_ascii_case(other.qualifier())
    }
}

impl<'a> Trend<'a> {
    pub fn alone(now: Figure<'a>) -> Self {
        Self { now, before: None }
    }

    /// In percent. There is none from a loss or to one.
    pub fn change(self) -> Option<f64> {
        let before = self.before?.value;
        (before > 0.0 && self.now.value > 0.0).then(|| (self.now.value / before - 1.0) * 100.0)
    }

    /// The amount of the change, without its sign.
    pub fn difference(self) -> Option<f64> {
        Some((self.now.value - self.before?.value).abs())
    }

    /// The size of the change. A rate from a rounded figure has no decimal to show.
    pub fn rate(self) -> Option<String> {
        let change = self.change()?;
        let is_rough = self.now.is_rounded || self.before?.is_rounded;
        Some(percent(if is_rough && change.abs() >= 1.0 { change.round() } else { change }))
    }

    pub fn formula(self) -> Option<String> {
        Some(format!("({} / {} - 1) * 100", self.now.value, self.before?.value))
    }

    pub fn claims(self) -> Vec<ClaimId> {
        let mut claims = vec![self.now.claim()];
        claims.extend(self.before.map(Figure::claim).filter(|id| id != &self.now.fact.claim));
        claims
    }
}

/// A percentage without its sign. Small ones keep a decimal.
pub fn percent(value: f64) -> String {
    let digits = format!("{:.*}", usize::from(value.abs() < 9.95), value.abs());
    format!("{}%", digits.trim_end_matches(".0"))
}

/// The trend that rose most, or with a negative `sign` fell most.
pub fn steepest<'a>(trends: &[Trend<'a>], sign: f64) -> Option<(Trend<'a>, f64)> {
    let changes = trends.iter().filter_map(|trend| Some((*trend, trend.change()?)));
    changes.filter(|(_, c)| c * sign >= 1.0).max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
}

impl<'a> FactBase<'a> {
    /// The best claim's first.
    fn figures(&self, field: Field) -> Vec<Figure<'a>> {
        let figures = self.facts(field).into_iter().filter_map(Figure::of);
        figures.map(|figure| Figure { is_rounded: self.is_rounded(figure), ..figure }).collect()
    }

    /// Whether its best quote gives it to three digits at most.
    fn is_rounded(&self, figure: Figure) -> bool {
        let evidence = self.claim(&figure.fact.claim).and_then(|claim| claim.evidence.first());
        let mut quoted = evidence.into_iter().flat_map(|evidence| quantity::find(&evidence.quote));
        quoted.any(|q| {
            q.scaled && (q.value - figure.value).abs() < 1.0 && q.precision * 1e3 > q.value
        })
    }

    pub fn date_of(&self, figure: Figure) -> Option<NaiveDate> {
        self.date(self.claim(&figure.fact.claim)?)
    }

    /// With the like figure of a year before: one currency, one length, and one kind of witness.
    fn year_on_year(&self, now: Figure<'a>, all: &[Figure<'a>]) -> Trend<'a> {
        let end = |figure: Figure| figure.day().or_else(|| self.claim(&figure.fact.claim)?.as_of);
        let wanted = now
            .fiscal_period()
            .map(|fiscal_period| FiscalPeriod { year: fiscal_period.year - 1, ..fiscal_period });
        let is_before = |other: &Figure| {
            let days = end(now).zip(end(*other)).map(|(now, then)| (now - then).num_days());
            match days {
                // Two results that bear one date bear that of their document.
                None | Some(0) => wanted.is_some() && other.fiscal_period() == wanted,
                Some(days) => other.fiscal_period() == wanted && A_YEAR_APART.contains(&days),
            }
        };
        let is_fair =
            |other: &Figure| other.is_like(now) && other.is_third_party() == now.is_third_party();
        Trend { now, before: all.iter().copied().filter(is_fair).find(is_before) }
    }
}

/// The first of each segment or plan.
fn distinct<'a>(figures: impl Iterator<Item = Figure<'a>>) -> Vec<Figure<'a>> {
    let mut kept: Vec<Figure> = Vec::new();
    for figure in figures {
        if !kept.iter().any(|other| other.is_like(figure)) {
            kept.push(figure);
        }
    }
    kept
}
