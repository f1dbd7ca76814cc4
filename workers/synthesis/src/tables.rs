//! The tables of figures. Code draws them for both engines.

use std::collections::BTreeSet;

use briefwire_schemas::{ClaimId, Field, Part, SectionId, Sentence, SentenceKind};

use crate::figures::{Figure, Trend};
use crate::material::Material;

const KEY_FIGURES: usize = 6;
const ROWS: usize = 8;

pub fn of(section: SectionId, material: &Material) -> Option<Part> {
    match section {
        SectionId::ExecutiveSummary => key_figures(material),
        SectionId::Product => prices(material),
        SectionId::Financial => segments(material),
        _ => None,
    }
}

/// Whether a table of the writer's own takes the place of code's. The first page has room for one.
pub fn is_replaced(table: &Part, section: SectionId, written: &[Part]) -> bool {
    let inputs = |part: &Part| -> BTreeSet<_> {
        let cited = part.sentences().into_iter().flat_map(|cell| cell.claims.clone());
        cited.filter(|id| !id.has_letter(ClaimId::WRITER)).collect()
    };
    let ours = inputs(table);
    written.iter().filter(|part| matches!(part, Part::Table { .. })).any(|own| {
        section == SectionId::ExecutiveSummary
            || inputs(own).intersection(&ours).count() * 2 >= ours.len()
    })
}

fn key_figures(material: &Material) -> Option<Part> {
    let alone = |field| material.figure(field).map(|now| Trend { now, before: None });
    let yearly = |field| material.year(field).or_else(|| alone(field));
    let quarter = material.quarter(Field::Revenue);
    let revenue = match quarter {
        Some(_) => material.year(Field::Revenue),
        None => yearly(Field::Revenue),
    };
    let measures = [
        ("Revenue", revenue),
        ("Revenue, latest quarter", quarter),
        ("Annual recurring revenue", alone(Field::Arr)),
        ("Net income", material.year(Field::NetIncome)),
        ("Operating cash flow", material.year(Field::OperatingCashFlow)),
        ("Valuation", alone(Field::Valuation)),
        ("Funding raised", alone(Field::TotalFunding)),
        ("Employees", alone(Field::Employees)),
        ("Customers", alone(Field::Customers)),
        ("Users", alone(Field::Users)),
    ];
    let rows = measures.into_iter().filter_map(|(label, trend)| {
        let trend = trend?;
        let change = change(label.split(',').next()?, trend, material);
        Some(vec![Sentence::note(label), value(trend.now), when(trend.now), change])
    });
    table(&["Measure", "Value", "Period", "Change on the year"], rows.take(KEY_FIGURES).collect())
}

fn prices(material: &Material) -> Option<Part> {
    let prices = material.prices();
    let first = prices.first()?.now;
    let shared = prices.iter().all(|plan| plan.now.fact.full_unit() == first.fact.full_unit());
    let dated = |figure: Figure| figure.when().map(|when| format!(", {when}")).unwrap_or_default();
    let cadence = if shared { first.cadence() } else { String::new() };
    let heading = format!("List price{cadence}{}", dated(first));
    let rows = prices.into_iter().take(ROWS).map(|plan| {
        let cadence = if shared { String::new() } else { plan.now.cadence() };
        let earlier = plan.before.map_or_else(blank, |before| Sentence {
            text: format!("{}{}", before.amount(), before.during()),
            ..value(before)
        });
        vec![
            Sentence::note(plan.now.label()),
            Sentence { text: format!("{}{cadence}", plan.now.amount()), ..value(plan.now) },
            earlier,
            change(&format!("The list price of {}", plan.now.label()), plan, material),
        ]
    });
    table(&["Plan", &heading, "Earlier price", "Change"], rows.collect())
}

fn segments(material: &Material) -> Option<Part> {
    let segments = material.segments();
    let heading = format!("Revenue, {}", segments.first()?.now.when()?);
    let rows = segments.into_iter().take(ROWS).map(|segment| {
        let before = segment.before.map_or_else(blank, value);
        let change = change(&format!("{} revenue", segment.now.label()), segment, material);
        vec![Sentence::note(segment.now.label()), value(segment.now), before, change]
    });
    table(&["Line of business", &heading, "A year earlier", "Change"], rows.collect())
}

/// Leaves out empty columns. One row is no table.
fn table(columns: &[&str], rows: Vec<Vec<Sentence>>) -> Option<Part> {
    let is_filled = |at: usize| rows.iter().any(|row| row.get(at).is_some_and(|c| *c != blank()));
    let columns = (0..).zip(columns).filter(|(at, _)| is_filled(*at));
    let cells = |row: &Vec<Sentence>| {
        (0..).zip(row).filter(|(at, _)| is_filled(*at)).map(|(_, cell)| cell.clone()).collect()
    };
    (rows.len() > 1).then(|| Part::Table {
        columns: columns.map(|(_, name)| (*name).to_owned()).collect(),
        rows: rows.iter().map(cells).collect(),
    })
}

pub fn blank() -> Sentence {
    Sentence::note("–")
}

fn value(figure: Figure) -> Sentence {
    Sentence::new(SentenceKind::Fact, figure.amount(), vec![figure.claim()])
}

fn when(figure: Figure) -> Sentence {
    figure.when().map_or_else(blank, |when| Sentence::note(crate::wording::capitalised(&when)))
}

fn change(subject: &str, trend: Trend, material: &Material) -> Sentence {
    let Some((change, rate)) = trend.change().zip(trend.rate()) else { return blank() };
    if change.abs() < 0.05 {
        return Sentence::new(SentenceKind::Calculated, "Unchanged", trend.claims());
    }
    material.retold(subject, trend, format!("{} {rate}", if change > 0.0 { "Up" } else { "Down" }))
}
