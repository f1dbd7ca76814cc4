//! Which line of an income statement is the company's revenue, and what sector that shows.

use briefwire_domain::{Field, Sector};
use briefwire_tables::{Grid, Label, Line, Proof, Sum, adds_up};
use rust_decimal::Decimal;

use super::lines::{amounts, find};
use crate::figures::vocabulary::{Measure, OTHER_BANK_INCOME, WORDS_OF_A_TOP_LINE};

/// None if the grid has no top line.
pub(crate) fn sector_of(grid: &Grid) -> Option<Sector> {
    let top = of_firm(grid, &Proof::default());
    // Other firms have net interest too, below their revenue and operating result.
    let later = [top, find(grid, Field::OperatingIncome)];
    let leads = |interest| later.iter().flatten().all(|line| interest < *line);
    if find(grid, Field::NetInterestIncome).is_some_and(leads) {
        return Some(Sector::Bank);
    }
    let revenue = grid.lines[top?].size();
    let is_main = |field| {
        find(grid, field).is_some_and(|line| grid.lines[line].size() > revenue / Decimal::TWO)
    };
    Some(match () {
        _ if is_main(Field::Premiums) => Sector::Insurer,
        _ if is_main(Field::RentalIncome) => Sector::RealEstate,
        _ => Sector::General,
    })
}

/// One line, or the two that a bank prints no total of.
pub(crate) fn top_line(grid: &Grid, sector: Sector, proof: &Proof) -> Option<Vec<usize>> {
    match find(grid, Field::NetInterestIncome).filter(|_| sector == Sector::Bank) {
        Some(interest) => of_bank(grid, interest),
        None => of_firm(grid, proof).map(|line| vec![line]),
    }
}

/// The lines above the first result, without those of the cost of revenue, which may have like names.
fn zone<'g, 'a>(grid: &'g Grid<'a>) -> impl Iterator<Item = (usize, &'g Line<'a>)> + Clone {
    let results = [Field::GrossProfit, Field::PretaxIncome, Field::NetIncome];
    let end = results.iter().filter_map(|field| find(grid, *field)).min().filter(|end| *end > 0);
    let is_cost = |line: &Line| line.section_has(&["expense"]) && !line.section_has(&["income"]);
    amounts(grid).filter(move |(index, line)| {
        end.is_none_or(|end| *index < end) && (line.label.is_total || !is_cost(line))
    })
}

fn of_bank(grid: &Grid, interest: usize) -> Option<Vec<usize>> {
    let measure = Measure::in_sector(Sector::Bank).find(|it| it.field == Field::Revenue)?;
    let below = zone(grid).filter(|(index, _)| *index > interest);
    let is_total = |line: &Line| {
        measure.rank(&line.label).is_some()
            && line.size() > grid.lines[interest].size()
            && (line.label.is_total || line.label.words().count() > 1)
    };
    if let Some((total, _)) = below.clone().find(|(_, line)| is_total(line)) {
        return Some(vec![total]);
    }
    let is_other = |label: &Label| {
        OTHER_BANK_INCOME.iter().any(|other| Label::new(other).has_words_of(label))
            && (label.is_total || label.has("noninterest"))
    };
    let others = below.filter(|(_, line)| is_other(&line.label));
    Some(vec![interest, others.min_by_key(|(_, line)| !line.label.is_total)?.0])
}

fn of_firm(grid: &Grid, proof: &Proof) -> Option<usize> {
    let measure = Measure::of(Field::Revenue)?;
    let is_revenue = |label: &Label| {
        label.has_any(&["revenue", "sales"])
            && !label.has_any(&["expense", "marketing", "which", "thereof"])
    };
    let revenues = zone(grid).filter(|(_, line)| is_revenue(&line.label));
    let opens_alone = revenues.map(|(index, _)| index).eq([0]);
    // A label that the vocabulary lacks counts if it narrows nothing, and is a total or stands alone.
    let rank = |(index, line): (usize, &Line)| {
        let label = &line.label;
        let is_plain =
            is_revenue(label) && label.words().all(|word| WORDS_OF_A_TOP_LINE.contains(&word));
        let rank = measure
            .rank(label)
            .or((is_plain && (label.is_total || opens_alone)).then_some(usize::MAX))?;
        // Under Indian standards "total revenue" and "total income" take in other income.
        let is_total = label.is_total && !(label.has("income") && label.has("other"));
        Some((!label.has("operations"), !is_total, rank, index))
    };
    let Some((is_open, .., best)) = zone(grid).filter_map(rank).min() else {
        let is_total_income = |label: &Label| label.is_total && label.words().eq(["income"]);
        let mut totals = zone(grid).filter(|(_, line)| is_total_income(&line.label)).map(|it| it.0);
        let total = totals.find(|line| proof.sum_at(*line).is_some_and(|sum| sum.is_addition));
        return total.or((opens_alone && bears_all_costs(grid, proof)).then_some(0));
    };
    // What is net of interest or excise comes after the gross total, and is the company's own measure.
    let is_net =
        |label: &Label| label.has("net") && label.has("revenue") && measure.rank(label).is_some();
    let net = zone(grid)
        .find(|(index, line)| (best + 1..best + 4).contains(index) && is_net(&line.label));
    let sums =
        proof.sums.iter().filter(|sum| is_open && sum.is_addition && sum.terms.contains(&best));
    let is_sales = |label: &Label| is_revenue(label) && !label.has("income");
    let total = sums.map(|sum| sum.line).find(|line| is_sales(&grid.lines[*line].label));
    Some(net.map(|it| it.0).or(total).unwrap_or(best))
}

/// Whether the first line, less all that follows it, is the gross or the operating result.
fn bears_all_costs(grid: &Grid, proof: &Proof) -> bool {
    let results = [Field::GrossProfit, Field::OperatingIncome].map(|field| find(grid, field));
    let sum = results.into_iter().flatten().min().and_then(|result| proof.sum_at(result));
    let holds = |sum: &Sum, column| {
        let value = |line: &usize| grid.lines[*line].value(column).unwrap_or_default();
        let costs = sum.terms[1..].iter().map(|it| -value(it).abs());
        grid.lines[0].value(column).map(|top| adds_up(costs.chain([top]), value(&sum.line)))
    };
    sum.filter(|sum| sum.terms.first() == Some(&0)).is_some_and(|sum| {
        (0..grid.columns.len()).filter_map(|column| holds(sum, column)).next() == Some(true)
    })
}
