//! The lines of one column, grouped into tables and paragraphs.

use std::collections::{BTreeMap, HashSet};

use super::lines::TextLine;
use crate::line::{Line, bullet_length, ends_sentence, starts_lowercase};
use crate::parsed::{Part, level_in_form};
use crate::table::aligned;
use crate::table::cell::is_marker;

/// What is usual in the document as a whole.
pub struct Typography {
    body_size: f32,
    /// From one baseline of a paragraph to the next, in ems.
    leading: f32,
    words: HashSet<String>,
    /// Whether it is an SEC form, whose parts and items outrank all other headings.
    is_form: bool,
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
        let openings = pages.iter().flatten().filter_map(|line| line.phrases.first());
        let mut items = openings.filter_map(|phrase| level_in_form(phrase.text()));
        Self {
            body_size: body.map_or(0.0, |(size, _)| size as f32 / 10.0),
            leading: leadings.get(leadings.len() / 2).map_or(1.2, |median| median.clamp(1.1, 2.6)),
            words,
            is_form: items.nth(2).is_some(),
        }
    }
}

struct Column {
    /// Where its full lines end.
    margin: f32,
    body_size: f32,
}

pub fn gap(above: &TextLine, below: &TextLine) -> f32 {
    (below.y - above.y) / above.size.max(below.size)
}

pub fn parts(lines: Vec<TextLine>, typography: &Typography) -> Vec<Part> {
    let lines = super::centred::with_labels_joined(lines);
    let unbroken = lines.iter().filter(|line| line.phrases.len() == 1);
    let margin = unbroken.map(TextLine::right).fold(f32::MIN, f32::max);
    // A letter that is bound with a report has a size of its own.
    let is_body = |line: &&TextLine| line.phrases.iter().any(|phrase| phrase.text().len() > 70);
    let sizes: Vec<f32> = lines.iter().filter(is_body).map(|line| line.size).collect();
    let own_size = sizes.get(sizes.len() / 2).copied().filter(|_| sizes.len() > 3);
    let column =
        Column { margin, body_size: typography.body_size.max(own_size.unwrap_or_default()) };
    let mut parts = Vec::new();
    let mut done = 0;
    for table in super::tables::find(&lines) {
        let above = lines.get(done..table.start).unwrap_or_default();
        parts.extend(paragraphs(above, &column, typography));
        done = table.end;
        let rows = lines.get(table).unwrap_or_default();
        parts.extend(aligned::parts(rows.iter().map(|line| line.phrases.clone()).collect()));
    }
    parts.extend(paragraphs(lines.get(done..).unwrap_or_default(), &column, typography));
    parts
}

fn paragraphs(lines: &[TextLine], column: &Column, typography: &Typography) -> Vec<Part> {
    lines
        .chunk_by(|above, line| continues(above, line, column.margin, typography))
        .map(|lines| {
            let mut text = Line::default();
            for line in lines {
                join(&mut text, line.joined(), &typography.words);
            }
            let size =
                lines.iter().map(|line| line.size).fold(f32::MAX, f32::min) / column.body_size;
            let is_capitals = text.text().len() > 7 && !text.text().contains(char::is_lowercase);
            let level = match size {
                _ if bullet_length(text.text()) > 0 => None,
                1.15.. if typography.is_form => Some(3),
                1.8.. => Some(1),
                1.15.. => Some(2),
                _ => is_capitals.then_some(3),
            };
            match level {
                Some(_) => Part::prose_or_heading(text, level),
                None => Part::prose(text),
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
    // A speaker's name hangs further out than a first line is indented.
    if above.left() - line.left() > 5.0 * line.size
        && text.split(' ').take(4).any(|it| it.ends_with(':'))
    {
        return false;
    }
    let is_numbered = text.split_once(' ').is_some_and(|(first, _)| {
        first.len() > 1 && is_marker(first) && !first.starts_with(char::is_alphabetic)
    });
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
