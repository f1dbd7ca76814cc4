//! Reading order for pages set in columns of prose.

use super::lines::TextLine;
use crate::table::aligned::Phrase;

const MIN_LINES: usize = 4;
const MAX_COLUMNS: usize = 4;

/// The runs of lines to read one after another.
pub fn split(lines: Vec<TextLine>) -> Vec<Vec<TextLine>> {
    split_into(lines, MAX_COLUMNS)
}

fn split_into(lines: Vec<TextLine>, most: usize) -> Vec<Vec<TextLine>> {
    let Some(gutter) = gutter(&lines).filter(|_| most > 1) else { return vec![lines] };
    let crosses =
        |line: &TextLine| line.phrases.iter().any(|p| p.left < gutter && p.right > gutter);
    let mut runs = Vec::new();
    let mut full_width = Vec::new();
    for band in lines.chunk_by(|a, b| crosses(a) == crosses(b)) {
        let (left, right) = (side(band, |p| p.left < gutter), side(band, |p| p.left >= gutter));
        if band.iter().any(crosses) || !is_column(&left) || !is_column(&right) {
            full_width.extend_from_slice(band);
            continue;
        }
        runs.push(std::mem::take(&mut full_width));
        runs.extend(split_into(left, most - 1));
        runs.extend(split_into(right, most - 1));
    }
    runs.push(full_width);
    runs
}

fn is_prose(phrase: &Phrase) -> bool {
    phrase.text().len() > 22 && phrase.text().matches(' ').count() > 2
}

/// Just left of where most lines of prose start, away from the page's margin.
fn gutter(lines: &[TextLine]) -> Option<f32> {
    let prose = lines.iter().flat_map(|line| &line.phrases).filter(|phrase| is_prose(phrase));
    let mut starts: Vec<f32> = prose.map(|phrase| phrase.left).collect();
    starts.sort_by(f32::total_cmp);
    let margin = *starts.first()?;
    starts
        .chunk_by(|a, b| b - a < 1.0)
        .filter(|same| same.len() >= MIN_LINES && same.first().is_some_and(|x| x - margin > 100.0))
        .max_by_key(|same| same.len())
        .and_then(|same| Some(same.first()? - 2.0))
}

fn side(band: &[TextLine], is_on_side: impl Fn(&Phrase) -> bool) -> Vec<TextLine> {
    let part = |line: &TextLine| TextLine {
        phrases: line.phrases.iter().filter(|phrase| is_on_side(phrase)).cloned().collect(),
        ..*line
    };
    band.iter().map(part).filter(|line| !line.phrases.is_empty()).collect()
}

/// Prose runs on from line to line, unlike the cells of a table.
fn is_column(lines: &[TextLine]) -> bool {
    let first_phrases = || lines.iter().filter_map(|line| line.phrases.first());
    let prose = first_phrases().filter(|phrase| is_prose(phrase)).count();
    let running_on =
        first_phrases().filter(|phrase| phrase.text().starts_with(char::is_lowercase)).count();
    prose >= MIN_LINES && prose * 2 > lines.len() && running_on * 4 >= prose
}
