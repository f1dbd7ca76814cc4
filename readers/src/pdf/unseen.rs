//! Text that is in the file but not on the printed page: undrawn, white on white or off the edge.

use std::borrow::Cow;
use std::sync::LazyLock;

use pdf_oxide::PdfDocument;
use pdf_oxide::extractors::TextExtractor;
use pdf_oxide::layout::{Color, TextChar};
use regex::bytes::{Captures, Regex};

static RENDER_MODE: LazyLock<Regex> = LazyLock::new(|| constant(r"(?-u)\b([0-7])\s+Tr\b"));
static UNDRAWN: LazyLock<Regex> = LazyLock::new(|| constant(r"(?-u)\b[37]\s+Tr\b"));
static PICTURE: LazyLock<Regex> = LazyLock::new(|| constant(r"(?-u)\s(?:Do|BI)\b"));
static SPECIAL_PAINT: LazyLock<Regex> = LazyLock::new(|| constant(r"(?-u)\s(?:sh|scn)\b"));

fn constant(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a valid constant")
}

/// In doubt a glyph is kept.
pub fn remove(glyphs: &mut Vec<TextChar>, pdf: &PdfDocument, page: usize) {
    let Ok(content) = pdf.get_page_content_data(page) else { return };
    if UNDRAWN.is_match(&content)
        && let Some(drawn) = drawn(&content, pdf, page)
    {
        // OCR lays undrawn text over the picture of a page.
        let is_scan = PICTURE.is_match(&content) && drawn.len() * 2 < glyphs.len();
        if !is_scan {
            *glyphs = drawn;
        }
    }
    remove_off_page(glyphs, pdf, page);
    let is_blank = |glyph: &TextChar| is_white(&glyph.color) && !glyph.char.is_whitespace();
    if glyphs.iter().any(is_blank)
        && !PICTURE.is_match(&content)
        && !SPECIAL_PAINT.is_match(&content)
        && let Ok(mut grounds) = pdf.extract_paths(page)
    {
        grounds.retain(|path| {
            path.fill_color.is_some_and(|fill| !is_white(&fill)) || path.stroke_width > 3.0
        });
        glyphs.retain(|glyph| {
            !is_blank(glyph)
                || grounds.iter().any(|path| {
                    let (area, slack) =
                        (path.bbox, glyph.font_size.abs() / 2.0 + path.stroke_width);
                    (area.x - slack..area.x + area.width + slack).contains(&glyph.origin_x)
                        && (area.y - slack..area.y + area.height + slack).contains(&glyph.origin_y)
                })
        });
    }
}

fn is_white(colour: &Color) -> bool {
    colour.r.min(colour.g).min(colour.b) > 0.97
}

/// The parser does not give a glyph's rendering mode, so the page is read again with undrawn text
/// squeezed to next to no width.
fn drawn(content: &[u8], pdf: &PdfDocument, page: usize) -> Option<Vec<TextChar>> {
    let squeezed: Cow<[u8]> = RENDER_MODE.replace_all(content, |found: &Captures| {
        if UNDRAWN.is_match(found.get_match().as_bytes()) { "0.001 Tz" } else { "100 Tz" }
    });
    let page = pdf.get_page(page).ok()?;
    let resources = page.as_dict()?.get("Resources")?;
    let mut extractor = TextExtractor::new();
    extractor.set_resources(resources.clone());
    extractor.set_document(pdf);
    pdf.load_fonts_public(resources, &mut extractor).ok()?;
    let mut glyphs = extractor.extract_owned(&squeezed).ok()?;
    glyphs.retain(|glyph| !(f32::MIN_POSITIVE..0.01).contains(&glyph.advance_width));
    Some(glyphs)
}

/// The bounds are a square, so that they hold however the page is turned.
fn remove_off_page(glyphs: &mut Vec<TextChar>, pdf: &PdfDocument, page: usize) {
    const SLACK: f32 = 20.0;
    let Ok((left, bottom, right, top)) = pdf.get_page_media_box(page) else { return };
    let bounds = left.min(bottom).min(0.0) - SLACK..right.max(top).max(bottom) + SLACK;
    let is_on =
        |glyph: &TextChar| bounds.contains(&glyph.origin_x) && bounds.contains(&glyph.origin_y);
    // If next to nothing is within them, it is the bounds that are wrong.
    if glyphs.iter().filter(|glyph| is_on(glyph)).count() * 10 > glyphs.len() {
        glyphs.retain(is_on);
    }
}
