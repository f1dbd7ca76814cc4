//! How the company names its fiscal periods.

use briefwire_evidence::period::{Period, fiscal_quarter, fiscal_year};
use briefwire_schemas::Target;
use chrono::{Datelike, NaiveDate};

use crate::dates;
use crate::pattern::pattern;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Calendar {
    pub year_end_month: Option<u32>,
    /// How many years a fiscal year's name lags the year in which it ends.
    lag: i32,
}

impl Calendar {
    pub fn new(target: &Target) -> Self {
        let lag = i32::from(target.names_fiscal_year_by_start);
        Self { year_end_month: target.fiscal_year_end_month, lag }
    }

    /// None for twelve months that do not end with the fiscal year.
    pub fn year(self, end: NaiveDate) -> Option<Period> {
        let ends_year = self.year_end_month.is_none_or(|month| fiscal_quarter(end, month).1 == 4);
        ends_year.then(|| Period::FiscalYear(fiscal_year(end) - self.lag))
    }

    pub fn quarter(self, end: NaiveDate) -> Option<Period> {
        let (year, quarter) = fiscal_quarter(end, self.year_end_month?);
        Some(Period::Quarter(year - self.lag, quarter))
    }
}

/// The last day of the year that an annual report covers.
pub(crate) fn year_end(text: &str) -> Option<NaiveDate> {
    let cover = pattern!(r"(?i)for\s+the\s+(?:fiscal\s+)?year\s+ended:?\s+.{8,20}");
    dates::stated(cover.find(text.get(..text.floor_char_boundary(8000))?)?.as_str())
}

/// A report speaks of its own year far more than of the next.
pub(crate) fn names_years_by_start(report: &str) -> bool {
    let Some(year) = year_end(report).filter(|end| end.month() <= 3).map(fiscal_year) else {
        return false;
    };
    let named = pattern!(r"(?i)\bfiscal (?:year )?20\d\d").find_iter(report);
    let years: Vec<i32> = named.filter_map(|words| dates::year(words.as_str())).collect();
    let count = |wanted| years.iter().filter(|year| **year == wanted).count();
    count(year - 1) > 2 * count(year)
}
