//! Files in, text and structure out.

mod about;
mod data;
mod errors;
mod files;
mod fonts;
mod grids;
mod html;
mod layouts;
mod office;
mod pdf;
mod printed;
mod prose;
mod robustness;
mod saved;
mod sheets;

use briefwire_domain::{BlockKind, CELL_SEPARATOR, Document, Limits, Table};
use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2031), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn read(name: &str, bytes: impl AsRef<[u8]>) -> Document {
    let document = briefwire_readers::read(name, bytes.as_ref(), &Limits::DEFAULT)
        .unwrap_or_else(|error| panic!("{name}: {error}"));
    assert_well_formed(&document);
    document
}

/// Reads a file and compares the text of its blocks.
#[track_caller]
fn check(name: &str, bytes: impl AsRef<[u8]>, blocks: &[&str]) -> Document {
    let document = read(name, bytes);
    let found: Vec<_> = document.blocks.iter().map(|block| block.span.of(&document.text)).collect();
    assert_eq!(found, blocks);
    document
}

fn tables(document: &Document) -> impl Iterator<Item = &Table> {
    document.blocks.iter().filter_map(|block| match &block.kind {
        BlockKind::Table(table) => Some(table),
        _ => None,
    })
}

/// The header cells that stand over the cell which holds `value`.
fn headers_of<'a>(document: &'a Document, value: &str) -> Vec<&'a str> {
    let text = &document.text;
    let found = tables(document).find_map(|table| {
        let mut cells = table.rows.iter().flat_map(|row| &row.cells);
        Some((table, cells.find(|cell| cell.span.of(text) == value)?))
    });
    let (table, cell) = found.unwrap_or_else(|| panic!("no cell holds {value}"));
    let headers = table.rows.iter().take(table.header_rows).flat_map(|row| &row.cells);
    headers
        .filter(|top| top.column < cell.column + cell.width && cell.column < top.column + top.width)
        .map(|top| top.span.of(text))
        .collect()
}

/// What the schema promises of every document.
#[track_caller]
fn assert_well_formed(document: &Document) {
    let text = &document.text;
    let blocks: Vec<_> = document.blocks.iter().map(|block| block.span.of(text)).collect();
    assert_eq!(&blocks.join("\n\n"), text);
    for (block, content) in document.blocks.iter().zip(blocks) {
        assert!(!content.is_empty());
        match &block.kind {
            BlockKind::Json | BlockKind::Yaml | BlockKind::Logo { .. } => {}
            BlockKind::Table(table) => {
                assert!(table.header_rows < table.rows.len());
                assert!(table.rows.iter().map(|row| row.span.of(text)).eq(content.lines()));
                for row in &table.rows {
                    let slots = row.span.of(text).split(CELL_SEPARATOR).filter(|s| !s.is_empty());
                    assert!(row.cells.iter().map(|cell| cell.span.of(text)).eq(slots));
                    assert!(row.cells.is_sorted_by_key(|cell| cell.column));
                }
            }
            _ => assert!(!content.contains('\n')),
        }
    }
    for fact in &document.tagged {
        assert!(fact.span.is_none_or(|span| span.of(text) == fact.text));
    }
}
