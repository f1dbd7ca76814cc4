//! Which values hold now.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{Field, SourceType};

use super::conflicts::shares_office;
use super::point::{DataPoint, Series, is_many_valued};

pub(super) fn by_series<'a>(
    points: &'a [DataPoint<'a>],
) -> BTreeMap<&'a Series, Vec<&'a DataPoint<'a>>> {
    let mut series: BTreeMap<&Series, Vec<&DataPoint>> = BTreeMap::new();
    for point in points {
        series.entry(&point.series).or_default().push(point);
    }
    series
}

/// The places of the facts that are current.
pub(super) fn select(points: &[DataPoint]) -> BTreeSet<(usize, usize)> {
    let mut current = BTreeSet::new();
    for (series, members) in by_series(points) {
        let Some(best) = prevailing(&members) else { continue };
        let holds = |member: &&&DataPoint| match series.field {
            Field::Executive | Field::Director => !is_superseded(member, points),
            field if is_many_valued(field) && field != Field::FundingRound => true,
            _ if member.place == best.place => !is_superseded(member, points),
            _ => shares_office(member, best) && member.is_contemporary(best),
        };
        current.extend(members.iter().filter(holds).map(|member| member.place));
    }
    current
}

/// The value that stands: the newest, unless a stronger source speaks of the same time.
pub(super) fn prevailing<'a>(members: &[&'a DataPoint<'a>]) -> Option<&'a DataPoint<'a>> {
    let by_date = |point: &&&DataPoint| {
        (point.date, point.rank, point.source.and_then(|source| source.published))
    };
    let is_placed = |point: &&&DataPoint| !point.fact.field.is_flow() || point.period.is_some();
    let newest = members.iter().filter(is_placed).rev().max_by_key(by_date).or(members.first())?;
    let rivals =
        members.iter().filter(|it| it.is_contemporary(newest) || outranks_on_price(it, newest));
    // The company's own later word replaces its earlier one, whichever kind of document holds it.
    let changes = !newest.fact.field.is_flow() && newest.fact.field != Field::Founded;
    let weight =
        |it: &DataPoint| if it.rank == 3 && it.date.is_some() && changes { 4 } else { it.rank };
    rivals.rev().max_by_key(|point| (weight(point), by_date(point))).copied()
}

/// An article may repeat a price that is years old, so its date does not make the price newer.
pub(super) fn outranks_on_price(stronger: &DataPoint, weaker: &DataPoint) -> bool {
    stronger.fact.field == Field::Price && weaker.rank <= 1 && stronger.rank > weaker.rank
}

/// Whether a later list of the same kind, from a source as strong, has left this entry out.
fn is_superseded(point: &DataPoint, all: &[DataPoint]) -> bool {
    let field = point.fact.field;
    let (days_between_lists, least_rank) = match field {
        Field::Guidance => (60, 3),
        Field::Price => (180, 2),
        Field::SegmentRevenue | Field::Executive | Field::Director => (330, 3),
        _ => return false,
    };
    let is_later = |other: &&DataPoint| {
        let gap =
            other.date.zip(point.date).map_or(0, |(later, earlier)| (later - earlier).num_days());
        let same_kind = other.fact.field == field && other.series.is_ours == point.series.is_ours;
        let is_strong = other.rank >= point.rank.min(least_rank);
        // The speakers on a call are no list of officers.
        let is_list = !matches!(field, Field::Executive | Field::Director)
            || other.source.is_none_or(|source| source.source_type != SourceType::Transcript);
        same_kind && is_list && is_strong && gap >= days_between_lists
    };
    // One later price or name is not a list.
    all.iter().filter(is_later).count() >= if field.is_flow() { 1 } else { 2 }
}
