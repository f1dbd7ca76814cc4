//! Which lines of a column make its tables.

use std::ops::Range;

use super::blocks::gap;
use super::lines::TextLine;
use crate::line::{ends_sentence, starts_lowercase};
use crate::table::aligned::has_figures;
use crate::table::cell::{is_figure, is_period, is_scale};

/// The most lines without columns that a table may have in a row.
const MAX_LABEL_LINES: usize = 4;
/// The most such lines between two runs of rows whose figures line up.
const MAX_LINES_BETWEEN: usize = 8;

pub fn find(lines: &[TextLine]) -> Vec<Range<usize>> {
    let mut tables: Vec<Range<usize>> = Vec::new();
    let mut next = 0;
    while let Some(first) =
        (next..lines.len()).find(|at| lines.get(*at).is_some_and(|line| line.phrases.len() > 1))
    {
        let end = first + table_length(lines.get(first..).unwrap_or_default());
        let rows = lines.get(first..end).unwrap_or_default();
        next = end;
        let figure_rows = rows.iter().filter(|row| has_figures(&row.phrases));
        let is_prose = |row: &TextLine| {
            row.phrases.len() > 3 && row.phrases.iter().any(|p| starts_lowercase(p.text()))
        };
        let wide_rows = rows.iter().filter(|row| row.phrases.len() > 1 && !is_prose(row)).count();
        if let Some(last) = tables.last_mut().filter(|last| resumes(lines, last, first..end)) {
            last.end = end;
            continue;
        }
        if wide_rows < 2 && !figure_rows.clone().any(|row| row.phrases.len() > 2) {
            continue;
        }
        // Headers that span columns are single phrases, set over the figures.
        let values = figure_rows
            .filter_map(|row| row.phrases.get(1))
            .map(|p| p.left)
            .fold(f32::MAX, f32::min);
        let floor = tables.last().map_or(0, |table| table.end);
        let lacks_header = rows.first().is_some_and(|row| has_figures(&row.phrases));
        let is_header = |at: &usize| match (lines.get(*at), lines.get(at + 1)) {
            (Some(line), Some(below)) => {
                let text = line.joined();
                let is_over_values = line.left() > values - 2.0 * line.size;
                let is_title = !is_period(text.text())
                    && !lacks_header
                    && (is_scale(text.text()) || line.left() < values);
                // The first line of a header that wraps is flush with the rest of it.
                let under = lines.iter().skip(at + 1).take(2).flat_map(|line| &line.phrases);
                let wraps = gap(line, below) < 1.5
                    && !lacks_header
                    && line.left()
                        > rows.iter().map(TextLine::left).fold(f32::MAX, f32::min)
                            + 4.0 * line.size
                    && line.right() > values
                    && under.into_iter().any(|phrase| (phrase.right - line.right()).abs() < 1.0);
                wraps || is_over_values && !is_title && gap(line, below) < 2.2
            }
            _ => false,
        };
        let headers_above = |row: usize| (floor..row).rev().take_while(is_header).count();
        // The label of the first section may stand between the header and the figures.
        let label = first.checked_sub(1).filter(|at| {
            lacks_header
                && headers_above(*at) > 0
                && lines.get(*at).is_some_and(|line| line.right() < values)
        });
        let wrapped = first.checked_sub(1).filter(|at| {
            *at >= floor
                && lacks_header
                && starts_lowercase(lines[first].phrases[0].text())
                && lines[*at].right() < values
        });
        let top = label.or(wrapped).unwrap_or(first);
        tables.push(top - headers_above(top)..end);
    }
    tables
}

/// Whether `rows` go on with `table`: they have no header, their figures end where its do, and
/// only labels stand between the two.
fn resumes(lines: &[TextLine], table: &Range<usize>, rows: Range<usize>) -> bool {
    let (above, between) = (&lines[table.clone()], &lines[table.end..rows.start]);
    let figures = |line: &TextLine| -> Vec<(f32, f32)> {
        let figures = line.phrases.iter().skip(1).filter(|phrase| is_figure(phrase.text()));
        figures.map(|phrase| (phrase.left, phrase.right)).collect()
    };
    let (known, new) = (above.iter().rev().take(6).flat_map(figures), figures(&lines[rows.start]));
    let (known, size): (Vec<_>, _) = (known.collect(), lines[rows.start].size);
    let last_column = known.iter().map(|(left, _)| *left).fold(f32::MIN, f32::max);
    let is_label = |line: &TextLine| {
        let text = line.joined();
        let text = text.text();
        line.right() < last_column
            && line.size < 1.25 * size
            && line.left() < known.iter().map(|(left, _)| *left).fold(f32::MAX, f32::min)
            && !text.ends_with('.')
            && !introduces_table(text)
            && !is_scale(text)
            && !(is_period(text) && text.len() < 45 && text.contains(|c: char| c.is_ascii_digit()))
    };
    between.len() <= MAX_LINES_BETWEEN
        && new.len() > 1
        && new
            .iter()
            .all(|(_, end)| known.iter().any(|(_, right)| (right - end).abs() < 0.6 * size))
        && between.iter().all(is_label)
        && lines[table.end - 1..=rows.start].windows(2).all(|pair| gap(&pair[0], &pair[1]) < 6.5)
}

/// How many of `lines`, whose first has columns, make one table.
fn table_length(lines: &[TextLine]) -> usize {
    let (mut length, mut values, mut seen_figures) = (0, f32::MAX, false);
    let mut above: Option<&TextLine> = None;
    for (index, line) in lines.iter().enumerate() {
        let distance = above.map_or(0.0, |above| gap(above, line));
        above = Some(line);
        if distance > 4.0 || index - length > MAX_LABEL_LINES {
            break;
        }
        let is_set_off = distance > 1.7 || index > length;
        match line.phrases.as_slice() {
            [only] => {
                let is_value = line.left() > values - line.size;
                if is_value && seen_figures && is_period(only.text()) && is_set_off {
                    break;
                }
                let is_sentence = only.text().len() > 60
                    && ends_sentence(only.text())
                    && !only.text().ends_with([':', ')']);
                let is_long = line.right() > values + 3.0 * line.size && only.text().len() > 50;
                // A section's label may run across the columns, but it is not set off as a paragraph is.
                let is_section = if seen_figures {
                    distance < 1.7 && (only.text().ends_with(':') || index == length)
                } else {
                    let next = lines.iter().skip(index + 1).take(2).find(|it| it.phrases.len() > 1);
                    length > 0
                        && only.line.is_bold()
                        && next.is_some_and(|row| has_figures(&row.phrases))
                };
                let is_heading = seen_figures
                    && length > 2
                    && only.line.is_bold()
                    && lines.iter().take(length).all(|row| line.size > 1.1 * row.size);
                if introduces_table(only.text())
                    || is_heading
                    || !is_value && (is_long && !is_section || is_sentence && is_set_off)
                {
                    break;
                }
                let wraps = distance < 1.5 && (is_value || starts_lowercase(only.text()));
                if index == length && wraps || is_value && is_figure(only.text()) && distance < 2.0
                {
                    length = index + 1;
                }
            }
            phrases => {
                let figures = has_figures(phrases);
                let over_values =
                    phrases.iter().skip(usize::from(line.left() < values - 4.0 * line.size));
                let periods = over_values.filter(|it| is_period(it.text())).count();
                let is_opened = line.left() > values - line.size || is_scale(phrases[0].text());
                let is_new_header = !figures
                    && (is_set_off && (is_opened || periods > 0)
                        || periods > 1 && phrases.iter().skip(1).all(|it| it.text().len() < 25));
                if seen_figures && is_new_header {
                    break;
                }
                let second = phrases.get(1).map_or(values, |phrase| phrase.left);
                values = if figures && !seen_figures {
                    second
                } else if figures || !seen_figures {
                    values.min(second)
                } else {
                    values
                };
                seen_figures |= figures;
                length = index + 1;
            }
        }
    }
    length.max(1)
}

fn introduces_table(text: &str) -> bool {
    text.ends_with(':') && (text.contains("following") || text.contains("as follows"))
}
