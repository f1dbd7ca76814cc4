//! Rows of cells from any format, tidied into tables or, if they only lay text out, into prose.

pub mod aligned;
pub mod cell;
mod groups;
mod headers;
pub mod nested;
pub mod scale;
pub mod sheet;

use std::collections::BTreeSet;

pub use cell::GridCell;
use cell::{is_marker, is_period, is_scale};

use crate::line::Line;
use crate::parsed::Part;

const MAX_HEADER_ROWS: usize = 7;
const MIN_RECORDS: usize = 10;
const RECORDS_SAMPLED: usize = 1_000;

/// No row is empty, and cells are in column order.
#[derive(Debug, Clone)]
pub struct Grid {
    pub header_rows: usize,
    pub rows: Vec<Vec<GridCell>>,
}

impl Grid {
    /// Repeats the header of `start` if this grid has the same columns and no header of its own.
    pub fn continuing(mut self, start: &Grid) -> Self {
        let columns =
            |grid: &Grid| grid.fullest_row().iter().map(|cell| cell.column).collect::<Vec<_>>();
        if self.header_rows == 0 && columns(&self) == columns(start) {
            self.header_rows = start.header_rows;
            self.rows.splice(..0, start.rows.iter().take(start.header_rows).cloned());
        }
        self
    }

    pub fn header_cells(&self) -> impl Iterator<Item = &GridCell> {
        self.rows.iter().take(self.header_rows).flatten()
    }

    /// The columns in use, if it is a data set: many records that hold words, as a statement's rows do not.
    pub fn data_columns(&self) -> Option<Vec<u32>> {
        let sample = || self.rows.iter().skip(self.header_rows).take(RECORDS_SAMPLED);
        let is_words =
            |cell: &GridCell| cell.text().contains(char::is_alphabetic) && !cell.is_figure();
        let records = sample().filter(|row| row.iter().skip(1).any(is_words)).count();
        (records >= MIN_RECORDS && records * 2 > sample().count()).then(|| {
            let mut columns = BTreeSet::new();
            columns.extend(self.rows.iter().flatten().map(|cell| cell.column));
            columns.into_iter().collect()
        })
    }

    pub fn fullest_row(&self) -> &[GridCell] {
        self.rows.iter().max_by_key(|row| row.len()).map_or(&[], Vec::as_slice)
    }
}

/// `marked_headers` is the number of header rows, if the format states it.
pub fn parts(rows: Vec<Vec<GridCell>>, marked_headers: Option<usize>) -> Vec<Part> {
    let mut rows: Vec<_> = rows.into_iter().map(cell::tidy_row).collect();
    let marked = marked_headers.map(|n| rows.iter().take(n).filter(|row| !row.is_empty()).count());
    rows.retain(|row| !row.is_empty());
    if is_layout(&rows) {
        return rows.into_iter().map(|row| Part::prose(joined(row))).collect();
    }
    let header_rows = marked.unwrap_or_else(|| count_header_rows(&rows)).min(rows.len() - 1);
    vec![Part::Table(Grid { header_rows, rows })]
}

pub fn joined(row: Vec<GridCell>) -> Line {
    let mut line = Line::default();
    for cell in row {
        line.append(" ", cell.line);
    }
    line
}

fn is_layout(rows: &[Vec<GridCell>]) -> bool {
    rows.iter().all(|row| match row.as_slice() {
        [] | [_] => true,
        [first, second] => is_marker(first.text()) && !second.is_figure(),
        _ => false,
    })
}

fn label_column(rows: &[Vec<GridCell>]) -> u32 {
    rows.iter().filter_map(|row| row.first()).map(|cell| cell.column).min().unwrap_or(0)
}

fn has_figures(row: &[GridCell], label_column: u32) -> bool {
    row.iter().any(|cell| cell.column > label_column && cell.is_figure())
}

/// The header is what stands above the first figures, less the section labels that end it.
fn count_header_rows(rows: &[Vec<GridCell>]) -> usize {
    let labels = label_column(rows);
    let is_wide = rows.iter().any(|row| row.len() > 2);
    let names_columns = |row: &Vec<GridCell>| match row.as_slice() {
        [only] => {
            only.column > labels && (is_period(only.text()) || !only.text().ends_with(':'))
                || is_scale(only.text())
        }
        [label, value] if label.column == labels && !is_wide => {
            is_period(value.text()) && (is_scale(label.text()) || value.line.is_bold())
                || label.line.is_bold() && value.line.is_bold()
        }
        _ => true,
    };
    let first_figures = rows.iter().position(|row| has_figures(row, labels));
    match first_figures {
        Some(first) if first <= MAX_HEADER_ROWS => {
            let above = rows.get(..first).unwrap_or_default();
            let named = above.iter().rposition(names_columns).map_or(0, |last| last + 1);
            let is_complete = |row: &Vec<GridCell>| {
                row.len() > 2 && row.first().is_some_and(|cell| cell.column == labels)
            };
            // Rows of words under a complete header row are data, even though they hold no figure.
            match above.iter().position(is_complete) {
                Some(complete)
                    if above.get(complete + 1).is_some_and(|next| {
                        is_complete(next)
                            && !next.iter().skip(1).any(|cell| is_period(cell.text()))
                            && !next.iter().all(|cell| cell.line.is_bold())
                    }) =>
                {
                    complete + 1
                }
                _ if named == 0
                    && first == 1
                    && rows.len() > 2
                    && above.iter().all(|row| row.len() == 2)
                    && rows.iter().skip(1).all(|row| has_figures(row, labels)) =>
                {
                    1
                }
                _ => named,
            }
        }
        _ => usize::from(rows.first().is_some_and(|row| row.len() > 1 && names_columns(row))),
    }
}
