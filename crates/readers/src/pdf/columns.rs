//! Reading order for pages that set things side by side: columns of prose, tables beside prose or
//! beside each other, sidebars, and the two halves of a spread.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use super::blocks::gap;
use super::lines::TextLine;
use crate::table::aligned::{Phrase, has_figures};
use crate::table::cell::{is_figure, is_period};

const MIN_LINES: usize = 3;
/// In points.
const MIN_WIDTH: f32 = 70.0;
/// How far left of its text a gutter may run: a title often hangs out.
const REACHES: [f32; 2] = [2.0, 12.0];
const MAX_GUTTERS: usize = 8;
const MAX_DEPTH: usize = 6;

/// The runs of lines to read one after another.
pub fn split(lines: Vec<TextLine>) -> Vec<Vec<TextLine>> {
    split_into(lines, MAX_DEPTH)
}

/// Cuts along the longest gutter, and then what lies above, beside and below it.
fn split_into(mut lines: Vec<TextLine>, depth: usize) -> Vec<Vec<TextLine>> {
    let gutters = if depth == 0 { Vec::new() } else { gutters(&lines) };
    let mut cuts: Vec<(f32, Range<usize>)> = (gutters.into_iter())
        .flat_map(|gutter| bands(&lines, gutter).into_iter().map(move |band| (gutter, band)))
        .collect();
    cuts.sort_by_key(|(_, band)| Reverse(band.len()));
    let cut = cuts.into_iter().find_map(|(gutter, band)| {
        let inside = lines.get(band.clone())?;
        let (left, right) = (side(inside, |p| p.left < gutter), side(inside, |p| p.left >= gutter));
        are_apart(&left, &right).then_some((band, left, right))
    });
    let Some((band, left, right)) = cut else { return vec![lines] };
    let below = lines.split_off(band.end);
    lines.truncate(band.start);
    let regions = [lines, left, right, below].into_iter().filter(|region| !region.is_empty());
    regions.flat_map(|region| split_into(region, depth - 1)).collect()
}

pub fn is_wordy(phrase: &Phrase) -> bool {
    phrase.text().chars().filter(|c| c.is_alphabetic()).nth(3).is_some()
}

fn is_prose(phrase: &Phrase) -> bool {
    phrase.text().len() > 22 && phrase.text().matches(' ').count() > 2
}

/// Just left of each place where several lines of words start, away from the margin.
fn gutters(lines: &[TextLine]) -> Vec<f32> {
    let margin = lines.iter().map(TextLine::left).fold(f32::MAX, f32::min);
    let words = lines.iter().flat_map(|line| &line.phrases).filter(|phrase| is_wordy(phrase));
    let mut starts: Vec<f32> = words.map(|it| it.left).filter(|x| x - margin > MIN_WIDTH).collect();
    starts.sort_by(f32::total_cmp);
    let mut places: Vec<&[f32]> =
        starts.chunk_by(|a, b| b - a < 1.0).filter(|same| same.len() >= MIN_LINES).collect();
    places.sort_by_key(|same| Reverse(same.len()));
    let mut gutters: Vec<f32> = places
        .iter()
        .take(MAX_GUTTERS)
        .flat_map(|same| REACHES.map(|reach| same[0] - reach))
        .collect();
    gutters.sort_by(f32::total_cmp);
    gutters
}

/// How a line lies to a gutter.
#[derive(Clone, Copy, PartialEq)]
enum Crossing {
    Across,
    /// Its right part opens with words at the gutter.
    Opens,
    /// Its right part is figures on the baseline of its left part.
    Figures,
    Other,
}

fn lie(line: &TextLine, gutter: f32) -> Crossing {
    let (left, right) = line.phrases.split_at(line.phrases.partition_point(|it| it.left < gutter));
    match (left.last(), right.first()) {
        _ if left.iter().any(|phrase| phrase.right > gutter) => Crossing::Across,
        (_, Some(first)) if is_wordy(first) && first.left < gutter + 3.0 * first.size => {
            Crossing::Opens
        }
        (Some(last), Some(first)) if is_level(last.y, first) && is_figure(first.text()) => {
            Crossing::Figures
        }
        _ => Crossing::Other,
    }
}

fn is_level(y: f32, phrase: &Phrase) -> bool {
    (y - phrase.y).abs() < 0.12 * phrase.size
}

/// The runs of lines that the gutter may part.
fn bands(lines: &[TextLine], gutter: f32) -> Vec<Range<usize>> {
    let mut lies: Vec<Crossing> = lines.iter().map(|line| lie(line, gutter)).collect();
    // The rows of a wide table do not touch the gutter, but they do cross it.
    for run in lies.split_mut(|lie| matches!(lie, Crossing::Opens | Crossing::Across)) {
        let figures: Vec<_> = run.iter_mut().filter(|lie| **lie == Crossing::Figures).collect();
        if figures.len() > 1 {
            figures.into_iter().for_each(|lie| *lie = Crossing::Across);
        }
    }
    let (mut bands, mut start) = (Vec::new(), 0);
    for run in lies.split(|lie| *lie == Crossing::Across) {
        let end = start + run.len();
        let opens = run.iter().filter(|lie| **lie == Crossing::Opens).count();
        if let Some(last) =
            run.iter().rposition(|lie| *lie == Crossing::Opens).filter(|_| opens >= MIN_LINES)
        {
            // What is set off at the foot of a band is the heading of what follows.
            let is_set_off =
                |at: &usize| end < lines.len() && gap(&lines[at - 1], &lines[*at]) > 1.9;
            bands.push(start..(start + last + 1..end).find(is_set_off).unwrap_or(end));
        }
        start = end + 1;
    }
    bands
}

fn side(band: &[TextLine], is_on_side: impl Fn(&Phrase) -> bool) -> Vec<TextLine> {
    let part = |line: &TextLine| {
        let phrases: Vec<Phrase> =
            line.phrases.iter().filter(|it| is_on_side(it)).cloned().collect();
        let largest = phrases.iter().reduce(|a, b| if b.size > 1.05 * a.size { b } else { a })?;
        Some(TextLine { y: largest.y, size: largest.size, phrases })
    };
    band.iter().filter_map(part).collect()
}

/// Whether the two sides are each read on their own, unlike the columns of one table.
fn are_apart(left: &[TextLine], right: &[TextLine]) -> bool {
    let (left_rows, mut right_rows) = (rows(left), rows(right));
    // A column of words within a table repeats itself, and labels do not.
    let labels = BTreeSet::from_iter(right_rows.iter().map(|row| row.phrases[0].text()));
    if labels.len() * 3 <= right_rows.len() * 2 {
        right_rows.clear();
    }
    // A name and an age beside a biography have one figure.
    let has_amounts =
        |row: &&&TextLine| row.phrases.iter().filter(|it| is_figure(it.text())).count() > 1;
    match (is_running_text(left), is_running_text(right)) {
        (true, true) => true,
        (true, false) if right_rows.len() > 1 => true,
        (false, true) if left_rows.iter().filter(has_amounts).count() >= MIN_LINES => true,
        (true, false) | (false, true) => is_sidebar(left, right),
        (false, false) => {
            let total =
                |row: &&TextLine| row.phrases[0].text().to_lowercase().starts_with("total ");
            left_rows.len().min(right_rows.len()) >= MIN_LINES
                && (level_lines(&left_rows, &right_rows) * 10
                    < left_rows.len().max(right_rows.len()) * 7
                    || periods(left).any(|period| periods(right).any(|other| other == period))
                    || left_rows.iter().any(total) && right_rows.iter().any(total))
        }
    }
}

/// The lines that have a label and figures.
fn rows(lines: &[TextLine]) -> Vec<&TextLine> {
    lines.iter().filter(|line| is_wordy(&line.phrases[0]) && has_figures(&line.phrases)).collect()
}

/// The first periods that head a side's columns.
fn periods(lines: &[TextLine]) -> impl Iterator<Item = &str> {
    let headers = lines.iter().take_while(|line| !has_figures(&line.phrases));
    headers.flat_map(|line| &line.phrases).map(Phrase::text).filter(|text| is_period(text)).take(8)
}

/// How many of `some` share a baseline with one of `others`.
pub fn level_lines(some: &[&TextLine], others: &[&TextLine]) -> usize {
    let has_twin = |line: &&&TextLine| {
        let next = others.partition_point(|other| other.y < line.y - 0.12 * line.size);
        others.get(next).is_some_and(|other| other.y < line.y + 0.12 * line.size)
    };
    some.iter().filter(has_twin).count()
}

/// Prose runs on from line to line, unlike the cells of a table.
fn is_running_text(lines: &[TextLine]) -> bool {
    let is_row = |line: &&TextLine| line.phrases.get(1).is_some_and(|next| is_figure(next.text()));
    let texts: Vec<&Phrase> =
        lines.iter().filter(|line| !is_row(line)).map(|line| &line.phrases[0]).collect();
    let prose = texts.iter().filter(|phrase| is_prose(phrase)).count();
    let running_on = texts.iter().filter(|it| it.text().starts_with(char::is_lowercase)).count();
    prose >= MIN_LINES
        && prose * 5 > texts.len() * 2
        && prose * 4 > lines.len()
        && running_on >= 2.max(prose / 4)
}

/// Captions, charts and highlights have their own size of type, and keep no step with the text.
fn is_sidebar(left: &[TextLine], right: &[TextLine]) -> bool {
    let (mut few, mut many): (Vec<_>, Vec<_>) = (left.iter().collect(), right.iter().collect());
    if few.len() > many.len() {
        std::mem::swap(&mut few, &mut many);
    }
    let Some(usual) = many.get(many.len() / 2).map(|line| line.size) else { return false };
    let other_size = few.iter().filter(|line| (line.size - usual).abs() > 0.08 * usual).count();
    few.len() >= MIN_LINES && other_size * 2 > few.len() && level_lines(&few, &many) * 2 < few.len()
}
