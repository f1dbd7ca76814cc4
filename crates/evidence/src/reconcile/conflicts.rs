//! Values that disagree, which of them stands, and a note that tells a reader so.

use briefwire_domain::{
    Conflict, ConflictKind, Fact, FactValue, Field, Resolution, SourceType, word,
};
use briefwire_text::period::Period;
use briefwire_text::quantity::{format_count, format_money};

use super::current::{by_series, outranks_on_price, prevailing};
use super::point::{DataPoint, is_fixed, is_many_valued};

/// Numbers further apart than this share of the smaller one conflict; closer ones are only noted.
const TOLERANCE: f64 = 0.10;

pub(super) fn find(points: &[DataPoint]) -> Vec<Conflict> {
    let mut conflicts = Vec::new();
    for (series, mut members) in by_series(points) {
        let is_unscoped =
            matches!(series.field, Field::Guidance | Field::Price | Field::SegmentRevenue);
        members.retain(|member| !is_unscoped || member.fact.qualifier.is_some());
        if is_many_valued(series.field) || series.is_ours {
            continue;
        }
        // Each round settles one time, newest first.
        let mut history: Vec<&DataPoint> = Vec::new();
        while let Some(best) = prevailing(&members) {
            let (same_time, rest): (Vec<&DataPoint>, Vec<&DataPoint>) =
                members.iter().partition(|member| {
                    member.place == best.place
                        || (member.is_contemporary(best) || outranks_on_price(best, member))
                            && !is_update(best, member)
                });
            let mut rivals: Vec<&DataPoint> =
                same_time.into_iter().filter(|member| differs(best, member)).collect();
            rivals.sort_by_key(|rival| std::cmp::Reverse(rival.rank));
            conflicts.extend(dispute(best, &rivals));
            history.push(best);
            members = rest;
        }
        if !series.field.is_flow() && !series.field.is_balance() {
            conflicts.extend(change(&history));
        }
    }
    conflicts
}

fn differs(a: &DataPoint, b: &DataPoint) -> bool {
    let comparable = a.fact.value.number().is_some() == b.fact.value.number().is_some()
        || is_fixed(a.fact.field);
    a.claim.id != b.claim.id && comparable && !a.agrees(b) && !shares_office(a, b)
}

/// Whether two values within a year are successive reports and not rival ones.
fn is_update(a: &DataPoint, b: &DataPoint) -> bool {
    let field = a.fact.field;
    let states_its_date = |point: &DataPoint| {
        point.period.is_some() && point.date != point.source.and_then(|s| s.published)
    };
    let both_official = a.rank >= 3 && b.rank >= 3;
    let are_dated = a.date.zip(b.date).is_some_and(|(a, b)| (a - b).num_days().abs() > 31);
    !field.is_flow()
        && !is_fixed(field)
        && are_dated
        && (both_official
            || states_its_date(a)
                && states_its_date(b)
                && a.period.map(Period::year) != b.period.map(Period::year))
}

/// Whether two people hold one office together.
pub(super) fn shares_office(a: &DataPoint, b: &DataPoint) -> bool {
    let is_joint = |DataPoint { claim, .. }: &DataPoint| {
        let mut words = claim.evidence.iter().map(|it| &it.quote).chain([&claim.text]);
        words.any(|it| pattern!(r"(?i)\b(?:co[- ]?|joint )(?:ceo|cfo|chief)").is_match(it))
    };
    matches!(a.fact.field, Field::Ceo | Field::Cfo) && !a.agrees(b) && is_joint(a) && is_joint(b)
}

fn is_far(a: &DataPoint, b: &DataPoint) -> bool {
    match a.fact.value.number().zip(b.fact.value.number()) {
        Some((x, y)) if !is_fixed(a.fact.field) => (x - y).abs() > x.abs().min(y.abs()) * TOLERANCE,
        _ => true,
    }
}

fn dispute(best: &DataPoint, rivals: &[&DataPoint]) -> Option<Conflict> {
    let field = best.fact.field;
    let far: Vec<&DataPoint> = rivals.iter().copied().filter(|rival| is_far(best, rival)).collect();
    let is_match =
        |rival: &&DataPoint| rival.rank >= best.rank || rival.is_internal() != best.is_internal();
    let equal = far.iter().copied().find(is_match);
    let rival = equal.or(far.first().copied()).or(rivals.first().copied())?;
    let [first, second] = [best, rival].map(|it| format!("{} gives {}", origin(it), value(it)));
    let ruling = match equal {
        _ if far.is_empty() => "The difference is small, and the first is used.",
        Some(rival) if rival.is_internal() != best.is_internal() => {
            "An internal and a public source disagree, so this requires validation."
        }
        Some(_) => "Neither source outranks the other, so this requires validation.",
        None => "The first is the stronger source and is used.",
    };
    let is_numeric = best.fact.value.number().is_some() && !is_fixed(field);
    let mut claims =
        Vec::from_iter([&best].into_iter().chain(rivals).map(|it| it.claim.id.clone()));
    claims.dedup();
    Some(Conflict {
        field,
        kind: if is_numeric { ConflictKind::Numeric } else { ConflictKind::Factual },
        claims,
        resolution: if equal.is_some() { Resolution::Contested } else { Resolution::Resolved },
        material: !far.is_empty() && bears_on_scale(field),
        preferred: equal.is_none().then(|| best.claim.id.clone()),
        note: format!("On {}, {first} and {second}. {ruling}", subject(best.fact)),
    })
}

/// The latest change in a value that has changed over time.
fn change(history: &[&DataPoint]) -> Option<Conflict> {
    let (now, earlier) = history.split_first()?;
    let then = earlier.iter().find(|then| differs(now, then))?;
    let dated = |it: &DataPoint| match (it.period, it.date) {
        (Some(period @ (Period::FiscalYear(_) | Period::Quarter(..) | Period::Year(_))), _) => {
            format!("{} in {}", value(it), period.words())
        }
        (_, Some(date)) => format!("{} in {}", value(it), date.format("%B %Y")),
        _ => format!("{} in an undated source", value(it)),
    };
    let (now, then) = if then.date > now.date { (then, now) } else { (now, then) };
    let (subject, first, second) = (subject(now.fact), dated(then), dated(now));
    Some(Conflict {
        field: now.fact.field,
        kind: ConflictKind::Temporal,
        claims: vec![now.claim.id.clone(), then.claim.id.clone()],
        resolution: Resolution::BothValid,
        material: false,
        preferred: None,
        note: format!("Sources give {subject} as {first} and {second}. Each holds for its date."),
    })
}

fn bears_on_scale(field: Field) -> bool {
    use Field::*;
    matches!(
        field,
        Revenue | NetIncome | Arr | Employees | Customers | Users | TotalFunding | Valuation
    )
}

/// What a fact is a value of, such as "revenue in fiscal 2025".
pub fn subject(fact: &Fact) -> String {
    let plain = word(&fact.field).replace('_', " ");
    let name = match fact.field {
        Field::SegmentRevenue => "revenue",
        Field::PretaxIncome => "income before tax",
        Field::ResearchExpense => "research and development",
        field if field.is_flow() || field.is_balance() => &plain,
        Field::Arr => "annual recurring revenue",
        Field::Employees => "headcount",
        Field::Customers => "the number of customers",
        Field::Users => "the number of users",
        Field::TotalFunding => "total funding",
        Field::Valuation => "the valuation",
        Field::Founded => "the founding date",
        Field::Headquarters => "the headquarters",
        Field::Ceo => "the chief executive",
        Field::Cfo => "the chief financial officer",
        Field::Price => "the price",
        Field::Rating => "the rating",
        _ => "this",
    };
    let scope = fact.qualifier.as_ref().map(|it| format!(" for {it}")).unwrap_or_default();
    let period = fact.period.as_deref().and_then(|period| period.parse::<Period>().ok());
    let period = period.filter(|_| fact.field.is_flow()).map(|it| format!(" in {}", it.words()));
    format!("{name}{scope}{}", period.unwrap_or_default())
}

fn value(point: &DataPoint) -> String {
    let unit = point.fact.unit.as_deref().unwrap_or_default();
    match &point.fact.value {
        FactValue::Text(text) => text.clone(),
        FactValue::Number(year) if is_fixed(point.fact.field) => year.to_string(),
        FactValue::Number(amount) if point.fact.currency().is_some() => format_money(*amount, unit),
        FactValue::Number(share) if matches!(unit, "%" | "percent") => {
            format!("{}%", format_count(*share))
        }
        FactValue::Number(count) => format_count(*count),
    }
}

fn origin(point: &DataPoint) -> String {
    let Some(source) = point.source else { return "an estimate".to_owned() };
    let kind = match source.source_type {
        SourceType::CompanySite => "the company's website".to_owned(),
        SourceType::Api => "registry data".to_owned(),
        SourceType::Reviews => "a customer review".to_owned(),
        SourceType::Jobs => "a job listing".to_owned(),
        kind @ (SourceType::Encyclopedia | SourceType::Internal | SourceType::Interview) => {
            format!("an {}", kind.label())
        }
        kind => format!("a {}", kind.label()),
    };
    source.published.map_or(kind.clone(), |date| format!("{kind} of {}", date.format("%B %Y")))
}
