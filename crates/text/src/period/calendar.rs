//! A company's fiscal calendar: which named period a day lies in, or ends.

use chrono::{Datelike, NaiveDate};

use super::{Period, fiscal_quarter, fiscal_year, month_of_end};

#[derive(Debug, Clone, Copy, Default)]
pub struct Calendar {
    /// The month in which its year ends, where that is known.
    last_month: Option<u32>,
    /// 1 where a year is named for the calendar year in which it starts.
    lag: i32,
}

impl Calendar {
    pub fn new(last_month: Option<u32>, names_year_by_start: bool) -> Self {
        Self { last_month, lag: names_year_by_start.into() }
    }

    /// The company's name for a year that ends on `end`.
    pub fn year(self, end: NaiveDate) -> i32 {
        fiscal_year(end) - self.lag
    }

    /// The fiscal year, as the company names it, and the quarter that end on `end`.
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
            (Date(date), Year(year)) => year == date.year() || year == self.year(date),
            (Date(date), FiscalYear(year)) => {
                year == self.quarter(date).map_or(self.year(date), |(named, _)| named)
            }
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
        let implied = (month_of_end(date) + 3 * (4 - u32::from(quarter.min(4))) - 1) % 12 + 1;
        fiscal_quarter(date, self.last_month.unwrap_or(implied)) == (year + self.lag, quarter)
    }
}
