//! The plans of a pricing page: which units belong to each, and which plan is which under a new name.

use briefwire_text::pattern;
use briefwire_text::phrases::{Phrases, Words};

use crate::key::{self, Key};
use crate::noise;
use crate::units::{Kind, Unit};

const ON_REQUEST: Phrases = "free|custom|custom pricing|custom quote|contact sales|contact us|talk to sales|talk to us|\
    let's talk|let’s talk|on request|price on request|get a quote|request a quote";
const LONGEST_NAME: usize = 4;
/// A line on whom it is for may stand between a name and its price.
const REACH: usize = 3;

/// A price, and no fee or sentence that has one.
pub fn is_price(unit: &Unit) -> bool {
    let amount = pattern!(
        r"(?i)^(?:from |start(?:s|ing) (?:at|from) )?(?:[A-Z]{{0,3}} ?\p{{Sc}} ?[\d.,]+k?|[\d.,]+ ?(?:\p{{Sc}}|usd|eur|gbp))\*? ?(?:$|/|(?:per|a|each|billed|monthly|annually|usd|eur|gbp)\b)"
    );
    !matches!(unit.kind, Kind::Cell | Kind::Column)
        && (amount.is_match(unit.text) || unit.text.is(ON_REQUEST))
}

fn name_before<'a>(units: &[Unit<'a>], at: usize) -> Option<&'a str> {
    let price = &units[at];
    let could_be = |it: &&Unit| {
        it.words() <= LONGEST_NAME
            && it.text.starts_with(char::is_uppercase)
            && !it.text.ends_with(['.', '?', ':'])
            && !matches!(it.kind, Kind::Cell | Kind::Column | Kind::Heading(1))
            && !noise::is_empty(it)
            && !noise::has_money(it)
    };
    let near = || {
        units[..at].iter().rev().take(REACH).take_while(|it| !noise::has_money(it)).filter(could_be)
    };
    // A button under a plan's last feature looks like a price on request.
    let plain = near().find(|it| noise::has_money(price) && it.kind != Kind::Item);
    Some(near().find(|it| it.is_heading()).or(plain)?.text)
}

pub fn names<'a>(units: &[Unit<'a>]) -> Vec<&'a str> {
    let prices = Vec::from_iter((0..units.len()).filter(|at| is_price(&units[*at])));
    let is_a_list = prices.iter().any(|at| noise::has_money(&units[*at]));
    prices.into_iter().filter(|_| is_a_list).filter_map(|at| name_before(units, at)).collect()
}

/// Gives each unit of a plan its group. `names` are of both versions, so that they are cut up alike.
pub fn assign<'a>(units: &mut [Unit<'a>], names: &[&'a str]) {
    let mut open: Option<(&str, Kind)> = None;
    for unit in units {
        let named = names.iter().find(|it| it.eq_ignore_ascii_case(unit.text));
        match (unit.kind, open, named) {
            (Kind::Cell | Kind::Column | Kind::Logo, ..) => open = None,
            (kind, _, Some(name)) => open = Some((name, kind)),
            _ if is_price(unit) => {}
            (Kind::Heading(level), Some((_, Kind::Heading(own))), _) if level > own => {}
            (Kind::Heading(_), ..) => open = None,
            _ => {}
        }
        unit.group = open.map_or(unit.group, |it| it.0);
    }
}

/// The plans and columns, in their order.
pub fn groups<'a>(units: &[Unit<'a>], are_columns: bool) -> Vec<&'a str> {
    let mut all = Vec::new();
    for unit in
        units.iter().filter(|it| (it.kind == Kind::Cell) == are_columns && !it.group.is_empty())
    {
        if !all.contains(&unit.group) {
            all.push(unit.group);
        }
    }
    all
}

/// Each group that is gone, with the new one that holds much the same.
pub fn renames<'a>(
    old: &[Unit<'a>],
    new: &[Unit<'a>],
    are_columns: bool,
) -> Vec<(&'a str, &'a str)> {
    let content = |units: &[Unit], name: &str| {
        let own =
            units.iter().filter(|it| it.group == name && (it.kind == Kind::Cell) == are_columns);
        Key::from_iter(own.filter(|it| !noise::is_a_call(it)).map(|it| it.whole_key().join(" ")))
    };
    let (mut before, mut after) = (groups(old, are_columns), groups(new, are_columns));
    before.retain(|name| after.extract_if(.., |it| it == name).count() == 0);
    let mut pairs = Vec::new();
    for name in before {
        let likeness = |other: &str| {
            key::likeness(&content(old, name), &content(new, other))
                + key::likeness(&key::of(name), &key::of(other))
        };
        let best = after.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        if let Some(other) = best.filter(|it| likeness(it) >= 0.5) {
            after.retain(|it| *it != other);
            pairs.push((name, other));
        }
    }
    pairs
}

/// Makes the old version speak of a plan or a column by its new name.
pub fn rename<'a>(units: &mut [Unit<'a>], (from, to): (&str, &'a str), is_a_column: bool) {
    let (old, new) = (key::of(from), key::of(to));
    for unit in units {
        if unit.group == from && (!is_a_column || unit.kind == Kind::Cell) {
            unit.group = to;
        }
        // With its capital, or "for every team" would be about the plan Team.
        let at = unit.key.windows(old.len().max(1)).position(|it| it == old);
        if let Some(at) = at.filter(|_| !is_a_column && unit.text.contains(from)) {
            unit.key.splice(at..at + old.len(), new.clone());
        }
    }
}
