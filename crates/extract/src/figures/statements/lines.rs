//! Which line of a statement is which measure.

use briefwire_domain::{Field, Sector};
use briefwire_tables::{Grid, Label, Line, Proof, StatementKind};
use briefwire_text::phrases::Words;

use super::debt::borrowings;
use super::net_result::owners_result;
use super::top_line::top_line;
use crate::figures::vocabulary;
use crate::figures::vocabulary::{FIXED_ASSETS, Measure, NO_FIXED_ASSETS};

const PER_SHARE: [&str; 5] = ["per", "basic", "diluted", "eps", "percent"];

/// A measure, and the lines that it is the sum of: nearly always one.
pub(super) struct Measured {
    pub measure: &'static Measure,
    pub lines: Vec<usize>,
}

/// The lines that hold money, with their indexes.
pub(super) fn amounts<'g, 'a>(
    grid: &'g Grid<'a>,
) -> impl DoubleEndedIterator<Item = (usize, &'g Line<'a>)> + Clone {
    let is_share = |it: &Line| it.label.has_any(&PER_SHARE) || it.section_has(&["per", "percent"]);
    grid.lines.iter().enumerate().filter(move |(_, line)| !is_share(line))
}

pub(super) fn find(grid: &Grid, field: Field) -> Option<usize> {
    amounts(grid).find(|(_, line)| vocabulary::names(field, &line.label)).map(|(index, _)| index)
}

/// The measures of `kind` that the grid has a line for.
pub(super) fn read(
    grid: &Grid,
    kind: StatementKind,
    sector: Sector,
    proof: &Proof,
) -> Vec<Measured> {
    let of = |measure: &'static Measure| {
        let lines = match measure.field {
            Field::Revenue => top_line(grid, sector, proof)?,
            Field::Debt => borrowings(grid, proof)?,
            _ => vec![line_of(grid, measure)?],
        };
        Some(Measured { measure, lines })
    };
    Measure::in_sector(sector).filter(|measure| measure.statement == kind).filter_map(of).collect()
}

fn line_of(grid: &Grid, measure: &Measure) -> Option<usize> {
    let mut named = amounts(grid).filter(|(_, line)| measure.rank(&line.label).is_some());
    let best =
        named.clone().min_by_key(|(_, line)| (!line.label.is_total, measure.rank(&line.label)));
    let activities = |kind: &str| {
        let mut totals = amounts(grid).filter(|(_, it)| it.label.has("cash") && it.label.has(kind));
        totals.next().map_or(grid.lines.len(), |(index, _)| index)
    };
    let line = match measure.field {
        Field::NetIncome => return owners_result(grid),
        Field::TotalAssets => return total_assets(grid),
        // Some call their revenue with other income their operating income, and then list their costs.
        Field::OperatingIncome => {
            let end = find(grid, Field::PretaxIncome).unwrap_or(grid.lines.len());
            let are_costs = |line: &Line| {
                line.label.is_total && line.label.has("expense") && line.label.has("operating")
            };
            named
                .rfind(|(index, _)| *index < end)
                .filter(|(index, _)| !grid.lines[*index..end].iter().any(are_costs))
        }
        Field::PretaxIncome | Field::ResearchExpense => {
            named.find(|(_, line)| !line.section_has(&["revenue"]) || line.label.has("tax"))
        }
        // The second is after provisions.
        Field::NetInterestIncome => named.next(),
        Field::Equity => named.rfind(|(_, line)| line.label.is_total),
        Field::CapitalExpenditure => {
            // What stands under the financing activities was paid in kind.
            let start = find(grid, Field::OperatingCashFlow);
            let end = activities("financing");
            let investing = amounts(grid).filter(|(at, _)| Some(*at) > start && *at < end);
            whole_purchase(investing, measure)
        }
        Field::OperatingCashFlow => {
            // Discontinued operations may repeat the label at the foot.
            let own = named.filter(|(at, _)| *at < activities("investing"));
            own.max_by_key(|(_, line)| line.label.has("net") || line.label.is_total).or(best)
        }
        _ => best,
    };
    line.map(|(index, _)| index)
}

/// The one line that buys property, or among several the one that says that it is the whole.
fn whole_purchase<'g, 'a>(
    lines: impl Iterator<Item = (usize, &'g Line<'a>)>,
    measure: &Measure,
) -> Option<(usize, &'g Line<'a>)> {
    let is_property = |label: &Label| label.has_any(&FIXED_ASSETS);
    let buys = |line: &Line| {
        measure.words.first().is_some_and(|verbs| line.label.has_any(verbs))
            && is_property(&line.label)
            && !line.label.has_any(measure.unless)
            && !line.printed.has(NO_FIXED_ASSETS)
    };
    let lines =
        Vec::from_iter(lines.filter(|(_, it)| buys(it) || measure.rank(&it.label).is_some()));
    let is_whole = |(_, line): &(usize, &Line)| {
        let Some(rank) = measure.rank(&line.label) else { return false };
        // "Other property" is what another line has left.
        let is_rest = line.label.split_at("other").is_some_and(|(lead, _)| !is_property(&lead));
        !is_rest && (lines.len() == 1 || line.label.is_total || rank < measure.labels.len())
    };
    lines.iter().copied().filter(is_whole).min_by_key(|(_, line)| !line.label.is_total)
}

/// By its label, or else as the line without one that the other side's last line equals.
pub(super) fn total_assets(grid: &Grid) -> Option<usize> {
    let values = |line: &Line| Vec::from_iter(line.amounts.iter().map(|it| it.map(|it| it.value)));
    let (last, others) = grid.lines.split_last()?;
    let balances =
        || others.iter().position(|it| it.label.is_empty() && values(it) == values(last));
    find(grid, Field::TotalAssets).or_else(balances)
}
