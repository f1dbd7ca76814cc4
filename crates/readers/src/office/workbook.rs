//! XLSX: the sheets, rows and columns that show, with values as the spreadsheet shows them.

use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;

use briefwire_domain::{Format, Limits};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::hidden::{self, Hidden, MAX_COLUMNS};
use super::{Package, number_format};
use crate::ReadError;
use crate::error::check_pages;
use crate::line::Line;
use crate::parsed::{Parsed, Part};
use crate::table::{GridCell, sheet};

/// What the shortest cell counts for, since it takes far more memory than its text.
const MIN_CELL_BYTES: usize = 20;

pub fn read(bytes: &[u8], package: &mut Package, limits: &Limits) -> Result<Parsed, ReadError> {
    let mut workbook =
        Xlsx::new(Cursor::new(bytes)).map_err(|cause| ReadError::corrupt("XLSX", cause))?;
    let sheets = workbook.sheets_metadata().to_vec();
    check_pages(sheets.len(), limits)?;
    let mut parsed = Parsed::new(Format::Xlsx, Vec::new());
    let mut room = Some(limits.max_document_bytes);
    let mut damage = None;
    let paths: HashMap<_, _> = hidden::sheet_paths(package).into_iter().flatten().collect();
    for (index, sheet) in sheets.iter().enumerate() {
        if sheet.visible != SheetVisible::Visible || sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let hidden = paths.get(&sheet.name).map(|path| Hidden::of(package, path));
        match rows(&mut workbook, &sheet.name, &hidden.unwrap_or_default(), &mut room) {
            _ if room.is_none() => return Err(ReadError::unpacks_too_large(limits)),
            Ok(rows) if rows.is_empty() => {}
            Ok(rows) => {
                let name = Part::Heading(1, Line::new(&sheet.name));
                parsed.add_page(index, std::iter::once(name).chain(sheet::parts(rows)));
            }
            Err(cause) => {
                parsed.warnings.push(format!("Sheet {} is damaged and was left out.", index + 1));
                damage = Some(cause);
            }
        }
    }
    match damage {
        Some(cause) if parsed.parts.is_empty() => Err(ReadError::corrupt("XLSX", cause)),
        _ => Ok(parsed),
    }
}

/// Stops when `room` runs out: cells can repeat one long string without limit.
fn rows(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    hidden: &Hidden,
    room: &mut Option<u64>,
) -> Result<Vec<Vec<GridCell>>, XlsxError> {
    let merged = workbook.merge_cells_by_sheet_name(name)?;
    let widths: HashMap<_, _> = merged
        .iter()
        .map(|area| (area.start, area.end.1.saturating_sub(area.start.1).min(MAX_COLUMNS) + 1))
        .collect();
    let places = hidden.places();
    let place = |column: u32| places[column.min(MAX_COLUMNS) as usize];
    let mut reader = workbook.worksheet_cells_reader(name)?;
    let mut filled: BTreeMap<u32, Vec<GridCell>> = BTreeMap::new();
    while room.is_some()
        && let Some((cell, style)) = reader.next_cell_with_style_id()?
    {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let line =
            Line::new(&shown(cell.get_value(), format.map_or("", |format| &format.format_code)));
        let size = if line.is_empty() { 0 } else { line.text().len().max(MIN_CELL_BYTES) };
        *room = room.and_then(|room| room.checked_sub(size as u64));
        let (row, column) = cell.get_position();
        let end = column.saturating_add(widths.get(&(row, column)).copied().unwrap_or(1));
        let (column, width) = (place(column), place(end) - place(column));
        if !line.is_empty() && width > 0 {
            filled.entry(row).or_default().push(GridCell { line, column, width });
        }
    }
    let (mut rows, mut next) = (Vec::new(), 0);
    for (number, mut cells) in filled {
        if number > next {
            rows.push(Vec::new());
        }
        cells.sort_by_key(|cell| cell.column);
        rows.extend((!hidden.rows.contains(&number)).then_some(cells));
        next = number.saturating_add(1);
    }
    Ok(rows)
}

fn shown(value: &DataRef, format: &str) -> String {
    match value {
        DataRef::Int(number) => number_format::apply(*number as f64, format),
        DataRef::Float(number) => number_format::apply(*number, format),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(value) => value.to_string(),
        DataRef::DateTime(moment) => {
            let layout = if moment.as_f64() < 1.0 { "%H:%M" } else { "%Y-%m-%d" };
            match moment.as_datetime().filter(|_| moment.is_datetime()) {
                Some(moment) => moment.format(layout).to_string(),
                None => number_format::apply(moment.as_f64(), ""),
            }
        }
        DataRef::Error(_) | DataRef::Empty => String::new(),
    }
}
