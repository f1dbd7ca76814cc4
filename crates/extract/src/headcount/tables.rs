//! Headcounts in tables: a row of key figures, or the total of a table of employees.

use briefwire_domain::{Block, BlockKind, ContextRole, Row, Span};
use briefwire_tables::{Column, Grid, Proof, Role, grids};
use briefwire_text::currency;
use briefwire_text::period::{self, Period};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{before, cuts_word, span_in};

use super::Count;
use crate::reading::Reading;

/// All that the label of the whole group's headcount may say.
const LABEL_WORDS: Phrases = "number|no|of|total|average|employees|headcount|workforce|fte|ftes|\
    full|time|equivalent|equivalents|at|as|year|years|end|period|the|group|consolidated|persons|\
    people|staff|in|on|during|closing|march|june|september|december";
const CAPTIONS: Phrases = "number of employees|number of our employees|number of persons|\
    number of people|number of full-time|number of staff|headcount|employee numbers|\
    staff numbers|employees by|breakdown of our employees";
const OTHER_COUNTS: Phrases = "hired|hires|leavers|turnover|trained|training|injuries|options|\
    awards|shares|band|bands|covered|union|unions|parent";

/// The counts of each row that gives the whole, the newest first.
pub(super) fn rows(document: &Reading) -> Vec<Vec<Count>> {
    let (text, mut found) = (document.text, Vec::new());
    for block @ Block { span, kind, .. } in &document.entry.document.blocks {
        let (BlockKind::Table(table), true) = (kind, document.about) else { continue };
        let start = span.0 - before(text, span.0, 300).len();
        let whole = Span(start, span.1).of(text);
        if !whole.has("employee|employees|employed|headcount|workforce|staff|fte|ftes") {
            continue;
        }
        let header = table.rows.first().map_or(0, |row| row.span.len().min(200));
        // A table of money counts no people, whatever was said just above it.
        let caption = caption(text, Span(start, span.0 + header))
            .filter(|_| currency::find(span.of(text).head(header)).next().is_none());
        for grid in grids(text, std::slice::from_ref(block), document.order) {
            let lines = 0..grid.lines.len();
            found.extend(lines.filter_map(|line| in_line(document, &grid, line, caption, whole)));
        }
        found.extend(
            (0..table.rows.len().min(200)).filter_map(|at| by_year(document, &table.rows[at..])),
        );
    }
    found
}

/// The words over a table, or in its first row, that say that it counts employees.
fn caption(text: &str, lead: Span) -> Option<Span> {
    let mut lines = lead.of(text).lines().rev().filter(|line| !line.is_empty()).take(3);
    let line = lines.find(|line| line.has(CAPTIONS))?;
    let sentence = line.rsplit(". ").find(|sentence| sentence.has(CAPTIONS))?;
    let span = span_in(text, sentence);
    (!sentence.has(OTHER_COUNTS) && !cuts_word(text, span.0) && !cuts_word(text, span.1))
        .then_some(span)
}

/// A bare "Employees" is a count only among key figures: elsewhere it is what they were paid.
fn is_headcount(label: &str, table: &str) -> bool {
    let mut words = label.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    label.len() < 80
        && label.has("employees|headcount|workforce|fte|ftes")
        && words.all(|word| word.is(LABEL_WORDS))
        && (label.has("number|no|headcount|fte|ftes|average|end|equivalent|as|at")
            || (table.has("revenue|revenues|sales") && !table.has("distributed|suppliers")))
}

/// A line that is labelled as the headcount, or that adds up a table with such a `caption`.
fn in_line(
    document: &Reading,
    grid: &Grid,
    index: usize,
    caption: Option<Span>,
    table: &str,
) -> Option<Vec<Count>> {
    let line = &grid.lines[index];
    let column = line.amounts.iter().position(Option::is_some)?;
    let label = line.amount(column)?.row.of(document.text).split(" | ").next()?;
    let caption = caption.filter(|_| label.is("total") || !label.contains(char::is_alphabetic));
    let is_sum = caption.is_some() && Proof::additions(grid, column).sum_at(index).is_some();
    let counted = |(column, Column { time, role, .. }): (usize, &Column)| {
        let amount = line.amount(column).filter(|_| *role <= Role::Named)?;
        let period = time.end().map(Period::Date).or(time.named).or(time.year.map(Period::Year))?;
        count(document, amount.row, amount.cell, period, caption)
    };
    (is_sum || is_headcount(label, table)).then_some(())?;
    newest_first(grid.columns.iter().enumerate().filter_map(counted).collect())
}

/// The rows of years under the first of `rows`, if that has the heading "Headcount".
fn by_year(document: &Reading, rows: &[Row]) -> Option<Vec<Count>> {
    let head = rows.first()?.cells.iter().find(|it| is_headcount(it.span.of(document.text), ""))?;
    let counted = |row: &Row| {
        let [year, cell] = row.cells[..] else { return None };
        let year = Some(year.span.of(document.text)).filter(|it| it.len() < 50)?;
        let [(period, _)] = period::find_in(year, document.order)[..] else { return None };
        let is_result = !year.has("target|plan|forecast|budget|change");
        count(document, row.span, cell.span, period, Some(head.span)).filter(|_| is_result)
    };
    // The heading may run over three rows.
    let first = rows.iter().take(4).position(|row| counted(row).is_some())?;
    newest_first(rows.iter().take(13).skip(first).map_while(counted).collect())
}

fn count(
    document: &Reading,
    row: Span,
    cell: Span,
    period: Period,
    heading: Option<Span>,
) -> Option<Count> {
    let written = cell.of(document.text);
    let number =
        super::sentences::numbers(written).pop().filter(|it| it.span.len() == written.len())?;
    let is_average = heading.iter().chain([&row]).any(|it| it.of(document.text).has("average"));
    let words = format!("{}{written} employees", if is_average { "an average of " } else { "" });
    let mut evidence = document.evidence_under(row, heading);
    // Nobody counts staff in millions, and "£’000" is the scale of money alone.
    let may_apply = |note: &str| note.has("thousands") && !note.has("except|$|£|€|¥|₹");
    evidence.context.retain(|part| part.role != ContextRole::Scale || may_apply(&part.quote));
    Some(Count::new(document, words, number.value, Some(period), evidence))
}

/// Where a year has several columns, the group's is the largest.
fn newest_first(mut counts: Vec<Count>) -> Option<Vec<Count>> {
    counts.sort_by_key(|count| std::cmp::Reverse((count.year(), count.period, count.value as u64)));
    counts.dedup_by_key(|count| count.year());
    (!counts.is_empty()).then_some(counts)
}
