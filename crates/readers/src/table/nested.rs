//! Tables whose cells hold whole blocks, as in HTML and Office documents.

use super::GridCell;
use crate::line::{Face, Line, ends_sentence};
use crate::parsed::Part;

/// A cell that holds more than this, in several blocks, is a region of a page.
const MAX_CELL_BYTES: usize = 1500;

pub struct NestedCell {
    pub parts: Vec<Part>,
    pub column: u32,
    pub width: u32,
}

impl NestedCell {
    fn is_page_region(&self) -> bool {
        let is_table = |part: &Part| matches!(part, Part::Table(grid) if grid.rows.len() > 1);
        self.parts.iter().any(is_table)
            || self.parts.len() > 2
                && self.parts.iter().map(|part| part.text().len()).sum::<usize>() > MAX_CELL_BYTES
    }
}

pub fn parts(mut rows: Vec<Vec<NestedCell>>, marked_headers: Option<usize>) -> Vec<Part> {
    for row in &mut rows {
        row.retain(|cell| !cell.parts.is_empty());
    }
    let wide_rows = rows.iter().filter(|row| row.len() > 1).count();
    let regions = rows.iter().flatten().filter(|cell| cell.is_page_region()).count();
    if regions * 4 >= wide_rows {
        return rows.into_iter().flatten().flat_map(|cell| cell.parts).collect();
    }
    let flat =
        |NestedCell { parts, column, width }| GridCell { line: flatten(parts), column, width };
    let rows = rows.into_iter().map(|row| row.into_iter().map(flat).collect()).collect();
    super::parts(rows, marked_headers)
}

pub fn flatten(parts: Vec<Part>) -> Line {
    let mut flat = Line::default();
    let only_part = parts.len() == 1;
    for part in parts {
        let is_open = !ends_sentence(flat.text()) && !flat.text().ends_with([',', ';']);
        let between_items = if is_open { "; " } else { " " };
        match part {
            Part::ListItem(line) if line.is_empty() && only_part => flat.push("•", Face::Plain),
            Part::ListItem(line) if line.text().starts_with('(') => flat.append(" ", line),
            Part::ListItem(line) => flat.append(between_items, line),
            Part::Heading(_, line) | Part::Paragraph(line) => {
                let both_figures = flat.text().ends_with(|c: char| c.is_ascii_digit())
                    && super::cell::is_figure(line.text());
                flat.append(if both_figures { "; " } else { " " }, line);
            }
            Part::Table(grid) => {
                for row in grid.rows {
                    flat.append("; ", super::joined(row));
                }
            }
            Part::Json(_) | Part::Yaml(_) => {}
        }
    }
    flat
}
