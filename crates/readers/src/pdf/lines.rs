//! Glyphs to words, phrases and lines. Distances are in ems, the size of the type.

use crate::line::{Face, Line, is_footnote_mark, starts_lowercase};
use crate::table::aligned::{Phrase, merge_signs};
use crate::table::cell::{is_figure, is_marker, is_period};

const WORD_GAP: f32 = 0.17;
/// Where the file has a space of its own, a narrower gap parts words.
const SPACED_WORD_GAP: f32 = 0.06;
const PHRASE_GAP: f32 = 0.95;
/// For a line of capitalised words, which is more likely a header than justified prose.
const HEADER_GAP: f32 = 0.65;
/// How far justification may stretch a space.
const JUSTIFIED_GAP: f32 = 2.5;
/// How far a footnote mark may stand from its figure.
const MARK_GAP: f32 = 1.5;
const FIGURE_GAP: f32 = 0.45;
/// Once a row has a label and a figure, anything wider than a space parts it from the next figure.
const NEXT_FIGURE_GAP: f32 = 0.33;

#[derive(Debug, Clone)]
pub struct TextLine {
    /// At least one, from left to right.
    pub phrases: Vec<Phrase>,
    /// The baseline, which grows down the page.
    pub y: f32,
    pub size: f32,
}

impl TextLine {
    pub fn left(&self) -> f32 {
        self.phrases.first().map_or(0.0, |phrase| phrase.left)
    }

    pub fn right(&self) -> f32 {
        self.phrases.last().map_or(0.0, |phrase| phrase.right)
    }

    pub fn joined(&self) -> Line {
        let mut line = Line::default();
        for phrase in &self.phrases {
            line.append(" ", phrase.line.clone());
        }
        line
    }
}

#[derive(Clone, Copy)]
pub struct Glyph {
    pub char: char,
    pub left: f32,
    pub right: f32,
    pub y: f32,
    pub size: f32,
    pub face: Face,
}

pub fn from_glyphs(mut glyphs: Vec<Glyph>) -> Vec<TextLine> {
    glyphs.sort_by(|a, b| a.y.total_cmp(&b.y));
    // Each row has the baseline and size of its largest glyph.
    let mut rows: Vec<(f32, f32, Vec<Glyph>)> = Vec::new();
    let (spaces, marks): (Vec<_>, Vec<_>) =
        glyphs.into_iter().partition(|glyph| glyph.char.is_whitespace());
    let mut starts = super::centred::line_starts(&marks).into_iter().peekable();
    for glyph in marks {
        let starts_line = starts.next_if(|y| *y <= glyph.y).is_some();
        match rows.last_mut() {
            Some((y, size, row))
                if !starts_line
                    // Large type in one column must not draw two lines of the next together.
                    && row.first().is_none_or(|top| glyph.y - top.y < 0.95 * glyph.size)
                    && glyph.y - *y
                        < 0.55 * size.max(glyph.size).min(1.6 * size.min(glyph.size)) =>
            {
                if glyph.size > *size * 1.05 {
                    (*y, *size) = (glyph.y, glyph.size);
                }
                row.push(glyph);
            }
            _ => rows.push((glyph.y, glyph.size, vec![glyph])),
        }
    }
    for space in spaces {
        let index = rows.partition_point(|(y, size, _)| y + 0.3 * size < space.y);
        if let Some((_, _, row)) =
            rows.get_mut(index).filter(|(y, size, _)| y - 0.5 * size < space.y)
        {
            row.push(space);
        }
    }
    rows.into_iter()
        .map(|(y, size, row)| TextLine { phrases: phrases(words(row)), y, size })
        .filter(|line| !line.phrases.is_empty())
        .collect()
}

struct Word {
    phrase: Phrase,
    is_raised: bool,
}

fn words(mut row: Vec<Glyph>) -> Vec<Word> {
    row.sort_by(|a, b| a.left.total_cmp(&b.left));
    // Some files make text bold by drawing it twice.
    row.dedup_by(|b, a| a.char == b.char && b.left - a.left < 0.3 * (a.right - a.left));
    let tracking = tracking(&row);
    let mut words: Vec<Word> = Vec::new();
    let (mut previous, mut base, mut spaced) = (None::<Glyph>, None::<Glyph>, false);
    for glyph in row {
        if glyph.char.is_whitespace() {
            spaced = true;
            continue;
        }
        let gap = previous.map_or(f32::MAX, |previous| {
            (glyph.left - previous.right) / glyph.size.max(previous.size)
        });
        // Small type in the next column is higher than this one's, but it is no footnote mark.
        let is_word = |word: &Word| {
            word.is_raised && word.phrase.text().chars().filter(|c| c.is_alphabetic()).count() > 2
        };
        if gap > MARK_GAP || (spaced || gap > WORD_GAP) && words.last().is_some_and(is_word) {
            base = None;
        }
        let is_raised = base.is_some_and(|base| {
            glyph.size < 0.88 * base.size && base.y - glyph.y > 0.15 * base.size
        });
        let follows_mark = previous.is_some_and(|mark| {
            mark.size < 0.88 * glyph.size
                && glyph.y - mark.y > 0.15 * glyph.size
                && mark.char.is_ascii_digit()
        });
        let is_apart =
            follows_mark || gap - tracking > if spaced { SPACED_WORD_GAP } else { WORD_GAP };
        if is_apart || words.last().is_none_or(|word| word.is_raised != is_raised) {
            let Glyph { left, right, y, size, .. } = glyph;
            let phrase = Phrase { line: Line::default(), left, right, y, size };
            words.push(Word { phrase, is_raised });
        }
        if let Some(Word { phrase, .. }) = words.last_mut() {
            phrase.line.push(glyph.char.encode_utf8(&mut [0; 4]), glyph.face);
            phrase.right = phrase.right.max(glyph.right);
        }
        (previous, spaced) = (Some(glyph), false);
        if !is_raised {
            base = previous;
        }
    }
    words
}

/// The gap that a letter-spaced line has between all its letters.
fn tracking(row: &[Glyph]) -> f32 {
    let pairs = row.iter().zip(row.iter().skip(1));
    let mut gaps: Vec<f32> = pairs
        .filter(|(a, b)| a.char.is_alphanumeric() && b.char.is_alphanumeric())
        .map(|(a, b)| (b.left - a.right) / a.size)
        .filter(|gap| *gap < 0.7)
        .collect();
    gaps.sort_by(f32::total_cmp);
    gaps.get(gaps.len() / 3).filter(|_| gaps.len() > 3).map_or(0.0, |gap| gap.max(0.0))
}

fn phrases(words: Vec<Word>) -> Vec<Phrase> {
    let mut phrases: Vec<Phrase> = Vec::new();
    // Where the last word ends, even if it was dropped.
    let mut edge = f32::MIN;
    let lowercase = words.iter().filter(|word| starts_lowercase(word.phrase.text())).count();
    let phrase_gap = if lowercase * 5 <= words.len() { HEADER_GAP } else { PHRASE_GAP };
    for Word { mut phrase, is_raised } in words {
        let size = phrase.size;
        if let Some(leader) =
            pattern!(r"\.{{4,}}|…{{2,}}|_{{3,}}").find(phrase.text()).map(|leader| leader.range())
        {
            let kept = 1.0 - leader.len() as f32 / phrase.text().len() as f32;
            phrase.line.remove(leader.start, leader.end);
            if leader.start > 0 {
                phrase.right = phrase.left + (phrase.right - phrase.left) * kept;
            }
        }
        let gap = (phrase.left - edge) / size;
        if phrase.line.is_empty() || phrase.text() == "." && gap > WORD_GAP {
            continue;
        }
        edge = phrase.right;
        let after_figure = phrases.last().is_some_and(|last| is_raised && is_figure(last.text()));
        if is_raised && (gap < PHRASE_GAP || after_figure) && is_footnote_mark(phrase.text()) {
            continue;
        }
        let is_first = phrases.len() == 1;
        let follows_figure = matches!(phrases.as_slice(), [_, .., last] if gap > NEXT_FIGURE_GAP && is_figure(last.text()));
        match phrases.last_mut() {
            Some(last)
                if gap < phrase_gap
                    && !((gap > FIGURE_GAP || follows_figure)
                        && are_cells(last.text(), phrase.text())) =>
            {
                let touches = gap < SPACED_WORD_GAP && !(is_first && is_footnote_mark(last.text()))
                    || is_split_figure(last.text(), phrase.text());
                last.append(if touches { "" } else { " " }, phrase);
            }
            Some(last) if gap < JUSTIFIED_GAP && reads_on(last.text(), phrase.text()) => {
                last.append(" ", phrase)
            }
            Some(last)
                if is_first
                    && is_marker(last.text())
                    && !is_figure(phrase.text())
                    && phrase.text() != "$"
                    && gap < 12.0 =>
            {
                last.append(" ", phrase);
            }
            _ => phrases.push(phrase),
        }
    }
    // A transcript may hang each speaker's name in the margin.
    if let [name, words] = phrases.as_mut_slice()
        && is_speaker(name.text())
        && words.text().starts_with(char::is_alphabetic)
        && (words.text().len() > 40 || words.text().ends_with(['.', '?', '!']))
    {
        name.append(" ", words.clone());
        phrases.pop();
    }
    merge_signs(phrases)
}

fn is_speaker(text: &str) -> bool {
    text.len() < 32
        && text.ends_with(':')
        && text.split(' ').all(|it| it.starts_with(char::is_uppercase))
}

/// OCR may put a space after a figure's comma.
fn is_split_figure(left: &str, right: &str) -> bool {
    let group = right.split([',', '.', ')']).next().unwrap_or_default();
    group.len() == 3
        && group.parse::<u16>().is_ok()
        && left.strip_suffix(',').is_some_and(is_figure)
}

/// The columns of a dense table can be closer than a phrase's gap.
fn are_cells(left: &str, right: &str) -> bool {
    right == "$" || is_figure(left) && (is_figure(right) || right.starts_with('$'))
}

/// Whether a wide gap after a lone word is only a stretched space. A column of prose would have
/// more words before it.
fn reads_on(left: &str, right: &str) -> bool {
    let is_list = left.ends_with(',') && !is_period(left) && !left.contains(char::is_alphabetic);
    is_list || !left.contains(' ') && starts_lowercase(left) && starts_lowercase(right)
}
