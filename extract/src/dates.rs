//! Dates in sentences, and the period that a report covers.

use briefwire_schemas::Span;
use briefwire_text::period::{self, Period};
use chrono::NaiveDate;

use crate::pattern::{pattern, within};

/// The first day or month that `text` names; a month counts as its first day.
pub(crate) fn stated(text: &str) -> Option<NaiveDate> {
    period::find(text).into_iter().find_map(|(period, _)| match period {
        Period::Date(date) => Some(date),
        Period::Month(year, month) => NaiveDate::from_ymd_opt(year, month, 1),
        _ => None,
    })
}

/// The first calendar year that `text` names.
pub(crate) fn year(text: &str) -> Option<i32> {
    pattern!(r"\b(?:1[6-9]|20)\d\d\b").find(text)?.as_str().parse().ok()
}

/// The last year in which an undated text says that something happened.
pub(crate) fn latest_year(text: &str) -> Option<i32> {
    pattern!(r"\b(?:In|On) (?:<MONTH> (?:\d+, )?)?20\d\d")
        .find_iter(text)
        .filter_map(|found| year(found.as_str()))
        .max()
}

/// A year of two or four digits.
pub(crate) fn full_year(digits: &str) -> Option<i32> {
    digits.parse().ok().map(|year: i32| if year < 100 { 2000 + year } else { year })
}

pub(crate) fn month_number(name: &str) -> Option<u32> {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let name = name.to_lowercase();
    MONTHS.iter().zip(1..).find(|(month, _)| name.starts_with(**month)).map(|(_, number)| number)
}

/// The quarter that `text` names without its year: "Q3", "the third quarter".
pub(crate) fn quarter(text: &str) -> Option<u8> {
    let found = pattern!(r"(?i)\bQ([1-4])\b|\b(first|second|third|fourth)[ -](?:fiscal )?quarter")
        .captures(text)?;
    match found.get(1).or(found.get(2))?.as_str().to_lowercase().as_str() {
        "1" | "first" => Some(1),
        "2" | "second" => Some(2),
        "3" | "third" => Some(3),
        _ => Some(4),
    }
}

/// The fiscal year and quarter that a call or release reports, and the words that say so.
pub(crate) fn reported(text: &str) -> Option<(i32, u8, Span)> {
    let opening = text.get(..text.floor_char_boundary(1500))?;
    let found = pattern!(
        r"(?i)\b(?:Q[1-4]|(?:first|second|third|fourth)[ -]quarter)(?: and| &)?",
        r"(?: of)?(?: full[ -]year)?(?: fiscal| FY)?(?: year)? ?",
        r"(?P<year>20\d\d\b|\d\d\b)",
        r"|\b(?:fiscal|FY) ?(?:year )?(?P<first>20\d\d|\d\d) (?:Q[1-4]|(?:first",
        r"|second|third|fourth)[ -]quarter)"
    )
    .captures(opening)?;
    let year = full_year(found.name("year").or(found.name("first"))?.as_str())?;
    let whole = found.get_match();
    Some((year, quarter(whole.as_str())?, within(Span(0, 0), whole)))
}

/// Orders fiscal periods in time; a year comes after its fourth quarter, and its first half apart.
pub(crate) fn order(period: &Period) -> (i32, u8) {
    match *period {
        Period::Quarter(year, quarter) => (year, quarter),
        Period::FiscalYear(year) => (year, 5),
        Period::Half(year, 1) => (year, 6),
        _ => (0, 0),
    }
}

pub(crate) fn month_of(date: NaiveDate) -> Period {
    Period::Month(chrono::Datelike::year(&date), chrono::Datelike::month(&date))
}

/// The words before "up from …" and the like, whose figures and dates are of another time.
pub(crate) fn before_comparison(text: &str) -> &str {
    let comparison = pattern!(r",? \(?(?:(?:up|down) from|(?:as )?compared (?:to|with)|versus) ");
    comparison.split(text).next().unwrap_or(text)
}

/// A sentence without its aside on when the company began, which dates nothing else in it.
pub(crate) fn without_founding(text: &str) -> std::borrow::Cow<'_, str> {
    pattern!(r"(?i)\b(?:(?:founded|founding|launch(?:ed)?|started|established) in|since) (?:<MONTH> )?\d{4}")
        .replace_all(text, "")
}
