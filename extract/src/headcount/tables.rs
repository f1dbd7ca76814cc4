//! Headcounts in tables: a row of key figures, or the total of a table of employees.

use briefwire_schemas::{Cell, ContextRole, Row, Span, Table};
use briefwire_text::period::{self, Period};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{before, cuts_word, has_word, is_among, span_in};

use super::Count;
use crate::reading::Reading;

/// All that the label of the whole group's headcount may say.
const LABEL_WORDS: &str = "number no of total average employees headcount workforce fte ftes full \
    time equivalent equivalents at as year years end period the group consolidated persons people \
    staff in on during closing march june september december";
const CAPTIONS: Phrases = "number of employees|number of our employees|number of persons|\
    number of people|number of full-time|number of staff|headcount|employee numbers|\
    staff numbers|employees by|breakdown of our employees";
const OTHER_COUNTS: &str = "hired hires leavers turnover trained training injuries options awards \
    shares band bands covered union unions parent";

/// The counts of each row that gives the whole, the newest first.
pub(super) fn rows(document: &Reading) -> Vec<Vec<Count>> {
    let text = document.text;
    let mut found = Vec::new();
    for (_, table) in document.tables().filter(|_| document.about) {
        let (Some(first), Some(last)) = (table.rows.first(), table.rows.last()) else { continue };
        let lead = before(text, first.span.0, 300);
        let lead = Span(first.span.0 - lead.len(), first.span.1.min(first.span.0 + 200));
        let whole = Span(lead.0, last.span.1).of(text);
        if !whole.has("employee|employees|employed|headcount|workforce|staff|fte|ftes") {
            continue;
        }
        let caption = caption(text, lead);
        for (index, row) in table.rows.iter().enumerate().take(200) {
            let label = row.cells.first().map_or("", |cell| cell.span.of(text));
            let is_total = is_among(label, "total") || number(label).is_some();
            let is_whole = is_headcount(label, whole)
                || (caption.is_some() && is_total && is_sum(text, &table.rows[..index], row));
            let mut counts = down(document, table, index);
            if is_whole && counts.is_empty() {
                counts = across(document, table, index, caption.filter(|_| is_total));
            }
            found.extend((!counts.is_empty()).then_some(counts));
        }
    }
    found
}

/// The words over a table, or in its first row, that say that it counts employees.
fn caption(text: &str, lead: Span) -> Option<Span> {
    let mut lines = lead.of(text).lines().rev().filter(|line| !line.is_empty()).take(3);
    let line = lines.find(|line| line.has(CAPTIONS))?;
    let sentence = line.rsplit(". ").find(|sentence| sentence.has(CAPTIONS))?;
    let span = span_in(text, sentence);
    (!has_word(sentence, OTHER_COUNTS) && !cuts_word(text, span.0) && !cuts_word(text, span.1))
        .then_some(span)
}

/// A bare "Employees" is a count only among key figures: elsewhere it is what they were paid.
fn is_headcount(label: &str, table: &str) -> bool {
    let mut words = label.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    label.len() < 80
        && has_word(label, "employees headcount workforce fte ftes")
        && words.all(|word| is_among(word, LABEL_WORDS))
        && (has_word(label, "number no headcount fte ftes average end equivalent as at")
            || (has_word(table, "revenue revenues sales")
                && !has_word(table, "distributed suppliers")))
}

fn number(cell: &str) -> Option<f64> {
    let first = super::sentences::numbers(cell).into_iter().next()?;
    (first.span == Span(0, cell.len())).then_some(first.value)
}

/// Whether the first numbers of the rows above add up to this row's.
fn is_sum(text: &str, above: &[Row], row: &Row) -> bool {
    let first = |row: &Row| row.cells.iter().find_map(|cell| number(cell.span.of(text)));
    let mut sums = above.iter().rev().map_while(first).scan(0.0, |sum, value| {
        *sum += value;
        Some(*sum)
    });
    first(row)
        .is_some_and(|total| sums.next().is_some() && sums.any(|sum| (sum - total).abs() <= 2.0))
}

fn count(
    document: &Reading,
    row: &Row,
    cell: &Cell,
    period: Period,
    context: Option<Span>,
) -> Option<Count> {
    let written = cell.span.of(document.text);
    let value = number(written)?;
    let mut words =
        [Some(row.span), context].into_iter().flatten().map(|span| span.of(document.text));
    let average = if words.any(|words| has_word(words, "average")) { "an average of " } else { "" };
    let context = context.map(|span| (ContextRole::Heading, span));
    let mut evidence = document.evidence_with(row.span, context.as_slice());
    // Nobody counts staff in millions, and "£’000" is the scale of money alone.
    let may_apply = |note: &str| note.has("thousands") && !note.has("except|$|£|€|¥|₹");
    evidence.context.retain(|part| part.role != ContextRole::Scale || may_apply(&part.quote));
    let count = Count::new(document, format!("{average}{written} employees"), value, evidence);
    Some(Count { period: Some(period), ..count })
}

fn period_of(cell: &str) -> Option<Period> {
    let [(period, _)] = period::find(cell)[..] else { return None };
    (cell.len() < 50 && !has_word(cell, "target plan forecast budget change")).then_some(period)
}

/// A row's numbers, each under the period of its column.
fn across(document: &Reading, table: &Table, index: usize, caption: Option<Span>) -> Vec<Count> {
    let (text, row) = (document.text, &table.rows[index]);
    let dated = |cell: &Cell| period_of(cell.span.of(text)).map(|period| (*cell, period));
    let mut headers = table.rows[..index]
        .iter()
        .rev()
        .map(|row| row.cells.iter().filter_map(dated).collect::<Vec<_>>());
    let header = headers
        .find(|periods| periods.iter().any(|(cell, _)| cell.column > 0 || periods.len() > 1))
        .unwrap_or_default();
    let counted = |cell: &Cell| {
        let over = |(head, _): &&(Cell, Period)| {
            head.column < cell.column + cell.width && cell.column < head.column + head.width
        };
        count(document, row, cell, header.iter().find(over)?.1, caption)
    };
    newest_first(row.cells.iter().filter_map(counted).collect())
}

/// The rows of years under the heading "Headcount".
fn down(document: &Reading, table: &Table, index: usize) -> Vec<Count> {
    let text = document.text;
    let head = table.rows[index].cells.iter().find(|cell| is_headcount(cell.span.of(text), ""));
    let counted = |row: &Row| match row.cells.as_slice() {
        [year, cell] => {
            count(document, row, cell, period_of(year.span.of(text))?, Some(head?.span))
        }
        _ => None,
    };
    // The heading may run over three rows.
    let below = table.rows.iter().skip(index + 1).take(if head.is_some() { 12 } else { 0 });
    let first = below.clone().take(3).position(|row| counted(row).is_some()).unwrap_or(0);
    newest_first(below.skip(first).map_while(counted).collect())
}

/// Where a year has several columns, the group's is the largest.
fn newest_first(mut counts: Vec<Count>) -> Vec<Count> {
    counts.sort_by_key(|count| std::cmp::Reverse((count.year(), count.period, count.value as u64)));
    counts.dedup_by_key(|count| count.year());
    counts
}
