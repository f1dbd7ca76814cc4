//! A table as a grid: each amount knows its line's label, its column's period, and the scale,
//! currency and caption that govern it.

mod arithmetic;
mod caption;
mod columns;
mod units;

use std::cell::OnceCell;

use briefwire_schemas::{Block, BlockKind, Cell, Row, Span, Table};
use briefwire_text::quantity::{self, Notation};
use rust_decimal::Decimal;

pub(crate) use self::arithmetic::{Proof, adds_up, is_near};
pub(crate) use self::caption::Caption;
pub(crate) use self::columns::{Column, Role};
use super::label::Label;
use super::time::Time;
use crate::pattern::span_of;

/// No statement is longer, and a list of reviews is not worth reading as one.
const MAX_ROWS: usize = 400;
/// How many short blocks may stand between two pieces of one table.
const MAX_INTERRUPTION: usize = 6;

#[derive(Debug, Clone)]
pub(crate) struct Grid<'a> {
    pub text: &'a str,
    pub caption: Caption,
    pub columns: Vec<Column>,
    pub lines: Vec<Line<'a>>,
}

#[derive(Debug, Clone)]
pub(crate) struct Line<'a> {
    /// Its own label, or that of its section if it is the section's total and has none.
    pub printed: &'a str,
    pub label: Label,
    /// The last line without amounts above it, such as "Attributable to:".
    pub section: Option<(Label, Span)>,
    /// One for each column.
    pub amounts: Vec<Option<Amount>>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Amount {
    /// As printed, before any scale.
    pub value: Decimal,
    pub cell: Span,
    pub row: Span,
}

impl Line<'_> {
    pub fn amount(&self, column: usize) -> Option<Amount> {
        *self.amounts.get(column)?
    }

    pub fn value(&self, column: usize) -> Option<Decimal> {
        Some(self.amount(column)?.value)
    }

    /// Its largest amount, as printed and without its sign.
    pub fn size(&self) -> Decimal {
        self.amounts.iter().flatten().map(|it| it.value.abs()).max().unwrap_or_default()
    }

    pub fn section_has(&self, words: &[&str]) -> bool {
        self.section.as_ref().is_some_and(|(section, _)| section.has_any(words))
    }
}

/// Every table of amounts. One that is broken by a page is joined, and one that starts again under
/// a new header is split.
pub(crate) fn grids<'a>(text: &'a str, blocks: &[Block]) -> Vec<Grid<'a>> {
    let mut grids: Vec<Grid> = Vec::new();
    let (mut last_table, usual) = (None::<usize>, OnceCell::new());
    for (index, block) in blocks.iter().enumerate() {
        let BlockKind::Table(table) = &block.kind else { continue };
        let between = blocks.get(last_table.map_or(0, |last| last + 1)..index).unwrap_or_default();
        let turned = by_measure(text, table);
        let rows = turned.as_deref().unwrap_or(&table.rows);
        let mut caption = Caption::above(text, between);
        let mut pieces =
            pieces(text, rows).into_iter().filter(|_| rows.len() <= MAX_ROWS).peekable();
        if pieces.peek().is_none() {
            // A title or a running header may be set as a table.
            last_table = if rows.len() > 3 { Some(index) } else { last_table };
            continue;
        }
        let is_next_page = last_table.and_then(|last| blocks.get(last)?.page) < block.page;
        for (number, (head, body)) in pieces.enumerate() {
            let notation = notation(text, body.iter())
                .or_else(|| *usual.get_or_init(|| notation(text, all_rows(blocks))));
            // Dollars and pounds may have three decimals. Elsewhere a point before three digits parts thousands.
            let notation = notation.or((!text.contains(['$', '£'])).then_some(Notation::Comma));
            let Some(notation) = notation else { continue };
            let mut grid = Grid::read(text, caption.clone(), head, body, notation);
            if turned.is_some() {
                grid.point_at(&table.rows);
            }
            let interruption = if number == 0 { between } else { &[] };
            let goes_on = last_table.is_some() && interruption.len() <= MAX_INTERRUPTION;
            match grids.last_mut() {
                Some(last)
                    if goes_on && last.is_continued_by(&grid, is_next_page && number == 0) =>
                {
                    last.append(grid, interruption);
                }
                _ => {
                    caption = grid.caption.units_only(text);
                    grids.push(grid);
                }
            }
        }
        last_table = Some(index);
    }
    grids
}

fn all_rows(blocks: &[Block]) -> impl Iterator<Item = &Row> {
    blocks.iter().flat_map(|block| match &block.kind {
        BlockKind::Table(table) => table.rows.get(..MAX_ROWS).unwrap_or(&table.rows),
        _ => &[],
    })
}

/// The header rows and the body rows of each piece of a table.
fn pieces<'t>(text: &str, rows: &'t [Row]) -> Vec<(&'t [Row], &'t [Row])> {
    let has_amounts = |row: &Row| {
        let is_heading = |cell: &Cell| {
            let cell = cell.span.of(text);
            let is_year = cell.len() == 4 && Time::read(cell).year.is_some_and(|it| it > 1980);
            is_year || quantity::table_scale(cell).is_some()
        };
        let is_amount = |cell: &&Cell| {
            let printed = cell.span.of(text);
            is_number(printed)
                && printed.contains(|c: char| c.is_ascii_digit())
                && !is_heading(cell)
        };
        // A lone digit before the labels is a mark, or the number of a line.
        row.cells.iter().filter(is_amount).any(|it| it.column > 0 || it.span.1 - it.span.0 > 2)
    };
    let is_header = |row: &Row| {
        let is_dated = |cell: &Cell| cell.column > 0 && has_year(cell.span.of(text));
        !has_amounts(row) && row.cells.iter().any(is_dated)
    };
    let (mut pieces, mut rest) = (Vec::new(), rows);
    while let Some(first) = rest.iter().take(MAX_ROWS).position(has_amounts) {
        let (head, body) = rest.split_at(first);
        // The lines of a new header begin after the last amount.
        let next = body.iter().take(MAX_ROWS).position(is_header).and_then(|at| body.get(..at));
        let end = next.and_then(|body| body.iter().rposition(has_amounts)).map(|last| last + 1);
        let (body, after) = body.split_at(end.unwrap_or(body.len()));
        pieces.push((head, body));
        rest = after;
    }
    pieces
}

fn is_number(cell: &str) -> bool {
    cell.len() < 32
        && cell.bytes().filter(u8::is_ascii_alphabetic).count() <= 3
        && [Notation::Point, Notation::Comma].iter().any(|it| quantity::cell(cell, *it).is_some())
}

fn has_year(cell: &str) -> bool {
    cell.len() < 80 && Time::read(cell).year.is_some()
}

/// A table with a row for each period, turned so that it has a row for each measure.
fn by_measure(text: &str, table: &Table) -> Option<Vec<Row>> {
    let (header, body) = table.rows.split_first().filter(|(_, body)| body.len() <= 40)?;
    let dated = |cell: &Cell| cell.span.1 - cell.span.0 < 24 && has_year(cell.span.of(text));
    let is_turned = !body.is_empty()
        && body.iter().all(|row| row.cells.first().is_some_and(dated))
        && !header.cells.iter().any(|cell| dated(cell) || is_number(cell.span.of(text)));
    let columns = table.rows.iter().flat_map(|row| &row.cells).map(|cell| cell.column).max()?;
    let row = |column: u32| {
        let cell = |(row, place): (&Row, u32)| {
            let cell = row.cells.iter().find(|cell| cell.column == column)?;
            Some(Cell { span: cell.span, column: place, width: 1 })
        };
        Row { span: header.span, cells: table.rows.iter().zip(0..).filter_map(cell).collect() }
    };
    is_turned.then(|| (0..=columns.min(60)).map(row).collect())
}

impl<'a> Grid<'a> {
    fn read(
        text: &'a str,
        mut caption: Caption,
        head: &[Row],
        body: &[Row],
        notation: Notation,
    ) -> Self {
        let amount = |cell: &Cell| {
            Some(cell.span.of(text))
                .filter(|it| is_number(it))
                .and_then(|it| quantity::cell(it, notation))
        };
        let places = body.iter().flat_map(|row| &row.cells).filter(|cell| amount(cell).is_some());
        let mut columns = columns::of_cells(places);
        // Lines without amounts between the header and the first amounts are sections.
        let is_section = |row: &&Row| matches!(row.cells.as_slice(), [only] if !columns.iter().any(|it| it.holds(only)));
        let sections = head.iter().rev().take_while(is_section).count();
        let (header, opening) = head.split_at(head.len() - sections);
        columns::name(text, &mut columns, header, opening, &mut caption);

        let (mut lines, mut section, mut opens_section) = (Vec::new(), None, false);
        for row in opening.iter().chain(body) {
            let words = row.cells.iter().filter(|cell| {
                let cell = cell.span.of(text);
                !is_number(cell) && cell.chars().filter(|c| c.is_alphabetic()).count() > 1
            });
            let label = words.rev().max_by_key(|cell| cell.span.1 - cell.span.0).map(|it| it.span);
            let under = |column: &Column| {
                let mut cells = row.cells.iter().filter(|cell| column.holds(cell));
                let read = |cell: &Cell| {
                    Some(Amount { value: amount(cell)?, cell: cell.span, row: row.span })
                };
                cells.find_map(read).filter(|_| column.role != Role::Notes)
            };
            let amounts: Vec<_> = columns.iter().map(under).collect();
            let mut printed = label.map_or("", |span| span.of(text));
            let mut label = Label::new(printed);
            if amounts.iter().all(Option::is_none) {
                let span = row.cells.first().map_or(row.span, |cell| cell.span);
                let has_figures = row.cells.len() > 2 || row.span.of(text).contains('%');
                if !has_figures {
                    (section, opens_section) = (Some((label, span)), true);
                }
                continue;
            }
            let above = section.as_ref().map(|(_, span): &(Label, Span)| *span);
            let is_open =
                lines.last().is_none_or(|it: &Line| !it.label.is_total || it.section != section);
            match above {
                Some(above) if label.is_empty() && is_open => {
                    printed = above.of(text);
                    label = Label::new(printed);
                    label.is_total = true;
                }
                // A long label wraps, and its amounts stand by its last words.
                Some(above) if opens_section && is_wrapped(above.of(text), printed) => {
                    printed = Span(above.0, span_of(printed, text).1).of(text);
                    (label, section) = (Label::new(printed), None);
                }
                _ => {}
            }
            opens_section = false;
            lines.push(Line { printed, label, section: section.clone(), amounts });
        }
        Self { text, caption, columns, lines }
    }

    /// Gives the amounts of a turned table the rows that they really stand in.
    fn point_at(&mut self, rows: &[Row]) {
        for amount in self.lines.iter_mut().flat_map(|line| &mut line.amounts).flatten() {
            let row =
                rows.iter().find(|row| row.span.0 <= amount.cell.0 && amount.cell.1 <= row.span.1);
            amount.row = row.map_or(amount.row, |row| row.span);
        }
    }

    /// The indexes of the columns that hold amounts.
    fn valued(&self) -> Vec<usize> {
        let is_valued = |index: &usize| self.columns[*index].role != Role::Notes;
        (0..self.columns.len()).filter(is_valued).collect()
    }

    /// Only a titled statement is looked for on the next page.
    fn is_continued_by(&self, next: &Self, is_next_page: bool) -> bool {
        let times = |grid: &Self| {
            let of =
                |index: usize| (grid.columns[index].time.year, grid.columns[index].time.months);
            Vec::from_iter(grid.valued().into_iter().map(of))
        };
        let (own, theirs) = (times(self), times(next));
        let is_headless = theirs.iter().all(|(year, _)| year.is_none())
            && next.columns.iter().all(|column| column.heads.is_empty());
        // A balance sheet's second side may have the title again.
        let ends_assets =
            self.lines.last().is_some_and(|it| it.label.is_total && it.label.has("assets"));
        let is_titled_anew = next.caption.title.is_some_and(|title| {
            !next.caption.is_continued(self.text)
                && !(ends_assets && Some(title.kind) == self.caption.title.map(|it| it.kind))
        });
        let has_same_years = own.iter().map(|it| it.0).eq(theirs.iter().map(|it| it.0))
            && own.iter().zip(&theirs).all(|(a, b)| b.1.is_none() || a.1 == b.1);
        self.caption.title.is_some()
            && own.len() == theirs.len()
            && !next.caption.has_sentence
            && !is_titled_anew
            && (is_headless || is_next_page && has_same_years)
    }

    fn append(&mut self, next: Self, interruption: &[Block]) {
        let (own, theirs) = (self.valued(), next.valued());
        let heading = interruption.last().map(|it| (Label::new(it.span.of(self.text)), it.span));
        for line in next.lines {
            let mut amounts = vec![None; self.columns.len()];
            for (own, theirs) in own.iter().zip(&theirs) {
                amounts[*own] = line.amount(*theirs);
            }

            let section = line.section.or(heading.clone());
            self.lines.push(Line { amounts, section, ..line });
        }
    }
}

fn is_wrapped(first: &str, second: &str) -> bool {
    let is_unfinished = first.contains(" attributable to ") || first.ends_with([',', '&']);
    !first.ends_with(':')
        && (second.starts_with(char::is_lowercase) && second.get(1..2) != Some(")")
            || is_unfinished)
}

/// How some rows write their numbers; none if every one could be read both ways, as "1.234" can.
fn notation<'r>(text: &str, rows: impl Iterator<Item = &'r Row>) -> Option<Notation> {
    let (mut point, mut comma, mut either, mut whole) = (0, 0, 0, 0);
    let cells = rows.flat_map(|row| &row.cells).map(|cell| cell.span.of(text));
    for cell in cells.filter(|cell| is_number(cell) && !has_year(cell)) {
        match (quantity::cell(cell, Notation::Point), quantity::cell(cell, Notation::Comma)) {
            (None, _) => comma += 1,
            (Some(a), Some(b)) if a == b => whole += usize::from(a.abs() > Decimal::ONE_HUNDRED),
            (Some(_), Some(_)) if cell.contains('.') => either += 1,
            _ => point += 1,
        }
    }
    match () {
        // "1.234" is a thousand and more where "567" has no decimals.
        _ if comma > point || point == 0 && either > 0 && whole > 0 => Some(Notation::Comma),
        _ => (point > 0 || either == 0).then_some(Notation::Point),
    }
}
