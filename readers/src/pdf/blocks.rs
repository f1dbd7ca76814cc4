//! The lines of one column, grouped into tables and paragraphs.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::lines::TextLine;
use crate::draft::Part;
use crate::line::{Line, bullet_length, ends_sentence, starts_lowercase};
use crate::table::aligned::{self, has_figures};
use crate::table::cell::{is_figure, is_period, is_scale};

/// The most lines without columns that a table may have in a row.
const MAX_LABEL_LINES: usize = 4;

/// What is usual in the document as a whole.
pub struct Typography {
    body_size: f32,
    /// From one baseline of a paragraph to the next, in ems.
    leading: f32,
    words: HashSet<String>,
}

impl Typography {
    pub fn of(pages: &[Vec<TextLine>]) -> Self {
        let mut sizes: BTreeMap<u32, usize> = BTreeMap::new();
        let (mut words, mut leadings) = (HashSet::new(), Vec::new());
        for lines in pages {
            for line in lines {
                for phrase in &line.phrases {
                    *sizes.entry((line.size * 10.0) as u32).or_default() += phrase.text().len();
                    for word in phrase.text().split([' ', ',', '.']) {
                        if !words.contains(word) {
                            words.insert(word.to_owned());
                        }
                    }
                }
            }
            let runs_on =
                |line: &TextLine| line.phrases.first().is_some_and(|p| starts_lowercase(p.text()));
            let pairs = lines.iter().zip(lines.iter().skip(1));
            leadings.extend(pairs.filter(|(_, next)| runs_on(next)).map(|(a, b)| gap(a, b)));
        }
        leadings.sort_by(f32::total_cmp);
        let body = sizes.into_iter().max_by_key(|(_, bytes)| *bytes);
        Self {
            body_size: body.map_or(0.0, |(size, _)| size as f32 / 10.0),
            leading: leadings.get(leadings.len() / 2).map_or(1.2, |median| median.clamp(1.1, 2.6)),
            words,
        }
    }
}

pub fn gap(above: &TextLine, below: &TextLine) -> f32 {
    (below.y - above.y) / above.size.max(below.size)
}

pub fn parts(lines: Vec<TextLine>, typography: &Typography) -> Vec<Part> {
    let lines = super::centred::with_labels_joined(lines);
    let margin = lines
        .iter()
        .filter(|line| line.phrases.len() == 1)
        .map(TextLine::right)
        .fold(f32::MIN, f32::max);
    let mut parts = Vec::new();
    let mut done = 0;
    for table in tables(&lines) {
        parts.extend(paragraphs(
            lines.get(done..table.start).unwrap_or_default(),
            margin,
            typography,
        ));
        done = table.end;
        let rows = lines.get(table).unwrap_or_default();
        parts.extend(aligned::parts(rows.iter().map(|line| line.phrases.clone()).collect()));
    }
    parts.extend(paragraphs(lines.get(done..).unwrap_or_default(), margin, typography));
    parts
}

fn tables(lines: &[TextLine]) -> Vec<Range<usize>> {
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
                is_over_values && !is_title && gap(line, below) < 2.2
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
        let top = label.unwrap_or(first);
        tables.push(top - headers_above(top)..end);
    }
    tables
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
                let is_section = seen_figures
                    && distance < 1.7
                    && (only.text().ends_with(':') || index == length);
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
                let is_new_header = !figures
                    && is_set_off
                    && (line.left() > values - line.size
                        || phrases.iter().skip(1).any(|p| is_period(p.text())));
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

fn paragraphs(lines: &[TextLine], margin: f32, typography: &Typography) -> Vec<Part> {
    lines
        .chunk_by(|above, line| continues(above, line, margin, typography))
        .map(|lines| {
            let mut text = Line::default();
            for line in lines {
                join(&mut text, line.joined(), &typography.words);
            }
            let is_large = lines.iter().all(|line| line.size > 1.15 * typography.body_size);
            let is_capitals = text.text().len() > 7 && !text.text().contains(char::is_lowercase);
            if bullet_length(text.text()) == 0 && (is_large || is_capitals) {
                Part::prose_or_heading(text, true)
            } else {
                Part::prose(text)
            }
        })
        .collect()
}

fn continues(above: &TextLine, line: &TextLine, margin: f32, typography: &Typography) -> bool {
    let (Some(end), Some(start)) = (above.phrases.last(), line.phrases.first()) else {
        return false;
    };
    let (distance, text) = (gap(above, line), start.text());
    if bullet_length(text) > 0 || (above.size - line.size).abs() > 0.15 * line.size {
        return false;
    }
    let is_numbered = pattern!(r"^(?:\((?:[0-9]{1,2}|[a-z])\)|[0-9]{1,2}\.) ").is_match(text);
    let is_open = !ends_sentence(end.text());
    if starts_lowercase(text.trim_start_matches('('))
        && !is_numbered
        && (is_open || end.text().len() > 40)
    {
        return distance < typography.leading * 1.5;
    }
    // A line is full if the next word would not have fitted on it.
    let word = text.split(' ').next().unwrap_or_default().len() as f32;
    let needed = (start.right - start.left) * (word + 1.0) / text.len() as f32;
    let slack = if is_open { 0.12 * (margin - above.left()) } else { line.size };
    let is_full = above.right() + needed + slack > margin && end.text().len() > 25;
    let is_indented = line.left() > above.left() + line.size && bullet_length(end.text()) == 0;
    is_full
        && distance < typography.leading * 1.2
        && (is_open || !is_numbered && !is_indented)
        && (end.line.is_bold() == start.line.is_bold() || is_open && !end.line.is_bold())
}

/// A hyphen that ends a line is dropped if the document has the word without one.
fn join(text: &mut Line, next: Line, words: &HashSet<String>) {
    let last_word = text.text().rsplit(' ').next().unwrap_or_default();
    let Some(stem) = last_word.strip_suffix('-').filter(|stem| !stem.is_empty()) else {
        return text.append(" ", next);
    };
    let rest = next.text().split([' ', ',', '.']).next().unwrap_or_default();
    if starts_lowercase(rest)
        && words.contains(&format!("{stem}{rest}"))
        && !words.contains(&format!("{stem}-{rest}"))
    {
        let end = text.text().len();
        text.remove(end - 1, end);
    }
    text.append(if matches!(rest, "and" | "or") { " " } else { "" }, next);
}
