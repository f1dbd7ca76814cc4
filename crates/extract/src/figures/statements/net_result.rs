//! Which line of an income statement is the result that belongs to the company's owners.

use briefwire_domain::Field;
use briefwire_tables::{Grid, Label, Line, is_near};
use rust_decimal::Decimal;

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

/// The owners' share where minorities have one too, and else the whole result.
pub(super) fn owners_result(grid: &Grid) -> Option<usize> {
    let tax = find(grid, Field::PretaxIncome);
    let is_other_income = |line: &Line| {
        line.label.has("comprehensive")
            || line.section_has(&["comprehensive"]) && line.section_has(&["attributable"])
    };
    let below = amounts(grid).filter(|(index, _)| Some(*index) > tax);
    let is_result =
        |it: &Label| is_whole(&it.split_at("attributable").map_or(it.clone(), |it| it.0));
    let lines = below.filter(|(_, line)| is_result(&line.label) || !is_other_income(line));
    // A bare "Group result" is the whole only where it follows the tax.
    let follows_tax = |(index, line): &(usize, &Line)| {
        let above = index.checked_sub(1).map(|above| &grid.lines[above].label);
        line.label.is_total
            && line.label.words().eq(["income"])
            && above.is_some_and(|it| it.has("tax"))
    };
    let named = lines.clone().find(|(_, line)| is_whole(&line.label));
    let whole = named.or_else(|| lines.clone().find(follows_tax)).map(|(index, _)| index);
    let share =
        lines.clone().filter_map(|it| Some((is_for_common_shares(grid, it, whole)?, it.0))).min();
    let Some(whole) = whole else { return share.map(|it| it.1) };
    // What is left for common shares after preferred dividends is not the company's whole result.
    let parents = share.filter(|(is_common, _)| !is_common).map(|it| it.1);
    let is_minority = |line @ Line { label, .. }: &Line| {
        label.has("noncontrolling") && !is_whole(label) && !label.has("including")
            || is_under_minorities(line) && !label.has("income")
            || label.has("preferred") && label.has_any(&["subsidiary", "subsidiaries"])
    };
    let below = lines.filter(|(index, _)| *index > whole);
    let minority = below.clone().find(|(_, line)| is_minority(line) && !line.size().is_zero());
    // With no minority in sight, a small share is somebody else's.
    let is_most = |line: &usize| grid.lines[*line].size() > grid.lines[whole].size() / Decimal::TWO;
    let Some((at, minority)) = minority else { return parents.filter(is_most).or(Some(whole)) };
    let near = below.filter(|(index, _)| (1..=REACH).contains(&index.abs_diff(at)));
    let by_sum = near.clone().find(|(_, line)| is_rest(&grid.lines[whole], minority, line));
    let mut named_again = near.filter(|(index, line)| *index > at && is_whole(&line.label));
    let named_again = named_again.find(|(_, line)| line.size() != grid.lines[whole].size());
    parents.or(by_sum.or(named_again).map(|it| it.0)).or(share.map(|it| it.1))
}

fn is_under_minorities(line: &Line) -> bool {
    line.section_has(&["noncontrolling"]) && !line.section_has(&["owners"])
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
        None if is_under_minorities(line) => return None,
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
    let between = whole.and_then(|whole| grid.lines.get(whole + 1..index)).unwrap_or_default();
    let is_after_preferred = between.iter().any(|it| {
        it.label.has("preferred")
            && !it.label.has_any(&["subsidiary", "subsidiaries", "noncontrolling"])
    });
    let is_taken_off = line.printed.to_lowercase().starts_with("less");
    (is_owners && !is_taken_off)
        .then(|| is_after_preferred || owner.has_any(&["common", "ordinary"]))
}

/// Whether `rest` is the `whole` without the `minority`, which may be printed with either sign.
fn is_rest(whole: &Line, minority: &Line, rest: &Line) -> bool {
    let adds_up = |column| {
        let (whole, rest) = whole.value(column).zip(rest.value(column))?;
        let minority = minority.value(column).unwrap_or_default();
        Some([minority, -minority].iter().any(|it| is_near(whole.saturating_add(*it), rest, 2)))
    };
    (0..rest.amounts.len()).filter_map(adds_up).take(2).min() == Some(true)
}
