//! One table's lines, each with its label and an amount for each column.

use briefwire_domain::{Cell, Row, Span};
use briefwire_text::period::Order;
use briefwire_text::prose::span_in;
use briefwire_text::quantity;
use briefwire_text::quantity::Notation;
use rust_decimal::Decimal;

use crate::cells::is_number;
use crate::{Caption, Column, Label, Role, StatementKind, columns};

#[derive(Debug, Clone)]
pub struct Grid<'a> {
    pub text: &'a str,
    pub caption: Caption,
    pub columns: Vec<Column>,
    pub lines: Vec<Line<'a>>,
}

#[derive(Debug, Clone)]
pub struct Line<'a> {
    /// Its own label, or that of its section if it is the section's total and has none.
    pub printed: &'a str,
    pub label: Label,
    /// The last line without amounts above it, such as "Attributable to:".
    pub section: Option<(Label, Span)>,
    /// One for each column.
    pub amounts: Vec<Option<Amount>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Amount {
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

impl<'a> Grid<'a> {
    /// The statement that its title says it is.
    pub fn statement(&self) -> Option<StatementKind> {
        Some(self.caption.title?.kind)
    }

    /// The line and column of the amount whose cell holds `span`.
    pub fn place_of(&self, span: Span) -> Option<(usize, usize)> {
        let holds = |amount: &Option<Amount>| amount.is_some_and(|it| it.cell.holds(span));
        self.lines
            .iter()
            .zip(0..)
            .find_map(|(line, at)| Some((at, line.amounts.iter().position(holds)?)))
    }

    pub(crate) fn read(
        text: &'a str,
        mut caption: Caption,
        head: &[Row],
        body: &[Row],
        notation: Notation,
        order: Order,
    ) -> Self {
        let amount = |cell: &Cell| {
            Some(cell.span.of(text))
                .filter(|it| is_number(it))
                .and_then(|it| quantity::cell(it, notation))
        };
        let places = body.iter().flat_map(|row| &row.cells).filter(|cell| amount(cell).is_some());
        let mut columns = columns::of_cells(places);
        // Lines without amounts between the header and the first amounts are sections.
        let is_label = |cell: &Cell| !columns.iter().any(|column| column.holds(cell));
        let is_section = |row: &&Row| row.cells.len() == 1 && row.cells.iter().all(is_label);
        let sections = head.iter().rev().take_while(is_section).count();
        let (header, opening) = head.split_at(head.len() - sections);
        columns::name(text, &mut columns, header, opening, &mut caption, order);

        let (mut lines, mut section, mut opens_section) = (Vec::new(), None, false);
        for row in opening.iter().chain(body) {
            let words = row.cells.iter().filter(|cell| {
                let cell = cell.span.of(text);
                !is_number(cell) && cell.chars().filter(|c| c.is_alphabetic()).count() > 1
            });
            let label = words.rev().max_by_key(|cell| cell.span.len()).map(|it| it.span);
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
                    printed = Span(above.0, span_in(text, printed).1).of(text);
                    (label, section) = (Label::new(printed), None);
                }
                _ => {}
            }
            opens_section = false;
            lines.push(Line { printed, label, section: section.clone(), amounts });
        }
        Self { text, caption, columns, lines }
    }
}

fn is_wrapped(first: &str, second: &str) -> bool {
    let is_unfinished = first.contains(" attributable to ") || first.ends_with([',', '&']);
    !first.ends_with(':')
        && (second.starts_with(char::is_lowercase) && second.get(1..2) != Some(")")
            || is_unfinished)
}
