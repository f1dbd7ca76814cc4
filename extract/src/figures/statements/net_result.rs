//! Which line of an income statement is the result that belongs to the company's owners.

use briefwire_schemas::Field;
use briefwire_tables::{Grid, Label, Line, is_near};

use super::lines::{amounts, find};
use crate::figures::vocabulary;

/// Whom a result may be attributed to besides the company's owners, and parts of a result.
#[rustfmt::skip]
const NOT_THE_OWNERS: [&str; 14] = [
    "noncontrolling", "preferred", "preference", "participating", "hybrid", "perpetual", "redeemable", "other",
    "tier", "continuing", "discontinued", "class", "policyholders", "outside",
];
/// How far under a result the owners' share of it stands.
const REACH: usize = 5;

type Lines<'g, 'a> = Vec<(usize, &'g Line<'a>)>;

/// The owners' share where minorities have one too, and else the whole result.
pub(super) fn owners_result(grid: &Grid) -> Option<usize> {
    let tax = find(grid, Field::PretaxIncome);
    let is_other_income = |line: &Line| {
        line.label.has("comprehensive")
            || line.section_has(&["comprehensive"]) && line.section_has(&["attributable"])
    };
    let lines: Lines = amounts(grid)
        .filter(|(index, line)| {
            Some(*index) > tax && (is_whole(&line.label) || !is_other_income(line))
        })
        .collect();
    // A bare "Group result" is the whole only where it follows the tax.
    let follows_tax = |(index, line): &&(usize, &Line)| {
        line.label.is_total
            && line.label.words().eq(["income"])
            && index.checked_sub(1).is_some_and(|above| grid.lines[above].label.has("tax"))
    };
    let whole = lines
        .iter()
        .find(|(_, line)| is_whole(&line.label))
        .or_else(|| lines.iter().find(follows_tax));
    let share = lines
        .iter()
        .filter_map(|it| Some((is_for_common_shares(grid, *it, whole.map(|it| it.0))?, it.0)))
        .min();
    let Some(&(whole, _)) = whole else { return share.map(|it| it.1) };
    // What is left for common shares after preferred dividends is not the company's whole result.
    let parents = share.filter(|(is_common, _)| !is_common).map(|it| it.1);
    let is_minority = |label: &Label| {
        label.has("noncontrolling") && !is_whole(label)
            || label.has("preferred") && label.has_any(&["subsidiary", "subsidiaries"])
    };
    let Some(&(minority, _)) = lines
        .iter()
        .find(|(index, line)| *index > whole && is_minority(&line.label) && !line.size().is_zero())
    else {
        return parents.or(Some(whole));
    };
    let mut near = lines.iter().filter(|(index, _)| {
        *index > whole && *index != minority && index.abs_diff(minority) <= REACH
    });
    let by_sum =
        near.clone().find(|(_, line)| is_rest(&grid.lines[whole], &grid.lines[minority], line));
    let named_again = || {
        near.find(|(index, line)| {
            *index > minority && is_whole(&line.label) && line.size() != grid.lines[whole].size()
        })
    };
    parents.or(by_sum.or_else(named_again).map(|it| it.0)).or(share.map(|it| it.1))
}

fn is_whole(label: &Label) -> bool {
    vocabulary::names(Field::NetIncome, label)
}

/// None unless the line gives the result to the owners, by its label or by its section's.
fn is_for_common_shares(
    grid: &Grid,
    (index, line): (usize, &Line),
    whole: Option<usize>,
) -> Option<bool> {
    let (result, owner) = match line.label.split_at("attributable") {
        Some(parts) => parts,
        None if line.printed.to_lowercase().starts_with("total") || line.label.is_empty() => {
            return None;
        }
        None => {
            (line.section.as_ref()?.0.split_at("attributable")?.0.without("is"), line.label.clone())
        }
    };
    // A bare "Attributable to" divides the result above it, unless other income stands between.
    let is_bare =
        result.words().all(|word| matches!(word, "which" | "thereof" | "income" | "amounts"));
    let divides = whole.map_or(result.has("income"), |whole| {
        (whole + 1..=whole + REACH).contains(&index)
            && grid.lines[whole + 1..index].iter().all(|it| !it.label.has("comprehensive"))
    });
    let is_owners = (is_whole(&result) || is_bare && divides) && !owner.has_any(&NOT_THE_OWNERS);
    is_owners.then(|| owner.has_any(&["common", "ordinary"]))
}

/// Whether `rest` is the `whole` without the `minority`, which may be printed with either sign.
fn is_rest(whole: &Line, minority: &Line, rest: &Line) -> bool {
    let values = |column| {
        Some((
            whole.value(column)?,
            minority.value(column).unwrap_or_default(),
            rest.value(column)?,
        ))
    };
    let columns = Vec::from_iter((0..rest.amounts.len()).filter_map(values).take(2));
    !columns.is_empty()
        && columns.into_iter().all(|(whole, minority, rest)| {
            [minority, -minority].iter().any(|it| is_near(whole.saturating_add(*it), rest, 2))
        })
}
