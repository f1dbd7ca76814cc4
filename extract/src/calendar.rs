//! How the company names its fiscal periods, and which period a document reports on.

use briefwire_schemas::{Span, Target};
use briefwire_text::period::{self, Period, Time, fiscal_quarter, fiscal_year};
use briefwire_text::prose::{self, after};
use chrono::{Datelike, NaiveDate};

/// How far into a document it says what it reports on.
const COVER_BYTES: usize = 5_000;
const ANNUAL_TITLES: [&str; 6] = [
    "form 10-k",
    "form 20-f",
    "form 40-f",
    "annual report",
    "integrated report",
    "annual financial",
];
const INTERIM_TITLES: [&str; 3] = ["form 10-q", "interim re", "quarterly re"];

#[derive(Debug, Clone, Copy)]
pub(crate) struct Calendar {
    year_end_month: Option<u32>,
    /// How many years a fiscal year's name lags the year in which it ends.
    lag: i32,
}

/// A period as a figure has it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Dated {
    pub period: Period,
    /// None for a balance.
    pub months: Option<u32>,
    pub end: Option<NaiveDate>,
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

    /// The name of the `months` that end on `end`. Nine months have none.
    pub fn dated(self, months: u32, end: NaiveDate, cover: &Cover) -> Option<Dated> {
        let quarter = self.year_end_month.map(|month| fiscal_quarter(end, month));
        let period = match (months, quarter) {
            // An annual report may hold years from before the year end was moved.
            (12, _) if cover.is_annual => Period::FiscalYear(fiscal_year(end) - self.lag),
            (12, _) => self.year(end)?,
            (13..=18, _) => Period::Date(end),
            (1..=11, _) if cover.is_transition => Period::Date(end),
            (3, Some((year, quarter))) => Period::Quarter(year - self.lag, quarter),
            (6, Some((year, 2))) => Period::Half(year - self.lag, 1),
            // With no known year end, a period is named by its last day.
            (3 | 6, None) => Period::Date(end),
            _ => return None,
        };
        Some(Dated { period, months: Some(months), end: Some(end) })
    }

    /// The period of a result that `time` heads, in a document with this `cover`.
    pub fn flow(self, time: &Time, cover: &Cover) -> Option<Dated> {
        let (year, end) = (time.year.filter(|_| !time.is_several)?, time.end());
        let named = |period, months| Some(Dated { period, months: Some(months), end });
        let odd = cover.odd_period.filter(|(_, end)| end.year() == year);
        match (time.named, time.months, end) {
            (Some(it @ Period::Quarter(1.., _)), Some(3), _) => named(it, 3),
            (Some(it @ Period::Half(1.., _)), Some(6), _) => named(it, 6),
            (_, None, _) if odd.is_some() => {
                odd.and_then(|(months, end)| self.dated(months, end, cover))
            }
            (Some(it @ Period::FiscalYear(_)), None | Some(12), _) => named(it, 12),
            (_, Some(months), Some(end)) => self.dated(months, end, cover),
            (_, None, Some(end)) if !cover.is_interim() => self.dated(12, end, cover),
            (None, Some(12), None) => named(Period::FiscalYear(year), 12),
            (None, None, None) if !cover.is_interim() => named(Period::FiscalYear(year), 12),
            (None, Some(3), None) => named(Period::Quarter(year, cover.quarter()?), 3),
            (None, Some(6), None) if cover.quarter() == Some(2) => named(Period::Half(year, 1), 6),
            _ => None,
        }
    }

    /// The day of a balance that `time` heads, or else the period that it closes.
    pub fn instant(self, time: &Time, cover: &Cover) -> Option<Dated> {
        let period = match time.end().filter(|_| !time.is_several) {
            Some(end) => Period::Date(end),
            None => self.flow(time, cover)?.period,
        };
        Some(Dated { period, months: None, end: time.end() })
    }
}

/// What the start of a document says of the period that it reports on.
#[derive(Debug, Clone, Default)]
pub(crate) struct Cover {
    /// A quarter, half or year by its name. A year of 0 is not given.
    pub named: Option<(Period, Span)>,
    /// A length in months and a last day.
    pub ended: Option<(u32, NaiveDate)>,
    ended_at: Option<Span>,
    pub is_annual: bool,
    pub is_titled_interim: bool,
    /// It covers the months between an old year end and a new one.
    pub is_transition: bool,
    /// A financial year of another length than twelve months, with its last day.
    pub odd_period: Option<(u32, NaiveDate)>,
}

impl Cover {
    pub fn read(text: &str) -> Self {
        let opening = after(text, 0, COVER_BYTES);
        let lower = opening.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        let first = |titles: &[&str]| titles.iter().filter_map(|title| lower.find(title)).min();
        let (annual, interim) =
            (first(&ANNUAL_TITLES).filter(|at| *at < 1_000), first(&INTERIM_TITLES));
        let mut cover = Self::default();
        cover.is_annual =
            annual.is_some_and(|annual| interim.is_none_or(|interim| annual < interim));
        cover.is_titled_interim = interim.is_some_and(|at| at < 1_000) && !cover.is_annual;
        for span in prose::sentences(opening).into_iter().filter(|it| it.1 - it.0 < 400) {
            let span = without_dateline(span, opening);
            let (line, time) = (span.of(opening), Time::read(span.of(opening)));
            // "(H1 2024: £300m)" is the period of a comparison.
            let compares = |at: &Span| line[..at.0].ends_with('(') && line[at.1..].starts_with(':');
            if !period::find(line).iter().any(|(_, at)| compares(at)) {
                cover.take(&time, span, opening);
            }
        }
        cover.is_transition |= lower.contains("form 10-kt");
        cover.odd_period = cover.odd_period.or_else(|| long_year(text));
        cover
    }

    fn take(&mut self, time: &Time, span: Span, text: &str) {
        let line = span.of(text).to_lowercase();
        let ended = time.months.zip(time.end());
        if let Some((months, end)) = ended.filter(|_| line.contains("transition period")) {
            self.is_transition |= months < 12;
            self.odd_period = Some((months, end)).filter(|_| months != 12);
        } else if line.contains(" end")
            || line.contains(" to ")
            || line.contains(['-', '–']) && line.len() < 80
        {
            let ended = ended
                .filter(|(months, _)| self.ended.is_none() && (!self.is_annual || *months >= 12));
            (self.ended, self.ended_at) =
                ended.map_or((self.ended, self.ended_at), |it| (Some(it), Some(span)));
        }
        let is_part = |period: &Period| !matches!(period, Period::FiscalYear(_));
        // A headline may name next year, for its guidance, before the quarter that is reported.
        let is_new = match (self.named, time.named) {
            (_, None) => false,
            (_, Some(new)) if self.is_annual => !is_part(&new) && self.named.is_none(),
            (None, _) => true,
            (Some((old, _)), Some(new)) => {
                span.0 < 1_500
                    && is_part(&new)
                    && (!is_part(&old) || old.year() == 0 && new.year() > 0)
            }
        };
        if is_new && span.0 < 2_500 {
            self.named = time.named.map(|named| (named, span));
        }
    }

    pub fn is_interim(&self) -> bool {
        let is_part =
            self.named.is_some_and(|(period, _)| !matches!(period, Period::FiscalYear(_)));
        !self.is_annual
            && (self.is_titled_interim
                || is_part
                || self.ended.is_some_and(|(months, _)| months < 12))
    }

    /// The quarter that it reports on, or that ends the half which it does.
    pub fn quarter(&self) -> Option<u8> {
        match self.named?.0 {
            Period::Quarter(_, quarter) => Some(quarter),
            Period::Half(_, half) => Some(half * 2),
            _ => None,
        }
    }

    /// The period that it names or dates.
    pub fn period(&self, calendar: Calendar) -> Option<(Period, Span)> {
        let (months, end) = self.ended.unzip();
        self.reported()
            .or_else(|| Some((calendar.dated(months?, end?, self)?.period, self.ended_at?)))
    }

    /// The period that it names, with its year.
    pub fn reported(&self) -> Option<(Period, Span)> {
        self.named.filter(|(period, _)| period.year() > 0)
    }
}

/// The day of an announcement ends no period: "Leeds, 6 August 2026 - Acme today reported".
fn without_dateline(sentence: Span, text: &str) -> Span {
    let words = sentence.of(text);
    let Some((_, day)) = period::find(words).into_iter().find(|it| matches!(it.0, Period::Date(_)))
    else {
        return sentence;
    };
    let (before, rest) = (Span(0, day.0).of(words), Span(day.1, words.len()).of(words));
    let announces = ["today", "announce", "report", "release", "publish"];
    let is_dateline = period::lengths(before).is_empty()
        && period::parts(before).next().is_none()
        && announces.iter().any(|verb| rest.to_lowercase().contains(verb));
    if is_dateline { Span(sentence.0 + day.1, sentence.1) } else { sentence }
}

/// The first "15 months ended 31 March 2025", wherever it stands.
fn long_year(text: &str) -> Option<(u32, NaiveDate)> {
    text.match_indices("month").find_map(|(at, _)| {
        let (left, right) = (prose::before(text, at, 11), after(text, at, 48));
        let is_long = left.contains("teen")
            || left.trim_end_matches([' ', '-']).ends_with(['3', '4', '5', '7', '8']);
        let is_dated = right.contains(" ended ") || right.starts_with("months to ");
        let time = (is_long && is_dated).then(|| Time::read(&format!("{left}{right}")))?;
        time.months.filter(|months| (13..=18).contains(months)).zip(time.end())
    })
}

/// The last day of the year that an annual report covers.
pub(crate) fn year_end(text: &str) -> Option<NaiveDate> {
    let is_annual = || Cover::read(text).is_annual;
    let mut ended = text
        .match_indices("ended")
        .chain(text.match_indices("ENDED"))
        .chain(text.match_indices("Ended"));
    let day = |at: usize| {
        let lead = prose::before(text, at, 28).to_lowercase();
        let is_year = lead.contains("for the") && period::lengths(&lead).last()?.0 == 12;
        is_year.then(|| period::dates(after(text, at, 32)).next())?
    };
    let on_cover = ended.clone().filter(|(at, _)| *at < 8_000).find_map(|(at, _)| day(at));
    // A report with a designed cover gives the day only over its statements.
    on_cover.or_else(|| {
        is_annual().then(|| ended.by_ref().filter_map(|(at, _)| day(at)).take(5).max())?
    })
}
