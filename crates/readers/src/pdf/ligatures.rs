//! A ligature is often a glyph that its font does not name.

use std::collections::BTreeMap;

use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::content::ops::TypedInstruction;
use hayro_interpret::hayro_syntax::object::{self, Object};
use hayro_interpret::hayro_syntax::page::Page;

use super::canvas::Drawn;
use super::fonts::FontKey;

/// Each ligature, with the letters before and after it in common words.
#[rustfmt::skip]
const LIGATURES: &[(&str, &[(&str, &str)])] = &[
    ("fi", &[("pro", "t"), ("bene", "t"), ("", "nanc"), ("", "rst"), ("signi", "c"), ("", "scal")]),
    ("fl", &[("re", "ect"), ("in", "ation"), ("out", "ow"), ("", "exib"), ("in", "uen")]),
    ("ff", &[("di", "er"), ("e", "ect"), ("sta", ""), ("e", "ort")]),
    ("ffi", &[("o", "cer"), ("e", "cien"), ("su", "cien"), ("di", "cult")]),
    ("ft", &[("so", "ware"), ("therea", "er")]),
    ("tt", &[("commi", "ee"), ("a", "rib"), ("se", "le")]),
    ("ti", &[("opera", "n"), ("opera", "on"), ("informa", "on"), ("execu", "ve")]),
    ("Th", &[(" ", "ese "), (" ", "erefore")]),
];

/// The ligatures that have been made out so far.
#[derive(Default)]
pub struct Ligatures(BTreeMap<(FontKey, u32), &'static str>);

impl Ligatures {
    /// One common word tells what a glyph is, in every other word too.
    pub fn restore(&mut self, marks: &mut [Drawn]) {
        for (at, mark) in marks.iter().enumerate().filter(|(_, mark)| may_be_ligature(mark)) {
            let spell = |marks: Option<&[Drawn]>| -> String {
                let letters = marks.unwrap_or_default().iter();
                letters.map(|mark| mark.char().unwrap_or('?').to_ascii_lowercase()).collect()
            };
            let before = spell(marks.get(at.saturating_sub(8)..at));
            let after = spell(marks.get(at + 1..marks.len().min(at + 9)));
            let fits =
                |(start, end): &(&str, &str)| before.ends_with(start) && after.starts_with(end);
            if let Some((letters, _)) = LIGATURES.iter().find(|(_, words)| words.iter().any(fits)) {
                self.0.entry((mark.font, mark.id)).or_insert(letters);
            }
        }
        for mark in marks.iter_mut().filter(|mark| may_be_ligature(mark)) {
            let letters = self.0.get(&(mark.font, mark.id));
            mark.letters = letters.map(|letters| BfString::String((*letters).to_owned()));
        }
    }
}

/// Glyph 0 stands for any that is missing.
fn may_be_ligature(mark: &Drawn) -> bool {
    mark.letters.is_none() && mark.id != 0 && mark.width > 0.4
}

/// Browsers note the letters of such a glyph in a marked span around it. `spans` is how many the
/// page drew: if its forms have spans too, the notes cannot be matched with them.
pub fn apply_notes(marks: &mut [Drawn], page: &Page, spans: usize) {
    if !marks.iter().any(|mark| mark.letters.is_none() && mark.span.is_some()) {
        return;
    }
    let (mut notes, mut instructions) = (Vec::new(), page.typed_operations());
    while let Some(instruction) = instructions.next() {
        match instruction {
            TypedInstruction::BeginMarkedContent(open) if open.0.as_str() == "Span" => {
                notes.push(None);
            }
            TypedInstruction::BeginMarkedContentWithProperties(open)
                if open.0.as_str() == "Span" =>
            {
                notes.push(actual_text(open.1));
            }
            _ => {}
        }
    }
    if notes.len() != spans {
        return;
    }
    for spanned in marks.chunk_by_mut(|a, b| a.span == b.span) {
        if let [only] = spanned
            && only.letters.is_none()
            && let Some(note) = only.span.and_then(|span| notes.get_mut(span))
        {
            only.letters = note.take().map(BfString::String);
        }
    }
}

fn actual_text(properties: &Object) -> Option<String> {
    let Object::Dict(properties) = properties else { return None };
    let note = properties.get::<object::String>(b"ActualText")?;
    Some(encoding_rs::WINDOWS_1252.decode(note.as_bytes()).0.into_owned())
}
