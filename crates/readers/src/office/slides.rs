//! PPTX: the text, tables, charts and speaker notes of each slide that is shown.

use briefwire_domain::{Format, Limits};

use super::links::Links;
use super::xml::Element;
use super::{Package, chart};
use crate::ReadError;
use crate::error::check_pages;
use crate::line::{Face, Line};
use crate::parsed::{Parsed, Part};
use crate::table::nested::{self, NestedCell};

pub fn read(package: &mut Package, limits: &Limits) -> Result<Parsed, ReadError> {
    let presentation = package.xml("ppt/presentation.xml")?;
    let links = Links::of(package, "ppt/presentation.xml")?;
    let slides = presentation.at(&["sldIdLst"]).map_or(&[][..], |list| &list.children);
    check_pages(slides.len(), limits)?;
    let mut parsed = Parsed::new(Format::Pptx, Vec::new());
    for (index, slide) in slides.iter().enumerate() {
        match read_slide(package, &links.target_of(slide).unwrap_or_default()) {
            Ok(parts) => parsed.add_page(index, parts),
            Err(error @ ReadError::TooManyPieces { .. }) => return Err(error),
            Err(_) => {
                parsed.warnings.push(format!("Slide {} is damaged and was left out.", index + 1))
            }
        }
    }
    Ok(parsed)
}

fn read_slide(package: &mut Package, path: &str) -> Result<Vec<Part>, ReadError> {
    let slide = package.xml(path)?;
    if slide.attribute("show") == Some("0") {
        return Ok(Vec::new());
    }
    let mut found = parts(&slide);
    let Ok(links) = Links::of(package, path) else { return Ok(found) };
    let mut linked = |path: Option<String>| match package.xml(&path.unwrap_or_default()) {
        Err(error @ ReadError::TooManyPieces { .. }) => Err(error),
        other => Ok(other.unwrap_or_default()),
    };
    for frame in slide.all("chart") {
        found.extend(chart::parts(&linked(links.target_of(frame))?));
    }
    let is_notes =
        |link: &&Element| link.attribute("Type").is_some_and(|kind| kind.ends_with("/notesSlide"));
    let page = linked(links.target(is_notes))?;
    let bodies = page.all("sp").into_iter().filter(|shape| placeholder(shape) == Some("body"));
    let notes: Vec<Part> = bodies.flat_map(parts).collect();
    if !notes.is_empty() {
        found.push(Part::Heading(2, Line::new("Speaker notes")));
        found.extend(notes);
    }
    Ok(found)
}

fn placeholder(shape: &Element) -> Option<&str> {
    shape.at(&["nvSpPr", "nvPr", "ph"])?.attribute("type")
}

fn parts(element: &Element) -> Vec<Part> {
    let inner = || element.children.iter().flat_map(parts).collect();
    match (element.name.as_str(), placeholder(element)) {
        (_, Some("title" | "ctrTitle")) => vec![Part::Heading(1, nested::flatten(inner()))],
        (_, Some("sldNum")) => Vec::new(),
        ("tbl", _) => nested::parts(element.named("tr").map(cells).collect(), None),
        ("p", _) => {
            let mut line = Line::default();
            for run in &element.children {
                line.push(run.at(&["t"]).map_or(" ", |text| &text.text), Face::Plain);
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
