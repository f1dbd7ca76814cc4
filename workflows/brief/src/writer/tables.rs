//! The tables of figures. Code draws them for both engines.

mod financial;

use std::collections::BTreeSet;

use briefwire_domain::{ClaimId, Field, Part, SectionId, Sentence, SentenceKind};
use briefwire_writing::derived::LEAST_CHANGE;
use briefwire_writing::fact_base::{FactBase, month_and_year};
use briefwire_writing::figures::{Figure, Trend};
use briefwire_writing::measures;
use briefwire_writing::wording::{blank, capitalised};

const KEY_FIGURES: usize = 7;
const PLANS: usize = 8;
const HEDGES: [&str; 9] = [
    "approximately",
    "about",
    "around",
    "nearly",
    "almost",
    "more than",
    "over",
    "at least",
    "an average of",
];

pub fn of(section: SectionId, fact_base: &FactBase) -> Vec<Part> {
    match section {
        SectionId::ExecutiveSummary => Vec::from_iter(key_figures(fact_base)),
        SectionId::Product => Vec::from_iter(prices(fact_base)),
        SectionId::Financial => financial::all(fact_base),
        _ => Vec::new(),
    }
}

/// Whether a table of the writer's own takes the place of code's. The first page has room for one.
pub fn is_replaced(table: &Part, section: SectionId, written: &[Part]) -> bool {
    let ours = inputs(table);
    written.iter().filter(|part| matches!(part, Part::Table { .. })).any(|own| {
        section == SectionId::ExecutiveSummary
            || inputs(own).intersection(&ours).count() * 2 >= ours.len()
    })
}

/// Whether a table of the writer's own shows mostly what `other` does.
pub fn repeats(own: &Part, other: &Part) -> bool {
    let (are_tables, ours) =
        (matches!((own, other), (Part::Table { .. }, Part::Table { .. })), inputs(own));
    are_tables
        && !ours.is_empty()
        && inputs(other).intersection(&ours).count() * 4 >= ours.len() * 3
}

fn inputs(part: &Part) -> BTreeSet<ClaimId> {
    let cited = part.sentences().into_iter().flat_map(|cell| cell.claims.clone());
    cited.filter(|id| !id.has_letter(ClaimId::WRITER)).collect()
}

/// What the first page's table shows.
pub fn key_trends<'a>(fact_base: &FactBase<'a>) -> Vec<Trend<'a>> {
    use Field::*;
    let top = fact_base.top_line();
    let interim = fact_base.year(top).and(fact_base.interim(top));
    let rest = [Arr, NetIncome, Valuation, TotalFunding]
        .into_iter()
        .chain(measures::of(fact_base.target.sector).key.iter().copied())
        .chain([Employees, Customers, Users]);
    let trends = [fact_base.latest(top), interim].into_iter();
    trends.chain(rest.map(|field| fact_base.latest(field))).flatten().take(KEY_FIGURES).collect()
}

fn key_figures(fact_base: &FactBase) -> Option<Part> {
    let row = |trend: Trend| {
        let measure = fact_base.measure(trend.now.fact.field);
        let published = || fact_base.date_of(trend.now).map(month_and_year);
        let when = trend.now.when().or_else(published).unwrap_or_else(|| "undated".to_owned());
        vec![
            Sentence::note(&measure),
            hedged(trend.now, fact_base),
            Sentence::note(with_remark(&when, trend.now)),
            change(&measure, trend, fact_base),
        ]
    };
    let rows: Vec<_> = key_trends(fact_base).into_iter().map(row).collect();
    let columns = ["Key figures", "Value", "Period", "Change on the year"];
    (rows.len() > 1).then(|| table(&columns, rows))?
}

fn prices(fact_base: &FactBase) -> Option<Part> {
    let prices = fact_base.prices();
    let (first, _) = (prices.first()?.now, prices.get(1)?);
    let shared = prices.iter().all(|plan| plan.now.fact.full_unit() == first.fact.full_unit());
    let cadence = if shared { first.cadence() } else { String::new() };
    let is_subscription = prices.iter().any(|plan| !plan.now.cadence().is_empty());
    let when = first.when().unwrap_or_else(|| "undated".to_owned());
    let heading = format!("List price{cadence}, {when}");
    let rows = prices.into_iter().take(PLANS).map(|plan| {
        let cadence = if shared { String::new() } else { plan.now.cadence() };
        let earlier = plan.before.map_or_else(blank, |before| Sentence {
            text: format!("{}{}", before.amount(), before.during()),
            ..value(before)
        });
        vec![
            Sentence::note(plan.now.qualifier()),
            Sentence { text: format!("{}{cadence}", plan.now.amount()), ..value(plan.now) },
            earlier,
            change(&format!("The list price of {}", plan.now.qualifier()), plan, fact_base),
        ]
    });
    table(
        &[if is_subscription { "Plan" } else { "Product" }, &heading, "Earlier price", "Change"],
        rows.collect(),
    )
}

/// Leaves out the columns and rows that are empty. One figure is no table.
fn table(columns: &[&str], mut rows: Vec<Vec<Sentence>>) -> Option<Part> {
    let is_figure = |cell: &Sentence| !cell.claims.is_empty();
    rows.retain(|row| row.iter().any(is_figure));
    let is_filled = |at: usize| rows.iter().any(|row| row.get(at).is_some_and(|c| *c != blank()));
    let columns = (0..).zip(columns).filter(|(at, _)| is_filled(*at));
    let cells = |row: &Vec<Sentence>| {
        (0..).zip(row).filter(|(at, _)| is_filled(*at)).map(|(_, cell)| cell.clone()).collect()
    };
    (rows.iter().flatten().filter(|cell| is_figure(cell)).count() > 1).then(|| Part::Table {
        columns: columns.map(|(_, name)| (*name).to_owned()).collect(),
        rows: rows.iter().map(cells).collect(),
    })
}

fn value(figure: Figure) -> Sentence {
    Sentence::new(SentenceKind::Fact, figure.amount(), vec![figure.claim()])
}

/// With the word that its claim puts before it, as in "Nearly 400,000".
fn hedged(figure: Figure, fact_base: &FactBase) -> Sentence {
    let claimed = fact_base.claim(&figure.fact.claim).map_or("", |claim| &claim.text);
    let mut texts = HEDGES.iter().map(|hedge| format!("{hedge} {}", figure.amount()));
    match texts.find(|text| claimed.contains(text)) {
        Some(text) => Sentence { text: capitalised(&text), ..value(figure) },
        None => value(figure),
    }
}

/// A period, marked if the figure is not the company's own.
fn with_remark(when: &str, figure: Figure) -> String {
    capitalised(when) + if figure.is_third_party() { " (third party)" } else { "" }
}

fn change(subject: &str, trend: Trend, fact_base: &FactBase) -> Sentence {
    let Some((change, rate)) = trend.change().zip(trend.rate()) else { return blank() };
    if change.abs() < LEAST_CHANGE {
        return Sentence::new(SentenceKind::Calculated, "Unchanged", trend.claims());
    }
    fact_base.retold(subject, trend, format!("{} {rate}", if change > 0.0 { "Up" } else { "Down" }))
}
