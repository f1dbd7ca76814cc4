//! How the company names its fiscal periods.

use briefwire_evidence::period::{Period, fiscal_quarter, fiscal_year};
use briefwire_schemas::Target;
use chrono::NaiveDate;

use crate::dates;
use crate::pattern::pattern;
use crate::reading::Reading;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Calendar {
    pub year_end_month: Option<u32>,
    /// One where a year that ends in January 2024 is called fiscal 2023, as many retailers have it.
    lag: i32,
}

impl Calendar {
    pub fn new(target: &Target, annual_report: Option<&Reading>) -> Self {
        let year_end_month = target.fiscal_year_end_month;
        let lags = year_end_month.is_some_and(|month| month <= 3)
            && annual_report.is_some_and(names_years_by_start);
        Self { year_end_month, lag: i32::from(lags) }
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
pub(crate) fn year_end(document: &Reading) -> Option<NaiveDate> {
    let cover = pattern!(r"(?i)for the (?:fiscal )?year ended:?\s+.{8,20}");
    dates::stated(cover.find(document.opening(3000))?.as_str())
}

/// A report speaks of its own year far more than of the next.
fn names_years_by_start(report: &Reading) -> bool {
    let Some(year) = year_end(report).map(fiscal_year) else { return false };
    let named = pattern!(r"(?i)\bfiscal (?:year )?20\d\d").find_iter(report.text);
    let years: Vec<i32> = named.filter_map(|words| dates::year(words.as_str())).collect();
    let count = |wanted| years.iter().filter(|year| **year == wanted).count();
    count(year - 1) > 2 * count(year)
}
