//! The "in millions" line of a table, repeated for the tables that go on under it.

use super::Grid;
use super::cell::{is_period, is_scale};
use crate::line::Line;
use crate::parsed::Part;

/// How many lines above a table may state its scale.
pub const REACH: usize = 3;

/// The words of a line that state a scale.
pub fn stated_in(part: &Part) -> Option<Part> {
    let text = part.text();
    let bracketed = text.split_inclusive(')').filter_map(|part| part.get(part.rfind('(')?..));
    let words = bracketed.chain((text.len() < 80).then_some(text)).find(|words| is_scale(words))?;
    Some(Part::Paragraph(Line::new(words)))
}

pub fn is_in_header(grid: &Grid) -> bool {
    grid.header_cells().any(|cell| is_scale(cell.text()))
}

pub fn have_same_periods(one: &Grid, other: &Grid) -> bool {
    fn periods(grid: &Grid) -> Vec<&str> {
        grid.header_cells().map(|cell| cell.text()).filter(|text| is_period(text)).collect()
    }
    let first = periods(one);
    !first.is_empty() && first == periods(other)
}

/// The scale in a sheet's title holds for each table with the periods of the first, until
/// another scale is stated.
pub fn repeat_on_sheet(parts: Vec<Part>) -> Vec<Part> {
    let mut parts = parts.into_iter().peekable();
    let mut repeated: Vec<Part> =
        std::iter::from_fn(|| parts.next_if(|part| !matches!(part, Part::Table(_)))).collect();
    let mut scale = repeated.iter().rev().find_map(stated_in);
    let Some(Part::Table(first)) = parts.next() else { return repeated };
    let header = Grid {
        header_rows: first.header_rows,
        rows: first.rows.iter().take(first.header_rows).cloned().collect(),
    };
    repeated.push(Part::Table(first));
    for part in parts {
        match &part {
            Part::Table(grid) if is_in_header(grid) => scale = None,
            Part::Table(grid) if have_same_periods(&header, grid) => repeated.extend(scale.clone()),
            line if is_scale(line.text()) => scale = None,
            _ => {}
        }
        repeated.push(part);
    }
    repeated
}
