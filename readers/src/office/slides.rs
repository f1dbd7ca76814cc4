//! PPTX: the text and tables of each slide that is shown.

use briefwire_schemas::{Format, Limits};

use super::Package;
use super::xml::Element;
use crate::ReadError;
use crate::draft::{Draft, Part};
use crate::error::check_pages;
use crate::line::Line;
use crate::table::nested::{self, NestedCell};

pub fn read(package: &mut Package, limits: &Limits) -> Result<Draft, ReadError> {
    let presentation = package.xml("ppt/presentation.xml")?;
    let relationships = package.xml("ppt/_rels/presentation.xml.rels")?;
    let slides = presentation.at(&["sldIdLst"]).map_or(&[][..], |list| &list.children);
    check_pages(slides.len(), limits)?;
    let mut draft = Draft::new(Format::Pptx, Vec::new());
    for (index, slide) in slides.iter().enumerate() {
        let target =
            relationships.children.iter().find(|to| to.attribute("Id") == slide.attribute("r:id"));
        let target = target.and_then(|to| to.attribute("Target")).unwrap_or_default();
        let path = target.strip_prefix('/').map_or_else(|| format!("ppt/{target}"), str::to_owned);
        match package.xml(&path) {
            Ok(slide) if slide.attribute("show") == Some("0") => {}
            Ok(slide) => draft.add_page(index, parts(&slide)),
            Err(_) => {
                draft.warnings.push(format!("Slide {} is damaged and was left out.", index + 1))
            }
        }
    }
    Ok(draft)
}

fn parts(element: &Element) -> Vec<Part> {
    let placeholder = element.at(&["nvSpPr", "nvPr", "ph"]).and_then(|ph| ph.attribute("type"));
    let inner = || element.children.iter().flat_map(parts).collect();
    match (element.name.as_str(), placeholder) {
        (_, Some("title" | "ctrTitle")) => vec![Part::Heading(1, nested::flatten(inner()))],
        (_, Some("sldNum")) => Vec::new(),
        ("tbl", _) => nested::parts(element.named("tr").map(cells).collect(), None),
        ("p", _) => {
            let mut line = Line::default();
            for run in &element.children {
                line.push(run.at(&["t"]).map_or(" ", |text| &text.text), false);
            }
            if line.is_empty() { Vec::new() } else { vec![Part::Paragraph(line)] }
        }
        _ => inner(),
    }
}

fn cells(row: &Element) -> Vec<NestedCell> {
    let cell = |(column, cell): (u32, &Element)| {
        let width = cell.attribute("gridSpan").and_then(|n| n.parse::<u16>().ok()).unwrap_or(1);
        NestedCell { parts: parts(cell), column, width: u32::from(width.max(1)) }
    };
    (0..).zip(row.named("tc")).map(cell).collect()
}
