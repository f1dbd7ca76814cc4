//! Figures that are centred beside a label of two lines, and so stand on neither of them.

use super::blocks::gap;
use super::lines::{Glyph, TextLine};
use crate::table::cell::is_figure;

/// From the figures' baseline to each of the label's, in ems.
const HALF_LINE: std::ops::Range<f32> = 0.4..0.85;

/// The baselines of such figures and of the line under them, in order. Each starts a line, though
/// it is as close to the one above as a footnote mark. `glyphs` run down the page.
pub fn line_starts(glyphs: &[Glyph]) -> Vec<f32> {
    let levels: Vec<&[Glyph]> = glyphs.chunk_by(|a, b| b.y - a.y < 0.1 * a.size).collect();
    let starts = |three: &[&[Glyph]]| {
        let [top, figures, bottom] = three else { return None };
        let (above, middle, below) = (top.first()?, figures.first()?, bottom.first()?);
        let left = figures.iter().map(|glyph| glyph.left).fold(f32::MAX, f32::min);
        let count = |is: fn(char) -> bool| figures.iter().filter(|glyph| is(glyph.char)).count();
        let is_centred = HALF_LINE.contains(&((middle.y - above.y) / middle.size))
            && HALF_LINE.contains(&((below.y - middle.y) / middle.size))
            && count(char::is_numeric) > count(char::is_alphabetic).max(1)
            && (above.y + below.y - 2.0 * middle.y).abs() < 0.15 * middle.size
            && top.iter().chain(*bottom).all(|glyph| glyph.right < left);
        is_centred.then_some([middle.y, below.y])
    };
    levels.windows(3).filter_map(starts).flatten().collect()
}

/// Makes one row of the three lines.
pub fn with_labels_joined(lines: Vec<TextLine>) -> Vec<TextLine> {
    let mut joined: Vec<TextLine> = Vec::new();
    for line in lines {
        let is_label_of = |label: &TextLine, row: &TextLine| {
            label.phrases.len() == 1
                && label.right() < row.left()
                && gap(label, row).abs() < HALF_LINE.end
        };
        match joined.as_mut_slice() {
            [.., top, row]
                if row.phrases.iter().any(|phrase| is_figure(phrase.text()))
                    && is_label_of(top, row)
                    && is_label_of(&line, row) =>
            {
                if let Some((label, rest)) = top.phrases.first_mut().zip(line.phrases.first()) {
                    label.append(" ", rest.clone());
                }
                top.phrases.append(&mut row.phrases);
                top.y = row.y;
                joined.pop();
            }
            _ => joined.push(line),
        }
    }
    joined
}
