//! Two printed pages on one page of the file.

use super::columns::{is_wordy, level_lines};
use super::lines::{self, Glyph, TextLine};

/// In points: wider than A4 or a letter on its side, and than most slides.
const TWO_PAGES_WIDE: f32 = 1000.0;

/// The lines of each half, if `glyphs` are on a spread of this size.
pub fn halves(glyphs: &[Glyph], (width, height): (f32, f32)) -> Option<[Vec<TextLine>; 2]> {
    let (fold, margin) = (width / 2.0, width / 100.0);
    let is_on_fold = |glyph: &Glyph| {
        glyph.right > fold - margin && glyph.left < fold + margin && !glyph.char.is_whitespace()
    };
    if width < 1.15 * height || glyphs.iter().any(is_on_fold) {
        return None;
    }
    let (left, right) = glyphs.iter().partition(|glyph| glyph.left < fold);
    let [left, right] = [left, right].map(lines::from_glyphs);
    // One table may run across the fold, and then its right half has figures but no labels.
    let labelled: Vec<&TextLine> = right.iter().filter(|line| is_wordy(&line.phrases[0])).collect();
    let is_in_step = level_lines(&labelled, &Vec::from_iter(&left)) * 10 > labelled.len() * 7;
    (labelled.len() * 2 > right.len() && (width > TWO_PAGES_WIDE || !is_in_step))
        .then_some([left, right])
}
