//! From a document's tables to grids: one that is broken by a page is joined, one that starts again
//! under a new header is split, and one with a row for each period is turned.

use std::cell::OnceCell;

use briefwire_domain::{Block, BlockKind, Cell, Row, Table};
use briefwire_text::period::Order;
use briefwire_text::quantity::Notation;

use crate::cells::{has_amounts, has_year, is_number, notation};
use crate::{Caption, Grid, Label, Line, Role};

/// No statement is longer, and a list of reviews is not worth reading as one.
const MAX_ROWS: usize = 400;
/// How many short blocks may stand between two pieces of one table.
const MAX_INTERRUPTION: usize = 6;
const MAX_PERIODS: usize = 40;
const MAX_MEASURES: u32 = 60;

/// Every table of amounts, from first to last. `order` is that of the document's dates.
pub fn grids<'a>(text: &'a str, blocks: &[Block], order: Order) -> Vec<Grid<'a>> {
    let tables = || {
        blocks.iter().enumerate().filter_map(|(index, block)| match &block.kind {
            BlockKind::Table(table) => Some((index, table)),
            _ => None,
        })
    };
    // Dollars and pounds may have three decimals. Elsewhere a point before three digits parts thousands.
    let usual = || {
        let rows = tables().flat_map(|(_, table)| table.rows.iter().take(MAX_ROWS));
        notation(text, rows).or((!text.contains(['$', '£'])).then_some(Notation::Comma))
    };
    let (mut grids, mut last_table, of_document) = (Vec::<Grid>::new(), None, OnceCell::new());
    for (index, table) in tables() {
        let turned = by_measure(text, table);
        let rows = turned.as_deref().unwrap_or(&table.rows);
        let pieces = if rows.len() <= MAX_ROWS { pieces(text, rows) } else { Vec::new() };
        // A title or a running header may be set as a table, and is then part of the next caption.
        if pieces.is_empty() && rows.len() <= 3 {
            continue;
        }
        let before = last_table.replace(index);
        let mut between = &blocks[before.map_or(0, |last| last + 1)..index];
        let mut is_next_page = before.is_some_and(|last| blocks[last].page < blocks[index].page);
        let mut caption = Caption::above(text, between);
        for (head, body) in pieces {
            let Some(notation) =
                notation(text, body.iter()).or_else(|| *of_document.get_or_init(usual))
            else {
                continue;
            };
            let mut grid = Grid::read(text, caption.clone(), head, body, notation, order);
            if turned.is_some() {
                point_at(&mut grid, &table.rows);
            }
            match grids.last_mut().filter(|_| between.len() <= MAX_INTERRUPTION) {
                Some(last) if continues(last, &grid, is_next_page) => append(last, grid, between),
                _ => {
                    caption = grid.caption.units_only(text);
                    grids.push(grid);
                }
            }
            (between, is_next_page) = (&[], false);
        }
    }
    grids
}

/// The header rows and the body rows of each piece of a table.
fn pieces<'t>(text: &str, rows: &'t [Row]) -> Vec<(&'t [Row], &'t [Row])> {
    let has_amounts = |row: &Row| has_amounts(text, row);
    let is_dated = |cell: &Cell| cell.column > 0 && has_year(cell.span.of(text));
    let is_header = |row: &Row| !has_amounts(row) && row.cells.iter().any(is_dated);
    let (mut pieces, mut rest) = (Vec::new(), rows);
    while let Some(first) = rest.iter().position(has_amounts) {
        let (head, body) = rest.split_at(first);
        // The lines of a new header begin after the last amount.
        let last =
            body.iter().position(is_header).and_then(|at| body[..at].iter().rposition(has_amounts));
        let (body, after) = body.split_at(last.map_or(body.len(), |last| last + 1));
        pieces.push((head, body));
        rest = after;
    }
    pieces
}

/// A table with a row for each period, turned so that it has a row for each measure.
fn by_measure(text: &str, table: &Table) -> Option<Vec<Row>> {
    let (header, body) =
        table.rows.split_first().filter(|(_, body)| (1..=MAX_PERIODS).contains(&body.len()))?;
    let is_dated = |cell: &Cell| cell.span.len() < 24 && has_year(cell.span.of(text));
    let is_turned = body.iter().all(|row| row.cells.first().is_some_and(is_dated))
        && !header.cells.iter().any(|cell| is_dated(cell) || is_number(cell.span.of(text)));
    let row = |column: u32| {
        let cell = |(row, place): (&Row, u32)| {
            let cell = row.cells.iter().find(|cell| cell.column == column)?;
            Some(Cell { span: cell.span, column: place, width: 1 })
        };
        Row { span: header.span, cells: table.rows.iter().zip(0..).filter_map(cell).collect() }
    };
    let last = header.cells.last()?.column.min(MAX_MEASURES);
    is_turned.then(|| (0..=last).map(row).collect())
}

/// Gives the amounts of a turned table the rows that they really stand in.
fn point_at(grid: &mut Grid, rows: &[Row]) {
    for amount in grid.lines.iter_mut().flat_map(|line| &mut line.amounts).flatten() {
        let row = rows.iter().find(|row| row.span.holds(amount.cell));
        amount.row = row.map_or(amount.row, |row| row.span);
    }
}

/// The indexes of the columns that hold amounts.
fn valued(grid: &Grid) -> Vec<usize> {
    (0..grid.columns.len()).filter(|index| grid.columns[*index].role != Role::Notes).collect()
}

/// Only a titled statement is looked for further on.
fn continues(grid: &Grid, next: &Grid, is_next_page: bool) -> bool {
    let Some(title) = grid.caption.title else { return false };
    let (own, theirs) = (valued(grid), valued(next));
    let has_same_periods = own.iter().zip(&theirs).all(|(own, theirs)| {
        let (own, theirs) = (&grid.columns[*own].time, &next.columns[*theirs].time);
        own.year == theirs.year && (theirs.months.is_none() || own.months == theirs.months)
    });
    // A balance sheet's second side may have the title again.
    let ends_assets =
        grid.lines.last().is_some_and(|it| it.label.is_total && it.label.has("assets"));
    let is_same = |next_title: crate::Title| {
        next.caption.is_continued(grid.text) || ends_assets && next_title.kind == title.kind
    };
    own.len() == theirs.len()
        && !next.caption.has_sentence
        && next.caption.title.is_none_or(is_same)
        && (next.columns.iter().all(|it| it.heads.is_empty()) || is_next_page && has_same_periods)
}

fn append<'a>(grid: &mut Grid<'a>, next: Grid<'a>, between: &[Block]) {
    let (own, theirs) = (valued(grid), valued(&next));
    let heading = between.last().map(|it| (Label::new(it.span.of(grid.text)), it.span));
    for line in next.lines {
        let mut amounts = vec![None; grid.columns.len()];
        own.iter().zip(&theirs).for_each(|(own, theirs)| amounts[*own] = line.amount(*theirs));
        grid.lines.push(Line { amounts, section: line.section.or(heading.clone()), ..line });
    }
}
