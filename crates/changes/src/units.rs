//! A document as the smallest things that can change: headings, sentences, cells and logos.

use briefwire_domain::{BlockKind, Document, Span, Table};
use briefwire_text::prose::{sentences, within};

use crate::key::{self, Key};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Heading(u8),
    Sentence,
    Item,
    /// The head of a table's column.
    Column,
    Cell,
    Logo,
}

#[derive(Debug, Clone)]
pub struct Unit<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// What is quoted for it: for a cell, its row.
    pub span: Span,
    pub key: Key,
    /// The one that it stands under.
    pub heading: &'a str,
    /// The plan or the column that it belongs to.
    pub group: &'a str,
    /// A cell's label.
    pub row: &'a str,
    pub rotates: bool,
}

impl Unit<'_> {
    pub fn words(&self) -> usize {
        self.text.split_whitespace().count()
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.kind, Kind::Heading(_))
    }

    /// With its row, which gives a cell its meaning.
    pub fn whole_key(&self) -> Key {
        [key::of(self.row), self.key.clone()].concat()
    }
}

pub fn of(document: &Document) -> Vec<Unit<'_>> {
    let (text, mut units, mut open) = (&document.text, Vec::new(), Vec::<(u8, &str)>::new());
    for block in &document.blocks {
        let level = if let BlockKind::Heading { level } = block.kind { Some(level) } else { None };
        open.retain(|it| level.is_none_or(|level| it.0 < level));
        let heading = open.last().map_or("", |it| it.1);
        open.extend(level.map(|it| (it, block.span.of(text))));
        let rotates = document.rotating.binary_search(&block.span).is_ok();
        let unit = |kind, span: Span| {
            let text = span.of(text);
            Unit { kind, text, span, key: key::of(text), heading, group: "", row: "", rotates }
        };
        let each = |kind| {
            sentences(block.span.of(text))
                .into_iter()
                .map(move |it| unit(kind, within(block.span, it)))
        };
        match &block.kind {
            BlockKind::Heading { level } => units.extend(each(Kind::Heading(*level))),
            BlockKind::Paragraph => units.extend(each(Kind::Sentence)),
            BlockKind::ListItem => units.extend(each(Kind::Item)),
            BlockKind::Table(table) => cells(table, text, unit, &mut units),
            BlockKind::Logo { under } => {
                units.push(Unit { heading: under, ..unit(Kind::Logo, block.span) })
            }
            // A page's data for search engines repeats its words.
            BlockKind::Json | BlockKind::Yaml => {}
        }
    }
    units.retain(|it| !it.key.is_empty());
    units
}

fn cells<'a>(
    table: &Table,
    text: &'a str,
    unit: impl Fn(Kind, Span) -> Unit<'a>,
    units: &mut Vec<Unit<'a>>,
) {
    let header = table.header_rows.checked_sub(1).and_then(|at| table.rows.get(at));
    let columns = header.map_or(&[][..], |it| &it.cells);
    units.extend(columns.iter().map(|it| unit(Kind::Column, it.span)));
    for row in table.rows.iter().skip(table.header_rows) {
        match &row.cells[..] {
            [label, values @ ..] if header.is_some() && !values.is_empty() => {
                units.extend(values.iter().map(|cell| {
                    let column = columns.iter().rfind(|it| it.column <= cell.column);
                    let own = unit(Kind::Cell, cell.span);
                    let (group, label) =
                        (column.map_or("", |it| it.span.of(text)), label.span.of(text));
                    Unit { key: key::of_cell(own.text), span: row.span, group, row: label, ..own }
                }))
            }
            _ => units.push(unit(Kind::Item, row.span)),
        }
    }
}
