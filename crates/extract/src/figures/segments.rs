//! Revenue by segment, region or product: the lines or columns that add up to the company's revenue.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use briefwire_domain::ContextRole::{Header, Period};
use briefwire_domain::{Basis, Field, Span};
use briefwire_tables::label::{self, Label};
use briefwire_tables::{Grid, Line, Proof, Role, adds_up};
use briefwire_text::period;
use briefwire_text::phrases::Words;
use rust_decimal::Decimal;

use super::found::Found;
use super::source::FigureSource;
use super::statements::Statements;
use super::vocabulary::{self, Measure};
use crate::calendar::Dated;

const MAX_PARTS: usize = 16;
/// Lines that make the parts add up, and are no business.
#[rustfmt::skip]
const BALANCING: [&str; 13] = [
    "other", "others", "corporate", "eliminations", "elimination", "intersegment", "inter", "unallocated",
    "adjustments", "adjustment", "hedging", "reconciling", "intercompany",
];
/// Words of a split by something else than business or place, and of a bridge from another figure.
#[rustfmt::skip]
const NO_BUSINESS: [&str; 38] = [
    "time", "contracts", "scope", "external", "unaffiliated", "affiliated", "year", "price", "volume",
    "currency", "organic", "adjusted", "continuing", "discontinued", "gross", "discounts", "returns", "excise",
    "straight", "st", "nd", "tax", "january", "march", "june", "september", "december", "before",
    "margin", "provision", "ebit", "ebitda", "effect", "guarantor", "guarantors", "subsidiaries", "parent", "issuer",
];
/// A label of nothing but these words is a step on the way to the total.
#[rustfmt::skip]
const SUBTOTAL: [&str; 12] = [
    "net", "revenue", "sales", "and", "other", "operating", "from", "operations", "segment", "segments",
    "reportable", "subtotal",
];
const RESULTS: [&str; 4] = ["pre", "pretax", "segment", "after"];
#[rustfmt::skip]
const PLACES: [&str; 45] = [
    "states", "america", "americas", "europe", "emea", "asia", "pacific", "apac", "africa", "east", "international",
    "domestic", "foreign", "overseas", "world", "countries", "kingdom", "uk", "us", "usa", "canada", "mexico", "brazil",
    "china", "japan", "india", "korea", "taiwan", "singapore", "australia", "germany", "france", "italy", "spain",
    "sweden", "norway", "denmark", "switzerland", "netherlands", "ireland", "israel", "nordics", "latin", "west", "non",
];

/// A part's name, and where its amount stands.
struct Part {
    name: String,
    line: usize,
    column: usize,
}

/// At most one split of each kind, for each period whose revenue the document gives.
pub(super) fn read<'a>(
    source: &FigureSource<'a>,
    grids: &[Grid],
    statements: &Statements,
) -> Vec<Found<'a>> {
    let is_revenue = |Found { figure, .. }: &&Found| {
        figure.measure == Field::Revenue && figure.entity.is_none() && figure.odd_length().is_none()
    };
    let totals =
        Vec::from_iter(statements.found.iter().chain(&statements.sales).filter(is_revenue));
    let grids = grids
        .iter()
        .filter(|it| !it.caption.has_any(it.text, &["consolidating", "guarantor", "forma"]));
    let mut tables = Vec::from_iter(grids.map(|grid| {
        Vec::from_iter(
            totals.iter().filter_map(|total| split(source, grid, total, statements.scale_note)),
        )
    }));
    tables.retain(|splits| !splits.is_empty());
    // One table names its parts alike in all its years. The finest split says most.
    tables.sort_by_key(|splits| {
        let (split, first) = (&splits[0], &splits[0][0].figure);
        let total = totals.iter().find(|it| it.figure.period == first.period);
        let named =
            split.iter().map(|it| it.figure.value).fold(Decimal::ZERO, Decimal::saturating_add);
        let is_mostly_named = total.is_some_and(|it| named > it.figure.value * Decimal::new(7, 1));
        (first.basis, Reverse((is_mostly_named, splits.len(), split.len().min(6))))
    });
    let mut found: Vec<Found> = Vec::new();
    for split in tables.into_iter().flatten() {
        let known = || found.iter().filter(|it| it.figure.period == split[0].figure.period);
        let is_known = |part: &&Found| known().any(|it| it.agrees(part));
        let is_taken = |part: &Found| {
            known().any(|it| it.figure.basis == part.figure.basis || it.is_same_slot(part))
        };
        if !split.iter().any(is_taken) && split.iter().filter(is_known).count() * 2 < split.len() {
            found.extend(split);
        }
    }
    found
}

fn split<'a>(
    source: &FigureSource<'a>,
    grid: &Grid,
    total: &Found,
    scale_note: Option<Span>,
) -> Option<Vec<Found<'a>>> {
    let (measure, dated) = (Measure::of(Field::Revenue)?, Dated::of(&total.figure));
    let read = |line, column| source.in_grid(grid, measure, &[line], (column, dated), scale_note);
    let digits = total.figure.value.mantissa().to_string();
    let at_total = |line: usize, column: usize| {
        let whole = grid.lines[line].value(column).filter(|it| it.mantissa() >= 100)?;
        let is_total = whole.mantissa().to_string().get(..2) == digits.get(..2)
            && grid.columns[column].role <= Role::Named
            && read(line, column)?.agrees(total);
        let ways = [down, by_section, across];
        let parts = is_total.then(|| ways.iter().find_map(|way| way(grid, line, column)))??;
        // Parts that something large is taken from are gross amounts, and no shares of revenue.
        let is_deduction = |it: &Part| {
            let value = grid.lines[it.line].value(it.column).unwrap_or_default();
            -value > whole / Decimal::from(30) && !is_balancing(&it.name)
        };
        (is_split(&parts) && !parts.iter().any(is_deduction)).then_some(parts)
    };
    let in_line = |line| (0..grid.columns.len()).find_map(|column| at_total(line, column));
    let parts =
        (0..grid.lines.len()).find_map(in_line).or_else(|| of_summed_top_line(grid, total))?;
    let places = parts.iter().filter(|part| Label::new(&part.name).has_any(&PLACES)).count();
    let says = |words: &[&str]| grid.caption.has_any(grid.text, words);
    let is_by_region = says(&["region", "geography"]) && !says(&["segment", "product"]);
    let basis = match says(&["segment", "segments", "division", "divisions"]) {
        _ if places * 2 > parts.len() || is_by_region => Basis::ByRegion,
        true if !says(&["product", "products"]) => Basis::BySegment,
        _ if grid.lines.iter().any(|it| it.section_has(&["segment"]))
            && !says(&["product", "products"]) =>
        {
            Basis::BySegment
        }
        _ => Basis::ByProduct,
    };
    let one = |part: &Part| {
        let mut found =
            read(part.line, part.column).filter(|it| it.figure.value > Decimal::ZERO)?;
        // The total that the parts add up to shows their period.
        if grid.columns[part.column].time.year.is_none() {
            let dating = total.context.iter().filter(|it| matches!(it.0, Header | Period));
            found.context.extend(dating.map(|(_, span)| (Period, *span)));
        }
        Some(found.into_segment(&part.name, basis))
    };
    let mut found =
        Vec::from_iter(parts.iter().filter(|part| !is_balancing(&part.name)).filter_map(one));
    found.sort_by_key(|part| Reverse(part.figure.value));
    (found.len() > 1).then_some(found)
}

fn is_balancing(name: &str) -> bool {
    let label = Label::new(name);
    label.words().find(|word| *word != "all").is_none_or(|first| BALANCING.contains(&first))
        || label.has_any(&BALANCING[3..])
}

fn is_split(parts: &[Part]) -> bool {
    let names =
        Vec::from_iter(parts.iter().map(|part| &part.name).filter(|name| !is_balancing(name)));
    let is_business = |label: Label| {
        let is_subtotal = label.words().all(|word| SUBTOTAL.contains(&word));
        // Costs and a profit add up to revenue too.
        let is_result = label.words().next() == Some("expense")
            || label.has("income") && label.has_any(&RESULTS)
            || vocabulary::names(Field::NetIncome, &label)
            || vocabulary::names(Field::OperatingIncome, &label);
        !(is_subtotal || is_result || label.has_any(&NO_BUSINESS))
    };
    (2..=MAX_PARTS).contains(&names.len())
        && names.iter().all(|name| is_business(Label::new(name)))
        && parts.iter().all(|part| part.name.len() < 70 && period::find(&part.name).is_empty())
        && BTreeSet::from_iter(&names).len() == names.len()
}

impl Part {
    /// "Total Domestic revenue" is "Domestic".
    fn new(printed: &str, line: usize, column: usize) -> Self {
        let shown = label::shown(printed);
        let name = shown.after("total").filter(|it| !it.is_empty()).unwrap_or(&shown);
        let short = name.before("segment|net sales|operating revenues|revenues|revenue");
        let short = short.filter(|it| !it.is_empty() && !it.is("net|operating|other"));
        Self { name: crate::draft::capitalised(short.unwrap_or(name)), line, column }
    }
}

/// The lines above a total, or else below it, that add up to it.
fn down(grid: &Grid, total: usize, column: usize) -> Option<Vec<Part>> {
    let value = |line: usize| grid.lines.get(line)?.value(column);
    let parts = |lines: &[usize]| {
        Vec::from_iter(lines.iter().map(|line| Part::new(grid.lines[*line].printed, *line, column)))
    };
    let proof = Proof::additions(grid, column);
    let by_totals = proof.sum_at(total).map(|sum| {
        let finest = parts(&proof.leaves(total));
        if is_split(&finest) && finest.len() <= 8 { finest } else { parts(&sum.terms) }
    });
    // A line may be followed by its own breakdown.
    let main_lines = |Range { start: mut line, end }: Range<usize>| {
        let mut main = Vec::new();
        while line < end {
            let own = value(line).unwrap_or_default();
            let is_breakdown = |last: &usize| adds_up((line + 1..=*last).filter_map(value), own);
            main.push(line);
            line = (line + 2..end.min(line + 7)).find(is_breakdown).unwrap_or(line) + 1;
        }
        adds_up(main.iter().filter_map(|line| value(*line)), value(total)?).then(|| parts(&main))
    };
    let above =
        (total.saturating_sub(2 * MAX_PARTS)..total).find_map(|first| main_lines(first..total));
    above.filter(|it| is_split(it)).or(by_totals).or_else(|| {
        let lines = grid.lines.iter().skip(total + 1).take(MAX_PARTS);
        let count = lines.take_while(|line| !line.label.has("expense")).count();
        (total + 3..=total + 1 + count).find_map(|end| main_lines(total + 1..end))
    })
}

/// Each segment is a section with a line of revenue, and the total is the last.
fn by_section(grid: &Grid, total: usize, column: usize) -> Option<Vec<Part>> {
    let whole = grid.lines.get(total)?;
    let part = |(line, it): (usize, &Line)| {
        let (_, section) = it.section.as_ref().filter(|_| it.label.has_words_of(&whole.label))?;
        Some(Part::new(section.of(grid.text), line, column))
    };
    let parts = Vec::from_iter(grid.lines.iter().enumerate().take(total).filter_map(part));
    let values = parts.iter().filter_map(|part| grid.lines[part.line].value(column));
    adds_up(values, whole.value(column)?).then_some(parts)
}

/// The named columns beside a total that add up to it. One may be the sum of those before it.
fn across(grid: &Grid, line: usize, total: usize) -> Option<Vec<Part>> {
    let (row, year) = (grid.lines.get(line)?, grid.columns.get(total)?.time.year);
    let (mut parts, mut values) = (Vec::new(), Vec::<Decimal>::new());
    for (column, head) in grid.columns.iter().enumerate() {
        let is_named = column != total && head.time.year == year && !head.name.is_empty();
        let Some(value) = row.value(column).filter(|_| is_named) else { continue };
        if !(0..values.len()).any(|first| adds_up(values[first..].iter().copied(), value)) {
            parts.push(Part::new(&head.name, line, column));
            values.push(value);
        }
    }
    adds_up(values, row.value(total)?).then_some(parts)
}

/// A bank's net interest income, and each line of the other income that is added to it.
fn of_summed_top_line(grid: &Grid, total: &Found) -> Option<Vec<Part>> {
    let [interest, other] = total.figure.cells[..] else { return None };
    let ((interest, _), (other, column)) = grid.place_of(interest).zip(grid.place_of(other))?;
    let lines = [interest].into_iter().chain(Proof::additions(grid, column).leaves(other));
    let parts = Vec::from_iter(lines.map(|line| Part::new(grid.lines[line].printed, line, column)));
    (parts.len() > 2).then_some(parts)
}
