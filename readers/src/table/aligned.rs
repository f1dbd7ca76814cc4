//! Tables that exist only as alignment, as in PDF and fixed-width text.

use super::cell::{is_figure, is_period, is_scale, joint};
use super::{GridCell, groups};
use crate::draft::Part;
use crate::line::{Line, starts_lowercase};

/// Words of one line that stand close together.
#[derive(Debug, Clone)]
pub struct Phrase {
    pub line: Line,
    pub left: f32,
    pub right: f32,
}

impl Phrase {
    pub fn text(&self) -> &str {
        self.line.text()
    }

    pub fn append(&mut self, joint: &str, other: Phrase) {
        self.right = self.right.max(other.right);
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

pub fn parts(rows: Vec<Vec<Phrase>>) -> Vec<Part> {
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
            narrow_periods(above, &cells);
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
    }
    parts
}

/// The fullest rows set the columns; other rows widen them or add what they lack.
fn columns(rows: &[Vec<Phrase>], only_figures: bool) -> Vec<Extent> {
    let mut body: Vec<_> =
        rows.iter().filter(|row| row.len() > 1 && (!only_figures || has_figures(row))).collect();
    body.sort_by_key(|row| std::cmp::Reverse(row.len()));
    let mut columns: Vec<Extent> = Vec::new();
    for phrase in body.into_iter().flatten() {
        let (first, end) = overlapped(&columns, phrase);
        if first >= end {
            columns.insert(first, (phrase.left, phrase.right));
        } else if let Some(column) = columns.get_mut(first).filter(|_| end == first + 1) {
            *column = (column.0.min(phrase.left), column.1.max(phrase.right));
        }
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
        widen_headers(&row, &mut ranges, columns, is_over_periods);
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

/// A header such as "Three Months Ended" stands over more columns than its words touch.
fn widen_headers(
    row: &[Phrase],
    ranges: &mut [(usize, usize)],
    columns: &[Extent],
    is_over_periods: bool,
) {
    let label_edge = columns.first().map_or(0.0, |labels| labels.0.midpoint(labels.1));
    let labels = row.iter().take_while(|phrase| phrase.left < label_edge).count();
    let (headers, value_columns) = (row.len() - labels, columns.len().saturating_sub(1));
    for (index, range) in ranges.iter_mut().enumerate() {
        *range = if index < labels { (0, 1) } else { (range.0.max(1), range.1.max(2)) };
    }
    if headers == 0 || headers > value_columns {
        return;
    }
    if let ([only], [range]) = (row, &mut *ranges)
        && is_scale(only.text())
        && !is_period(only.text())
    {
        *range = (1, columns.len());
        return;
    }
    let share = value_columns / headers;
    let shares = (0..headers).map(|index| (1 + index * share, 1 + (index + 1) * share));
    let splits_evenly = value_columns % headers == 0
        && row.iter().zip(ranges.iter()).skip(labels).zip(shares.clone()).all(
            |((phrase, range), share)| {
                range.0 < share.1
                    && share.0 < range.1
                    && (headers == value_columns || is_over_periods || is_period(phrase.text()))
            },
        );
    if splits_evenly {
        ranges.iter_mut().skip(labels).zip(shares).for_each(|(range, share)| *range = share);
        return;
    }
    if let Some(groups) = row.get(labels..).and_then(|headers| groups::centred(headers, columns)) {
        ranges.iter_mut().skip(labels).zip(groups).for_each(|(range, group)| *range = group);
        return;
    }
    let mut free_from = 1;
    for (index, phrase) in row.iter().enumerate().skip(labels) {
        let free_to = ranges.get(index + 1).map_or(columns.len(), |next| next.0);
        let Some(range) = ranges.get_mut(index) else { continue };
        let off_centre =
            |&(first, end): &(usize, usize)| match (columns.get(first), columns.get(end - 1)) {
                (Some(first), Some(last)) => (first.0 + last.1 - phrase.left - phrase.right).abs(),
                _ => f32::MAX,
            };
        let (first, end) = *range;
        let may_grow = end - first > 1
            || pattern!(r"(?i)ended|ending|as of|months|weeks").is_match(phrase.text());
        let reach = if may_grow { 3 } else { 0 };
        let starts = first.saturating_sub(reach).max(free_from).min(first)..=first;
        let ends = end..=(end + reach).min(free_to).max(end);
        // Of equally centred ranges, a period takes the widest and any other header the narrowest.
        let bias = if is_period(phrase.text()) { -0.1 } else { 0.3 } * (phrase.right - phrase.left);
        let cost = |range: &(usize, usize)| off_centre(range) + bias * (range.1 - range.0) as f32;
        let candidates = starts.flat_map(|first| ends.clone().map(move |end| (first, end)));
        *range = candidates.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(*range);
        free_from = range.1;
    }
}

/// A header that starts a period, such as "June 30,", covers only the years under it.
fn narrow_periods(above: &mut [GridCell], row: &[GridCell]) {
    for top in above.iter_mut().filter(|top| {
        (top.text().ends_with(',') || top.text().ends_with("as of")) && is_period(top.text())
    }) {
        let years = || {
            row.iter().filter(|cell| {
                (top.column..top.end()).contains(&cell.column) && is_period(cell.text())
            })
        };
        if let (Some(first), Some(last)) = (years().next(), years().next_back()) {
            (top.column, top.width) = (first.column, last.end().min(top.end()) - first.column);
        }
    }
}

/// Whether `row` is the next line of the cells in `above`.
fn continues(above: &[GridCell], row: &[GridCell], is_header: bool, label_was_full: bool) -> bool {
    let Some(first) = row.first() else { return false };
    if let [label] = above
        && label.column == 0
    {
        let is_open = !label.text().ends_with(':');
        let reads_on = starts_lowercase(first.text())
            || label_was_full
            || pattern!(r"(?:,| &| and| of| to| for| in| the| from| on)$").is_match(label.text());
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
    let is_scale_word = |cell: &GridCell| matches!(cell.text(), "Million" | "Billion");
    let wraps = |cell: &GridCell| starts_lowercase(cell.text()) && cell.text().len() > 30;
    !row.iter().any(GridCell::is_figure)
        && (starts_lowercase(first.text())
            || row.iter().any(wraps)
            || row.iter().all(is_scale_word)
            || first.column > 0 && !above.iter().skip(1).all(GridCell::is_figure))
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
