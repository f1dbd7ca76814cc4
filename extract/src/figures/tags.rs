//! Figures that the filer tagged in inline XBRL.

use std::collections::BTreeMap;

use briefwire_schemas::{Field, TaggedFact};
use briefwire_tables::Grid;
use briefwire_text::period::{Period, months_between};
use briefwire_text::quantity::exact;

use super::found::{Found, Witness};
use super::source::FigureSource;
use super::statements::Statements;
use super::vocabulary::{Measure, is_inexact};
use crate::calendar::{Calendar, Cover, Dated};

pub(super) const TAXONOMIES: [&str; 2] = ["us-gaap", "ifrs-full"];

/// The period of a tag that runs from `start` to `end`, if it suits `field`.
pub(super) fn dated(
    field: Field,
    start: Option<chrono::NaiveDate>,
    end: chrono::NaiveDate,
    calendar: Calendar,
    cover: &Cover,
) -> Option<Dated> {
    match start {
        None if field.is_balance() => {
            Some(Dated { period: Period::Date(end), months: None, end: Some(end) })
        }
        // A quarter of 16 or 17 weeks is nearer to four months.
        Some(start) if field.is_flow() => calendar.dated(
            if (80..=120).contains(&(end - start).num_days()) && !cover.is_transition {
                3
            } else {
                months_between(start, end)
            },
            end,
            cover,
        ),
        _ => None,
    }
}

/// Puts tagged figures in the place of those that were read from the same statements without tags.
pub(super) fn apply(source: &FigureSource, grids: &[Grid], statements: &mut Statements) {
    let mut by_concept = BTreeMap::<&str, Vec<&TaggedFact>>::new();
    for fact in source.entry.document.tagged.iter().filter(|fact| fact.dimensions.is_empty()) {
        if let Some((_, name)) =
            fact.concept.split_once(':').filter(|(taxonomy, _)| TAXONOMIES.contains(taxonomy))
        {
            by_concept.entry(name).or_default().push(fact);
        }
    }
    for measure in Measure::in_sector(source.target.sector).filter(|_| !by_concept.is_empty()) {
        let is_statement =
            |grid: &&Grid| grid.caption.title.is_some_and(|title| title.kind == measure.statement);
        let has_statement = grids.iter().any(|grid| is_statement(&grid));
        let places =
            Vec::from_iter(grids.iter().filter(|grid| !has_statement || is_statement(grid)));
        for concept in measure.concepts {
            for fact in by_concept.get(concept).into_iter().flatten() {
                let Some(tagged) = read(source, &places, measure, fact, statements) else {
                    continue;
                };
                let known = statements.found.iter_mut().find(|it| {
                    it.is_same_slot(&tagged)
                        || it.figure.cells == tagged.figure.cells
                            && it.figure.measure == measure.field
                });
                match known {
                    Some(known) if known.witness == Witness::Tagged => {}
                    Some(known)
                        if !is_inexact(concept) || known.figure.cells == tagged.figure.cells =>
                    {
                        *known = tagged
                    }
                    Some(_) => {}
                    None => statements.found.push(tagged),
                }
            }
        }
    }
}

/// A tag counts where a table shows it, in units that give its value.
fn read(
    source: &FigureSource,
    grids: &[&Grid],
    measure: &Measure,
    fact: &TaggedFact,
    statements: &Statements,
) -> Option<Found> {
    let (span, value) = (fact.span?, exact(fact.number?)?);
    let dated = dated(measure.field, fact.start, fact.end?, source.calendar, &source.cover)?;
    let (grid, line, column) = grids.iter().find_map(|grid| {
        grid.lines.iter().enumerate().find_map(|(index, line)| {
            let holds = |amount: &Option<briefwire_tables::Amount>| {
                amount.is_some_and(|it| it.cell.0 <= span.0 && span.1 <= it.cell.1)
            };
            Some((grid, index, line.amounts.iter().position(holds)?))
        })
    })?;
    let mut found =
        source.in_grid(grid, measure, &[line], (column, dated), statements.scale_note)?;
    let is_same = found.figure.value.abs() == value.abs()
        && fact.unit.as_ref() == Some(&found.figure.currency);
    found.witness = Witness::Tagged;
    is_same.then_some(found)
}
