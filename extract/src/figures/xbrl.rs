//! The concepts under which filers tag their figures, and those figures in inline XBRL.

use briefwire_schemas::{Field, Span};
use briefwire_text::period::Period;
use chrono::NaiveDate;

use super::{Figure, Witness};
use crate::calendar::Calendar;
use crate::reading::{Corpus, Reading};

/// Where a filer uses several for one field, the earlier is the total.
pub(super) const CONCEPTS: [(&str, Field); 17] = [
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
pub(super) const TAXONOMIES: [&str; 2] = ["us-gaap", "ifrs-full"];

pub(super) fn period(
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

pub(super) fn is_currency(unit: &str) -> bool {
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
