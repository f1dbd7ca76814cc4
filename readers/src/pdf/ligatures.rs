//! Browsers print a ligature as an unmapped glyph, with its letters in a note that only the
//! parser's slower reading of spans applies.

use pdf_oxide::PdfDocument;
use pdf_oxide::layout::TextChar;
use regex::Captures;

use super::lines::TextLine;
use crate::line::Line;

const UNMAPPED: char = '\u{fffd}';
const LIGATURES: [&str; 9] = ["fi", "fl", "ffi", "ffl", "ff", "ft", "tt", "ti", "Th"];

pub fn are_on_page(glyphs: &[TextChar], pdf: &PdfDocument, page: usize) -> bool {
    glyphs.iter().any(|glyph| glyph.char == UNMAPPED)
        && pdf.get_page_content_data(page).is_ok_and(|content| {
            pattern!(r"/ActualText ?\([A-Za-z]{2,3}\)").is_match(&String::from_utf8_lossy(&content))
        })
}

/// The parser gives an unmapped glyph no width, but the room before the next one tells a ligature
/// from a space.
pub fn measure(glyphs: &mut [TextChar]) {
    let mut next_x = f32::MAX;
    for glyph in glyphs.iter_mut().rev() {
        let room = next_x - glyph.origin_x;
        if glyph.char == UNMAPPED && (0.42..1.0).contains(&(room / glyph.font_size)) {
            glyph.advance_width = room;
        }
        next_x = glyph.origin_x;
    }
}

pub fn restore(lines: &mut [TextLine], pdf: &PdfDocument, page: usize) {
    let spans = pdf.extract_spans(page).unwrap_or_default();
    let reference: String = spans.iter().flat_map(|span| span.text.split_whitespace()).collect();
    let mend = |found: &Captures| {
        let (broken, [before, after]) = found.extract();
        let mut spellings = LIGATURES.iter().map(|letters| format!("{before}{letters}{after}"));
        let spelled =
            spellings.find(|word| before.len() + after.len() > 0 && reference.contains(word));
        spelled.unwrap_or_else(|| broken.to_owned())
    };
    for phrase in lines.iter_mut().flat_map(|line| &mut line.phrases) {
        let mended = pattern!(r"([A-Za-z]*)\x{fffd}+([A-Za-z]*)").replace_all(phrase.text(), &mend);
        let mut line = Line::default();
        line.push(&mended, phrase.line.is_bold());
        phrase.line = line;
    }
}
