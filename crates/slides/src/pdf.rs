//! `slides.pdf`. It has a house style's page and colours, and not its artwork.

use std::collections::BTreeMap;

use briefwire_render::Rendering;
use briefwire_render::pdf::{Job, date, typeset};
use serde_json::json;

use crate::Deck;
use crate::shapes::{Colour, TIP};
use crate::text::{INDENT, LINE, SPACING};

const TEMPLATE: &str = include_str!("../templates/slides.typ");

pub fn render(deck: &Deck) -> Result<Rendering, String> {
    let data = json!({
        "title": deck.title(),
        "date": date(deck.report.requested_at),
        "page": deck.look.page,
        "colours": BTreeMap::from_iter(Colour::ALL.iter().map(|it| (it, deck.look.digits(*it)))),
        "metrics": {"line": LINE, "spacing": SPACING, "indent": INDENT, "tip": TIP},
        "pictures": Vec::from_iter(deck.pictures.iter().map(|picture| picture.name)),
        "slides": Vec::from_iter(deck.slides.iter().map(|slide| &slide.shapes)),
    });
    let files = deck.pictures.iter().map(|picture| (picture.name, picture.bytes.clone())).collect();
    typeset(Job { name: "slides.pdf", template: TEMPLATE, data, files, wants_sans: true })
}
