//! Which of the figures that documents give are stated: the best source of each, for the periods
//! that a brief shows.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use briefwire_domain::{Basis, Field, Figure, SourceType};
use briefwire_text::period::{Period, month_of_end};
use rust_decimal::Decimal;

use super::found::{Found, Origin};
use super::vocabulary::MEASURES;

const MAX_YEARS: i32 = 10;
/// Of the SEC's record, which has every measure for every year, and of segments.
const MAX_YEARS_OF_DETAIL: i32 = 5;
/// Of each split of revenue after the first.
const MAX_YEARS_OF_MORE: i32 = 3;
const MAX_PARTS: usize = 8;

/// In the vocabulary's order of measures, and within one the newest year first, then its quarters.
pub(super) fn select(mut all: Vec<Found>) -> Vec<Found> {
    // Among statements the latest report stands, as it may restate an earlier one.
    let grade = |found: &Found| found.origin.max(Origin::Registry);
    all.sort_by_key(|found| (grade(found), Reverse(found.reported), found.origin));
    let (segments, all): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|it| it.figure.measure == Field::SegmentRevenue);
    let mut kept: Vec<Found> = Vec::new();
    for new in all {
        // A statement has the company's own label, and a page to look at.
        let is_better = |best: &Found| {
            let outranks = best.origin == Origin::Registry && new.origin < best.origin;
            outranks && best.figure.value == new.figure.value
        };
        let mut known = kept.iter_mut().filter(|old| old.is_same_slot(&new));
        match (known.next(), known.next()) {
            (None, _) => kept.push(new),
            (Some(best), _) if is_better(best) => *best = new,
            (Some(best), None) if disputes(&new, best) => kept.push(new),
            _ => {}
        }
    }
    let has_group =
        kept.iter().any(|it| it.figure.entity.is_none() && it.figure.measure == Field::Revenue);
    kept.retain(|found| found.figure.entity.is_none() || !has_group);
    let mut kept = shown(&kept);
    kept.extend(splits(&kept, &segments));
    kept.sort_by_key(|Found { figure, .. }| {
        let place = MEASURES.iter().position(|it| it.field == figure.measure).unwrap_or(usize::MAX);
        let is_part = figure.months.is_some_and(|months| months != 12);
        (place, is_part, Reverse((figure.period.year(), figure.end)))
    });
    kept
}

/// The company's own later figure is a restatement of its earlier one, and no rival to it.
fn disputes(rival: &Found, best: &Found) -> bool {
    let is_far =
        (rival.figure.value - best.figure.value).abs() > best.figure.value.abs() / Decimal::TEN;
    let (own, other, is_apart) = (rival.document, best.document, !rival.is_from(best.document));
    is_far
        && rival.figure.currency == best.figure.currency
        && ((rival.origin == Origin::Outsider && (is_apart || best.origin != Origin::Outsider))
            || (own.kind == SourceType::Internal) != (other.kind == SourceType::Internal)
            || (is_apart && rival.origin == best.origin && own.date == other.date))
}

/// The last years, and the latest quarter or half with the same one a year before.
fn shown<'a>(all: &[Found<'a>]) -> Vec<Found<'a>> {
    let figures = || all.iter().map(|found| &found.figure);
    let years = || figures().filter(|it| it.months == Some(12));
    let last_year = years().map(|it| it.period.year()).max().unwrap_or(0);
    let year_ends = BTreeSet::from_iter(years().filter_map(|it| it.end).map(month_of_end));
    let balances = figures().filter(|it| it.months.is_none() && it.end.is_some());
    let last_balance = balances.map(|it| it.period).max();
    let latest = figures().filter_map(|it| it.period.last_quarter()).max();
    let (last, part) = latest.filter(|it| *it >= (last_year, 4)).unwrap_or_default();
    let is_shown = |found: &&Found| {
        let (figure, is_main) = (&found.figure, found.is_result());
        let is_detail = !is_main && found.origin == Origin::Registry;
        let age = last_year - figure.period.year();
        let is_recent = age < if is_detail { MAX_YEARS_OF_DETAIL } else { MAX_YEARS };
        let has = |period| figures().any(|it| (it.measure, it.period) == (figure.measure, period));
        match figure.period {
            period if period.last_quarter().is_some_and(|it| it.1 != part || last - it.0 > 1) => {
                false
            }
            Period::Quarter(..) => has(Period::Quarter(last, part)),
            // A report on the second quarter gives the half too.
            Period::Half(_, half) if has(Period::Quarter(last, part)) => is_main && half == 1,
            Period::Half(_, half) => has(Period::Half(last, half)),
            Period::Date(_) if figure.months.is_some() => is_main && is_recent,
            Period::Date(day) => {
                let ends_year = year_ends.is_empty() || year_ends.contains(&month_of_end(day));
                is_recent && (ends_year || Some(figure.period) == last_balance)
            }
            _ => is_recent,
        }
    };
    all.iter().filter(is_shown).cloned().collect()
}

/// For each revenue that is stated, the splits that its own document gives of it. Only the first kind
/// of split is followed far back.
fn splits<'a>(kept: &[Found], segments: &[Found<'a>]) -> Vec<Found<'a>> {
    let mut revenues = Vec::from_iter(kept.iter().filter(|it| it.figure.measure == Field::Revenue));
    revenues.sort_by_key(|it| Reverse((it.figure.period.year(), it.figure.end)));
    revenues.dedup_by_key(|it| it.figure.period);
    let (mut found, mut newest) = (Vec::new(), None);
    let first_kind = segments.iter().map(|it| it.figure.basis).min();
    for Found { figure: whole, document, reported, origin, .. } in revenues {
        let is_part = |it: &Figure| it.period == whole.period && it.currency == whole.currency;
        let parts = || segments.iter().filter(|it| is_part(&it.figure));
        // An older report's segments may add up to a revenue that has since been restated.
        let other = parts().find(|it| it.reported >= *reported || *origin >= Origin::Registry);
        let Some(best) = parts().find(|it| it.is_from(document)).or(other) else { continue };
        let age = *newest.get_or_insert(whole.period.year()) - whole.period.year();
        for basis in [Basis::BySegment, Basis::ByRegion, Basis::ByProduct] {
            let years =
                if Some(basis) == first_kind { MAX_YEARS_OF_DETAIL } else { MAX_YEARS_OF_MORE };
            let split = parts().filter(|it| it.is_from(best.document) && it.figure.basis == basis);
            found.extend(split.filter(|_| age < years).take(MAX_PARTS).cloned());
        }
    }
    found
}
