//! Which units of two versions are the same, which took another's place, and which came or went.
//! Their order counts for nothing, except to tell what replaced what.

use std::collections::{BTreeMap, BTreeSet};

use crate::key::{self, Key};
use crate::noise::{self, sorted};
use crate::plans;
use crate::units::{Kind, Unit};

/// Past this many pairs, units are paired only by where they stand.
const MOST_PAIRS: usize = 100_000;
/// A longer unit that stands twice is a copy for another width of screen.
const SHORT_BYTES: usize = 40;
const ALIKE: f64 = 0.5;

/// One side may be empty.
pub struct Edit<'u, 'a> {
    pub old: Vec<&'u Unit<'a>>,
    pub new: Vec<&'u Unit<'a>>,
}

/// A unit that the other version lacks.
struct Loose<'u, 'a> {
    unit: &'u Unit<'a>,
    key: Key,
    /// The same for neighbours.
    run: usize,
    /// The identities of the shared units on either side.
    between: [String; 2],
    /// The other version has it too, but less often.
    is_a_repeat: bool,
}

fn identity(unit: &Unit) -> String {
    let kind = if unit.kind == Kind::Logo { "logo" } else { "" };
    format!("{kind}|{}|{}", key::of(unit.group).concat(), unit.whole_key().join(" "))
}

fn loose<'u, 'a>(own: &'u [Unit<'a>], ids: &[String], others: &[String]) -> Vec<Loose<'u, 'a>> {
    let (mut left, mut context) = (BTreeMap::<&str, usize>::new(), BTreeSet::new());
    others.iter().for_each(|it| *left.entry(it).or_default() += 1);
    context.extend(others.windows(2).map(|pair| (&pair[0], &pair[1])));
    let mut is_shared = vec![false; own.len()];
    // Of equal units, those that still follow the same one are matched first.
    for needs_its_place in [true, false] {
        for (at, unit) in own.iter().enumerate() {
            let is_in_place = at > 0 && context.contains(&(&ids[at - 1], &ids[at]));
            let Some(count) = left
                .get_mut(&*ids[at])
                .filter(|_| !is_shared[at] && (is_in_place || !needs_its_place))
            else {
                continue;
            };
            is_shared[at] = *count > 0 || unit.text.len() > SHORT_BYTES || unit.kind == Kind::Logo;
            *count = count.saturating_sub(1);
        }
    }
    let (mut all, mut before, mut run, mut open) = (Vec::<Loose>::new(), "", 0, 0);
    for (at, unit) in own.iter().enumerate() {
        if is_shared[at] {
            all[open..].iter_mut().for_each(|it| it.between[1].clone_from(&ids[at]));
            (before, run, open) = (&ids[at], run + 1, all.len());
            continue;
        }
        let is_apart = |last: &Loose| {
            let last = last.unit;
            (last.kind == Kind::Logo) != (unit.kind == Kind::Logo)
                || if unit.kind == Kind::Cell {
                    last.span != unit.span
                } else {
                    last.group != unit.group
                }
                || unit.kind == Kind::Logo && last.heading != unit.heading
        };
        run += usize::from(all.last().is_some_and(is_apart));
        let (between, is_a_repeat) =
            ([before.to_owned(), String::new()], left.contains_key(&*ids[at]));
        all.push(Loose { unit, key: unit.whole_key(), run, between, is_a_repeat });
    }
    all
}

fn runs<'u, 'a>(all: Vec<Loose<'u, 'a>>) -> Vec<Vec<Loose<'u, 'a>>> {
    let mut runs = BTreeMap::<_, Vec<_>>::new();
    all.into_iter().for_each(|it| runs.entry(it.run).or_default().push(it));
    runs.into_values().collect()
}

/// Takes out the pairs with the best scores, each member once.
fn pair<T>(
    old: &mut Vec<T>,
    new: &mut Vec<T>,
    score: impl Fn(&T, &T) -> Option<f64>,
) -> Vec<(T, T)> {
    let mut scored = Vec::new();
    for (at, one) in old.iter().enumerate().take(MOST_PAIRS / new.len().max(1)) {
        scored.extend(
            new.iter().enumerate().filter_map(|(to, other)| Some((score(one, other)?, at, to))),
        );
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let [mut before, mut after] =
        [&mut *old, &mut *new].map(|all| Vec::from_iter(all.drain(..).map(Some)));
    let mut pairs = Vec::new();
    for (_, at, to) in scored {
        if before[at].is_some() && after[to].is_some() {
            pairs.extend(before[at].take().zip(after[to].take()));
        }
    }
    old.extend(before.into_iter().flatten());
    new.extend(after.into_iter().flatten());
    pairs
}

fn is_in_place(old: &Loose, new: &Loose) -> bool {
    old.between[0] == new.between[0] || old.between[1] == new.between[1]
}

fn likeness(old: &Loose, new: &Loose) -> Option<f64> {
    let (one, other, in_place) = (old.unit, new.unit, f64::from(u8::from(is_in_place(old, new))));
    let is_both = |is: fn(&Unit) -> bool| is(one) && is(other);
    let shared = key::likeness(&old.key, &new.key);
    if one.group != other.group || (one.kind == Kind::Logo) != (other.kind == Kind::Logo) {
        None
    } else if noise::is_cosmetic(one, other) {
        Some(3.0 + in_place + shared)
    } else if one.kind == Kind::Cell || other.kind == Kind::Cell {
        (one.row == other.row).then_some(2.0 + in_place)
    } else if !one.group.is_empty() && (is_both(plans::is_price) || is_both(noise::is_a_call)) {
        Some(2.0 + shared + in_place)
    } else {
        // Short things share a word by chance.
        let is_telling = in_place > 0.0 || old.key.len().min(new.key.len()) > 3 && shared > 0.6;
        (shared >= ALIKE && is_telling && one.kind != Kind::Logo).then_some(shared + in_place / 4.0)
    }
}

/// `are_plans_reordered` says that the words after the last plan now follow another.
pub fn edits<'u, 'a>(
    old: &'u [Unit<'a>],
    new: &'u [Unit<'a>],
    are_plans_reordered: bool,
) -> Vec<Edit<'u, 'a>> {
    let [old_ids, new_ids] = [old, new].map(|all| Vec::from_iter(all.iter().map(identity)));
    let (mut gone, mut came) =
        (runs(loose(old, &old_ids, &new_ids)), runs(loose(new, &new_ids, &old_ids)));
    // Other markup cuts the same words up in another way.
    let bag = |run: &[Loose]| sorted(run.iter().flat_map(|it| it.key.concat().into_bytes()));
    pair(&mut gone, &mut came, |one, other| {
        let is_cut_anew = one.len() != other.len() && one[0].unit.group == other[0].unit.group;
        (is_cut_anew && is_in_place(&one[0], &other[0]) && bag(one) == bag(other)).then_some(1.0)
    });
    let [mut gone, mut came] = [gone, came].map(|all| Vec::from_iter(all.into_iter().flatten()));
    pair(&mut gone, &mut came, |one, other| {
        let is_no_feature = one.unit.kind == Kind::Sentence && !plans::is_price(one.unit);
        let has_left_the_plans = one.unit.group.is_empty() != other.unit.group.is_empty();
        (one.key == other.key && is_no_feature && (are_plans_reordered || has_left_the_plans))
            .then_some(1.0)
    });
    let alike = pair(&mut gone, &mut came, likeness).into_iter();
    let alike = alike.filter(|(one, other)| !noise::is_cosmetic(one.unit, other.unit));
    let mut all = Vec::from_iter(
        alike.map(|(one, other)| Edit { old: vec![one.unit], new: vec![other.unit] }),
    );

    let [mut gone, mut came] = [gone, came].map(runs);
    let replaced = pair(&mut gone, &mut came, |one, other| {
        let (old, new) = (one[0].unit, other[0].unit);
        let is_comparable =
            old.group == new.group && (old.kind == Kind::Logo) == (new.kind == Kind::Logo);
        (is_comparable && old.kind != Kind::Cell && is_in_place(&one[0], &other[0])).then_some(1.0)
    });
    let units = |run: Vec<Loose<'u, 'a>>| Vec::from_iter(run.into_iter().map(|it| it.unit));
    let is_news = |run: &Vec<Loose>| run.iter().any(|it| !it.is_a_repeat);
    all.extend(
        replaced.into_iter().map(|(one, other)| Edit { old: units(one), new: units(other) }),
    );
    all.extend(came.into_iter().filter(is_news).map(|it| Edit { old: Vec::new(), new: units(it) }));
    all.extend(gone.into_iter().filter(is_news).map(|it| Edit { old: units(it), new: Vec::new() }));
    all.retain(|it| it.is_another_offer() || !it.units().all(noise::is_empty));
    all
}

impl<'u, 'a> Edit<'u, 'a> {
    /// The new ones first.
    pub fn units(&self) -> impl Iterator<Item = &'u Unit<'a>> {
        self.new.iter().chain(&self.old).copied()
    }

    /// The old unit and the new, if one has become one other.
    pub fn one_for_one(&self) -> Option<(&'u Unit<'a>, &'u Unit<'a>)> {
        let ([old], [new]) = (&self.old[..], &self.new[..]) else { return None };
        Some((old, new))
    }

    /// A button that has become another, which was not found cosmetic.
    fn is_another_offer(&self) -> bool {
        self.one_for_one()
            .is_some_and(|(one, other)| noise::is_a_call(one) && noise::is_a_call(other))
    }
}
