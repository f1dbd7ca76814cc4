//! Fiscal periods and dates, as documents write them.

mod calendar;
mod order;
mod pieces;
mod time;

use std::fmt;
use std::str::FromStr;

use chrono::{Datelike, Days, Month, NaiveDate};
use regex::Captures;
use serde::{Deserialize, Serialize};

pub use self::calendar::Calendar;
pub use self::order::Order;
pub use self::pieces::{days, last_day_of, lengths, month_range, months_between, parts};
pub use self::time::Time;
use crate::Span;
use crate::prose::{after, before, span_of};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Period {
    FiscalYear(i32),
    /// Of a fiscal year.
    Quarter(i32, u8),
    /// Of a fiscal year.
    Half(i32, u8),
    Date(NaiveDate),
    Month(i32, u32),
    Year(i32),
}

impl Period {
    /// As prose has it: "fiscal 2025", "the second quarter of fiscal 2025", "31 January 2025".
    pub fn words(self) -> String {
        let ordinal = |n: u8| ORDINALS.get(usize::from(n).wrapping_sub(1)).unwrap_or(&"last");
        match self {
            Self::FiscalYear(year) => format!("fiscal {year}"),
            Self::Quarter(year, n) => format!("the {} quarter of fiscal {year}", ordinal(n)),
            Self::Half(year, n) => format!("the {} half of fiscal {year}", ordinal(n)),
            Self::Date(date) => date.format("%-d %B %Y").to_string(),
            Self::Month(year, month) => match Month::try_from(month as u8) {
                Ok(month) => format!("{} {year}", month.name()),
                Err(_) => year.to_string(),
            },
            Self::Year(year) => year.to_string(),
        }
    }

    /// The same fiscal period, one year earlier.
    pub fn year_before(self) -> Option<Self> {
        match self {
            Self::FiscalYear(year) => Some(Self::FiscalYear(year - 1)),
            Self::Quarter(year, quarter) => Some(Self::Quarter(year - 1, quarter)),
            Self::Half(year, half) => Some(Self::Half(year - 1, half)),
            _ => None,
        }
    }

    /// The fiscal year and quarter with which a quarter or a half ends.
    pub fn last_quarter(self) -> Option<(i32, u8)> {
        match self {
            Self::Quarter(year, quarter) => Some((year, quarter)),
            Self::Half(year, half) => Some((year, half * 2)),
            _ => None,
        }
    }

    /// The day that it names; a month counts as its first day.
    pub fn day(self) -> Option<NaiveDate> {
        match self {
            Self::Date(date) => Some(date),
            Self::Month(year, month) => NaiveDate::from_ymd_opt(year, month, 1),
            _ => None,
        }
    }

    /// The year that it is named for.
    pub fn year(self) -> i32 {
        match self {
            Self::Date(date) => date.year(),
            Self::FiscalYear(year)
            | Self::Quarter(year, _)
            | Self::Half(year, _)
            | Self::Month(year, _)
            | Self::Year(year) => year,
        }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FiscalYear(year) => write!(f, "FY{year}"),
            Self::Quarter(year, quarter) => write!(f, "FY{year}-Q{quarter}"),
            Self::Half(year, half) => write!(f, "FY{year}-H{half}"),
            Self::Date(date) => write!(f, "{date}"),
            Self::Month(year, month) => write!(f, "{year}-{month:02}"),
            Self::Year(year) => write!(f, "{year}"),
        }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0:?} is not a period: write FY2024, FY2024-Q2, 2024-01-31, 2024-01 or 2024")]
pub struct InvalidPeriod(String);

impl FromStr for Period {
    type Err = InvalidPeriod;

    /// Takes any spelling that [`find`] knows.
    fn from_str(text: &str) -> Result<Self, InvalidPeriod> {
        let text = text.trim();
        match find(text).as_slice() {
            [(period, span)] if *span == Span(0, text.len()) => Ok(*period),
            _ => Err(InvalidPeriod(text.to_owned())),
        }
    }
}

impl TryFrom<String> for Period {
    type Error = InvalidPeriod;

    fn try_from(text: String) -> Result<Self, InvalidPeriod> {
        text.parse()
    }
}

impl From<Period> for String {
    fn from(period: Period) -> Self {
        period.to_string()
    }
}

const ORDINALS: [&str; 4] = ["first", "second", "third", "fourth"];
pub const MONTH: &str = "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
/// A quarter or half, without its year.
pub const PART: &str = r"(?:q[1-4]|[1-4]q|h[12]|[12]h|(?:first|second|third|fourth|1st|2nd|3rd|4th)[\s-](?:fiscal\s)?(?:quarter|half))";
const FISCAL: &str =
    r"(?:(?:full[\s-]year\s)?(?:fy|fiscal(?:[\s-]year)?)|financial\syear|full[\s-]year)";
const YEAR: &str = "(?:1[89]|20)[0-9][0-9]";

/// Every period that `text` names, in order. Of 03/04/2025 that is only the year.
pub fn find(text: &str) -> Vec<(Period, Span)> {
    find_in(text, Order::Open)
}

/// [`find`] in a document that writes its dates in this `order`.
pub fn find_in(text: &str, order: Order) -> Vec<(Period, Span)> {
    // Alternatives are tried in order, so each longer spelling precedes the ones inside it.
    let spellings = pattern!(
        r"(?ix)\b(?:
          (?<part_first>{PART}(?:,?\s(?:of\s)?|-)?{FISCAL}\s?['’]?(?:{YEAR}|[0-9]{{2}})
            | {PART}(?:,?\s(?:of\s)?|-){YEAR} | (?:q[1-4]|[1-4]q|[12]h)(?:(?:\s?['’]|-)[0-9]{{2}}|{YEAR}) | (?:[1-4]q|[12]h)[0-9]{{2}})
        | (?<year_first>(?:{FISCAL}\s?['’]?(?:{YEAR}|[0-9]{{2}})|{YEAR})[\s-]?{PART})
        | (?<fiscal>{FISCAL}\s?['’]?(?:{YEAR}(?:[/-][0-9]{{2}}|/{YEAR})?|[0-9]{{2}}) | {YEAR}\s(?:fiscal|financial)\syear)
        | (?<iso>{YEAR}/[01][0-9]/[0-3][0-9] | {YEAR}-[01][0-9](?:-[0-3][0-9](?:t[0-9:.]+(?:z|[+-][0-9:]+)?)?)?)
        | (?<named>{MONTH}\.?\s+[0-9]{{1,2}}(?:st|nd|rd|th)?(?:\s?,\s*|\s+){YEAR}
            | (?:[0-9]{{1,2}}(?:st|nd|rd|th|\.)?[\s-](?:(?:day\s)?of\s)?)?{MONTH}\.?,?[\s-](?:of\s)?{YEAR})
        | (?<slashed>[0-9]{{1,2}}/[0-9]{{1,2}}/(?:{YEAR}|[0-9]{{2}}) | [0-9]{{1,2}}\.[0-9]{{1,2}}\.{YEAR})
        | (?<split>{YEAR}(?:/{YEAR}|[/–-][0-9]{{2}}))
        | {YEAR}(?-i:A)?
        )\b"
    );
    let read = |found: Captures| {
        let span = span_of(found.get(0)?);
        Some((parse(&found, text, span, order)?, span))
    };
    spellings.captures_iter(text).filter_map(read).collect()
}

/// Every day that `text` names, in order.
pub fn dates(text: &str) -> impl Iterator<Item = NaiveDate> + use<> {
    dates_in(text, Order::Open)
}

/// [`dates`] in a document that writes them in this `order`.
pub fn dates_in(text: &str, order: Order) -> impl Iterator<Item = NaiveDate> + use<> {
    find_in(text, order).into_iter().filter_map(|(period, _)| match period {
        Period::Date(date) => Some(date),
        _ => None,
    })
}

fn parse(found: &Captures, text: &str, span: Span, order: Order) -> Option<Period> {
    let written = span.of(text);
    let is = |name| found.name(name).is_some();
    if is("part_first") || is("year_first") {
        // In "FY24Q2" the part is "Q2", though "4Q" comes first.
        let part = if is("part_first") { pattern!("(?i){PART}") } else { pattern!("(?i){PART}$") };
        let part = part.find(written)?;
        let year = *numbers(&written.replacen(part.as_str(), " ", 1)).last()?;
        return part_of(part.as_str(), full_year(year));
    }
    let numbers = numbers(written);
    let date = |year, month, day| NaiveDate::from_ymd_opt(year, month, day).map(Period::Date);
    match *numbers.as_slice() {
        [.., year] if is("fiscal") => Some(Period::FiscalYear(full_year(year))),
        // "2023/24" is named for the year that it ends in.
        [first, second] if is("split") && second % 100 == (first + 1) % 100 => {
            Some(Period::FiscalYear(first as i32 + 1))
        }
        [year, month @ 13..=99] if is("iso") && month == (year + 1) % 100 => {
            Some(Period::FiscalYear(year as i32 + 1))
        }
        [year, month, day, ..] if is("iso") => date(year as i32, month, day),
        [year, month @ 1..=12] if is("iso") => Some(Period::Month(year as i32, month)),
        [day, year] if is("named") => date(year as i32, month_in(written)?, day),
        [year] if is("named") => Some(Period::Month(year as i32, month_in(written)?)),
        [day, month, year] if written.contains('.') => date(full_year(year), month, day),
        [first, second, year] => {
            let slashed = [first, second, year];
            let day = Order::Open.read(slashed).or(order.read(slashed)).map(Period::Date);
            day.or(order::is_date(slashed).then(|| Period::Year(full_year(year))))
        }
        [year, ..] if !is_amount(text, span) => Some(Period::Year(year as i32)),
        _ => None,
    }
}

/// The quarter or half of `year` that `part`, a match of [`PART`], names.
pub fn part_of(part: &str, year: i32) -> Option<Period> {
    let part = part.to_lowercase();
    let spelled = ORDINALS.iter().position(|ordinal| part.starts_with(ordinal));
    let number = spelled.map(|index| index as u32 + 1).or(numbers(&part).first().copied())? as u8;
    let is_half = part.ends_with("half") || (part.len() == 2 && part.contains('h'));
    Some(if is_half { Period::Half(year, number) } else { Period::Quarter(year, number) })
}

fn numbers(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// The number of the first month that `text` names.
pub fn month_in(text: &str) -> Option<u32> {
    let name = pattern!(r"(?i)\b{MONTH}\b").find(text)?.as_str().get(..3)?;
    Some(name.parse::<Month>().ok()?.number_from_month())
}

fn full_year(year: u32) -> i32 {
    (match year {
        0..70 => 2000 + year,
        70..100 => 1900 + year,
        _ => year,
    }) as i32
}

/// Whether four digits are money or a count, as in "$2000" and "2000 employees".
fn is_amount(text: &str, span: Span) -> bool {
    pattern!(r"(?:[$€£¥₹]\s?|[0-9]\.|(?:USD|EUR|GBP)\s|(?i:about|over|than|nearly|approximately)\s)$")
        .is_match(before(text, span.0, 16))
        || pattern!(
            r"^(?:\.[0-9]|[%+]|\s(?:employees|people|staff|customers|users|seats|stores|companies|reviews|million|billion|USD|EUR|GBP)\b)"
        )
        .is_match(after(text, span.1, 16))
}

/// A year of 52 or 53 weeks may end a few days into the month after the one that it is named for.
fn nominal_month(end: NaiveDate) -> NaiveDate {
    end.checked_sub_days(Days::new(10)).unwrap_or(end)
}

/// The month that a year or quarter which ends on `end` is said to end in.
pub fn month_of_end(end: NaiveDate) -> u32 {
    nominal_month(end).month()
}

/// The fiscal year that ends on `end`, named for the calendar year in which it ends.
pub fn fiscal_year(end: NaiveDate) -> i32 {
    nominal_month(end).year()
}

/// The fiscal year and quarter that end on `end`.
pub fn fiscal_quarter(end: NaiveDate, fiscal_year_end_month: u32) -> (i32, u8) {
    let end = nominal_month(end);
    let months_in = (end.month() + 12 - fiscal_year_end_month % 12) % 12;
    let quarter = match (months_in + 1) / 3 {
        0 => 4,
        quarter => quarter,
    };
    let closing_month = end.month0() + (4 - quarter) * 3;
    (end.year() + (closing_month / 12) as i32, quarter as u8)
}
