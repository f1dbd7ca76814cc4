//! A spreadsheet's rows: titles, then one or more tables, then notes.

use super::cell::{is_period, tidy_row};
use super::{GridCell, has_figures, joined, label_column, scale};
use crate::parsed::Part;

const MAX_TITLE_ROWS: usize = 6;

type Row = Vec<GridCell>;

/// Blank rows are given as empty ones.
pub fn parts(rows: Vec<Row>) -> Vec<Part> {
    let mut rows: Vec<Row> = rows.into_iter().map(tidy_row).collect();
    put_labels_first(&mut rows);
    let starts = rows.iter().filter(|row| row.len() > 1).map(|row| row[0].column);
    let labels = starts.min().unwrap_or_else(|| label_column(&rows));
    let sections = sections(rows, labels).into_iter();
    scale::repeat_on_sheet(sections.flat_map(|rows| section_parts(rows, labels)).collect())
}

/// Mirrors a table whose labels are in its last column and whose other columns hold figures.
fn put_labels_first(rows: &mut [Row]) {
    let wide = || rows.iter().filter(|row| row.len() > 1);
    let end = wide().filter_map(|row| row.last()).map(GridCell::end).max().unwrap_or(0);
    let is_mirrored = |row: &&Row| {
        row.split_last().is_some_and(|(label, figures)| {
            label.end() == end && !label.is_figure() && figures.iter().all(GridCell::is_figure)
        })
    };
    let has_periods = wide().next().is_some_and(|row| row.iter().any(|it| is_period(it.text())));
    if !has_periods || wide().filter(is_mirrored).count() * 2 < wide().count() {
        return;
    }
    // A title stays at the left edge.
    for row in rows.iter_mut().filter(|row| !matches!(row.as_slice(), [only] if only.column == 0)) {
        row.reverse();
        row.iter_mut().for_each(|cell| cell.column = end.saturating_sub(cell.end()));
    }
}

/// A new table starts at a header that follows figures and a blank row.
fn sections(rows: Vec<Row>, labels: u32) -> Vec<Vec<Row>> {
    let mut sections = Vec::new();
    let mut current: Vec<Row> = Vec::new();
    let (mut seen_figures, mut first_blank) = (false, None);
    for row in rows {
        if row.is_empty() {
            first_blank = first_blank.or(Some(current.len()));
            continue;
        }
        if has_figures(&row, labels) {
            (seen_figures, first_blank) = (true, None);
        } else if let Some(blank) = first_blank.filter(|_| seen_figures)
            && (row.len() > 1 || row.iter().any(|c| c.column > labels && is_period(c.text())))
        {
            let titles = current.split_off(blank);
            sections.push(std::mem::replace(&mut current, titles));
            (seen_figures, first_blank) = (false, None);
        }
        current.push(row);
    }
    sections.push(current);
    sections
}

fn section_parts(mut rows: Vec<Row>, labels: u32) -> Vec<Part> {
    let is_text = |row: &&Row| matches!(row.as_slice(), [only] if only.column <= labels);
    let notes = rows.split_off(rows.len() - rows.iter().rev().take_while(is_text).count());
    // A title may share its row with a link or a note.
    let may_be_title = |row: &&Row| {
        is_text(row)
            || matches!(row.as_slice(), [title, note] if title.column <= labels && !note.is_figure() && !is_period(note.text()))
    };
    let candidates = rows.iter().take_while(may_be_title).count();
    let titles =
        match rows.get(..candidates).filter(|_| candidates < rows.len().min(MAX_TITLE_ROWS)) {
            Some(above) => above.iter().rposition(|row| is_text(&row)).map_or(0, |last| last + 1),
            None => rows.iter().take_while(is_text).count(),
        };
    let table = rows.split_off(titles);
    // A sheet of records has one header row, whether or not figures follow.
    let is_records = table.first().is_some_and(|first| {
        first.len() > 1
            && table.iter().all(|row| row.len() <= first.len())
            && !has_figures(first, labels)
            && !table.get(1).is_some_and(|second| {
                second.len() > 1
                    && second.iter().skip(1).all(|cell| is_period(cell.text()) && !cell.is_figure())
            })
    });
    let has_units = matches!(table.as_slice(), [_, units, first, ..]
        if units.iter().all(|cell| cell.column > labels && is_unit(cell.text())) && has_figures(first, labels));
    let paragraph = |row| Part::Paragraph(joined(row));
    rows.into_iter()
        .flatten()
        .map(|title| Part::Paragraph(title.line))
        .chain(super::parts(table, is_records.then_some(1 + usize::from(has_units))))
        .chain(notes.into_iter().map(paragraph))
        .collect()
}

fn is_unit(text: &str) -> bool {
    text.len() < 20 && !text.contains(|c| matches!(c, '1'..='9'))
}
