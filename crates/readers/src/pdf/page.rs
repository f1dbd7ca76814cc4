//! One page, from its drawing commands to lines of text.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::object::Stream;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, TransformExt, interpret_page,
};
use kurbo::Rect;

use super::canvas::{Canvas, Drawn, Ink};
use super::fonts::{self, Fonts};
use super::ligatures::{self, Ligatures};
use super::lines::{self, Glyph, TextLine};
use super::{spread, unseen};
use crate::line::Face;

const UNNAMED: char = char::REPLACEMENT_CHARACTER;
/// A page with this many outlines, and fewer glyphs, has its text drawn as shapes.
const MIN_OUTLINES: usize = 300;

/// Why a page, or a part of it, gave no text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Damaged,
    Undecodable,
    Picture,
}

#[derive(Default)]
pub struct PageReader<'a> {
    cache: InterpreterCache<'a>,
    fonts: Fonts,
    ligatures: Ligatures,
}

/// The lines of each printed page on a page.
pub type Reading = (Vec<Vec<TextLine>>, Option<Fault>);

pub fn text_bytes(sheets: &[Vec<TextLine>]) -> u64 {
    let phrases = sheets.iter().flatten().flat_map(|line| &line.phrases);
    phrases.map(|phrase| phrase.text().len() as u64).sum()
}

impl<'a> PageReader<'a> {
    /// None if other pages may tell what some of its glyphs stand for, or it may tell them.
    pub fn read_if_plain(&mut self, page: &Page<'a>) -> Option<Reading> {
        let reading = self.read(page);
        (!self.fonts.forget_unnamed()).then_some(reading)
    }

    pub fn read(&mut self, page: &Page<'a>) -> Reading {
        let (width, height) = page.render_dimensions();
        let area = Rect::new(0.0, 0.0, width.into(), height.into());
        let place = page.initial_transform(true).to_kurbo();
        // Comments and stamps are not the document's own text.
        let settings = InterpreterSettings { render_annotations: false, ..Default::default() };
        let mut context = Context::new(place, area, &self.cache, page.xref(), settings);
        self.fonts.note_resources(page.resources());
        let mut canvas = Canvas::new(area, &mut self.fonts);
        interpret_page(page, &mut context, &mut canvas);
        unseen::remove(&mut canvas);

        let Canvas { mut marks, shapes, pictures, outlines, spans, .. } = canvas;
        self.fonts.decode(&mut marks);
        ligatures::apply_notes(&mut marks, page, spans);
        self.ligatures.restore(&mut marks);
        let mut sheets = in_all_directions(&marks, &self.fonts, (width, height));
        let lost: usize = sheets.iter_mut().map(remove_undecodable).sum();
        let is_empty = sheets.iter().all(Vec::is_empty);
        // A scan may carry a stamp or a page number as text.
        let is_covered = pictures.iter().any(|picture| picture.area() > 0.5 * area.area());
        let fault = if lost > 20 || lost > 0 && is_empty {
            Some(Fault::Undecodable)
        } else if is_empty && !pictures.is_empty()
            || is_covered && marks.len() < 10
            || outlines > MIN_OUTLINES.max(3 * marks.len())
        {
            Some(Fault::Picture)
        } else if is_empty && marks.len() > 200 {
            Some(Fault::Undecodable)
        } else {
            is_damaged(page, marks.is_empty() && shapes.is_empty()).then_some(Fault::Damaged)
        };
        (sheets, fault)
    }
}

/// The parser unpacks what it can of a page's commands, and does not say where it gave up.
fn is_damaged(page: &Page, drew_nothing: bool) -> bool {
    /// What nothing takes once it is packed.
    const EMPTY_BYTES: usize = 11;
    let Some(commands) = page.page_stream() else { return page.raw().contains_key(b"Contents") };
    let packed = page.raw().get::<Stream>(b"Contents").map_or(0, |stream| stream.raw_data().len());
    let mut words = commands.rsplit(u8::is_ascii_whitespace).take(2000);
    let breaks_off = words.find(|word| *word == b"BT" || word.ends_with(b"ET")) == Some(b"BT");
    breaks_off
        || drew_nothing && (!commands.is_ascii() || commands.is_empty() && packed > EMPTY_BYTES)
}

/// The text in the page's main direction, and then any other that is more than a tab's or an
/// axis's label, such as a table that is turned to fit.
fn in_all_directions(marks: &[Drawn], fonts: &Fonts, size: (f32, f32)) -> Vec<Vec<TextLine>> {
    const MIN_GLYPHS: usize = 300;
    let mut directions: BTreeMap<i32, Vec<&Drawn>> = BTreeMap::new();
    for run in marks.chunk_by(|a, b| a.run == b.run && a.size == b.size) {
        let eighth_turns = ((run[0].run.atan2().to_degrees() / 45.0).round() as i32) & 7;
        if run[0].size > 1.5 && eighth_turns % 2 == 0 {
            directions.entry(eighth_turns).or_default().extend(run);
        }
    }
    let mut directions = Vec::from_iter(directions);
    directions.sort_by_key(|(_, marks)| Reverse(marks.len()));
    let mut sheets = Vec::new();
    for (turns, marks) in directions {
        if !sheets.is_empty() && marks.len() < MIN_GLYPHS {
            break;
        }
        let glyphs = upright(&marks, turns, fonts);
        match (turns == 0).then(|| spread::halves(&glyphs, size)).flatten() {
            Some(halves) => sheets.extend(halves),
            None => sheets.push(lines::from_glyphs(glyphs)),
        }
    }
    sheets
}

/// Turns glyphs back by eighths of a circle, to run from left to right.
fn upright(marks: &[&Drawn], turns: i32, fonts: &Fonts) -> Vec<Glyph> {
    let mut weights = BTreeMap::new();
    for run in marks.chunk_by(|a, b| a.font == b.font) {
        *weights.entry(fonts.look(run[0].font).0).or_insert(0) += run.len();
    }
    let usual = weights.into_iter().max_by_key(|(_, count)| *count).map_or(0, |(weight, _)| weight);
    let mut glyphs = Vec::with_capacity(marks.len());
    for mark in marks {
        let (x, y) = (mark.origin.x as f32, mark.origin.y as f32);
        let (mut left, y) = match turns {
            2 => (y, -x),
            4 => (-x, -y),
            6 => (-y, x),
            _ => (x, y),
        };
        let face = match fonts.look(mark.font) {
            (weight, _) if weight >= 600 || weight > usual.max(fonts::REGULAR) => Face::Bold,
            _ if mark.ink == Ink::Doubled => Face::Bold,
            (_, true) => Face::Slanted,
            _ => Face::Plain,
        };
        let mut buffer = [0; 4];
        let letters: &str = match &mark.letters {
            Some(BfString::String(letters)) => letters,
            // Fonts often leave their no-break space unnamed, and name their hyphen as the soft one.
            Some(BfString::Char('\u{ad}')) => "-",
            Some(BfString::Char(only)) => only.encode_utf8(&mut buffer),
            None if mark.width < 0.35 => " ",
            None => UNNAMED.encode_utf8(&mut buffer),
        };
        let step = (mark.width * mark.run.length()) as f32 / letters.chars().count() as f32;
        for char in letters.chars().filter(|_| step.is_finite()) {
            glyphs.push(Glyph { char, left, right: left + step, y, size: mark.size as f32, face });
            left += step;
        }
    }
    glyphs
}

/// Drops the phrases that are mostly unnamed glyphs, and counts what they held. A lone one is a
/// bullet, a tick or a currency's sign.
fn remove_undecodable(lines: &mut Vec<TextLine>) -> usize {
    let mut lost = 0;
    for line in lines.iter_mut() {
        line.phrases.retain(|phrase| {
            let unnamed = phrase.text().matches(UNNAMED).count();
            let is_lost = unnamed * 2 > phrase.text().chars().count();
            lost += if is_lost && unnamed > 1 { unnamed } else { 0 };
            !is_lost
        });
    }
    lines.retain(|line| !line.phrases.is_empty());
    lost
}
