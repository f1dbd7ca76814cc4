//! Which period a document reports on, and the company's name for a period that it dates.

use briefwire_domain::{Figure, Span};
use briefwire_text::period::{self, Calendar, Period, Time};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{self, after};
use chrono::{Datelike, NaiveDate};

/// How far into a document it says what it reports on.
const COVER_BYTES: usize = 5_000;
const ANNUAL_TITLES: Phrases = "form 10-k|form 10-kt|form 20-f|form 40-f|annual report|\
    integrated report|annual financial";
const INTERIM_TITLES: Phrases = "form 10-q|interim report|interim results|interim review|\
    quarterly report|quarterly results|quarterly review";

/// A period as a figure has it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Dated {
    pub period: Period,
    /// None for a balance.
    pub months: Option<u32>,
    pub end: Option<NaiveDate>,
}

impl Dated {
    pub fn of(figure: &Figure) -> Self {
        Self { period: figure.period, months: figure.months, end: figure.end }
    }

    pub fn year_before(self) -> Option<Self> {
        Some(Self { period: self.period.year_before()?, end: None, ..self })
    }
}

/// What the start of a document says of the period that it reports on.
#[derive(Debug, Clone, Default)]
pub(crate) struct Cover {
    calendar: Calendar,
    pub order: period::Order,
    /// A quarter, half or year by its name. A year of 0 is not given.
    named: Option<(Period, Span)>,
    /// A length in months and a last day.
    pub ended: Option<(u32, NaiveDate)>,
    ended_at: Option<Span>,
    pub is_annual: bool,
    is_titled_interim: bool,
    /// It covers the months between an old year end and a new one.
    pub is_transition: bool,
    /// A financial year of another length than twelve months, with its last day.
    odd_period: Option<(u32, NaiveDate)>,
}

impl Cover {
    pub fn read(text: &str, calendar: Calendar, order: period::Order) -> Self {
        let opening = text.head(COVER_BYTES);
        let words = opening.split_whitespace().collect::<Vec<_>>().join(" ");
        let first = |titles| words.places(titles).next().filter(|title| title.0 < 1_000);
        let (annual, interim) = (first(ANNUAL_TITLES), first(INTERIM_TITLES));
        let is_annual = annual.is_some() && (interim.is_none() || annual < interim);
        let (is_titled_interim, is_transition) = (interim.is_some(), words.has("form 10-kt"));
        let mut cover = Self {
            calendar,
            order,
            is_annual,
            is_titled_interim,
            is_transition,
            ..Self::default()
        };
        for sentence in prose::sentences(opening).into_iter().filter(|it| it.len() < 400) {
            let line = without_announcement(sentence.of(opening), order);
            // "(H1 2024: £300m)" is the period of a comparison.
            let compares = |at: &Span| line[..at.0].ends_with('(') && line[at.1..].starts_with(':');
            if !period::find(line).iter().any(|(_, at)| compares(at)) {
                cover.take(line, prose::span_in(text, line));
            }
        }
        Self { odd_period: cover.odd_period.or_else(|| long_year(text, order)), ..cover }
    }

    fn take(&mut self, line: &str, span: Span) {
        let time = Time::read_in(line, self.order);
        let says = |words| line.to_lowercase().contains(words);
        let is_range = says(" end") || says(" to ") || line.contains(['-', '–']) && line.len() < 80;
        match time.months.zip(time.end()) {
            Some((months, end)) if line.has("transition period") => {
                self.is_transition |= months < 12;
                self.odd_period = Some((months, end)).filter(|_| months != 12);
            }
            Some(ended)
                if is_range && self.ended.is_none() && (!self.is_annual || ended.0 >= 12) =>
            {
                (self.ended, self.ended_at) = (Some(ended), Some(span));
            }
            _ => {}
        }
        let Some(new) = time.named.filter(|_| span.0 < 2_500) else { return };
        let is_part = |period: Period| period.last_quarter().is_some();
        // A headline may name next year, for its guidance, before the quarter that is reported.
        let replaces = |(old, _): (Period, Span)| {
            span.0 < 1_500 && is_part(new) && (!is_part(old) || old.year() == 0 && new.year() > 0)
        };
        if !(self.is_annual && is_part(new)) && self.named.is_none_or(replaces) {
            self.named = Some((new, span));
        }
    }

    pub fn is_interim(&self) -> bool {
        let is_short =
            self.quarter().is_some() || self.ended.is_some_and(|(months, _)| months < 12);
        !self.is_annual && (self.is_titled_interim || is_short)
    }

    /// The quarter that it reports on, or that ends the half which it does.
    pub fn quarter(&self) -> Option<u8> {
        Some(self.named?.0.last_quarter()?.1)
    }

    /// The period that it names or dates.
    pub fn period(&self) -> Option<(Period, Span)> {
        let (months, end) = self.ended.unzip();
        self.reported().or_else(|| Some((self.dated(months?, end?)?.period, self.ended_at?)))
    }

    /// The period that it names, with its year.
    pub fn reported(&self) -> Option<(Period, Span)> {
        self.named.filter(|(period, _)| period.year() > 0)
    }

    /// The name of the `months` that end on `end`. Nine months have none, and nor have twelve that do
    /// not end with the fiscal year.
    pub fn dated(&self, months: u32, end: NaiveDate) -> Option<Dated> {
        let period = match (months, self.calendar.quarter(end)) {
            (12, None | Some((_, 4))) => Period::FiscalYear(self.calendar.year(end)),
            // An annual report may hold years from before the year end was moved.
            (12, _) if self.is_annual => Period::FiscalYear(self.calendar.year(end)),
            (13..=18, _) => Period::Date(end),
            (1..=11, _) if self.is_transition => Period::Date(end),
            (3, Some((year, quarter))) => Period::Quarter(year, quarter),
            (6, Some((year, 2))) => Period::Half(year, 1),
            // With no known year end, a period is named by its last day.
            (3 | 6, None) => Period::Date(end),
            _ => return None,
        };
        Some(Dated { period, months: Some(months), end: Some(end) })
    }

    /// The period of a result that `time` heads.
    pub fn flow(&self, time: &Time) -> Option<Dated> {
        let (year, end) = (time.year.filter(|_| !time.is_several)?, time.end());
        let named = |period, months| Some(Dated { period, months: Some(months), end });
        let odd = self.odd_period.filter(|(_, end)| end.year() == year);
        match (time.named, time.months, end) {
            (Some(it @ Period::Quarter(1.., _)), Some(3), _) => named(it, 3),
            (Some(it @ Period::Half(1.., _)), Some(6), _) => named(it, 6),
            (_, None, _) if odd.is_some() => self.dated(odd?.0, odd?.1),
            (Some(it @ Period::FiscalYear(_)), None | Some(12), _) => named(it, 12),
            (_, Some(months), Some(end)) => self.dated(months, end),
            (_, None, Some(end)) if !self.is_interim() => self.dated(12, end),
            (None, Some(12), None) => named(Period::FiscalYear(year), 12),
            (None, None, None) if !self.is_interim() => named(Period::FiscalYear(year), 12),
            (None, Some(3), None) => named(Period::Quarter(year, self.quarter()?), 3),
            (None, Some(6), None) if self.quarter() == Some(2) => named(Period::Half(year, 1), 6),
            _ => None,
        }
    }

    /// The day of a balance that `time` heads, or else the period that it closes.
    pub fn instant(&self, time: &Time) -> Option<Dated> {
        let day = time.end().filter(|_| !time.is_several).map(Period::Date);
        let period = day.or_else(|| Some(self.flow(time)?.period))?;
        Some(Dated { period, months: None, end: time.end() })
    }

    /// The last day of the year that `text`, whose cover this is, reports on.
    pub fn year_end(&self, text: &str) -> Option<NaiveDate> {
        let mut days = text.places("ended").filter_map(|Span(at, _)| {
            let lead = prose::before(text, at, 28);
            (lead.has("for the") && period::lengths(lead).last()?.0 == 12).then_some(())?;
            Some((at, period::dates_in(after(text, at, 32), self.order).next()?))
        });
        let (at, first) = days.next()?;
        // A report with a designed cover gives the day only over its statements.
        let latest = || days.take(4).fold(first, |latest, (_, day)| latest.max(day));
        if at < 8_000 { Some(first) } else { self.is_annual.then(latest) }
    }
}

/// The day of an announcement ends no period: "Leeds, 6 August 2026 - Acme today reported".
fn without_announcement(sentence: &str, order: period::Order) -> &str {
    let day =
        period::find_in(sentence, order).into_iter().find(|it| matches!(it.0, Period::Date(_)));
    let Some((before, rest)) = day.map(|(_, day)| sentence.around(day)) else { return sentence };
    let announces = ["today", "announce", "report", "release", "publish"];
    let is_dateline = period::lengths(before).is_empty()
        && period::parts(before).next().is_none()
        && announces.iter().any(|verb| rest.to_lowercase().contains(verb));
    if is_dateline { rest } else { sentence }
}

/// The first "15 months ended 31 March 2025", wherever it stands.
fn long_year(text: &str, order: period::Order) -> Option<(u32, NaiveDate)> {
    text.match_indices("month").find_map(|(at, _)| {
        let (left, right) = (prose::before(text, at, 11), after(text, at, 48));
        let is_long = left.contains("teen")
            || left.trim_end_matches([' ', '-']).ends_with(['3', '4', '5', '7', '8']);
        let is_dated = right.contains(" ended ") || right.starts_with("months to ");
        let time =
            (is_long && is_dated).then(|| Time::read_in(&format!("{left}{right}"), order))?;
        time.months.filter(|months| (13..=18).contains(months)).zip(time.end())
    })
}
