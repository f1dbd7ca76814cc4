//! Web pages and inline XBRL filings.

mod boilerplate;
mod cascade;
mod clutter;
mod head;
mod logos;
mod names;
mod prices;
mod sheets;
mod style;
mod tables;
mod walk;
mod xbrl;

use std::borrow::Cow;
use std::collections::HashSet;

use briefwire_domain::Format;
use scraper::{ElementRef, Html};
pub use sheets::Linked;
use walk::Walker;
pub use xbrl::usual_prefix;

use crate::line::Line;
use crate::parsed::{Parsed, Part};

pub fn read(source: &str, linked: Linked) -> Parsed {
    let page = Html::parse_document(&close_empty_elements(source));
    let root = page.root_element();
    let facts = xbrl::Facts::of(root);
    let hidden = cascade::hidden(root, linked);
    let mut walker = Walker::new(root, &facts, hidden.elements);
    let body = walker.read();
    let Walker { logos, rotating, .. } = walker;
    let head = head::Head::of(root);

    let mut parts = Vec::new();
    if let Some(description) = head.description.as_deref().map(Line::new)
        && !boilerplate::has_template_text(description.text())
        && !body.iter().any(|part| part.text().contains(description.text()))
    {
        parts.push(Part::Paragraph(description));
    }
    parts.extend(if facts.tagged.is_empty() { without_repeats(body) } else { body });
    parts.extend(head.linked_data.into_iter().map(Part::Json));
    let partial = "some of its style rules are too costly to apply, so hidden text may be in it";
    let warnings = Vec::from_iter(hidden.is_partial.then(|| partial.to_owned()));
    Parsed {
        stated: head.stated,
        tagged: facts.tagged,
        warnings,
        logos,
        rotating,
        ..Parsed::new(Format::Html, parts)
    }
}

/// The content of a fragment.
pub fn parts(source: &str) -> Vec<Part> {
    let page = Html::parse_document(source);
    let hidden = cascade::hidden(page.root_element(), Linked::new());
    Walker::new(page.root_element(), &xbrl::Facts::default(), hidden.elements).read()
}

/// In XHTML `<div/>` is an empty element, but an HTML parser would leave it open.
fn close_empty_elements(source: &str) -> Cow<'_, str> {
    let start = crate::line::head(source, 4000);
    if !start.contains("<?xml") && !start.contains("xmlns:ix") {
        return source.into();
    }
    pattern!(r"<(a|b|i|p|div|span|title|script|style|ix:[A-Za-z]+)(\s[^<>]*)?/>")
        .replace_all(source, "<$1$2></$1>")
}

/// Pages repeat text for other screen sizes and in carousels.
fn without_repeats(mut parts: Vec<Part>) -> Vec<Part> {
    parts.dedup_by(|next, kept| {
        let completes = boilerplate::is_preview(kept.text(), next.text());
        if completes {
            std::mem::swap(next, kept);
        }
        completes || next.text().len() > 20 && next.text() == kept.text()
    });
    let mut seen = HashSet::new();
    parts.retain(|part| part.text().len() < 200 || seen.insert(part.text().to_owned()));
    parts
}

fn text_of(element: ElementRef) -> String {
    Line::new(&element.text().collect::<String>()).text().to_owned()
}
