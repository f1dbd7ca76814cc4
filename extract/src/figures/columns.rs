//! Reads a financial table as labelled lines of values, each value with its period.

use briefwire_schemas::{BlockKind, Cell, ContextRole, Evidence, Row, Span, Table};
use briefwire_text::period::Period;
use briefwire_text::quantity::table_scale;
use chrono::NaiveDate;

use super::header::{Header, Length, lengths};
use super::labels::is_income_title;
use crate::money;
use crate::pattern::pattern;
use crate::reading::{Corpus, Reading};

/// How many blocks above a table may hold its title and scale.
const CAPTION_BLOCKS: usize = 5;

pub(super) struct Statement<'a> {
    pub lines: Vec<Line<'a>>,
    /// The title, scale line and header rows.
    pub caption: String,
    pub currency: String,
    context: Vec<(ContextRole, Span)>,
}

pub(super) struct Line<'a> {
    pub label: &'a str,
    pub span: Span,
    pub values: Vec<Entry>,
}

#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub period: Period,
    pub end: Option<NaiveDate>,
    pub value: f64,
}

impl Line<'_> {
    pub fn value(&self, period: &Period) -> Option<f64> {
        self.values.iter().find(|entry| entry.period == *period).map(|entry| entry.value)
    }
}

impl<'a> Statement<'a> {
    pub fn read(
        corpus: &Corpus,
        document: &Reading<'a>,
        index: usize,
        table: &Table,
    ) -> Option<Self> {
        let text = document.text;
        let first = table
            .rows
            .iter()
            .position(|row| !numbers(row, text).is_empty() && !is_dates(row, text))?;
        let (head, body) = table.rows.split_at(first);
        let blocks =
            document.entry.document.blocks.get(index.saturating_sub(CAPTION_BLOCKS)..index)?;
        let mut above: Vec<Span> = blocks
            .iter()
            .rev()
            .take_while(|block| !matches!(block.kind, BlockKind::Table(_)))
            .map(|block| block.span)
            .filter(|span| span.1 - span.0 < 400)
            .collect();
        // Sentences above a statement's own title belong to what came before it.
        if let Some(title) = above.iter().position(|span| is_income_title(span.of(text))) {
            let sentence =
                above.iter().skip(title + 1).position(|span| span.of(text).ends_with('.'));
            above.truncate(sentence.map_or(usize::MAX, |distance| title + 1 + distance));
        }
        let places = || head.iter().map(|row| row.span).chain(above.iter().copied());
        let scale = places().find_map(|span| Some((table_scale(span.of(text))?, span)));
        let mut context: Vec<_> = head
            .iter()
            .filter(|row| is_dates(row, text))
            .map(|row| (ContextRole::Header, row.span))
            .collect();
        context.extend(scale.map(|(_, span)| (ContextRole::Scale, span)));
        let mut header = Header::read(head, text);
        let is_balance_sheet = body
            .iter()
            .any(|row| pattern!(r"(?i)^total (?:current )?assets").is_match(row.span.of(text)));
        if header.lengths.is_empty() {
            let stated = above
                .iter()
                .take(2)
                .filter(|_| !is_balance_sheet)
                .find_map(|span| Some((lengths(span.of(text)).first().copied()?, *span)));
            context.extend(stated.map(|(_, span)| (ContextRole::Period, span)));
            let anywhere = Cell { span: Span(0, 0), column: 0, width: u32::MAX };
            // An annual report's own statements may head their columns with dates alone.
            let is_annual = document.is_annual_report
                && header.days.len() <= 3
                && above.iter().any(|span| is_income_title(span.of(text)));
            let length = stated.map(|(length, _)| length).or(is_annual.then_some(Length::Year));
            header.lengths.extend(length.map(|length| (length, anywhere)));
        }
        let caption = places().map(|span| span.of(text)).collect::<Vec<_>>().join("\n");
        let currency = money::currency(&caption)
            .or_else(|| body.iter().find_map(|row| money::currency(row.span.of(text))))?
            .to_owned();
        let is_quarterly = pattern!(r"(?i)form\s+10-Q|quarterly (?:report|period)")
            .is_match(document.opening(3000));
        let scale = scale.map(|(scale, _)| scale)?;
        let notes = head.iter().flat_map(|row| &row.cells).find_map(|cell| {
            pattern!(r"(?i)^notes?$").is_match(cell.span.of(text)).then_some(cell.column)
        });
        let lines = body
            .iter()
            .take_while(|row| !is_dates(row, text))
            .filter_map(|row| {
                let mut cells = numbers(row, text);
                cells.retain(|(_, cell)| Some(cell.column) != notes);
                let entry = |(position, (value, cell)): (usize, &(f64, Cell))| {
                    let (period, end) = header.period(
                        position,
                        cells.len(),
                        cell,
                        corpus.calendar,
                        is_quarterly,
                    )?;
                    Some(Entry { period, end, value: value * scale })
                };
                let label = row.cells.first()?.span.of(text);
                let label = if number(label).is_some() { "" } else { label };
                Some(Line {
                    label: without_notes(label),
                    span: row.span,
                    values: cells.iter().enumerate().filter_map(entry).collect(),
                })
            })
            .collect();
        Some(Self { lines, caption, currency, context })
    }

    pub fn evidence(&self, document: &Reading, line: &Line) -> Evidence {
        let mut context = self.context.clone();
        context.extend(super::labels::heading(self, line).map(|span| (ContextRole::Heading, span)));
        document.evidence_with(line.span, &context)
    }
}

fn without_notes(label: &str) -> &str {
    let notes = pattern!(r"(?: ?\((?:\d|[a-z])\)|[:*¹²³]| ?\(Note \d+\))+$").find(label);
    notes.and_then(|notes| label.get(..notes.start())).unwrap_or(label).trim()
}

/// A row that names periods, so that the numbers in it are years.
fn is_dates(row: &Row, text: &str) -> bool {
    let cells = || row.cells.iter().map(|cell| cell.span.of(text));
    let is_date = |cell: &str| {
        cell.len() < 60
            && pattern!(
                r"(?i)(?:^|[ ,/])20\d\d\b|\bFY ?\d\d|\bQ[1-4][-'’](?:20)?\d\d\b",
                r"|\b(?:ended|ending)\b|^<MONTH> \d"
            )
            .is_match(cell)
    };
    let is_value = |cell: &str| number(cell).is_some() && !is_date(cell);
    cells().skip(usize::from(row.cells.len() > 1)).any(is_date)
        && !cells().skip(1).any(is_value)
        && (row.cells.len() > 1 || row.cells.iter().any(|cell| cell.column > 0))
}

/// A cell's amount; a dash is nil and a percentage is none.
fn number(cell: &str) -> Option<f64> {
    let parts = pattern!(
        r"^[$€£¥ ]*(?:(?P<minus>[(−-])?[$€£¥ ]*(?P<digits>\d{1,3}(?:[, ]\d{3})+",
        r"(?:\.\d+)?|\d+(?:\.\d+)?) ?\)?|[—–-])$"
    )
    .captures(cell.trim_matches([' ', char::REPLACEMENT_CHARACTER]))?;
    let value: f64 = parts
        .name("digits")
        .map_or(Some(0.0), |digits| digits.as_str().replace([',', ' '], "").parse().ok())?;
    Some(if parts.name("minus").is_some() { -value } else { value })
}

fn numbers(row: &Row, text: &str) -> Vec<(f64, Cell)> {
    row.cells.iter().filter_map(|cell| Some((number(cell.span.of(text))?, *cell))).collect()
}
