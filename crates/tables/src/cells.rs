//! Which cells hold amounts, and how a table writes its numbers.

use briefwire_domain::{Cell, Row};
use briefwire_text::period::Time;
use briefwire_text::quantity::{self, Notation};
use rust_decimal::Decimal;

/// A header's years lie closer together than this. Amounts that look like years seldom do.
const MAX_YEARS_APART: i32 = 11;

pub fn is_number(cell: &str) -> bool {
    cell.len() < 32
        && cell.bytes().filter(u8::is_ascii_alphabetic).count() <= 3
        && [Notation::Point, Notation::Comma].iter().any(|it| quantity::cell(cell, *it).is_some())
}

pub fn has_year(cell: &str) -> bool {
    cell.len() < 80 && Time::read(cell).year.is_some()
}

pub fn has_amounts(text: &str, row: &Row) -> bool {
    // A lone digit before the labels is a mark, or the number of a line, and "£000" is a scale.
    let is_amount = |cell: &&Cell| {
        let printed = cell.span.of(text);
        is_number(printed)
            && printed.contains(|c: char| c.is_ascii_digit())
            && (cell.column > 0 || printed.len() > 2)
            && quantity::table_scale(printed).is_none()
    };
    let as_year =
        |cell: &Cell| cell.span.of(text).parse().ok().filter(|it| (1981..2100).contains(it));
    let years: Option<Vec<i32>> = row.cells.iter().filter(is_amount).map(as_year).collect();
    years.is_none_or(|years| years.iter().any(|year| (year - years[0]).abs() > MAX_YEARS_APART))
}

/// How some rows write their numbers; none if every one could be read both ways, as "1.234" can.
pub fn notation<'r>(text: &str, rows: impl Iterator<Item = &'r Row>) -> Option<Notation> {
    let (mut point, mut comma, mut either, mut whole) = (0, 0, 0, 0);
    let cells = rows.flat_map(|row| &row.cells).map(|cell| cell.span.of(text));
    for cell in cells.filter(|cell| is_number(cell) && !has_year(cell)) {
        match (quantity::cell(cell, Notation::Point), quantity::cell(cell, Notation::Comma)) {
            (None, _) => comma += 1,
            (Some(a), Some(b)) if a == b => whole += usize::from(a.abs() > Decimal::ONE_HUNDRED),
            (Some(_), Some(_)) if cell.contains('.') => either += 1,
            _ => point += 1,
        }
    }
    // "1.234" is a thousand and more where "567" has no decimals.
    if comma > point || point == 0 && either > 0 && whole > 0 {
        return Some(Notation::Comma);
    }
    (point > 0 || either == 0).then_some(Notation::Point)
}
