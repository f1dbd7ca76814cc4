//! Which period each column of a financial table is for.

use briefwire_schemas::{Cell, Row};
use briefwire_text::period::Period;
use chrono::NaiveDate;

use crate::calendar::Calendar;
use crate::dates;
use crate::pattern::pattern;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Length {
    Quarter,
    Half,
    Year,
    Other,
}

/// What the header says, in reading order, each piece with the cell that holds it.
#[derive(Default)]
pub(super) struct Header {
    pub lengths: Vec<(Length, Cell)>,
    pub days: Vec<((u32, u32), Cell)>,
    years: Vec<((i32, Option<u8>), Cell)>,
}

pub(super) fn lengths(text: &str) -> Vec<Length> {
    pattern!(
        r"(?i)(?P<quarter>\b(?:three|3)[ -]months?|\b(?:1[2346]|twelve|thirteen",
        r"|fourteen)[ -]weeks?|\bquarters?\b)",
        r"|(?P<year>\b(?:twelve|12)[ -]months?|\b(?:5[23]|fifty-two",
        r"|fifty-three)[ -]weeks?|\byears? end|\b(?:fiscal|full)[ -]years?\b)",
        r"|(?P<half>\b(?:six|6)[ -]months?|\b26 weeks)|\b(?:nine|9)[ -]months?|\bweeks\b|\bH[12]\b|\bhalf\b",
        r"|year[ -]to[ -]date|\bYTD\b"
    )
    .captures_iter(text)
    .map(|found| match (found.name("quarter"), found.name("year")) {
        (Some(_), _) => Length::Quarter,
        (_, Some(_)) => Length::Year,
        _ if found.name("half").is_some() => Length::Half,
        _ => Length::Other,
    })
    .collect()
}

impl Header {
    pub(super) fn read(rows: &[Row], text: &str) -> Self {
        let mut header = Self::default();
        for row in rows {
            let mut found = Self::default();
            for cell in &row.cells {
                let words = cell.span.of(text);
                found.lengths.extend(lengths(words).into_iter().map(|length| (length, *cell)));
                for day in pattern!(
                    r"(?i)\b(?P<month><MONTH>) (?P<day>\d{1,2})\b|\b(?P<first>\d{1,2}) ",
                    r"(?P<then><MONTH>)|\b(?P<numbered>\d{1,2})/(?P<nth>\d{1,2})/20\d\d"
                )
                .captures_iter(words)
                {
                    let month = day
                        .name("month")
                        .or(day.name("then"))
                        .and_then(|month| dates::month_number(month.as_str()))
                        .or_else(|| day.name("numbered")?.as_str().parse().ok());
                    let day = day
                        .name("day")
                        .or(day.name("first"))
                        .or(day.name("nth"))
                        .and_then(|day| day.as_str().parse().ok());
                    found.days.extend(month.zip(day).map(|day| (day, *cell)));
                }
                for label in pattern!(
                    r"(?:Q(?P<quarter>[1-4])[ -]?)?(?:FY ?'?(?P<short>\d\d)\b|(?:FY ?|\b)",
                    r"(?P<year>20\d\d)\b)|\bQ(?P<nth>[1-4])[-'’](?P<of>\d\d)\b"
                )
                .captures_iter(words)
                {
                    let year = label
                        .name("year")
                        .or(label.name("short"))
                        .or(label.name("of"))
                        .and_then(|year| dates::full_year(year.as_str()));
                    let quarter = label
                        .name("quarter")
                        .or(label.name("nth"))
                        .and_then(|quarter| quarter.as_str().parse().ok());
                    found.years.extend(year.map(|year| ((year, quarter), *cell)));
                }
            }
            header.lengths.extend(found.lengths);
            header.days.extend(found.days);
            if found.years.len() >= header.years.len() {
                header.years = found.years;
            }
        }
        header.lengths.sort_by_key(|(_, cell)| cell.column);
        header.days.sort_by_key(|(_, cell)| cell.column);
        header
    }

    /// The period of the value at `position` of `count`: by order if the row is full, else by place.
    pub(super) fn period(
        &self,
        position: usize,
        count: usize,
        cell: &Cell,
        calendar: Calendar,
        is_quarterly: bool,
    ) -> Option<(Period, Option<NaiveDate>)> {
        let columns = self.years.len();
        let column = if count == columns { position } else { only_over(&self.years, cell)? };
        let &((year, quarter), year_cell) = self.years.get(column)?;
        let length = shared(&self.lengths, column, columns, &year_cell);
        let end = shared(&self.days, column, columns, &year_cell)
            .and_then(|(month, day)| NaiveDate::from_ymd_opt(year, month, day));
        let period = match (quarter, length, end) {
            (Some(quarter), ..) => Period::Quarter(year, quarter),
            (_, Some(Length::Quarter), Some(end)) => calendar.quarter(end)?,
            (_, Some(Length::Half), Some(end)) => calendar.first_half(end)?,
            (_, Some(Length::Year), Some(end)) => calendar.year(end)?,
            (_, None, Some(end)) if self.lengths.is_empty() => Period::Date(end),
            (_, Some(Length::Year), None) => Period::FiscalYear(year),
            (_, None, None) if self.lengths.is_empty() && !is_quarterly => Period::FiscalYear(year),
            _ => return None,
        };
        Some((period, end))
    }
}

/// The one piece that stands over `cell`.
fn only_over<T>(pieces: &[(T, Cell)], cell: &Cell) -> Option<usize> {
    let end = |cell: &Cell| cell.column.saturating_add(cell.width);
    let mut over = pieces
        .iter()
        .enumerate()
        .filter(|(_, (_, head))| head.column < end(cell) && cell.column < end(head));
    over.next().filter(|_| over.next().is_none()).map(|(index, _)| index)
}

/// The piece that `column` shares with its neighbours, such as "Three Months Ended" over two years.
fn shared<T: Copy>(pieces: &[(T, Cell)], column: usize, columns: usize, cell: &Cell) -> Option<T> {
    let index = match pieces.len() {
        0 => return None,
        count if columns.is_multiple_of(count) => column / (columns / count),
        _ => only_over(pieces, cell)?,
    };
    pieces.get(index).map(|(piece, _)| *piece)
}
