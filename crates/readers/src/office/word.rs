//! DOCX, with tracked changes accepted and hidden text left out.

use std::collections::HashMap;

use briefwire_domain::Format;

use super::Package;
use super::xml::Element;
use crate::ReadError;
use crate::line::{Face, Line, is_footnote_mark};
use crate::parsed::{Parsed, Part};
use crate::table::nested::{self, NestedCell};

pub fn read(package: &mut Package, path: &str) -> Result<Parsed, ReadError> {
    let styles = package.xml("word/styles.xml").unwrap_or_default();
    let reader =
        Reader { heading_levels: styles.named("style").filter_map(heading_style).collect() };
    let mut parts = Vec::new();
    reader.blocks(&package.xml(path)?, false, &mut parts);
    for notes in ["word/footnotes.xml", "word/endnotes.xml"] {
        reader.blocks(&package.xml(notes).unwrap_or_default(), false, &mut parts);
    }
    Ok(Parsed::new(Format::Docx, parts))
}

/// A style's id is in the author's language, but its name is always in English.
fn heading_style(style: &Element) -> Option<(&str, u8)> {
    let name = style.value_at(&["name"])?.to_lowercase();
    let level = if name == "title" { 1 } else { name.strip_prefix("heading ")?.parse().ok()? };
    Some((style.attribute("styleId")?, level))
}

struct Reader<'a> {
    heading_levels: HashMap<&'a str, u8>,
}

impl Reader<'_> {
    fn blocks(&self, parent: &Element, in_cell: bool, parts: &mut Vec<Part>) {
        for child in &parent.children {
            match child.name.as_str() {
                "p" => self.paragraph(child, in_cell, parts),
                "tbl" => parts.extend(self.table(child)),
                "del" | "moveFrom" => {}
                _ => self.blocks(child, in_cell, parts),
            }
        }
    }

    fn paragraph(&self, paragraph: &Element, in_cell: bool, parts: &mut Vec<Part>) {
        let (mut line, mut text_boxes) = (Line::default(), Vec::new());
        self.runs(paragraph, &mut line, &mut text_boxes);
        let style = paragraph.value_at(&["pPr", "pStyle"]).unwrap_or_default();
        let is_listed = paragraph.value_at(&["pPr", "numPr", "numId"]).is_some_and(|id| id != "0")
            || style.starts_with("ListBullet")
            || style.starts_with("ListNumber");
        if !line.is_empty() {
            parts.push(match self.heading_levels.get(style) {
                Some(level) => Part::Heading(*level, line),
                None if is_listed => Part::ListItem(line),
                None if in_cell && line.text().len() < 12 => Part::Paragraph(line),
                None => Part::prose(line),
            });
        }
        parts.extend(text_boxes);
    }

    fn runs(&self, parent: &Element, line: &mut Line, text_boxes: &mut Vec<Part>) {
        let is_on = |switch| parent.is_on(&["rPr", switch]);
        if is_on("vanish") || is_on("strike") || is_on("dstrike") {
            return;
        }
        let is_raised = parent.value_at(&["rPr", "vertAlign"]) == Some("superscript");
        let face = match (is_on("b"), is_on("i")) {
            (true, _) => Face::Bold,
            (_, true) => Face::Slanted,
            _ => Face::Plain,
        };
        for child in &parent.children {
            match child.name.as_str() {
                "t" if is_raised && !line.is_empty() && is_footnote_mark(&child.text) => {}
                "t" => line.push(&child.text, face),
                "tab" | "ptab" | "br" | "cr" => line.space(),
                "noBreakHyphen" => line.push("-", Face::Bold),
                "txbxContent" => self.blocks(child, false, text_boxes),
                "pPr" | "rPr" | "del" | "moveFrom" => {}
                _ => self.runs(child, line, text_boxes),
            }
        }
    }

    fn table(&self, table: &Element) -> Vec<Part> {
        let count = |element: &Element, path| {
            element.value_at(path).and_then(|n| n.parse::<u16>().ok()).map(u32::from)
        };
        let mut rows = Vec::new();
        for row in members(table, "tr").into_iter().filter(|row| row.at(&["trPr", "del"]).is_none())
        {
            let mut column = count(row, &["trPr", "gridBefore"]).unwrap_or(0);
            let mut cells: Vec<NestedCell> = Vec::new();
            for cell in members(row, "tc") {
                let width = count(cell, &["tcPr", "gridSpan"]).unwrap_or(1).max(1);
                let mut parts = Vec::new();
                self.blocks(cell, true, &mut parts);
                // Older files merge cells by marking each that goes on from the one before it.
                let merge = cell.at(&["tcPr", "hMerge"]).map(|merge| merge.attribute("val"));
                match cells.last_mut() {
                    Some(last) if merge.is_some_and(|it| it != Some("restart")) => {
                        last.width = last.width.saturating_add(width);
                    }
                    _ => cells.push(NestedCell { parts, column, width }),
                }
                column = (column + width).min(u32::MAX / 2);
            }
            rows.push(cells);
        }
        nested::parts(rows, None)
    }
}

/// Rows and cells may be wrapped in content controls.
fn members<'a>(parent: &'a Element, name: &str) -> Vec<&'a Element> {
    let unwrap = |child: &'a Element| match child.name.as_str() {
        "sdt" | "sdtContent" | "customXml" => members(child, name),
        other if other == name => vec![child],
        _ => Vec::new(),
    };
    parent.children.iter().flat_map(unwrap).collect()
}
