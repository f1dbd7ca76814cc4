//! Ways into the parts of a section.

use briefwire_domain::{Paragraph, Part, Sentence};

/// Paragraphs and list items.
pub fn paragraphs(part: &mut Part) -> &mut [Paragraph] {
    match part {
        Part::Paragraph(paragraph) => std::slice::from_mut(paragraph),
        Part::List { items, .. } => items,
        Part::Heading { .. } | Part::Table { .. } => &mut [],
    }
}

/// Every sentence and table cell, in reading order.
pub fn sentences(part: &mut Part) -> Vec<&mut Sentence> {
    match part {
        Part::Table { rows, .. } => rows.iter_mut().flatten().collect(),
        _ => paragraphs(part).iter_mut().flat_map(|p| &mut p.sentences).collect(),
    }
}
