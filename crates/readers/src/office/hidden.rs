//! The rows and columns of a sheet that its reader does not see.

use std::collections::HashSet;
use std::io::BufReader;

use quick_xml::Reader;
use quick_xml::events::Event;

use super::Package;
use super::links::Links;
use super::xml::Element;

pub const MAX_COLUMNS: u32 = 16_384;

/// Counted from 0.
#[derive(Default)]
pub struct Hidden {
    pub rows: HashSet<u32>,
    columns: Vec<bool>,
}

/// The entry of each sheet, by the sheet's name.
pub fn sheet_paths(package: &mut Package) -> Option<Vec<(String, String)>> {
    let workbook = package.xml("xl/workbook.xml").ok()?;
    let links = Links::of(package, "xl/workbook.xml").ok()?;
    let located = |sheet: &Element| {
        let name = quick_xml::escape::unescape(sheet.attribute("name")?).ok()?;
        Some((name.into_owned(), links.target_of(sheet)?))
    };
    Some(workbook.all("sheet").into_iter().filter_map(located).collect())
}

impl Hidden {
    /// A sheet can be too large to hold as a tree, so it is streamed.
    pub fn of(package: &mut Package, path: &str) -> Self {
        let mut hidden = Self::default();
        let Ok(entry) = package.archive.by_name(path) else { return hidden };
        let (mut reader, mut buffer) = (Reader::from_reader(BufReader::new(entry)), Vec::new());
        let mut row = 0u32;
        loop {
            buffer.clear();
            let element = match reader.read_event_into(&mut buffer) {
                Ok(Event::Start(tag) | Event::Empty(tag))
                    if matches!(tag.local_name().as_ref(), "row" | "col") =>
                {
                    Element::from_tag(&tag)
                }
                Ok(Event::Eof) | Err(_) => return hidden,
                Ok(_) => continue,
            };
            let number = |name| element.attribute(name)?.parse::<u32>().ok();
            let size = element.attribute("ht").or(element.attribute("width"));
            let is_hidden = matches!(element.attribute("hidden"), Some("1" | "true"))
                || size.and_then(|size| size.parse().ok()) == Some(0.0);
            if element.name == "row" {
                row = number("r").unwrap_or(row.saturating_add(1));
                hidden.rows.extend(row.checked_sub(1).filter(|_| is_hidden));
            } else if is_hidden && let (Some(first), Some(last)) = (number("min"), number("max")) {
                let range = first.saturating_sub(1) as usize..last.min(MAX_COLUMNS) as usize;
                hidden.columns.resize(MAX_COLUMNS as usize, false);
                hidden.columns.get_mut(range).unwrap_or_default().fill(true);
            }
        }
    }

    /// For each column, and for the end of the last, how many columns show before it.
    pub fn places(&self) -> Vec<u32> {
        let shows = |column: usize| u32::from(self.columns.get(column) != Some(&true));
        let mut places = vec![0];
        (0..MAX_COLUMNS as usize).for_each(|column| places.push(places[column] + shows(column)));
        places
    }
}
