//! Tables that exist only as alignment, as in PDF and fixed-width text.

use super::cell::{is_figure, is_period, joint};
use super::{GridCell, groups, headers};
use crate::about::Words;
use crate::line::{Line, starts_lowercase};
use crate::parsed::Part;

/// Words of one line that stand close together.
#[derive(Debug, Clone)]
pub struct Phrase {
    pub line: Line,
    pub left: f32,
    pub right: f32,
    /// The baseline and size of its largest type.
    pub y: f32,
    pub size: f32,
}

impl Phrase {
    pub fn text(&self) -> &str {
        self.line.text()
    }

    pub fn append(&mut self, joint: &str, other: Phrase) {
        self.right = self.right.max(other.right);
        if other.size > 1.05 * self.size {
            (self.y, self.size) = (other.y, other.size);
        }
        self.line.append(joint, other.line);
    }
}

pub type Extent = (f32, f32);

/// Merges signs and brackets into their figures.
pub fn merge_signs(phrases: Vec<Phrase>) -> Vec<Phrase> {
    let mut merged: Vec<Phrase> = Vec::new();
    for phrase in phrases {
        match merged.last_mut().and_then(|last| Some((joint(last.text(), phrase.text())?, last))) {
            Some((joint, last)) => last.append(joint, phrase),
            None => merged.push(phrase),
        }
    }
    merged
}

pub fn has_figures(row: &[Phrase]) -> bool {
    row.iter().skip(1).any(|phrase| is_figure(phrase.text()))
}

pub fn parts(mut rows: Vec<Vec<Phrase>>) -> Vec<Part> {
    remove_row_numbers(&mut rows);
    let first_figures = rows.iter().position(|row| has_figures(row));
    let columns = columns(&rows, first_figures.is_some());
    let mut grid: Vec<Vec<GridCell>> = Vec::new();
    let mut label_was_full = false;
    let names_periods = |row: &Vec<Phrase>| {
        row.iter().filter(|phrase| is_period(phrase.text())).count() + 1 >= columns.len()
    };
    let period_row = rows.iter().take(first_figures.unwrap_or(0)).rposition(names_periods);
    for (index, row) in rows.into_iter().enumerate() {
        let is_header = first_figures.is_some_and(|first| index < first);
        let label_is_full = matches!((row.as_slice(), columns.get(1)), ([only], Some(next))
            if only.text().len() > 45 && next.0 - only.right < 0.2 * (only.right - only.left));
        let is_over_periods = period_row.is_some_and(|periods| index < periods);
        let cells = place(row, &columns, is_header, is_over_periods);
        if let Some(above) = grid.last_mut().filter(|_| is_header) {
            headers::narrow_periods(above, &cells);
            if cells.iter().filter(|cell| is_period(cell.text())).count() > 3 {
                groups::fit_to_repeats(above, &cells);
            }
        }
        match grid.last_mut() {
            Some(above) if continues(above, &cells, is_header, label_was_full) => {
                merge_rows(above, cells);
            }
            _ => grid.push(cells),
        }
        label_was_full = label_is_full;
    }
    let mut parts = super::parts(grid, None);
    if let [Part::Table(grid)] = parts.as_mut_slice() {
        for lower in 1..grid.header_rows {
            if let Some([upper, lower]) = grid.rows.get_mut(lower - 1..=lower) {
                groups::fit_to_repeats(upper, lower);
            }
        }
        headers::stack(grid);
    }
    parts
}

/// Statutory formats number some rows, in a column to the left of all labels.
fn remove_row_numbers(rows: &mut [Vec<Phrase>]) {
    let is_numbered = |row: &[Phrase]| {
        let [number, label, ..] = row else { return false };
        let is_roman = number.text().trim_end_matches('.').chars().all(|c| "IVX".contains(c));
        (is_roman || number.text().parse::<u8>().is_ok_and(|it| it < 40))
            && label.text().len() > 5
            && label.text().starts_with(|c: char| c.is_alphabetic() || c == '(')
    };
    let is_notes = |row: &Vec<Phrase>| row.first().is_some_and(|it| it.text().starts_with("Note"));
    let numbered = rows.iter().filter(|row| is_numbered(row) && has_figures(row)).count();
    if numbered > 2 && !rows.iter().take(4).any(is_notes) {
        rows.iter_mut().filter(|row| is_numbered(row)).for_each(|row| drop(row.remove(0)));
    }
}

/// The fullest rows set the columns; other rows widen them or add what they lack.
fn columns(rows: &[Vec<Phrase>], only_figures: bool) -> Vec<Extent> {
    let mut body: Vec<_> =
        rows.iter().filter(|row| row.len() > 1 && (!only_figures || has_figures(row))).collect();
    body.sort_by_key(|row| std::cmp::Reverse(row.len()));
    let mut columns: Vec<Extent> = Vec::new();
    for phrase in body.iter().copied().flatten() {
        let (first, end) = overlapped(&columns, phrase);
        if first >= end {
            columns.insert(first, (phrase.left, phrase.right));
        } else if let Some(column) = columns.get_mut(first).filter(|_| end == first + 1) {
            *column = (column.0.min(phrase.left), column.1.max(phrase.right));
        }
    }
    // Labels that are indented past the end of short ones are still in the same column.
    while only_figures && let [first, second, _, ..] = columns[..] {
        let starts_in_second = |phrase: &Phrase| (first.1..second.1).contains(&phrase.left);
        let is_indented = |row: &&Vec<Phrase>| {
            row.iter()
                .enumerate()
                .all(|(at, it)| !starts_in_second(it) || at == 0 && !is_figure(it.text()))
        };
        if !body.iter().all(is_indented) {
            break;
        }
        columns.splice(..2, [(first.0, second.1)]);
    }
    columns
}

fn overlapped(columns: &[Extent], phrase: &Phrase) -> (usize, usize) {
    (
        columns.partition_point(|column| column.1 <= phrase.left),
        columns.partition_point(|column| column.0 < phrase.right),
    )
}

fn place(
    row: Vec<Phrase>,
    columns: &[Extent],
    is_header: bool,
    is_over_periods: bool,
) -> Vec<GridCell> {
    let mut ranges: Vec<(usize, usize)> = row
        .iter()
        .map(|phrase| match overlapped(columns, phrase) {
            (0, end) if end > 0 && !is_header => (0, 1),
            (first, end) if first < end => (first, end),
            (next, _) => nearest(columns, phrase, next),
        })
        .collect();
    if is_header {
        headers::widen(&row, &mut ranges, columns, is_over_periods);
    }
    let mut cells: Vec<GridCell> = Vec::new();
    for (phrase, (first, end)) in row.into_iter().zip(ranges) {
        let (first, end) = (first as u32, end as u32);
        match cells.last_mut() {
            Some(last) if end <= last.end() && !(last.is_figure() && is_figure(phrase.text())) => {
                last.line.append(" ", phrase.line);
            }
            last => {
                let column = first.max(last.map_or(0, |last| last.end()));
                let width = end.saturating_sub(column).max(1);
                cells.push(GridCell { line: phrase.line, column, width });
            }
        }
    }
    cells
}

/// The column for a phrase that stands in the gap before column `next`.
fn nearest(columns: &[Extent], phrase: &Phrase, next: usize) -> (usize, usize) {
    let before = next.checked_sub(1).and_then(|index| columns.get(index));
    let is_before = match (before, columns.get(next)) {
        // Labels start at the margin, so what floats beside them heads the first figures.
        (Some(_), Some(_)) if next == 1 => false,
        (Some(before), Some(after)) => phrase.left - before.1 < after.0 - phrase.right,
        (before, _) => before.is_some(),
    };
    if is_before { (next - 1, next) } else { (next, next + 1) }
}

/// Whether `row` is the next line of the cells in `above`.
fn continues(above: &[GridCell], row: &[GridCell], is_header: bool, label_was_full: bool) -> bool {
    let Some(first) = row.first() else { return false };
    if let [label] = above
        && label.column == 0
    {
        let is_open = !label.text().ends_with(':');
        let reads_on =
            starts_lowercase(first.text()) || label_was_full || is_unfinished(label.text());
        return is_open
            && if first.column == 0 { reads_on } else { !is_header && first.is_figure() };
    }
    if is_header {
        let is_under = |top: &GridCell| {
            row.iter().any(|cell| (cell.column, cell.width) == (top.column, top.width))
        };
        return above.iter().all(|top| top.column == 0 || is_under(top))
            && (first.column > 0 || above.first().is_some_and(|top| top.column > 0));
    }
    if let ([label, ..], [rest]) = (above, row)
        && (label.column, rest.column) == (0, 0)
        && is_unfinished(label.text())
        && !rest.text().ends_with(':')
    {
        return true;
    }
    let is_scale_word = |cell: &GridCell| matches!(cell.text(), "Million" | "Billion");
    let wraps = |cell: &GridCell| starts_lowercase(cell.text()) && cell.text().len() > 30;
    !row.iter().any(GridCell::is_figure)
        && (starts_lowercase(first.text())
            || row.iter().any(wraps)
            || row.iter().all(is_scale_word)
            || first.column > 0 && !above.iter().skip(1).all(GridCell::is_figure))
}

/// Whether a label's line breaks off in the middle.
fn is_unfinished(label: &str) -> bool {
    #[rustfmt::skip]
    const LINKS: &[&str] = &[
        "and", "or", "of", "to", "for", "in", "the", "from", "on", "at", "by", "with", "before", "after", "per",
        "through", "attributable",
    ];
    label.ends_with([',', '&', '/'])
        || label.matches('(').count() > label.matches(')').count()
        || label.contains(' ')
            && label.ends_with(char::is_alphabetic)
            && Words::of(label).ends_with(LINKS)
}

fn merge_rows(above: &mut Vec<GridCell>, row: Vec<GridCell>) {
    for cell in row {
        let index = above.partition_point(|top| top.end() <= cell.column);
        match above.get_mut(index).filter(|top| top.column < cell.end()) {
            Some(top) => top.line.append(" ", cell.line),
            None => above.insert(index, cell),
        }
    }
}
