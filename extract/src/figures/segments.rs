//! Revenue by segment, region or product: the lines or columns that add up to the company's revenue.

use std::cmp::Reverse;

use briefwire_schemas::{Basis, ContextRole, FactScope, Field};
use briefwire_tables::label::{self, Label};
use briefwire_tables::{Grid, Line, Proof, Role, adds_up, is_near};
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
pub(super) fn read(source: &FigureSource, grids: &[Grid], statements: &Statements) -> Vec<Found> {
    let is_revenue = |it: &&Found| {
        it.figure.measure == Field::Revenue
            && it.figure.entity.is_none()
            && it.figure.odd_length().is_none()
    };
    let totals =
        Vec::from_iter(statements.found.iter().chain(&statements.sales).filter(is_revenue));
    let grids = grids
        .iter()
        .filter(|it| !it.caption.has_any(it.text, &["consolidating", "guarantor", "forma"]));
    let mut tables = Vec::from_iter(grids.map(|grid| {
        Vec::from_iter(totals.iter().filter_map(|total| split(source, grid, total, statements)))
    }));
    tables.retain(|splits| !splits.is_empty());
    // One table names its parts alike in all its years. The finest split says most.
    tables.sort_by_key(|splits| {
        let (split, basis) = (&splits[0], splits[0][0].figure.basis);
        let total = totals
            .iter()
            .find(|it| it.figure.period == split[0].figure.period)
            .map(|it| it.figure.value);
        let named =
            split.iter().map(|it| it.figure.value).fold(Decimal::ZERO, Decimal::saturating_add);
        let is_mostly_named = total.is_some_and(|total| named > total * Decimal::new(7, 1));
        (basis, Reverse((is_mostly_named, splits.len(), split.len().min(6))))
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

fn split(
    source: &FigureSource,
    grid: &Grid,
    total: &Found,
    statements: &Statements,
) -> Option<Vec<Found>> {
    let figure = &total.figure;
    let places = grid
        .lines
        .iter()
        .enumerate()
        .flat_map(|(line, it)| (0..it.amounts.len()).map(move |column| (line, column)));
    let (measure, dated) = (
        Measure::of(Field::Revenue)?,
        Dated { period: figure.period, months: figure.months, end: figure.end },
    );
    let digits = figure.value.mantissa().to_string();
    let read = |line, column| {
        source.in_grid(grid, measure, &[line], (column, dated), statements.scale_note)
    };
    let is_total = |(line, column): &(usize, usize)| {
        let printed = grid.lines[*line].value(*column).filter(|it| {
            it.mantissa() >= 100 && it.mantissa().to_string().get(..2) == digits.get(..2)
        });
        printed.is_some()
            && grid.columns[*column].role <= Role::Named
            && read(*line, *column).is_some_and(|it| it.agrees(total))
    };
    let mut totals = places.filter(is_total);
    let by_sum = || figure.cells.get(1).and_then(|_| of_summed_top_line(grid, total));
    let parts = totals
        .find_map(|(line, column)| {
            down(grid, line, column)
                .or_else(|| by_section(grid, line, column))
                .or_else(|| across(grid, line, column))
                .filter(|it| {
                    is_split(it) && !it.iter().any(|part| is_deduction(grid, part, line, column))
                })
        })
        .or_else(by_sum)?;
    let is_place = |part: &&Part| Label::new(&part.name).has_any(&PLACES);
    let basis = match () {
        _ if parts.iter().filter(is_place).count() * 2 > parts.len() => Basis::ByRegion,
        _ if grid.caption.has_any(grid.text, &["region", "geography"])
            && !grid.caption.has_any(grid.text, &["segment", "product"]) =>
        {
            Basis::ByRegion
        }
        _ if grid.caption.has_any(grid.text, &["segment", "segments", "division", "divisions"])
            && !grid.caption.has_any(grid.text, &["product", "products"]) =>
        {
            Basis::BySegment
        }
        _ => Basis::ByProduct,
    };
    let one = |part: &Part| {
        let mut found =
            read(part.line, part.column).filter(|it| it.figure.value > Decimal::ZERO)?;
        let segment = &mut found.figure;
        (segment.measure, segment.scope, segment.basis) =
            (Field::SegmentRevenue, FactScope::Segment, basis);
        (segment.entity, segment.label) = (Some(part.name.clone()), part.name.clone());
        // The total that the parts add up to shows their period.
        found.context.extend(
            total
                .context
                .iter()
                .filter(|_| grid.columns[part.column].time.year.is_none())
                .filter(|(role, _)| matches!(role, ContextRole::Header | ContextRole::Period))
                .map(|(_, span)| (ContextRole::Period, *span)),
        );
        Some(found)
    };
    let mut found =
        Vec::from_iter(parts.iter().filter(|part| !is_balancing(&part.name)).filter_map(one));
    found.sort_by_key(|part| Reverse(part.figure.value));
    (found.len() > 1).then_some(found)
}

/// Parts that something large is taken from are gross amounts, and no shares of revenue.
fn is_deduction(grid: &Grid, part: &Part, total_line: usize, total_column: usize) -> bool {
    let [value, total] = [(part.line, part.column), (total_line, total_column)]
        .map(|(line, column)| grid.lines[line].value(column).unwrap_or_default());
    -value > total / Decimal::from(30) && !is_balancing(&part.name)
}

fn is_balancing(name: &str) -> bool {
    let label = Label::new(name);
    label.words().find(|word| *word != "all").is_none_or(|first| BALANCING.contains(&first))
        || label.has_any(&BALANCING[3..])
}

fn is_split(parts: &[Part]) -> bool {
    let labels = Vec::from_iter(
        parts.iter().filter(|part| !is_balancing(&part.name)).map(|part| Label::new(&part.name)),
    );
    let is_business = |label: &Label| {
        let is_subtotal = label.words().all(|word| SUBTOTAL.contains(&word));
        // Costs and a profit add up to revenue too.
        let is_result = label.words().next() == Some("expense")
            || label.has("income") && label.has_any(&RESULTS)
            || [Field::NetIncome, Field::OperatingIncome]
                .iter()
                .any(|it| vocabulary::names(*it, label));
        !(is_subtotal || is_result || label.has_any(&NO_BUSINESS))
    };
    let is_repeat = |(index, part): (usize, &Part)| {
        parts[..index].iter().any(|other| other.name == part.name && !is_balancing(&part.name))
    };
    (2..=MAX_PARTS).contains(&labels.len())
        && labels.iter().all(is_business)
        && parts
            .iter()
            .all(|part| part.name.len() < 70 && briefwire_text::period::find(&part.name).is_empty())
        && !parts.iter().enumerate().any(is_repeat)
}

/// "Total Domestic revenue" is "Domestic".
fn name_of(printed: &str) -> String {
    let name = label::shown(printed);
    let name =
        ["Total ", "TOTAL "].iter().find_map(|total| name.strip_prefix(total)).unwrap_or(&name);
    let ends = [
        " segment",
        " Segment",
        " net sales",
        " operating revenues",
        " revenues",
        " revenue",
        " Revenues",
        " Revenue",
    ];
    let short = ends
        .iter()
        .find_map(|end| name.strip_suffix(end))
        .filter(|it| !matches!(*it, "Net" | "Operating" | "Other"));
    crate::draft::capitalise(short.unwrap_or(name))
}

/// The lines above a total, or else below it, that add up to it.
fn down(grid: &Grid, total: usize, column: usize) -> Option<Vec<Part>> {
    let value = |line: usize| grid.lines.get(line)?.value(column);
    let part = |line: usize| Part { name: name_of(grid.lines[line].printed), line, column };
    let proof = Proof::additions(grid, column);
    let by_totals = proof.sum_at(total).map(|sum| {
        let finest = Vec::from_iter(proof.leaves(total).into_iter().map(part));
        if is_split(&finest) && finest.len() <= 8 {
            finest
        } else {
            sum.terms.iter().copied().map(part).collect()
        }
    });
    // A line may be followed by its own breakdown.
    let main_lines = |lines: Vec<usize>| {
        let (mut main, mut rest) = (Vec::new(), lines.as_slice());
        while let Some((&line, below)) = rest.split_first() {
            let is_breakdown = |count: &usize| {
                adds_up(
                    below[..*count].iter().filter_map(|it| value(*it)),
                    value(line).unwrap_or_default(),
                )
            };
            rest = &below[(2..=below.len().min(6)).find(is_breakdown).unwrap_or(0)..];
            main.push(line);
        }
        adds_up(main.iter().filter_map(|line| value(*line)), value(total)?)
            .then(|| main.into_iter().map(part).collect())
    };
    let above = || {
        (total.saturating_sub(2 * MAX_PARTS)..total)
            .find_map(|first| main_lines((first..total).collect()))
    };
    let below = || {
        let is_cost = |line: &Line| line.label.has("expense");
        let lines = grid.lines.iter().skip(total + 1).take(MAX_PARTS).take_while(|it| !is_cost(it));
        (total + 3..=total + 1 + lines.count())
            .find_map(|end| main_lines((total + 1..end).collect()))
    };
    above().filter(|it: &Vec<Part>| is_split(it)).or(by_totals).or_else(below)
}

/// Each segment is a section with a line of revenue, and the total is the last.
fn by_section(grid: &Grid, total: usize, column: usize) -> Option<Vec<Part>> {
    let label = &grid.lines.get(total)?.label;
    let is_part =
        |(_, line): &(usize, &Line)| line.label.has_words_of(label) && line.section.is_some();
    let lines = Vec::from_iter(grid.lines.iter().enumerate().take(total).filter(is_part));
    let part = |(line, it): &(usize, &Line)| {
        Some(Part { name: name_of(it.section.as_ref()?.1.of(grid.text)), line: *line, column })
    };
    adds_up(
        lines.iter().filter_map(|(_, line)| line.value(column)),
        grid.lines[total].value(column)?,
    )
    .then(|| lines.iter().filter_map(part).collect())
}

/// The named columns beside a total that add up to it. One may be the sum of those before it.
fn across(grid: &Grid, line: usize, total: usize) -> Option<Vec<Part>> {
    let (row, year) = (grid.lines.get(line)?, grid.columns.get(total)?.time.year);
    let mut parts: Vec<(usize, Decimal)> = Vec::new();
    let named = grid
        .columns
        .iter()
        .enumerate()
        .filter(|(column, it)| *column != total && it.time.year == year && !it.name.is_empty());
    for (column, value) in named.filter_map(|(column, _)| Some((column, row.value(column)?))) {
        let is_subtotal =
            (0..parts.len()).any(|first| adds_up(parts[first..].iter().map(|it| it.1), value));
        parts.extend((!is_subtotal).then_some((column, value)));
    }
    let sum = parts.iter().map(|it| it.1).reduce(Decimal::saturating_add)?;
    let part = |(column, _): &(usize, Decimal)| Part {
        name: name_of(&grid.columns[*column].name),
        line,
        column: *column,
    };
    is_near(sum, row.value(total)?, parts.len()).then(|| parts.iter().map(part).collect())
}

/// A bank's net interest income, and each line of the other income that is added to it.
fn of_summed_top_line(grid: &Grid, total: &Found) -> Option<Vec<Part>> {
    let cell = *total.figure.cells.last()?;
    let (line, column) = grid.lines.iter().enumerate().find_map(|(index, line)| {
        Some((index, line.amounts.iter().position(|it| it.is_some_and(|it| it.cell == cell))?))
    })?;
    let interest = grid.lines.iter().position(|it| {
        it.amount(column).map(|it| it.cell) == total.figure.cells.first().copied()
    })?;
    let lines = [interest].into_iter().chain(Proof::additions(grid, column).leaves(line));
    Some(
        lines
            .map(|line| Part { name: name_of(grid.lines[line].printed), line, column })
            .collect::<Vec<_>>(),
    )
    .filter(|it| it.len() > 2)
}
