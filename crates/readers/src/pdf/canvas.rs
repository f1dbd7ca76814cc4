//! What a page draws: glyphs, and the shapes and pictures behind them. Distances are in points
//! from the top left corner of the page as it is shown.

use std::collections::HashMap;

use hayro_interpret::font::{Glyph, Type3Glyph};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::{
    BlendMode, CacheKey, ClipPath, Device, GlyphDrawMode, Image, Paint, PathDrawMode, SoftMask,
};
use kurbo::{Affine, BezPath, Point, Rect, Shape, Vec2};

use super::fonts::{FontKey, Fonts};

/// Glyph space has this many units to the em.
pub const EM: f64 = 1000.0;

/// One drawn glyph.
pub struct Drawn {
    /// None if the font does not say what the glyph stands for.
    pub letters: Option<BfString>,
    pub font: FontKey,
    /// The glyph's number in its font.
    pub id: u32,
    pub origin: Point,
    /// One em along the baseline.
    pub run: Vec2,
    pub size: f64,
    /// In ems.
    pub width: f64,
    pub ink: Ink,
    /// The marked span that it is in, counted from the start of the page.
    pub span: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    Plain,
    /// Filled and then outlined, which imitates bold type.
    Doubled,
    White,
    Undrawn,
}

pub struct Canvas<'a, 'f> {
    pub marks: Vec<Drawn>,
    pub shapes: Vec<(Rect, Paint<'a>)>,
    pub pictures: Vec<Rect>,
    /// How many shapes are as small and intricate as a letter that is drawn as its outline.
    pub outlines: usize,
    pub spans: usize,
    pub fonts: &'f mut Fonts,
    /// What is drawn outside the last of these does not show.
    clips: Vec<Rect>,
    open_spans: Vec<Option<usize>>,
    drawn_widths: HashMap<u128, f64>,
}

impl<'a, 'f> Canvas<'a, 'f> {
    pub fn new(page: Rect, fonts: &'f mut Fonts) -> Self {
        Self {
            marks: Vec::new(),
            shapes: Vec::new(),
            pictures: Vec::new(),
            outlines: 0,
            spans: 0,
            fonts,
            clips: vec![page],
            open_spans: Vec::new(),
            drawn_widths: HashMap::new(),
        }
    }

    fn clip(&self) -> Rect {
        self.clips.last().copied().unwrap_or_default()
    }

    /// The interpreter gives no width for a glyph that is a drawing, so its ink is measured.
    fn drawn_width(&mut self, glyph: &Type3Glyph<'a>, paint: &Paint<'a>) -> f64 {
        const SPACE: f64 = 0.25;
        const SIDE_BEARING: f64 = 0.08;
        *self.drawn_widths.entry(glyph.cache_key()).or_insert_with(|| {
            let mut canvas = Canvas::new(Rect::ZERO, self.fonts);
            glyph.interpret(&mut canvas, Affine::IDENTITY, Affine::IDENTITY, paint);
            let areas = canvas.shapes.iter().map(|(area, _)| area).chain(&canvas.pictures);
            areas.map(|area| area.x1 / EM + SIDE_BEARING).reduce(f64::max).unwrap_or(SPACE)
        })
    }
}

pub fn is_white(paint: &Paint) -> bool {
    let Paint::Color(colour) = paint else { return false };
    let [red, green, blue, _] = colour.to_rgba().components();
    red.min(green).min(blue) > 0.97
}

impl<'a> Device<'a> for Canvas<'a, '_> {
    fn draw_glyph(
        &mut self,
        glyph: &Glyph<'a>,
        page: Affine,
        text: Affine,
        paint: &Paint<'a>,
        mode: &GlyphDrawMode,
    ) {
        let [a, b, c, d, x, y] = (page * text).as_coeffs();
        let (origin, run, rise) = (Point::new(x, y), Vec2::new(a, b) * EM, Vec2::new(c, d) * EM);
        let size = run.cross(rise).abs() / run.length();
        if !self.clip().inflate(size / 2.0, size / 2.0).contains(origin) {
            return;
        }
        let before = self.marks.last_mut();
        let ink = match (mode, before) {
            (GlyphDrawMode::Invisible, _) => Ink::Undrawn,
            (GlyphDrawMode::Stroke(_), Some(filled)) if filled.origin == origin => {
                filled.ink = if is_white(paint) { Ink::White } else { Ink::Doubled };
                return;
            }
            // Converting a colour is slow, and it seldom changes within a word.
            (_, Some(before)) if before.is_letter_before(origin) => before.ink,
            _ if is_white(paint) => Ink::White,
            _ => Ink::Plain,
        };
        let (font, id, width) = match glyph {
            Glyph::Outline(glyph) => {
                self.fonts.note_program(glyph);
                let width = f64::from(glyph.advance_width().unwrap_or_default()) / EM;
                (glyph.font_cache_key(), glyph.glyph_id().to_u32(), width)
            }
            Glyph::Type3(glyph) => (FontKey::MAX, 0, self.drawn_width(glyph, paint)),
        };
        let (letters, span) = (glyph.as_unicode(), self.open_spans.last().copied().flatten());
        self.marks.push(Drawn { letters, font, id, origin, run, size, width, ink, span });
    }

    fn draw_path(&mut self, path: &BezPath, page: Affine, paint: &Paint<'a>, mode: &PathDrawMode) {
        let reach = match mode {
            PathDrawMode::Stroke(stroke) => f64::from(stroke.line_width) / 2.0,
            PathDrawMode::Fill(_) => 0.0,
        };
        let area = page.transform_rect_bbox(path.control_box().inflate(reach, reach));
        self.outlines += usize::from(area.height() < 20.0 && path.elements().len() > 10);
        self.shapes.push((area, paint.clone()));
    }

    fn draw_image(&mut self, image: Image<'a, '_>, page: Affine) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        self.pictures.push(page.transform_rect_bbox(pixels));
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clips.push(self.clip().intersect(clip.path.bounding_box()));
    }

    fn pop_clip_path(&mut self) {
        if self.clips.len() > 1 {
            self.clips.pop();
        }
    }

    fn begin_marked_content(&mut self, tag: &[u8], _: Option<i32>) {
        self.open_spans.push((tag == b"Span").then_some(self.spans));
        self.spans += usize::from(tag == b"Span");
    }

    fn end_marked_content(&mut self) {
        self.open_spans.pop();
    }

    fn set_soft_mask(&mut self, _: Option<SoftMask<'a>>) {}
    fn set_blend_mode(&mut self, _: BlendMode) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}

impl Drawn {
    /// The first character that it stands for.
    pub fn char(&self) -> Option<char> {
        match self.letters.as_ref()? {
            BfString::Char(only) => Some(*only),
            BfString::String(letters) => letters.chars().next(),
        }
    }

    fn is_letter_before(&self, next: Point) -> bool {
        self.ink != Ink::Undrawn
            && self.char().is_some_and(char::is_alphanumeric)
            && (self.origin + self.run * self.width).distance(next) < 0.15 * self.size
    }
}
