//! Tables and definition lists.

use std::collections::BTreeMap;

use scraper::ElementRef;

use super::style::Style;
use super::walk::{Scope, Walker};
use crate::about::Words;
use crate::line::Line;
use crate::parsed::Part;
use crate::table::cell::is_figure;
use crate::table::nested::{self, NestedCell};

const ANSWERS: &[&str] =
    &["yes", "no", "check", "checkmark", "included", "not included", "available", "not available"];
const MAX_SPAN: u32 = 1000;
const MAX_REPEATED_BYTES: usize = 100;

/// A cell that reaches down into later rows.
struct RowSpan {
    last_row: usize,
    width: u32,
    /// A label is repeated, so that each row can be quoted alone.
    label: Option<String>,
}

pub fn table(walker: &mut Walker, table: ElementRef, mut scope: Scope) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut row_elements = Vec::new();
    for child in table.child_elements() {
        match child.value().name() {
            "caption" => parts.extend(walker.content(child, scope)),
            _ if is_seen(walker, child) => {
                row_elements.extend(child.child_elements().filter(|row| is_seen(walker, *row)));
            }
            _ => {}
        }
    }
    scope.in_cell = true;
    let mut hanging: BTreeMap<u32, RowSpan> = BTreeMap::new();
    let mut rows = Vec::new();
    for (index, row) in row_elements.iter().enumerate() {
        hanging.retain(|_, cell| cell.last_row >= index);
        let label =
            hanging.get(&0).and_then(|cell| Some((Line::new(cell.label.as_ref()?), cell.width)));
        let mut cells = Vec::new();
        let mut column = 0u32;
        for cell in row.child_elements() {
            if !is_seen(walker, cell) {
                continue;
            }
            while let Some(above) = hanging.get(&column) {
                column += above.width;
            }
            let (width, height) = (span(cell, "colspan"), span(cell, "rowspan"));
            let mut parts = walker.content(cell, scope);
            if parts.is_empty() {
                parts.extend(icon_label(cell).map(|label| Part::Paragraph(Line::new(label))));
            }
            if height > 1 {
                let label = nested::flatten(parts.clone()).text().to_owned();
                let repeats = (1..MAX_REPEATED_BYTES).contains(&label.len()) && !is_figure(&label);
                let last_row = index + height as usize - 1;
                hanging
                    .insert(column, RowSpan { last_row, width, label: repeats.then_some(label) });
            }
            cells.push(NestedCell { parts, column, width });
            column = column.saturating_add(width).min(u32::MAX / 2);
        }
        if let Some((label, width)) = label.filter(|_| cells.iter().any(|c| !c.parts.is_empty())) {
            cells.insert(0, NestedCell { parts: vec![Part::Paragraph(label)], column: 0, width });
        }
        rows.push(cells);
    }
    parts.extend(nested::parts(rows, marked_headers(&row_elements)));
    parts
}

fn is_seen(walker: &Walker, element: ElementRef) -> bool {
    !walker.clutter.is_unseen(element, Style::of(element.value()))
}

fn span(cell: ElementRef, attribute: &str) -> u32 {
    cell.attr(attribute).and_then(|n| n.trim().parse().ok()).unwrap_or(1).clamp(1, MAX_SPAN)
}

/// Comparison tables say yes and no with icons, which may have a label or only a name.
fn icon_label<'a>(cell: ElementRef<'a>) -> Option<&'a str> {
    let elements = || cell.descendent_elements().take(20);
    let labels = elements().flat_map(|it| ["alt", "aria-label", "title"].map(|name| it.attr(name)));
    let mut labels = labels.flatten().chain(cell.text().take(20).map(str::trim));
    let by_name = |icon: ElementRef| {
        let named =
            icon.value().attrs().filter(|it| ["class", "href", "src", "data-icon"].contains(&it.0));
        named.flat_map(|it| it.1.split(|c: char| !c.is_alphabetic())).find_map(|word| match word {
            "check" | "checkmark" | "tick" | "yes" => Some("✓"),
            "cross" | "xmark" | "minus" | "dash" => Some("✗"),
            _ => None,
        })
    };
    labels.find(|label| Words::of(label).is(ANSWERS)).or_else(|| elements().find_map(by_name))
}

fn marked_headers(rows: &[ElementRef]) -> Option<usize> {
    let is_th = |cell: ElementRef| cell.value().name() == "th";
    let is_header = |row: &&ElementRef| {
        row.parent().and_then(ElementRef::wrap).is_some_and(|group| group.value().name() == "thead")
            || row.child_elements().all(is_th)
    };
    let marked = rows.iter().take_while(is_header).count();
    // An infobox labels its rows, and has no header.
    let labels_rows = rows.iter().all(|row| row.child_elements().count() <= 2)
        && rows.iter().filter(|row| row.child_elements().next().is_some_and(is_th)).count() * 2
            > rows.len();
    (marked > 0 || labels_rows).then_some(marked)
}

/// A definition list is a table of terms and values.
pub fn definitions(walker: &mut Walker, list: ElementRef, scope: Scope) -> Vec<Part> {
    let items: Vec<ElementRef> = list
        .child_elements()
        .filter(|child| is_seen(walker, *child))
        .flat_map(|child| match child.value().name() {
            "div" => child.child_elements().collect(),
            _ => vec![child],
        })
        .filter(|item| is_seen(walker, *item))
        .collect();
    if !items.iter().any(|item| item.value().name() == "dt") {
        return walker.content(list, scope);
    }
    let mut rows: Vec<Vec<NestedCell>> = Vec::new();
    for item in items {
        let parts = walker.content(item, scope);
        match rows.last_mut().and_then(|row| row.last_mut()) {
            Some(value) if item.value().name() != "dt" => value.parts.extend(parts),
            _ => rows.push(vec![
                NestedCell { parts, column: 0, width: 1 },
                NestedCell { parts: Vec::new(), column: 1, width: 1 },
            ]),
        }
    }
    nested::parts(rows, Some(0))
}
