//! Text that is in the file but not on the printed page: undrawn, or white on white.

use kurbo::Rect;

use super::canvas::{Canvas, Ink, is_white};

/// With more shapes than this, white text is taken to stand on one of them.
const MAX_SHAPES: usize = 2000;

/// In doubt a glyph is kept.
pub fn remove(canvas: &mut Canvas) {
    let Canvas { marks, shapes, pictures, outlines, .. } = canvas;
    // OCR lays undrawn text over the picture of a page, or over letters that are only outlines.
    let undrawn = marks.iter().filter(|mark| mark.ink == Ink::Undrawn).count();
    let is_scan = !pictures.is_empty() && (undrawn * 2 > marks.len() || undrawn > 200)
        || *outlines > 50 && *outlines * 10 > undrawn;
    let has_white = marks.iter().any(|mark| mark.ink == Ink::White);
    let grounds: Option<Vec<Rect>> = (has_white && shapes.len() + pictures.len() < MAX_SHAPES)
        .then(|| {
            let coloured = shapes.iter().filter(|(_, paint)| !is_white(paint));
            coloured.map(|(area, _)| *area).chain(pictures.iter().copied()).collect()
        });
    marks.retain(|mark| match (mark.ink, &grounds) {
        (Ink::Undrawn, _) => is_scan,
        (Ink::White, Some(grounds)) => {
            let slack = mark.size / 2.0;
            mark.char() == Some(' ')
                || grounds.iter().any(|area| area.inflate(slack, slack).contains(mark.origin))
        }
        _ => true,
    });
}
