//! How the company names its fiscal periods.

use briefwire_schemas::{Document, Target};
use briefwire_text::period::{Period, fiscal_quarter, fiscal_year};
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

    /// None for six months that do not open the fiscal year.
    pub fn first_half(self, end: NaiveDate) -> Option<Period> {
        match self.quarter(end)? {
            Period::Quarter(year, 2) => Some(Period::Half(year, 1)),
            _ => None,
        }
    }
}

/// The last day of the year that an annual report covers.
pub(crate) fn year_end(text: &str) -> Option<NaiveDate> {
    let ended = pattern!(
        r"(?i)for\s+the\s+(?:(?:fiscal\s+|financial\s+)?year|5[23]\s+weeks)\s+ended:?\s+.{8,20}"
    );
    let cover = text.get(..text.floor_char_boundary(8000))?;
    // A report with a designed cover gives the day only over its statements.
    let is_titled = pattern!(r"(?i)\A(?s:.{0,300})annual report").is_match(cover);
    let stated = |found: regex::Match| dates::stated(found.as_str());
    match ended.find(cover) {
        Some(found) => stated(found),
        None => ended.find_iter(text).take_while(|_| is_titled).find_map(stated),
    }
}

/// The month in which the year ends, and whether years are named by their start, from a report on
/// one quarter: its last day, and its number by the title or by how many months it adds up.
pub(crate) fn from_quarterly_report(text: &str) -> Option<(u32, bool)> {
    let opening = text.get(..text.floor_char_boundary(4000))?;
    if let Some(month) = from_half_year_report(opening) {
        return Some((month, false));
    }
    let ended = pattern!(r"(?i)\bquarter[a-z\d ,]{0,30}\s+ended:?\s+.{8,20}").find(opening)?;
    let end =
        dates::stated(ended.as_str().get(ended.as_str().to_ascii_lowercase().rfind("ended")?..)?)?;
    let titled = dates::reported(text);
    let counted = || {
        pattern!(r"(?i)form\s+10-Q").is_match(opening).then_some(())?;
        let sums = [
            pattern!(r"(?i)(?:nine months|(?:3[69]|40) weeks) ended"),
            pattern!(r"(?i)(?:six months|2[468] weeks) ended"),
        ];
        let by_sum =
            sums.iter().zip([3, 2]).find(|(sum, _)| sum.is_match(text)).map(|(_, quarter)| quarter);
        by_sum.or(pattern!(r"(?i)(?:three months|1[236] weeks) ended").is_match(text).then_some(1))
    };
    let quarter = counted().or(titled.map(|(_, quarter, _)| quarter))?;
    let month = end.checked_sub_days(chrono::Days::new(7))?.month();
    let last_month = (month + 3 * (4 - u32::from(quarter)) - 1) % 12 + 1;
    let ends_in = fiscal_quarter(end, last_month).0;
    let by_start = last_month <= 3
        && !ended.as_str().contains("period")
        && titled.is_some_and(|(year, ..)| year == ends_in - 1);
    Some((last_month, by_start))
}

/// The month in which the year ends, from a report on its first half.
fn from_half_year_report(opening: &str) -> Option<u32> {
    pattern!(r"(?i)half[ -]year|interim (?:report|results)").find(opening)?;
    let end =
        dates::stated(pattern!(r"(?i)six months (?:ended|to) .{8,20}").find(opening)?.as_str())?;
    Some((end.checked_sub_days(chrono::Days::new(7))?.month() + 5) % 12 + 1)
}

/// Whether a year that ends early in 2025 is called 2024; none if the document does not show it.
pub(crate) fn names_years_by_start(document: &Document) -> Option<bool> {
    let text = &document.text;
    let Some(end) = year_end(text) else { return in_company_facts(text) };
    let year = fiscal_year(end);
    if end.month() > 3 || year < end.year() {
        return Some(false);
    }
    let named = pattern!(r"(?i)\bfiscal (?:year )?20\d\d").find_iter(text);
    let years: Vec<i32> = named.filter_map(|words| dates::year(words.as_str())).collect();
    let count = |wanted| years.iter().filter(|year| **year == wanted).count();
    let defined = pattern!(
        r"(?i)\bfiscal (?:year )?(20\d\d),? (?:which )?end(?:ed|s) (?:on )?<MONTH> \d+, (20\d\d)"
    )
    .captures(text)
    .map(|parts| parts.extract())
    .map(|(_, [name, ends_in])| name < ends_in);
    let focus = document.tagged.iter().find(|fact| fact.concept == "dei:DocumentFiscalYearFocus");
    // Filers mistag the year now and then, so their own wording comes first.
    let tagged =
        focus.filter(|_| count(year) <= count(year - 1)).and_then(|f| dates::year(&f.text));
    // A report speaks of its own year far more than of the next.
    defined.or(tagged.map(|named| named < year)).or(Some(count(year - 1) > 2 * count(year)))
}

/// By the years that the last annual reports were filed under: one of them may be mistagged.
fn in_company_facts(text: &str) -> Option<bool> {
    const REPORTS_ASKED: usize = 3;
    let annual = pattern!(
        r#""start": ?"[\d-]+",\s*"end": ?"([\d-]{10})",[^{}]*?"fy": ?(\d{4}),\s*"fp": ?"FY","#,
        r#"\s*"form": ?"(?:10-K|[24]0-F)",\s*"filed": ?"([\d-]{10})""#
    );
    let mut reports = std::collections::BTreeMap::new();
    for (_, [end, named, filed]) in annual.captures_iter(text).map(|parts| parts.extract()) {
        let newest = reports.entry(filed).or_insert((end, named));
        *newest = (end, named).max(*newest);
    }
    let by_start = |(end, named): &(&str, &str)| {
        let end: NaiveDate = end.parse().ok()?;
        Some(end.month() <= 3 && dates::year(named)? < fiscal_year(end))
    };
    let votes: Vec<bool> =
        reports.values().rev().take(REPORTS_ASKED).filter_map(by_start).collect();
    (!votes.is_empty()).then(|| 2 * votes.iter().filter(|vote| **vote).count() > votes.len())
}
