//! Which of the figures that documents give are stated: the best witness of each, for the periods
//! that a brief shows.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use briefwire_schemas::{Basis, Field, SourceType};
use briefwire_text::period::Period;
use rust_decimal::Decimal;

use super::found::{Found, Witness};
use crate::reading::Corpus;

const MAX_YEARS: i32 = 10;
/// Of the SEC's record, which has every measure for every year, and of segments.
const MAX_YEARS_OF_DETAIL: i32 = 5;
/// Of each split of revenue after the first.
const MAX_YEARS_OF_FURTHER_SPLITS: i32 = 2;
const MAX_PARTS: usize = 8;

/// In the vocabulary's order of measures, and within one the newest year first, then its quarters.
pub(super) fn select(corpus: &Corpus, mut all: Vec<Found>) -> Vec<Found> {
    // Among statements the latest report stands, as it may restate an earlier one.
    let grade = |found: &Found| found.witness.max(Witness::Registry);
    all.sort_by_key(|found| (grade(found), Reverse(found.reported), found.witness));
    let (segments, all): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|it| it.figure.measure == Field::SegmentRevenue);
    let mut kept: Vec<Found> = Vec::new();
    for new in all {
        let mut known = kept.iter_mut().filter(|old| old.is_same_slot(&new));
        match (known.next(), known.next()) {
            (None, _) => kept.push(new),
            // A statement has the company's own label, and a page to look at.
            (Some(best), _)
                if best.witness == Witness::Registry
                    && new.witness < Witness::Registry
                    && best.figure.value == new.figure.value =>
            {
                *best = new
            }
            (Some(best), None) if disputes(corpus, &new, best) => kept.push(new),
            _ => {}
        }
    }
    let has_group =
        kept.iter().any(|it| it.figure.entity.is_none() && it.figure.measure == Field::Revenue);
    kept.retain(|found| found.figure.entity.is_none() || !has_group);
    let shown = Shown::of(&kept);
    kept.retain(|found| shown.has(found));
    let splits = splits(&kept, segments);
    kept.extend(splits);
    kept.sort_by_key(|found| {
        let place =
            super::vocabulary::MEASURES.iter().position(|it| it.field == found.figure.measure);
        (
            place.unwrap_or(usize::MAX),
            found.figure.months.is_some_and(|months| months != 12),
            Reverse(found.figure.period.year()),
            Reverse(found.figure.end),
        )
    });
    kept
}

/// The company's own later figure is a restatement of its earlier one, and no rival to it.
fn disputes(corpus: &Corpus, rival: &Found, best: &Found) -> bool {
    let document =
        |found: &Found| corpus.documents.iter().find(|it| it.entry.source.id == found.source);
    let is_far =
        (rival.figure.value - best.figure.value).abs() > best.figure.value.abs() / Decimal::TEN;
    let Some((own, other)) = document(rival).zip(document(best)) else { return false };
    let is_apart = rival.source != best.source;
    is_far
        && rival.figure.currency == best.figure.currency
        && ((rival.witness == Witness::Outsider && (is_apart || best.witness != Witness::Outsider))
            || (own.kind == SourceType::Internal) != (other.kind == SourceType::Internal)
            || (is_apart && rival.witness == best.witness && own.date == other.date))
}

/// The last years, and the latest quarter or half with the same one a year before.
struct Shown {
    last_year: i32,
    /// For each measure that has one.
    interim: Vec<(Field, Period)>,
    year_ends: BTreeSet<u32>,
    last_balance: Option<Period>,
}

impl Shown {
    fn of(all: &[Found]) -> Self {
        let periods = || all.iter().map(|found| (found.figure.measure, found.figure.period));
        let years = all.iter().filter(|it| it.figure.months == Some(12));
        let last_year = years.clone().map(|it| it.figure.period.year()).max().unwrap_or(0);
        let place = |period: Period| match period {
            Period::Quarter(year, quarter) => Some((year, quarter, true)),
            Period::Half(year, half) => Some((year, half * 2, false)),
            _ => None,
        };
        let latest = periods()
            .filter_map(|(_, period)| place(period))
            .max()
            .filter(|it| (it.0, it.1) >= (last_year, 4));
        let fields = BTreeSet::from_iter(periods().map(|(field, _)| field));
        let of_field = |field| {
            let own = periods().filter(|(other, period)| {
                *other == field
                    && place(*period).map(|it| (it.0, it.1)) == latest.map(|it| (it.0, it.1))
            });
            own.filter(|_| latest.is_some()).max_by_key(|(_, period)| place(*period))
        };
        Self {
            last_year,
            interim: fields.into_iter().filter_map(of_field).collect(),
            year_ends: years
                .filter_map(|it| it.figure.end)
                .map(super::reporting::month_of_end)
                .collect(),
            last_balance: all
                .iter()
                .filter(|it| it.figure.months.is_none() && it.figure.end.is_some())
                .map(|it| it.figure.period)
                .max(),
        }
    }

    fn has(&self, found: &Found) -> bool {
        let figure = &found.figure;
        let is_main = matches!(figure.measure, Field::Revenue | Field::NetIncome);
        let years = if is_main || found.witness != Witness::Registry {
            MAX_YEARS
        } else {
            MAX_YEARS_OF_DETAIL
        };
        let is_recent = self.last_year - figure.period.year() < years;
        let latest = self.interim.iter().find(|(field, _)| *field == figure.measure).map(|it| it.1);
        let latest = match (figure.period, latest) {
            // A report on the second quarter gives the half too.
            (Period::Half(..), Some(Period::Quarter(year, 2))) if is_main => {
                Some(Period::Half(year, 1))
            }
            _ => latest,
        };
        match (figure.period, latest) {
            (Period::Quarter(year, a), Some(Period::Quarter(last, b)))
            | (Period::Half(year, a), Some(Period::Half(last, b))) => a == b && last - year <= 1,
            (Period::Quarter(..) | Period::Half(..), _) => false,
            (Period::Date(_), _) if figure.months.is_some() => is_main && is_recent,
            (Period::Date(day), _) => {
                let ends_year = self.year_ends.is_empty()
                    || self.year_ends.contains(&super::reporting::month_of_end(day));
                is_recent && (ends_year || Some(figure.period) == self.last_balance)
            }
            _ => is_recent,
        }
    }
}

/// For each revenue that is stated, the splits that its own document gives of it. Only the kinds
/// of split that the newest has are followed back.
fn splits(kept: &[Found], segments: Vec<Found>) -> Vec<Found> {
    let mut revenues = Vec::from_iter(kept.iter().filter(|it| it.figure.measure == Field::Revenue));
    revenues.sort_by_key(|it| Reverse((it.figure.period.year(), it.figure.end)));
    revenues.dedup_by_key(|it| it.figure.period);
    let (mut found, mut newest) = (Vec::new(), None);
    let first_kind = segments.iter().map(|it| it.figure.basis).min();
    for revenue in revenues {
        let of_period = segments.iter().filter(|it| {
            it.figure.period == revenue.figure.period
                && it.figure.currency == revenue.figure.currency
        });
        // An older report's segments may add up to a revenue that has since been restated.
        let own = of_period.clone().find(|it| it.source == revenue.source);
        let other = || {
            of_period
                .clone()
                .find(|it| it.reported >= revenue.reported || revenue.witness >= Witness::Registry)
        };
        let Some(source) = own.or_else(other).map(|it| &it.source) else { continue };
        let age =
            *newest.get_or_insert(revenue.figure.period.year()) - revenue.figure.period.year();
        for basis in [Basis::BySegment, Basis::ByRegion, Basis::ByProduct] {
            let years = if Some(basis) == first_kind {
                MAX_YEARS_OF_DETAIL
            } else {
                MAX_YEARS_OF_FURTHER_SPLITS + 1
            };
            let parts = of_period
                .clone()
                .filter(|it| it.source == *source && it.figure.basis == basis && age < years);
            found.extend(parts.take(MAX_PARTS).cloned());
        }
    }
    found
}
