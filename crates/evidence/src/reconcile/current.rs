//! Which values hold now.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{Field, SourceType};

use super::conflicts::shares_office;
use super::witness::{Series, Witness, is_many_valued};

pub(super) fn by_series<'a>(
    witnesses: &'a [Witness<'a>],
) -> BTreeMap<&'a Series, Vec<&'a Witness<'a>>> {
    let mut series: BTreeMap<&Series, Vec<&Witness>> = BTreeMap::new();
    for witness in witnesses {
        series.entry(&witness.series).or_default().push(witness);
    }
    series
}

/// The places of the facts that are current.
pub(super) fn select(witnesses: &[Witness]) -> BTreeSet<(usize, usize)> {
    let mut current = BTreeSet::new();
    for (series, members) in by_series(witnesses) {
        let Some(best) = standing(&members) else { continue };
        let holds = |member: &&&Witness| match series.field {
            Field::Executive | Field::Director => !is_superseded(member, witnesses),
            field if is_many_valued(field) && field != Field::FundingRound => true,
            _ if member.place == best.place => !is_superseded(member, witnesses),
            _ => shares_office(member, best) && member.is_contemporary(best),
        };
        current.extend(members.iter().filter(holds).map(|member| member.place));
    }
    current
}

/// The value that stands: the newest, unless a stronger source speaks of the same time.
pub(super) fn standing<'a>(members: &[&'a Witness<'a>]) -> Option<&'a Witness<'a>> {
    let by_date = |witness: &&&Witness| {
        (witness.date, witness.rank, witness.source.and_then(|source| source.published))
    };
    let is_placed = |witness: &&&Witness| !witness.fact.field.is_flow() || witness.period.is_some();
    let newest = members.iter().filter(is_placed).rev().max_by_key(by_date).or(members.first())?;
    let rivals =
        members.iter().filter(|it| it.is_contemporary(newest) || outranks_on_price(it, newest));
    // The company's own later word replaces its earlier one, whichever kind of document holds it.
    let changes = !newest.fact.field.is_flow() && newest.fact.field != Field::Founded;
    let weight =
        |it: &Witness| if it.rank == 3 && it.date.is_some() && changes { 4 } else { it.rank };
    rivals.rev().max_by_key(|witness| (weight(witness), by_date(witness))).copied()
}

/// An article may repeat a price that is years old, so its date does not make the price newer.
pub(super) fn outranks_on_price(stronger: &Witness, weaker: &Witness) -> bool {
    stronger.fact.field == Field::Price && weaker.rank <= 1 && stronger.rank > weaker.rank
}

/// Whether a later list of the same kind, from a source as strong, has left this entry out.
fn is_superseded(witness: &Witness, all: &[Witness]) -> bool {
    let field = witness.fact.field;
    let (days_between_lists, least_rank) = match field {
        Field::Guidance => (60, 3),
        Field::Price => (180, 2),
        Field::SegmentRevenue | Field::Executive | Field::Director => (330, 3),
        _ => return false,
    };
    let is_later = |other: &&Witness| {
        let gap =
            other.date.zip(witness.date).map_or(0, |(later, earlier)| (later - earlier).num_days());
        let same_kind = other.fact.field == field && other.series.is_ours == witness.series.is_ours;
        let is_strong = other.rank >= witness.rank.min(least_rank);
        // The speakers on a call are no list of officers.
        let is_list = !matches!(field, Field::Executive | Field::Director)
            || other.source.is_none_or(|source| source.source_type != SourceType::Transcript);
        same_kind && is_list && is_strong && gap >= days_between_lists
    };
    // One later price or name is not a list.
    all.iter().filter(is_later).count() >= if field.is_flow() { 1 } else { 2 }
}
