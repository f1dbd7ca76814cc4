//! Which columns the headers of an aligned table stand over.

use super::aligned::{Extent, Phrase};
use super::cell::{is_period, is_scale};
use super::{Grid, GridCell, groups};
use crate::about::Words;

/// A header such as "Three Months Ended" stands over more columns than its words touch.
pub fn widen(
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
    // One header alone, far from the middle and the left, may be the first line of one that wraps.
    let is_aside = match (row.get(labels..), columns.get(1), columns.last()) {
        (Some([only]), Some(first), Some(last)) if value_columns > 2 && !is_period(only.text()) => {
            only.left > first.0.midpoint(last.1)
        }
        _ => false,
    };
    let splits_evenly = value_columns % headers == 0
        && !is_aside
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
            || Words::of(phrase.text())
                .has(&["ended", "ending", "as of", "as at", "months", "weeks"]);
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
pub fn narrow_periods(above: &mut [GridCell], row: &[GridCell]) {
    let is_open = |text: &str| (text.ends_with(',') || text.ends_with("as of")) && is_period(text);
    for top in above.iter_mut().filter(|top| is_open(top.text())) {
        let under = row.iter().filter(|cell| (top.column..top.end()).contains(&cell.column));
        let years: Vec<&GridCell> = under.filter(|cell| is_period(cell.text())).collect();
        if let (Some(first), Some(last)) = (years.first(), years.last()) {
            (top.column, top.width) = (first.column, last.end().min(top.end()) - first.column);
        }
    }
}

/// Joins the lines of each header that wraps, however its neighbours are aligned, and lets every
/// header sink to the lowest row that has room for it.
pub fn stack(grid: &mut Grid) {
    let body = grid.rows.split_off(grid.header_rows);
    // From the bottom up.
    let mut stacked: Vec<Vec<GridCell>> = Vec::new();
    for mut cell in grid.rows.drain(..).rev().flatten() {
        let overlaps = |other: &GridCell| other.column < cell.end() && cell.column < other.end();
        let under = stacked.iter().rposition(|row| row.iter().any(overlaps));
        let is_rest = |other: &&mut GridCell| {
            cell.column > 0 && (other.column, other.width) == (cell.column, cell.width)
        };
        if let Some(rest) = under.and_then(|row| stacked[row].iter_mut().find(is_rest)) {
            std::mem::swap(&mut rest.line, &mut cell.line);
            rest.line.append(" ", cell.line);
            continue;
        }
        let level = under.map_or(0, |row| row + 1);
        stacked.resize_with(stacked.len().max(level + 1), Vec::new);
        stacked[level].push(cell);
    }
    stacked.iter_mut().for_each(|row| row.sort_by_key(|cell| cell.column));
    grid.header_rows = stacked.len();
    grid.rows = stacked.into_iter().rev().chain(body).collect();
}
