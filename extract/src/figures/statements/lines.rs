//! Which line of a statement is which measure.

use briefwire_schemas::{Field, Sector};
use rust_decimal::Decimal;

use crate::figures::grid::{Grid, Line, Proof, Sum, is_near};
use crate::figures::label::Label;
use crate::figures::vocabulary::{self, Measure, OTHER_BANK_INCOME, StatementKind};

const PER_SHARE: [&str; 5] = ["per", "basic", "diluted", "eps", "percent"];
/// Whom a result may be attributed to besides the company's owners, and parts of a result.
#[rustfmt::skip]
const NOT_THE_OWNERS: [&str; 14] = [
    "noncontrolling", "preferred", "preference", "participating", "hybrid", "perpetual", "redeemable", "other",
    "tier", "continuing", "discontinued", "class", "policyholders", "outside",
];

/// A measure, and the lines that it is the sum of: nearly always one.
pub(crate) struct Reading {
    pub measure: &'static Measure,
    pub lines: Vec<usize>,
}

type Numbered<'g, 'a> = (usize, &'g Line<'a>);

fn first_value(line: &Line) -> Decimal {
    line.amounts.iter().flatten().map(|it| it.value).max_by_key(Decimal::abs).unwrap_or_default()
}

fn amounts<'g, 'a>(
    grid: &'g Grid<'a>,
) -> impl DoubleEndedIterator<Item = Numbered<'g, 'a>> + Clone {
    let lines = grid.lines.iter().enumerate();
    lines.filter(|(_, line)| {
        !line.label.has_any(&PER_SHARE) && !line.section_has(&["per", "percent"])
    })
}

fn find(grid: &Grid, field: Field) -> Option<usize> {
    amounts(grid).find(|(_, line)| vocabulary::names(field, &line.label)).map(|(index, _)| index)
}

/// What an income statement shows of its company's business; none if it is no income statement.
pub(crate) fn sector_of(grid: &Grid) -> Option<Sector> {
    let top = top_line(grid, Sector::General, &Proof::default()).and_then(|it| it.first().copied());
    let interest = find(grid, Field::NetInterestIncome);
    if interest.is_some_and(|interest| top.is_none_or(|top| interest < top))
        && find(grid, Field::OperatingIncome).is_none_or(|it| Some(it) > interest)
    {
        return Some(Sector::Bank);
    }
    let revenue = first_value(grid.lines.get(top?)?);
    let is_main = |field| {
        find(grid, field)
            .is_some_and(|line| first_value(&grid.lines[line]) * Decimal::TWO > revenue)
    };
    Some(match () {
        _ if is_main(Field::Premiums) => Sector::Insurer,
        _ if is_main(Field::RentalIncome) => Sector::RealEstate,
        _ => Sector::General,
    })
}

/// The measures of `kind` that the grid has a line for.
pub(super) fn read(
    grid: &Grid,
    kind: StatementKind,
    sector: Sector,
    proof: &Proof,
) -> Vec<Reading> {
    let top = top_line(grid, sector, proof);
    let tax = find(grid, Field::PretaxIncome);
    let of = |measure: &'static Measure| {
        let named = amounts(grid)
            .filter_map(|(index, line)| Some((measure.rank(&line.label)?, index, line)));
        let first = || {
            named
                .clone()
                .min_by_key(|(rank, index, line)| (!line.label.is_total, *rank, *index))
                .map(|it| it.1)
        };
        let is_below_top =
            |index: &usize| top.as_ref().is_none_or(|top| top.iter().all(|top| top < index));
        let line = match measure.field {
            Field::Revenue => return Some(Reading { measure, lines: top.clone()? }),
            Field::Debt => return Some(Reading { measure, lines: debt(grid, measure, proof)? }),
            Field::NetIncome => owners_result(grid, tax),
            // Some call their revenue with other income their operating income, and their profit too.
            Field::OperatingIncome | Field::GrossProfit => {
                let is_cost =
                    |line: &Line| line.label.has("expense") && line.label.has("operating");
                let last =
                    named.clone().rfind(|it| tax.is_none_or(|tax| it.1 < tax)).map(|it| it.1);
                let is_final = |last: &usize| {
                    measure.field == Field::GrossProfit
                        || !grid.lines[*last..tax.unwrap_or(*last)]
                            .iter()
                            .any(|it| is_cost(it) && it.label.is_total)
                };
                last.filter(is_below_top).filter(is_final)
            }
            Field::TotalAssets => total_assets(grid),
            Field::PretaxIncome => tax,
            Field::ResearchExpense => first().filter(is_below_top),
            Field::Equity => {
                named.clone().filter(|it| it.2.label.is_total).next_back().map(|it| it.1)
            }
            Field::CapitalExpenditure => named
                .clone()
                .find(|it| Some(it.1) > find(grid, Field::OperatingCashFlow))
                .map(|it| it.1),
            Field::OperatingCashFlow => named
                .clone()
                .rfind(|it| it.2.label.has("net") || it.2.label.is_total)
                .map(|it| it.1)
                .or_else(first),
            _ => first(),
        };
        Some(Reading { measure, lines: vec![line?] })
    };
    Measure::in_sector(sector).filter(|measure| measure.statement == kind).filter_map(of).collect()
}

pub(crate) fn top_line(grid: &Grid, sector: Sector, proof: &Proof) -> Option<Vec<usize>> {
    let measure = Measure::in_sector(sector).find(|measure| measure.field == Field::Revenue)?;
    let results = [Field::GrossProfit, Field::PretaxIncome, Field::NetIncome];
    let end = results.iter().filter_map(|field| find(grid, *field)).min().filter(|end| *end > 0);
    let zone = amounts(grid).filter(|(index, line)| {
        end.is_none_or(|end| *index < end) && (line.label.is_total || !is_in_costs(grid, *index))
    });
    let named =
        zone.clone().filter_map(|(index, line)| Some((measure.rank(&line.label)?, index, line)));
    if sector == Sector::Bank {
        let interest = find(grid, Field::NetInterestIncome)?;
        let is_whole = |line: &Line| {
            first_value(line) > first_value(&grid.lines[interest])
                && (line.label.is_total || line.label.words().count() > 1)
        };
        let total = named
            .filter(|(_, index, line)| *index > interest && is_whole(line))
            .map(|it| it.1)
            .next();
        let others = OTHER_BANK_INCOME.map(Label::new);
        let is_other = |line: &Line| {
            others.iter().any(|other| other.has_words_of(&line.label))
                && (line.label.is_total || line.label.has("noninterest"))
        };
        let other = || {
            zone.clone().find(|(index, line)| *index > interest && is_other(line)).map(|it| it.0)
        };
        return total.map(|total| vec![total]).or_else(|| Some(vec![interest, other()?]));
    }
    // What is net of interest or excise comes after the gross total, and is the company's own measure.
    let is_net = |line: &Line| line.label.has("net") && line.label.has("revenue");
    let is_padded = |line: &Line| line.label.has("income") && line.label.has("other");
    let (_, best, line) = named.clone().min_by_key(|(rank, index, line)| {
        let is_total = line.label.is_total && !is_padded(line) || line.label.has("operations");
        (!is_total, *rank, *index)
    })?;
    let net =
        named.clone().find(|(_, index, line)| (best + 1..best + 4).contains(index) && is_net(line));
    let is_total_of = |sum: &&Sum| {
        let total = &grid.lines[sum.line].label;
        sum.is_addition
            && sum.terms.contains(&best)
            && total.has_any(&["revenue", "sales"])
            && !total.has("income")
    };
    let total = proof.sums.iter().find(is_total_of).filter(|_| !line.label.has("operations"));
    Some(vec![net.map(|it| it.1).or(total.map(|sum| sum.line)).unwrap_or(best)])
}

/// "Products" and "Sales" may be lines of the cost of revenue too.
fn is_in_costs(grid: &Grid, index: usize) -> bool {
    grid.lines
        .get(index)
        .is_some_and(|line| line.section_has(&["expense"]) && !line.section_has(&["income"]))
}

/// The owners' share of the result, where minorities have one; else the whole.
fn owners_result(grid: &Grid, tax: Option<usize>) -> Option<usize> {
    let is_whole = |label: &Label| vocabulary::names(Field::NetIncome, label);
    let is_other_income = |line: &Line| {
        line.label.has("comprehensive")
            || line.section_has(&["comprehensive"]) && line.section_has(&["attributable"])
    };
    let lines = amounts(grid).filter(|(index, line)| {
        tax.is_none_or(|tax| *index > tax) && (is_whole(&line.label) || !is_other_income(line))
    });
    let whole = lines.clone().find(|(_, line)| is_whole(&line.label)).map(|it| it.0);
    let owner = |(index, line): Numbered| {
        let (result, owner) = match line.label.split_at("attributable") {
            Some(parts) => parts,
            None => (line.section.as_ref()?.0.split_at("attributable")?.0, line.label.clone()),
        };
        // A bare "Attributable to" divides the line above it.
        let is_bare = result
            .words()
            .all(|word| matches!(word, "which" | "thereof" | "income" | "is" | "amounts" | "and"));
        let divides_whole = whole.is_some_and(|whole| {
            (whole + 1..whole + 5).contains(&index)
                && (whole..index)
                    .all(|it| it == whole || !grid.lines[it].label.has("comprehensive"))
        });
        let is_result = is_whole(&result)
            || result.words().last() == Some("is") && result.has("year")
            || is_bare && (divides_whole || whole.is_none() && result.has("income"));
        (is_result && !owner.has_any(&NOT_THE_OWNERS) && !line.label.is_total
            || is_whole(&result)
                && line.label.has("attributable")
                && !owner.has_any(&NOT_THE_OWNERS))
        .then(|| (owner.has_any(&["common", "ordinary"]), index))
    };
    let minorities = lines.clone().find(|(index, line)| {
        Some(*index) > whole
            && (line.label.has("noncontrolling")
                || line.label.has("preferred")
                    && line.label.has_any(&["subsidiary", "subsidiaries"]))
            && !is_whole(&line.label)
            && !first_value(line).is_zero()
    });
    let share = lines.clone().filter_map(owner).min();
    let Some(whole) = whole else { return share.map(|it| it.1) };
    let Some((at, minority)) = minorities else {
        // What is left for common shares after preferred dividends is not the company's result.
        return Some(share.filter(|(is_common, _)| !is_common).map_or(whole, |it| it.1));
    };
    let is_rest = |(index, line): &Numbered| {
        let columns = (0..grid.columns.len()).filter_map(|it| {
            Some((
                grid.lines[whole].value(it)?,
                minority.value(it).unwrap_or_default(),
                line.value(it)?,
            ))
        });
        let mut columns = columns.take(2).peekable();
        *index > whole
            && *index != at
            && index.abs_diff(at) < 4
            && columns.peek().is_some()
            && columns.all(|(whole, minority, rest)| {
                is_near(whole - minority, rest, 2) || is_near(whole + minority, rest, 2)
            })
    };
    let named_again = || {
        lines.clone().find(|(index, line)| {
            *index > at
                && *index < at + 6
                && is_whole(&line.label)
                && !line.label.is_total
                && line.amounts.iter().flatten().next().map(|it| it.value)
                    != grid.lines[whole].amounts.iter().flatten().next().map(|it| it.value)
        })
    };
    let by_label = share.filter(|(is_common, _)| !is_common).map(|it| it.1);
    by_label
        .or_else(|| lines.clone().find(is_rest).or_else(named_again).map(|it| it.0))
        .or(share.map(|it| it.1))
}

/// By its label, or else as the line without one that the other side's last line equals.
fn total_assets(grid: &Grid) -> Option<usize> {
    let values = |line: &Line| Vec::from_iter(line.amounts.iter().map(|it| it.map(|it| it.value)));
    let (last, others) = grid.lines.split_last()?;
    let balances =
        || others.iter().position(|it| it.label.is_empty() && values(it) == values(last));
    find(grid, Field::TotalAssets).or_else(balances)
}

/// The liabilities that are borrowings. A total of several stands for them.
fn debt(grid: &Grid, measure: &Measure, proof: &Proof) -> Option<Vec<usize>> {
    let assets = total_assets(grid)?;
    let is_debt = |index: &usize| {
        measure.rank(&grid.lines[*index].label).is_some()
            && !grid.lines[*index].section_has(&["assets"])
    };
    let mut lines = Vec::from_iter((assets + 1..grid.lines.len()).filter(is_debt));
    for sum in proof.sums.iter().filter(|sum| is_debt(&sum.line)) {
        lines.retain(|line| !sum.terms.contains(line));
    }
    // "Less current portion" and an unproved total would be counted twice.
    let is_plain = |line: &usize| {
        let printed = grid.lines[*line].printed.to_lowercase();
        !printed.starts_with("less")
            && (!grid.lines[*line].label.is_total || proof.sum_at(*line).is_some())
    };
    (!lines.is_empty() && lines.len() <= 6 && lines.iter().all(is_plain)).then_some(lines)
}
