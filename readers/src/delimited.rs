//! CSV and TSV.

use std::collections::BTreeMap;

use briefwire_schemas::Format;
use unicode_normalization::UnicodeNormalization;

use crate::draft::Draft;
use crate::line::{Line, head};
use crate::table::cell::is_period;
use crate::table::{GridCell, sheet};

const SAMPLE_RECORDS: usize = 200;

/// None if the text is not delimited.
pub fn read(text: &str, extension: &str) -> Option<Draft> {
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
        rows.push(filled.map(|(column, cell)| GridCell::new(cell, column)).collect());
    }
    restate_decimal_commas(&mut rows, delimiter);
    for cell in rows.iter_mut().flatten() {
        if let Some(number) = plain_number(cell.text()) {
            cell.line = Line::new(&number);
        }
    }
    Some(Draft::new(Format::Csv, sheet::parts(rows)))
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
    if pattern!(r"^-?[0-9](?:[.,][0-9]+)?[Ee][+-][01][0-9]$").is_match(text) {
        return text.replace(',', ".").parse::<f64>().ok().map(|number| number.to_string());
    }
    // A year and a dash is an open range.
    if pattern!(r"^[0-9][0-9,]*(?:\.[0-9]+)?-$").is_match(text) && !is_period(text) {
        return Some(format!("-{}", text.trim_end_matches('-')));
    }
    pattern!(r"^[－-]?[０-９][０-９，．,.]*[％%]?$").is_match(text).then(|| text.nfkc().collect())
}

/// Writes `1.234,5` as `1,234.5` if the file's figures show that it uses decimal commas.
fn restate_decimal_commas(rows: &mut [Vec<GridCell>], delimiter: u8) {
    let number = pattern!(r"^[^0-9A-Za-z]{0,3}[0-9]+(?:[. ][0-9]{3})*(?:,[0-9]+)?[^0-9]{0,8}$");
    let comma = pattern!(r",(?:[0-9]{1,2}|[0-9]{4,})(?:[^0-9]|$)|\.[0-9]{3}[.,][0-9]|^-?0,");
    let point =
        pattern!(r"^[^0-9A-Za-z]{0,3}[0-9,]+(?:\.[0-9]{1,2}|,[0-9]{3},[0-9]{3})[^0-9.]{0,8}$");
    let cells = || rows.iter().flatten().map(GridCell::text).filter(|text| text.len() < 40);
    let commas = cells().filter(|text| number.is_match(text) && comma.is_match(text)).count();
    let points = cells().filter(|text| point.is_match(text)).count();
    if commas <= points || delimiter == b',' && points > 0 {
        return;
    }
    for cell in rows.iter_mut().flatten().filter(|cell| number.is_match(cell.text())) {
        let restated =
            pattern!(r"[., ][0-9]").replace_all(cell.text(), |found: &regex::Captures| {
                let whole = found.get_match();
                let (mark, digit) = whole.as_str().split_at(1);
                let before = cell.text().get(..whole.start()).unwrap_or_default();
                match mark {
                    _ if !before.ends_with(|c: char| c.is_ascii_digit()) => {
                        whole.as_str().to_owned()
                    }
                    "," => format!(".{digit}"),
                    _ => format!(",{digit}"),
                }
            });
        cell.line = Line::new(&restated);
    }
}
