//! How heavy and slanted each font is, and what its glyphs stand for where it does not say.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use hayro_interpret::CacheKey;
use hayro_interpret::font::OutlineGlyph;
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Stream};
use hayro_interpret::hayro_syntax::page::Resources;
use skrifa::{FontRef, MetadataProvider};

use super::canvas::Drawn;
use super::glyph_order;

pub type FontKey = u128;

pub const REGULAR: u32 = 400;
pub const BOLD: u32 = 700;
const MAX_FORM_DEPTH: usize = 6;

/// What the end of a font's name says of its weight. The first that is found holds.
const WEIGHTS: [(&str, u32); 12] = [
    ("bold", BOLD),
    ("black", BOLD),
    ("heavy", BOLD),
    ("demi", BOLD),
    ("-bd", BOLD),
    ("-blk", BOLD),
    ("-sb", BOLD),
    ("medi", 500),
    ("-md", 500),
    ("light", 300),
    ("regular", REGULAR),
    ("roman", REGULAR),
];

#[derive(Default)]
struct Font {
    weight: Option<u32>,
    is_slanted: bool,
    /// From the font's own program, by glyph. None until that has been looked at.
    characters: Option<HashMap<u32, char>>,
    /// The widths of the unnamed glyphs that have been met so far.
    unnamed: BTreeMap<u32, f64>,
}

#[derive(Default)]
pub struct Fonts {
    fonts: BTreeMap<FontKey, Font>,
    visited: HashSet<u128>,
}

impl Fonts {
    /// Takes in the fonts of a page and of the forms that it draws.
    pub fn note_resources(&mut self, page: &Resources) {
        for resources in std::iter::successors(Some(page), |resources| resources.parent()) {
            self.note_all(&resources.fonts, &resources.x_objects, 0);
        }
    }

    fn note_all(&mut self, fonts: &Dict, forms: &Dict, depth: usize) {
        let mut is_new = |all: &Dict, name: &Name| {
            all.get_ref(name).is_none_or(|object| self.visited.insert(object.cache_key()))
        };
        let new_fonts: Vec<Name> = fonts.keys().filter(|name| is_new(fonts, name)).collect();
        let new_forms: Vec<Name> = forms.keys().filter(|name| is_new(forms, name)).collect();
        for font in new_fonts.iter().filter_map(|name| fonts.get::<Dict>(name)) {
            self.fonts.entry(font.cache_key()).or_insert_with(|| described(&font));
        }
        for form in new_forms.iter().filter_map(|name| forms.get::<Stream>(name)) {
            if let Some(own) = form.dict().get::<Dict>(b"Resources")
                && depth < MAX_FORM_DEPTH
            {
                let part = |name: &[u8]| own.get::<Dict>(name).unwrap_or_default();
                self.note_all(&part(b"Font"), &part(b"XObject"), depth + 1);
            }
        }
    }

    /// An embedded program may tell what the PDF leaves out.
    pub fn note_program(&mut self, glyph: &OutlineGlyph) {
        let font = self.fonts.entry(glyph.font_cache_key()).or_default();
        if font.characters.is_some() {
            return;
        }
        let characters = font.characters.insert(HashMap::new());
        let Some(program) = glyph.font_data() else { return };
        font.weight = font.weight.or(program.weight);
        font.is_slanted |= program.is_italic;
        if let Ok(file) = FontRef::new((*program.data).as_ref())
            && !file.charmap().is_symbol()
        {
            for (code, id) in file.charmap().mappings().take(usize::from(u16::MAX)) {
                if let Some(character) = char::from_u32(code) {
                    characters.entry(id.to_u32()).or_insert(character);
                }
            }
        }
    }

    /// False if no glyph has been unnamed since this was last asked.
    pub fn forget_unnamed(&mut self) -> bool {
        self.fonts.values_mut().map(|it| std::mem::take(&mut it.unnamed).len()).sum::<usize>() > 0
    }

    /// The weight of a font, and whether it is slanted.
    pub fn look(&self, key: FontKey) -> (u32, bool) {
        let font = self.fonts.get(&key);
        font.map_or((REGULAR, false), |font| (font.weight.unwrap_or(REGULAR), font.is_slanted))
    }

    /// Names the glyphs that the PDF does not name, or names with nonsense, as far as that is safe.
    pub fn decode(&mut self, marks: &mut [Drawn]) {
        let mut by_font: BTreeMap<FontKey, Vec<&mut Drawn>> = BTreeMap::new();
        for mark in marks {
            by_font.entry(mark.font).or_default().push(mark);
        }
        for (key, mut marks) in by_font {
            let is_nonsense = is_nonsense(&marks);
            let is_unnamed =
                |mark: &Drawn| mark.char().is_none_or(|c| c == '\u{fffd}' || is_unprintable(c));
            let all = marks.len();
            marks.retain(|mark| is_nonsense || is_unnamed(mark));
            let font = self.fonts.entry(key).or_default();
            let own = font.characters.as_ref().filter(|_| !is_nonsense);
            font.unnamed.extend(marks.iter().map(|mark| (mark.id, mark.width)));
            let order = (marks.len() * 2 > all).then(|| glyph_order::fitting(&font.unnamed));
            for mark in &mut marks {
                let named = own.and_then(|own| own.get(&mark.id)).filter(|c| !is_unprintable(**c));
                mark.letters = named.map(|c| BfString::Char(*c)).or_else(|| order??(mark.id));
            }
            if self::is_nonsense(&marks) {
                marks.iter_mut().for_each(|mark| mark.letters = None);
            }
        }
    }
}

fn described(font: &Dict) -> Font {
    let name = font.get::<Name>(b"BaseFont").map(|name| name.as_str().to_lowercase());
    let name = name.as_deref().unwrap_or_default().rsplit('+').next().unwrap_or_default();
    let child = font.get::<Array>(b"DescendantFonts").and_then(|all| all.iter::<Dict>().next());
    let descriptor = child.as_ref().unwrap_or(font).get::<Dict>(b"FontDescriptor");
    let number = |key: &[u8]| descriptor.as_ref()?.get::<f32>(key);
    let named = WEIGHTS.iter().find(|(word, _)| name.contains(word)).map(|(_, weight)| *weight);
    Font {
        weight: named.or(number(b"FontWeight").map(|weight| weight as u32)),
        is_slanted: name.contains("italic")
            || name.contains("oblique")
            || number(b"ItalicAngle").is_some_and(|angle| angle.abs() > 5.0),
        ..Font::default()
    }
}

fn is_unprintable(c: char) -> bool {
    c.is_control() && !c.is_whitespace()
}

/// Codes that were taken for characters give text that is thick with rare signs, or that has
/// letters only for the codes that happen to be printable.
fn is_nonsense(marks: &[&mut Drawn]) -> bool {
    if marks.len() < 40 {
        return false;
    }
    let characters: Vec<char> = marks.iter().filter_map(|mark| mark.char()).collect();
    let is_rare = |c: &&char| {
        is_unprintable(**c) || matches!(c, '!' | '#' | '&' | '\\' | '^' | '\u{e000}'..='\u{f8ff}')
    };
    let unnamed = marks.iter().filter(|mark| mark.letters.is_none()).map(|mark| mark.id);
    let is_patchy =
        characters.len() * 4 < marks.len() * 3 && BTreeSet::from_iter(unnamed).len() > 10;
    (is_patchy || characters.iter().filter(is_rare).count() * 9 > marks.len())
        && BTreeSet::from_iter(&characters).len() > 15
}
