//! The pieces that a table's header spreads a period over: its length, its last day, its months.

use chrono::NaiveDate;

use super::{MONTH, PART, month_in};
use crate::prose::span_of;
use crate::{Span, quantity};

/// The length in months that words such as "Three Months Ended", "52 weeks" or "9M" give.
pub fn lengths(text: &str) -> Vec<(u32, Span)> {
    let phrases = pattern!(
        r"(?ix)\b(?: (?<count>[0-9]{{1,2}}|(?:[a-z]+ty[\s-])?[a-z]{{3,9}})[\s-](?:(?<months>months?)|weeks?)
            | (?-i:(?<short>3|6|9|12)M)(?:[0-9]{{2}})?
            | (?<quarter>quarter(?:ly\speriod|s)?) | (?<half>half[\s-]years?)
            | (?<to_date>year[\s-]to[\s-]date|ytd) | (?:fiscal\s|financial\s)?years? )\b"
    );
    let read = |found: regex::Captures| {
        let is = |name| found.name(name).is_some();
        let months = match found.name("count").or(found.name("short")) {
            Some(count) => {
                let count = quantity::whole_number(count.as_str())?;
                // A quarter has 12 to 17 weeks, as some retailers divide their year.
                let quarters = (count + 5) / 13;
                if is("months") || is("short") { count } else { quarters * 3 }
            }
            None if is("quarter") => 3,
            None if is("half") => 6,
            None if is("to_date") => 9,
            None => 12,
        };
        (months > 0).then_some((months, span_of(found.get(0)?)))
    };
    phrases.captures_iter(text).filter_map(read).collect()
}

/// The month and day of each "June 30" or "30 June", with or without a year.
pub fn days(text: &str) -> Vec<((u32, u32), Span)> {
    let days = pattern!(
        r"(?i)\b(?:{MONTH}\.?\s+([0-9]{{1,2}})(?:st|nd|rd|th)?|([0-9]{{1,2}})(?:st|nd|rd|th|\.)?[\s-]+{MONTH})\b"
    );
    let read = |found: regex::Captures| {
        let day = found.get(1).or(found.get(2))?.as_str().parse().ok()?;
        Some(((month_in(&found[0])?, day), span_of(found.get(0)?)))
    };
    days.captures_iter(text).filter_map(read).collect()
}

/// Each quarter or half that `text` names, with or without a year.
pub fn parts(text: &str) -> impl Iterator<Item = Span> {
    pattern!(r"(?i)\b{PART}\b").find_iter(text).map(span_of)
}

/// The first and last month of "Jan-Dec", "1 October – 31 December" or "10-12/".
pub fn month_range(text: &str) -> Option<((u32, u32), Span)> {
    let range = pattern!(
        r"(?ix)\b(?:1\s)?(?<from>{MONTH})\.?(?:\s1)?\s?(?:[-–—]|to)\s?(?:[23][0-9]\s)?(?<to>{MONTH})\b
            | (?:^|\s)(?<first>[0-9]{{1,2}})\s?[-–]\s?(?<last>[0-9]{{1,2}})\s?/"
    )
    .captures(text)?;
    let month = |name, number| {
        let numbered =
            || range.name(number)?.as_str().parse().ok().filter(|it| (1..=12).contains(it));
        range.name(name).map_or_else(numbered, |name| month_in(name.as_str()))
    };
    Some(((month("from", "first")?, month("to", "last")?), span_of(range.get(0)?)))
}

pub fn last_day_of(year: i32, month: u32) -> Option<NaiveDate> {
    (28..=31).rev().find_map(|day| NaiveDate::from_ymd_opt(year, month, day))
}

/// The whole months from one day to another.
pub fn months_between(start: NaiveDate, end: NaiveDate) -> u32 {
    ((end - start).num_days() as f64 / 30.44).round() as u32
}
