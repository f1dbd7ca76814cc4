//! The period that a header or a phrase names, put together from its pieces.

use chrono::{Datelike, NaiveDate};

use crate::Span;
use crate::period::{self, Order, Period};
use crate::prose::overlap;

/// What some words say of a period. Any piece may be missing, for other words to give.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Time {
    pub months: Option<u32>,
    /// The month and day on which it ends.
    pub day: Option<(u32, u32)>,
    pub year: Option<i32>,
    /// A fiscal year, half or quarter that is named outright.
    pub named: Option<Period>,
    /// The words name two periods, as over a change, or a day that can be read in two ways.
    pub is_several: bool,
    /// The words that were read.
    pub spans: Vec<Span>,
}

impl Time {
    pub fn read(text: &str) -> Self {
        Self::read_in(text, Order::Open)
    }

    /// [`Time::read`] in a document that writes its dates in this `order`.
    pub fn read_in(text: &str, order: Order) -> Self {
        let mut time = Self::default();
        let mut periods = period::find_in(text, order);
        time.spans.extend(periods.iter().map(|(_, span)| *span));
        let is_open = |(period, span): &mut (Period, Span)| {
            matches!(period, Period::Year(_)) && span.of(text).contains('/')
        };
        let open = periods.extract_if(.., is_open).last();
        let mut distinct = Vec::from_iter(periods.iter().map(|(period, _)| *period));
        distinct.dedup();
        // A column may have a name and a date: "Fiscal 2024", "February 1, 2025".
        if let [Period::FiscalYear(_) | Period::Quarter(..) | Period::Year(_), Period::Date(end)] =
            *distinct.as_slice()
        {
            time.day = Some((end.month(), end.day()));
            time.year = Some(end.year());
            distinct.retain(|period| !matches!(period, Period::Year(_) | Period::Date(_)));
        }
        match *distinct.as_slice() {
            [] => {}
            [only] => time.take(only),
            [first, last] if time.take_range(first, last, text, &periods) => {}
            [first, ..] => {
                time.take(first);
                time.is_several = true;
            }
        }
        // Its year alone would pass for a fiscal year, which may be another.
        if let Some((year, _)) = open.filter(|_| time.named.is_none()) {
            time.take(year);
            time.is_several = true;
        }
        time.take_pieces(text);
        time
    }

    fn take(&mut self, period: Period) {
        self.year = self.year.or(Some(period.year()));
        match period {
            Period::Date(end) => self.day = Some((end.month(), end.day())),
            Period::Month(year, month) => {
                self.day = period::last_day_of(year, month).map(|end| (month, end.day()));
            }
            Period::Year(_) => {}
            named => self.named = Some(named),
        }
    }

    /// "1 July 2025 to 31 December 2025".
    fn take_range(
        &mut self,
        first: Period,
        last: Period,
        text: &str,
        at: &[(Period, Span)],
    ) -> bool {
        let joint = at.first().zip(at.last()).map(|(a, b)| Span(a.1.1, b.1.0).of(text).trim());
        let start = first.day();
        if start.is_none() || !matches!(joint, Some("-" | "–" | "—" | "to" | "through")) {
            return false;
        }
        self.take(last);
        self.months = start.zip(self.end()).map(|(start, end)| period::months_between(start, end));
        true
    }

    fn take_pieces(&mut self, text: &str) {
        let is_free = |spans: &[Span], span| !spans.iter().any(|taken| overlap(*taken, span));
        if let Some(((first, last), span)) = period::month_range(text) {
            self.months = Some((last + 12 - first) % 12 + 1);
            self.day = period::last_day_of(2001, last).map(|end| (last, end.day()));
            self.spans.push(span);
        }
        for (day, span) in period::days(text) {
            self.day = self.day.or(Some(day));
            self.spans.push(span);
        }
        let parts = Vec::from_iter(period::parts(text).filter(|span| is_free(&self.spans, *span)));
        if let Some(part) = parts.first().and_then(|span| period::part_of(span.of(text), 0)) {
            match (part, self.named) {
                // "Q1-Q3 2025" adds quarters up.
                (Period::Quarter(_, 1), Some(Period::Quarter(year, last @ 2..))) => {
                    (self.named, self.months) = match last {
                        2 => (Some(Period::Half(year, 1)), Some(6)),
                        _ => (Some(Period::FiscalYear(year)), Some(u32::from(last) * 3)),
                    };
                }
                (_, Some(Period::Quarter(..) | Period::Half(..))) => {}
                _ => self.name_part(part),
            }
        }
        self.spans.extend(parts);
        let lengths = period::lengths(text);
        let mut free = lengths.iter().filter(|(_, span)| is_free(&self.spans, *span));
        // In "fiscal year quarter" and "half year" the shorter is meant.
        let length = free.by_ref().map(|(months, _)| *months).min_by_key(|months| *months == 12);
        self.months = self.months.or(length);
        self.spans.extend(lengths.iter().map(|(_, span)| *span));
        match (self.named, self.months) {
            (Some(Period::Quarter(..)), None | Some(12)) => self.months = Some(3),
            (Some(Period::Half(..)), None | Some(12)) => self.months = Some(6),
            _ => {}
        }
    }

    /// A year of 0 stands for one that is not known yet.
    fn name_part(&mut self, part: Period) {
        let year =
            self.named.map(Period::year).or(self.year.filter(|_| self.day.is_none())).unwrap_or(0);
        self.named = Some(match part {
            Period::Half(_, half) => Period::Half(year, half),
            Period::Quarter(_, quarter) => Period::Quarter(year, quarter),
            other => other,
        });
    }

    /// Takes the length, the last day and the quarter from `wider` words, where these give none.
    pub fn complete(&mut self, wider: &Self) {
        if self.months.is_none() && self.named.is_none_or(|it| matches!(it, Period::FiscalYear(_)))
        {
            self.months = wider.months;
            if let Some(part @ (Period::Quarter(..) | Period::Half(..))) = wider.named {
                self.name_part(part);
            }
        }
        if self.months == wider.months && self.named.is_none() {
            self.day = self.day.or(wider.day);
        }
    }

    pub fn end(&self) -> Option<NaiveDate> {
        let (year, (month, day)) = self.year.zip(self.day)?;
        NaiveDate::from_ymd_opt(year, month, day).or_else(|| period::last_day_of(year, month))
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// `text`, which this was read from, with a space for each word that was read.
    pub fn rest(&self, text: &str) -> String {
        let is_read = |at: usize| self.spans.iter().any(|span| (span.0..span.1).contains(&at));
        text.char_indices().map(|(at, letter)| if is_read(at) { ' ' } else { letter }).collect()
    }
}
