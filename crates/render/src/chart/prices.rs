//! Current list prices by plan.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::markdown::one_line;
use briefwire_domain::{Draft, Field};
use briefwire_writing::wording::day;

use super::{Chart, Figure, Group, Point, agreed, caption, figures, number};

const MAX_PLANS: usize = 10;

pub fn chart(draft: &Draft) -> Option<Chart<'_>> {
    // A plan that was withdrawn keeps its last price as current, so only one date's are compared.
    let mut lists: BTreeMap<_, Vec<Figure>> = BTreeMap::new();
    for price in figures(draft, Field::Price, &["list price"]) {
        if price.fact.current && price.value >= 0.0 {
            let list = (price.fact.period.as_deref(), price.fact.full_unit()?);
            lists.entry(list).or_default().push(price);
        }
    }
    let ((date, unit), mut plans) = (lists.into_iter())
        .map(|(key, prices)| (key, plans(&prices)))
        .filter(|(_, plans)| plans.len() >= 2)
        .max_by_key(|((date, _), plans)| (*date, plans.len()))?;

    let mut text = one_line(&unit.replace('/', " per "));
    if let Some(date) = date {
        text += &format!(", {}", date.parse().map_or_else(|_| one_line(date), day));
    }
    if plans.len() > MAX_PLANS {
        text += &format!("; the lowest {MAX_PLANS} of {}", plans.len());
        plans.truncate(MAX_PLANS);
    }
    let drawn: Vec<_> = plans.iter().map(|(_, price)| *price).collect();
    let groups = plans.into_iter().map(|(name, price)| Group {
        name: one_line(name),
        points: vec![Some(Point { value: price.value, label: label(&price) })],
    });
    drawn.iter().any(|price| price.value > 0.0).then(|| Chart {
        upright: false,
        title: "List price by plan".to_owned(),
        caption: caption(text, &drawn, draft),
        series: vec!["List price".to_owned()],
        groups: groups.collect(),
    })
}

/// The plans that have one price, cheapest first.
fn plans<'a>(prices: &[Figure<'a>]) -> Vec<(&'a str, Figure<'a>)> {
    let name = |price: &Figure<'a>| price.fact.qualifier.as_deref();
    let names: BTreeSet<_> = prices.iter().filter_map(name).collect();
    let priced = names.into_iter().filter_map(|plan| {
        Some((plan, agreed(prices.iter().copied().filter(|price| name(price) == Some(plan)))?))
    });
    let mut plans: Vec<_> = priced.collect();
    plans.sort_by(|(_, a), (_, b)| a.value.total_cmp(&b.value));
    plans
}

/// The caption names the currency, whether or not it has a sign.
fn label(price: &Figure) -> String {
    let sign = match price.fact.currency() {
        Some("USD") => "$",
        Some("EUR") => "€",
        Some("GBP") => "£",
        _ => "",
    };
    let written = price.value.to_string();
    let decimals = written.split_once('.').map_or(0, |(_, fraction)| fraction.len().clamp(2, 6));
    format!("{sign}{}", number(price.value, decimals))
}
