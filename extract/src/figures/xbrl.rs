//! Figures that the filer tagged: inline XBRL, and the SEC's company facts.

use std::collections::BTreeMap;

use briefwire_evidence::period::Period;
use briefwire_schemas::{ContextRole, Field, Span};
use chrono::{Datelike, Days, NaiveDate};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Figure, Witness};
use crate::calendar::Calendar;
use crate::pattern::span_of;
use crate::reading::{Corpus, Reading};
use crate::records::is_registry;

/// Where a filer uses several for one field, the earlier is the total.
const CONCEPTS: [(&str, Field); 17] = [
    ("Revenues", Field::Revenue),
    ("RegulatedAndUnregulatedOperatingRevenue", Field::Revenue),
    ("RevenuesNetOfInterestExpense", Field::Revenue),
    ("RevenueFromContractWithCustomerExcludingAssessedTax", Field::Revenue),
    ("RevenueFromContractWithCustomerIncludingAssessedTax", Field::Revenue),
    ("SalesRevenueNet", Field::Revenue),
    ("Revenue", Field::Revenue),
    ("RevenueFromContractsWithCustomers", Field::Revenue),
    ("NetIncomeLoss", Field::NetIncome),
    ("ProfitLossAttributableToOwnersOfParent", Field::NetIncome),
    ("ProfitLoss", Field::NetIncome),
    ("OperatingIncomeLoss", Field::OperatingIncome),
    ("ProfitLossFromOperatingActivities", Field::OperatingIncome),
    ("NetCashProvidedByUsedInOperatingActivities", Field::OperatingCashFlow),
    ("CashFlowsFromUsedInOperatingActivities", Field::OperatingCashFlow),
    ("CashAndCashEquivalentsAtCarryingValue", Field::Cash),
    ("CashAndCashEquivalents", Field::Cash),
];
const TAXONOMIES: [&str; 2] = ["us-gaap", "ifrs-full"];

fn period(
    field: Field,
    start: Option<NaiveDate>,
    end: NaiveDate,
    calendar: Calendar,
) -> Option<Period> {
    match start.map(|start| (end - start).num_days()) {
        None if field == Field::Cash => Some(Period::Date(end)),
        Some(350..=380) => calendar.year(end),
        Some(80..=120) => calendar.quarter(end),
        _ => None,
    }
}

fn is_currency(unit: &str) -> bool {
    unit.len() == 3 && unit.chars().all(|letter| letter.is_ascii_uppercase())
}

pub(super) fn inline(corpus: &Corpus, document: &Reading) -> Vec<Figure> {
    let rows: Vec<Span> =
        document.tables().flat_map(|(_, table)| &table.rows).map(|row| row.span).collect();
    let mut figures: Vec<Figure> = Vec::new();
    for (concept, field) in CONCEPTS {
        for fact in &document.entry.document.tagged {
            let matches = fact
                .concept
                .split_once(':')
                .is_some_and(|(taxonomy, name)| name == concept && TAXONOMIES.contains(&taxonomy));
            let figure = || {
                let period = period(field, fact.start, fact.end?, corpus.calendar)?;
                if figures.iter().any(|known| known.field == field && known.period == period) {
                    return None;
                }
                let span = fact.span?;
                let row = rows
                    .get(rows.partition_point(|row| row.1 < span.1))
                    .filter(|row| row.0 <= span.0)?;
                Some(Figure {
                    field,
                    period,
                    value: fact.number?,
                    currency: fact.unit.clone().filter(|unit| is_currency(unit))?,
                    witness: Witness::Tagged,
                    end: fact.end,
                    evidence: document.evidence(*row),
                    speaker: None,
                })
            };
            if matches && fact.dimensions.is_empty() {
                figures.extend(figure());
            }
        }
    }
    figures
}

#[derive(Deserialize)]
struct CompanyFacts<'a> {
    #[serde(rename = "entityName")]
    name: String,
    #[serde(borrow)]
    facts: BTreeMap<&'a str, BTreeMap<&'a str, &'a RawValue>>,
}

#[derive(Deserialize)]
struct Concept<'a> {
    #[serde(borrow)]
    units: BTreeMap<&'a str, Vec<&'a RawValue>>,
}

#[derive(Deserialize)]
struct Observation {
    start: Option<NaiveDate>,
    end: NaiveDate,
    val: f64,
    #[serde(default)]
    form: String,
    filed: Option<NaiveDate>,
}

/// Older observations than this are never shown, so they are not worth quoting.
const DAYS_KEPT: i64 = 6 * 366;

pub(super) fn company_facts(corpus: &Corpus, document: &Reading) -> Vec<Figure> {
    let file =
        is_registry(document).then(|| serde_json::from_str::<CompanyFacts>(document.text).ok());
    let Some(file) = file.flatten().filter(|file| corpus.is(&file.name)) else { return Vec::new() };
    let mut observations = Vec::new();
    for (rank, (name, field)) in CONCEPTS.into_iter().enumerate() {
        let raw =
            TAXONOMIES.iter().find_map(|taxonomy| file.facts.get(taxonomy)?.get_key_value(name));
        let concept = raw
            .and_then(|(key, raw)| Some((*key, serde_json::from_str::<Concept>(raw.get()).ok()?)));
        let Some((key, concept)) = concept else { continue };
        let units = concept.units.into_iter().filter(|(unit, _)| is_currency(unit));
        let Some((unit, values)) = units.max_by_key(|(_, values)| values.len()) else { continue };
        for raw in values {
            let seen = serde_json::from_str::<Observation>(raw.get()).ok();
            let seen = seen.filter(|seen| !seen.form.contains("14A"));
            observations.extend(seen.map(|seen| (rank, field, key, unit, raw.get(), seen)));
        }
    }
    observations.sort_by_key(|(rank, .., seen)| (*rank, std::cmp::Reverse(seen.filed)));
    let newest = observations.iter().map(|(.., seen)| seen.end).max();
    let mut calendar = corpus.calendar;
    calendar.year_end_month = calendar.year_end_month.or_else(|| {
        let annual = observations.iter().map(|(.., seen)| seen).find(|seen| {
            !seen.form.starts_with("10-Q")
                && seen.start.is_some_and(|start| (seen.end - start).num_days() > 350)
        })?;
        Some(annual.end.checked_sub_days(Days::new(7))?.month())
    });
    let mut figures: Vec<Figure> = Vec::new();
    for (_, field, key, unit, raw, seen) in observations {
        let Some(period) = period(field, seen.start, seen.end, calendar) else { continue };
        let is_old = newest.is_some_and(|newest| (newest - seen.end).num_days() > DAYS_KEPT);
        if is_old || figures.iter().any(|known| known.field == field && known.period == period) {
            continue;
        }
        let text = document.text;
        let context =
            [(ContextRole::Heading, span_of(key, text)), (ContextRole::Scale, span_of(unit, text))];
        figures.push(Figure {
            field,
            period,
            value: seen.val,
            currency: unit.to_owned(),
            witness: Witness::Registry,
            end: Some(seen.end),
            evidence: document.evidence_with(span_of(raw, text), &context),
            speaker: None,
        });
    }
    figures
}
