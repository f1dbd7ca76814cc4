//! CSV and TSV.

use std::collections::BTreeMap;

use briefwire_domain::Format;
use briefwire_text::quantity::{Notation, decimal};
use unicode_normalization::UnicodeNormalization;

use crate::line::{Line, head};
use crate::parsed::Parsed;
use crate::table::cell::{is_figure, is_period};
use crate::table::{GridCell, sheet};

const SAMPLE_RECORDS: usize = 200;

/// None if the text is not delimited.
pub fn read(text: &str, extension: &str) -> Option<Parsed> {
    let is_named = matches!(extension, "csv" | "tsv");
    let text = match text.split_once('\n') {
        Some((first, rest)) if first.len() == 5 && first.starts_with("sep=") => rest,
        _ => text,
    };
    // Of equally good delimiters the last wins: commas also occur within cells.
    let (delimiter, _) = [b',', b'|', b';', b'\t']
        .into_iter()
        .filter(|delimiter| *delimiter != b'|' || is_named)
        .filter_map(|delimiter| Some((delimiter, regular_records(text, delimiter, is_named)?)))
        .max_by_key(|(_, regular)| *regular)?;
    let mut rows = Vec::new();
    for record in records(text, delimiter) {
        // The parser skips blank lines, but they part one table from the next.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        if text.as_bytes().get(start) == Some(&b'\n') {
            rows.push(Vec::new());
        }
        let filled = (0..).zip(&record).filter(|(_, cell)| !cell.is_empty());
        let mut row = Vec::with_capacity(record.iter().filter(|cell| !cell.is_empty()).count());
        row.extend(filled.map(|(column, cell)| GridCell::new(cell, column)));
        rows.push(row);
    }
    restate_decimal_commas(&mut rows, delimiter);
    for cell in rows.iter_mut().flatten() {
        if let Some(number) = plain_number(cell.text()) {
            cell.line = Line::new(&number);
        }
    }
    Some(Parsed::new(Format::Csv, sheet::parts(rows)))
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = csv::StringRecord> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
        .into_records()
        .map_while(Result::ok)
}

/// How many of the first records have the commonest number of fields, if enough do.
fn regular_records(text: &str, delimiter: u8, is_named: bool) -> Option<usize> {
    let sample: Vec<_> = records(head(text, 500_000), delimiter).take(SAMPLE_RECORDS).collect();
    let mut counts = BTreeMap::new();
    for record in sample.iter().filter(|record| record.len() > 1) {
        *counts.entry(record.len()).or_insert(0) += 1;
    }
    let (fields, regular) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    if is_named {
        return (regular * 4 >= sample.len()).then_some(regular);
    }
    // In prose a space follows each comma, and in an outline nothing precedes the tab.
    let is_header = |record: &csv::StringRecord| {
        record.iter().all(|cell| cell.len() < 100 && !cell.starts_with([' ', '#']))
            && record.iter().filter(|cell| !cell.is_empty()).count() > 1
    };
    // Where spaces align the columns, a comma or a semicolon is only part of a figure or a label.
    let is_aligned = |record: &&csv::StringRecord| {
        delimiter != b'\t' && record.iter().any(|cell| cell.trim().contains("   "))
    };
    if sample.iter().filter(is_aligned).count() * 2 > regular {
        return None;
    }
    let header = sample.iter().find(|record| record.len() == fields)?;
    (regular > 1
        && regular + 3 >= sample.len() * 9 / 10
        && regular * 2 > sample.len()
        && is_header(header))
    .then_some(regular)
}

/// The usual spelling of a number that has an exponent, a trailing minus or full-width digits.
fn plain_number(text: &str) -> Option<String> {
    if text.len() > 60 {
        return None;
    }
    if text.contains(['E', 'e'])
        && pattern!(r"^-?[0-9](?:[.,][0-9]+)?[Ee][+-][01][0-9]$").is_match(text)
    {
        return text.replace(',', ".").parse::<f64>().ok().map(|number| number.to_string());
    }
    // A year and a dash is an open range.
    if let Some(digits) = text.strip_suffix('-').filter(|_| !is_period(text)) {
        return decimal(digits, Notation::Point).map(|_| format!("-{digits}"));
    }
    let narrow = text
        .starts_with(|c| matches!(c, '－' | '-' | '０'..='９'))
        .then(|| text.nfkc().collect::<String>());
    narrow.filter(|narrow| narrow != text && is_figure(narrow))
}

/// Writes `1.234,5` as `1,234.5` if the file's figures show that it uses decimal commas.
fn restate_decimal_commas(rows: &mut [Vec<GridCell>], delimiter: u8) {
    let cells = || rows.iter().flatten().filter_map(|cell| digits(cell.text()));
    let only = |this, other| {
        cells()
            .filter(|(_, it)| decimal(it, this).is_some() && decimal(it, other).is_none())
            .count()
    };
    let (commas, points) =
        (only(Notation::Comma, Notation::Point), only(Notation::Point, Notation::Comma));
    if commas <= points || delimiter == b',' && points > 0 {
        return;
    }
    for cell in rows.iter_mut().flatten() {
        let text = cell.text();
        if let Some((start, digits)) =
            digits(text).filter(|(_, it)| decimal(it, Notation::Comma).is_some())
        {
            let swap = |c| match c {
                ',' => '.',
                '.' | ' ' => ',',
                digit => digit,
            };
            let restated: String = digits.chars().map(swap).collect();
            cell.line =
                Line::new(&[&text[..start], &restated, &text[start + digits.len()..]].concat());
        }
    }
}

/// Where a cell's number starts, and its digits, if no more than a sign and a unit stand by it.
fn digits(text: &str) -> Option<(usize, &str)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (start, end) = (text.find(is_digit)?, text.rfind(is_digit)? + 1);
    let is_bare = start < 8 && text.len() - end < 10 && !text[..start].contains(char::is_lowercase);
    is_bare.then(|| (start, &text[start..end]))
}
