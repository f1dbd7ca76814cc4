//! Whether a document writes 03/04/2025 for 3 April or for March 4.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use chrono::NaiveDate;

use super::{YEAR, full_year, numbers};
use crate::phrases::Words;

/// The SEC's forms for domestic filers, which write dates as the United States does.
const US_FORMS: &str = "form 10-k|form 10-q|form 8-k";
/// A long data set shows its order early, or not at all.
const SAMPLE_BYTES: usize = 2_000_000;
const COVER_BYTES: usize = 1_500;

/// Which comes first in a date with slashes. It is a property of a whole document.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    /// Nothing shows it, so a date that can be read both ways names only its year.
    #[default]
    Open,
    DayFirst,
    MonthFirst,
}

impl Order {
    pub const BOTH: [Self; 2] = [Self::DayFirst, Self::MonthFirst];

    /// By the dates that can be read only one way, or else by the days that the document also
    /// writes out, or else by its being a US form. Signs that disagree settle nothing.
    pub fn of(document: &str) -> Self {
        let document = document.head(SAMPLE_BYTES);
        let dates = Vec::from_iter(slashed(document));
        let by = |is_meant: &dyn Fn(NaiveDate) -> bool| {
            let witness = |date: &[u32; 3]| match Self::BOTH
                .map(|order| order.read(*date).is_some_and(is_meant))
            {
                [true, false] => Some(Self::DayFirst),
                [false, true] => Some(Self::MonthFirst),
                _ => None,
            };
            let orders = BTreeSet::from_iter(dates.iter().filter_map(witness));
            orders.first().copied().filter(|_| orders.len() == 1)
        };
        let by_words = || {
            let written = LazyCell::new(|| BTreeSet::from_iter(super::dates(document)));
            by(&|day| written.contains(&day))
        };
        let by_form = || document.head(COVER_BYTES).has(US_FORMS).then_some(Self::MonthFirst);
        by(&|_| true).or_else(by_words).or_else(by_form).unwrap_or_default()
    }

    /// Whether `text` has a date that is two different days in the two orders.
    pub fn matters_in(text: &str) -> bool {
        slashed(text).any(|date| Self::Open.read(date).is_none() && is_date(date))
    }

    /// The day that is written with these three numbers.
    pub(super) fn read(self, date @ [first, second, year]: [u32; 3]) -> Option<NaiveDate> {
        match self {
            Self::DayFirst => NaiveDate::from_ymd_opt(full_year(year), second, first),
            Self::MonthFirst => NaiveDate::from_ymd_opt(full_year(year), first, second),
            Self::Open => match Self::BOTH.map(|order| order.read(date)) {
                [Some(one), Some(other)] => (one == other).then_some(one),
                [one, other] => one.or(other),
            },
        }
    }
}

pub(super) fn is_date(numbers: [u32; 3]) -> bool {
    Order::BOTH.iter().any(|order| order.read(numbers).is_some())
}

fn slashed(text: &str) -> impl Iterator<Item = [u32; 3]> {
    let dates = pattern!(r"\b[0-9]{{1,2}}/[0-9]{{1,2}}/(?:{YEAR}|[0-9]{{2}})\b").find_iter(text);
    dates.filter_map(|date| numbers(date.as_str()).try_into().ok())
}
