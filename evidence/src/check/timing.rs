//! Which period a figure belongs to, and whether two ways of naming a period agree.

use briefwire_schemas::{Span, Target};
use briefwire_text::period::{self, PART, Period, fiscal_quarter, fiscal_year, lengths, part_of};
use briefwire_text::prose::{after, before, overlap, span_of};
use briefwire_text::quantity::Quantity;
use chrono::{Datelike, NaiveDate};

/// A period as a text gives it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum When {
    /// With its length in months where a date alone would not show it: "six months ended 30 June".
    Named(Period, Option<u32>),
    /// "Q4" or "the full year": a length, and perhaps which quarter or half, but no year.
    Unnamed { months: u32, part: Option<u8> },
    /// "A year earlier", "up from".
    Earlier,
}

impl When {
    pub fn period(self) -> Option<Period> {
        match self {
            Self::Named(period, _) => Some(period),
            _ => None,
        }
    }

    pub fn words(self) -> String {
        match self {
            Self::Named(Period::Date(end), Some(months)) => {
                format!("the {months} months to {}", Period::Date(end).words())
            }
            Self::Named(period, Some(months)) if months != 12 => {
                format!("{months} months of {}", period.words())
            }
            Self::Named(period, _) => period.words(),
            Self::Unnamed { months: 3, part: Some(quarter) } => format!("Q{quarter}"),
            Self::Unnamed { months, .. } => format!("a period of {months} months"),
            Self::Earlier => "an earlier period".to_owned(),
        }
    }

    pub fn months(self) -> Option<u32> {
        match self {
            Self::Named(_, Some(months)) | Self::Unnamed { months, .. } => Some(months),
            Self::Named(Period::FiscalYear(_), None) => Some(12),
            Self::Named(Period::Half(..), None) => Some(6),
            Self::Named(Period::Quarter(..), None) => Some(3),
            Self::Named(..) | Self::Earlier => None,
        }
    }

    fn part(self) -> Option<u8> {
        match self {
            Self::Named(Period::Quarter(_, part) | Period::Half(_, part), _) => Some(part),
            Self::Unnamed { part, .. } => part,
            _ => None,
        }
    }
}

/// The target's fiscal calendar.
#[derive(Debug, Clone, Copy)]
pub(super) struct Calendar {
    /// The month in which its year ends, where that is known.
    last_month: Option<u32>,
    /// 1 where a year is named for the calendar year in which it starts.
    lag: i32,
}

impl Calendar {
    pub fn of(target: &Target) -> Self {
        let lag = target.names_fiscal_year_by_start.into();
        Self { last_month: target.fiscal_year_end_month, lag }
    }

    /// The fiscal year, as the target names it, and the quarter that end on `end`.
    pub fn quarter(self, end: NaiveDate) -> Option<(i32, u8)> {
        let (year, quarter) = fiscal_quarter(end, self.last_month?);
        Some((year - self.lag, quarter))
    }

    /// Whether a text that names `stated` has thereby named `claimed`, or a period around it.
    pub fn implies(self, stated: Period, claimed: Period) -> bool {
        use Period::*;
        match (stated, claimed) {
            _ if stated == claimed => true,
            (Date(date), Month(year, month)) => (date.year(), date.month()) == (year, month),
            (Date(date), Year(year)) => year == date.year() || year == fiscal_year(date) - self.lag,
            (Date(date), FiscalYear(year)) => match self.quarter(date) {
                Some((named, _)) => named == year,
                None => fiscal_year(date) - self.lag == year,
            },
            (Date(date), Quarter(year, quarter)) => self.ends_quarter(date, year, quarter),
            (Date(date), Half(year, half)) => self.ends_quarter(date, year, half * 2),
            (Month(year, month), FiscalYear(_) | Quarter(..)) => {
                NaiveDate::from_ymd_opt(year, month, 28)
                    .is_some_and(|end| self.implies(Date(end), claimed))
            }
            (_, Year(year) | FiscalYear(year)) => stated.year() == year,
            _ => false,
        }
    }

    /// The month in which `period` ends, if it is a quarter.
    pub fn last_month_of(self, period: Period) -> Option<Period> {
        let Period::Quarter(year, quarter) = period else { return None };
        let months =
            (year + self.lag) * 12 + self.last_month? as i32 - 1 - 3 * (4 - i32::from(quarter));
        Some(Period::Month(months / 12, (months % 12) as u32 + 1))
    }

    fn ends_quarter(self, date: NaiveDate, year: i32, quarter: u8) -> bool {
        // With no known calendar, the quarter's own number says when the year must end.
        let month = (date - chrono::Days::new(10)).month();
        let implied = (month + 3 * (4 - u32::from(quarter.min(4))) - 1) % 12 + 1;
        fiscal_quarter(date, self.last_month.unwrap_or(implied)) == (year + self.lag, quarter)
    }

    /// Whether a figure that is for `stated` may be said to be for `claimed`. `latest` is the period
    /// that the text reports on.
    pub fn agree(self, stated: When, claimed: When, latest: Option<Period>) -> bool {
        let lengths = stated.months().zip(claimed.months());
        let parts = stated.part().zip(claimed.part());
        if lengths.is_some_and(|(a, b)| a != b) || parts.is_some_and(|(a, b)| a != b) {
            return false;
        }
        match (stated, claimed) {
            (When::Earlier, When::Named(period, _)) => {
                latest.is_none_or(|latest| !self.implies(latest, period))
            }
            (_, When::Named(Period::Year(_), None)) if stated.months().is_some_and(|m| m != 12) => {
                false
            }
            (When::Named(a, _), When::Named(b, _)) => self.implies(a, b) || self.implies(b, a),
            _ => true,
        }
    }
}

/// Every mention of a period in one sentence, in order.
pub(super) fn marks(sentence: &str) -> Vec<(When, Span)> {
    let mut marks: Vec<(When, Span)> = Vec::new();
    for (period, span) in period::find(sentence) {
        let left = before(sentence, span.0, 48);
        let joins = |gap: &str| {
            pattern!(
                r"(?i)^(?: period)?,? (?:(?:that |which )?end(?:ed|ing)(?: on| in)?|to|of)\s+$"
            )
            .is_match(gap)
        };
        let length = lengths(left).pop().filter(|(_, at)| joins(Span(at.1, left.len()).of(left)));
        let start = length.map_or(span.0, |(_, at)| span.0 - left.len() + at.0);
        marks.push((When::Named(period, length.map(|(months, _)| months)), Span(start, span.1)));
    }
    let unnamed = pattern!(
        r"(?ix)\b(?: (?<earlier>(?:a|one)\syear\s(?:ago|earlier|before)|(?:prior|previous|last)[\s-](?:fiscal\s)?(?:year|quarter)|year[\s-](?:ago|earlier|before))
        | (?<part>{PART}) | (?<quarter>(?:this|the)\squarter|quarterly) | (?<year>full[\s-](?:fiscal\s)?year|for\sthe\s(?:fiscal\s)?year|(?:annual|yearly)\s(?:revenue|sales|net|profit))
        | (?:first|the)\s(?:(?<half>six)|nine)\smonths )\b"
    );
    for found in unnamed.captures_iter(sentence) {
        let Some(span) = found.get(0).map(span_of) else { continue };
        let part = found.name("part").and_then(|part| part_of(part.as_str(), 0));
        let length = [("quarter", 3), ("year", 12), ("half", 6)]
            .into_iter()
            .find(|(name, _)| found.name(name).is_some());
        let when = match part {
            Some(Period::Quarter(_, part)) => When::Unnamed { months: 3, part: Some(part) },
            Some(Period::Half(_, part)) => When::Unnamed { months: 6, part: Some(part) },
            _ if found.name("earlier").is_some() => When::Earlier,
            _ => When::Unnamed { months: length.map_or(9, |(_, months)| months), part: None },
        };
        if !marks.iter().any(|(_, named)| overlap(*named, span)) {
            marks.push((when, span));
        }
    }
    marks.sort_by_key(|(_, span)| *span);
    marks
}

/// The period that `sentence` gives the quantity at `index`, if it gives one.
pub(super) fn period_of(
    sentence: &str,
    marks: &[(When, Span)],
    quantities: &[Quantity],
    index: usize,
) -> Option<When> {
    let quantity = quantities.get(index)?;
    let peers: Vec<Span> =
        quantities.iter().filter(|q| q.unit == quantity.unit).map(|q| q.span).collect();
    if sentence.contains("respectively")
        && marks.len() > 1
        && peers.len().is_multiple_of(marks.len())
    {
        let place = peers.iter().position(|span| *span == quantity.span)?;
        return marks.get(place % marks.len()).map(|(when, _)| *when);
    }
    // "In 2023 and 2022 it was $5 million" gives the one figure to both.
    if let ([(_, first), (_, second)], 1) = (marks, peers.len())
        && Span(first.1, second.0).of(sentence) == " and "
    {
        return None;
    }
    let is_baseline = |at: usize| {
        pattern!(r"(?i)\b(?:from|compared (?:to|with)|versus|vs\.?|against|than|since|over)(?: the| about| approximately| an?)?(?: same (?:period|quarter) (?:in|of))? $")
            .is_match(before(sentence, at, 48))
    };
    let next_peer =
        peers.iter().find(|span| span.0 > quantity.span.0).map_or(sentence.len(), |span| span.0);
    let opens_range =
        matches!(Span(quantity.span.1, next_peer).of(sentence).trim(), "to" | "-" | "–")
            && !before(sentence, quantity.span.0, 5).eq_ignore_ascii_case("from ");
    if opens_range && next_peer < sentence.len() {
        return period_of(sentence, marks, quantities, index + 1);
    }
    let following = marks
        .iter()
        .find(|(_, span)| span.0 >= quantity.span.1 && span.1 <= next_peer && !is_baseline(span.0))
        // In "640 (2024: 590)" the year is the second figure's.
        .filter(|(_, span)| {
            before(sentence, span.0, 1) != "(" || after(sentence, span.1, 1) != ":"
        });
    let gap = following.map(|(_, span)| Span(quantity.span.1, span.0).of(sentence));
    let breaks = pattern!(r"(?i)[,;:]|\b(?:and|with|while|but|up|down|which)\b");
    if gap.is_some_and(|gap| gap.len() <= 60 && !breaks.is_match(gap)) {
        return following.map(|(when, _)| *when);
    }
    let left = before(sentence, quantity.span.0, 40);
    let compared = pattern!(
        r"(?i)\b(?:(?:up|down|rose|grew|fell|increased?|decreased?|%),? from|compared (?:to|with)|versus|vs\.?)(?: about| approximately)? $"
    );
    let possessive = pattern!(r"(?i)\b(?:last|previous|prior) (?:year|quarter)['’]s $");
    if compared.is_match(left) || possessive.is_match(left) {
        return Some(When::Earlier);
    }
    if is_baseline(quantity.span.0) && !left.ends_with("than ") && !left.ends_with("over ") {
        return None;
    }
    let mut preceding = marks.iter().rev().filter(|(when, span)| {
        span.1 <= quantity.span.0
            && !is_baseline(span.0)
            && *when != When::Earlier
            && !dates_something_else(sentence, *span)
    });
    let only_figure = following.filter(|(when, span)| {
        peers.len() == 1 && *when != When::Earlier && !dates_something_else(sentence, *span)
    });
    preceding.next().or(only_figure).map(|(when, _)| *when)
}

/// "Founded in 2012" and "a March 2025 report" do not date the figures of their sentence.
pub(super) fn dates_something_else(sentence: &str, span: Span) -> bool {
    dates_founding(sentence, span)
        || pattern!(r"(?i)\b(?:published|dated|filed|launched|joined|said|wrote)(?: in| on)? $").is_match(before(sentence, span.0, 24))
        || pattern!(r"(?i)^(?: [a-z'’-]+){{0,2}} (?:filing|report|article|guide|call|release|post|record|profile)\b")
            .is_match(after(sentence, span.1, 48))
}

pub(super) fn dates_founding(sentence: &str, span: Span) -> bool {
    pattern!(r"(?i)\b(?:founded|established|incorporated|formed)\b[^0-9;]*$")
        .is_match(before(sentence, span.0, 40))
}

/// The period of the data record that holds `at`, from its start and end dates.
pub(super) fn record_period(data: &str, at: usize) -> Option<When> {
    let start = Span(0, at).of(data).rfind(['{', '}']).unwrap_or(0);
    let end = Span(at, data.len()).of(data).find(['{', '}']).map_or(data.len(), |end| at + end);
    let record = Span(start, end).of(data);
    let date = |key: &regex::Regex| key.captures(record)?[1].parse::<NaiveDate>().ok();
    let last = date(pattern!(r#"(?i)\b(?:period_?)?end(?:_?date)?"?:\s*["']?([0-9-]{{10}})"#))?;
    let first = date(pattern!(r#"(?i)\b(?:period_?)?start(?:_?date)?"?:\s*["']?([0-9-]{{10}})"#));
    let months = first.map(|first| ((last - first).num_days() as f64 / 91.3).round() as u32 * 3);
    Some(When::Named(Period::Date(last), months))
}
