//! `slides.pdf`.

use briefwire_render::Rendering;
use briefwire_render::pdf::{Job, date, typeset};
use serde_json::json;

use super::Deck;
use super::shapes::{PAGE, TIP};
use super::text::{INDENT, LINE, SPACING};

const TEMPLATE: &str = include_str!("../../templates/slides.typ");

pub fn render(deck: &Deck) -> Result<Rendering, String> {
    let data = json!({
        "title": deck.title,
        "date": date(deck.date),
        "page": PAGE,
        "metrics": {"line": LINE, "spacing": SPACING, "indent": INDENT, "tip": TIP},
        "pictures": Vec::from_iter(deck.pictures.iter().map(|picture| picture.name)),
        "slides": Vec::from_iter(deck.slides.iter().map(|slide| &slide.shapes)),
    });
    let files = deck.pictures.iter().map(|picture| (picture.name, picture.bytes.clone())).collect();
    typeset(Job { name: "slides.pdf", template: TEMPLATE, data, files, wants_sans: true })
}
