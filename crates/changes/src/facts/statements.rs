//! The statements that are followed over time, and when two of them are one.

use std::collections::BTreeSet;

use briefwire_domain::{Claim, ClaimKind, Draft, Fact, FactValue, Field, Source, Topic};
use briefwire_protocol::Stated;
use briefwire_text::prose::{stems, words};

/// Figures this close are one figure, rounded differently.
const ROUNDING: f64 = 0.005;
/// Words that a plan's name may have or lack.
const PADDING: [&str; 4] = ["plan", "edition", "tier", "the"];

/// Those that hold now, or else those that a later source has outdated.
pub fn of(draft: &Draft, current: bool) -> Vec<Stated> {
    let is_overruled = |claim: &Claim| draft.conflicts.iter().any(|it| it.overrules(&claim.id));
    let stated = |fact: &Fact| {
        let claim = draft
            .claim(&fact.claim)
            .filter(|it| it.kind == ClaimKind::Fact && !is_overruled(it))?;
        let sources =
            claim.evidence.iter().filter_map(|quote| Some((quote, draft.source(&quote.source)?)));
        let (evidence, source) = sources.rev().max_by_key(|(_, source)| source.published)?;
        Some(Stated {
            field: fact.field,
            qualifier: fact.qualifier.clone(),
            value: fact.value.clone(),
            unit: fact.full_unit(),
            period: fact.period.clone(),
            date: claim.as_of.or(source.published),
            quote: evidence.quote.clone(),
            source: place(source).to_owned(),
            sha256: source.sha256.clone(),
        })
    };
    let flags =
        draft.claims.iter().filter(|it| current && it.topic == Topic::RedFlags).map(|claim| Fact {
            current,
            ..Fact::new(Field::Statement, FactValue::Text(claim.text.clone()), claim.id.clone())
        });
    let facts =
        draft.facts.iter().filter(|it| it.current == current && is_followed(it.field)).cloned();
    let mut all: Vec<Stated> = Vec::new();
    for statement in facts.chain(flags).filter_map(|fact| stated(&fact)) {
        if !all.iter().any(|it| is_same_subject(it, &statement) && agree(it, &statement)) {
            all.push(statement);
        }
    }
    all
}

fn is_followed(field: Field) -> bool {
    use Field::*;
    !matches!(
        field,
        Founded
            | Headquarters
            | Founder
            | Product
            | Competitor
            | Acquisition
            | Rating
            | Director
            | Statement
    )
}

pub fn place(source: &Source) -> &str {
    source.url.as_deref().unwrap_or(&source.name)
}

/// In lower case, what a source must stop naming for the statement to be removed. A figure never is.
pub fn name_of(stated: &Stated) -> Option<String> {
    match stated.field {
        Field::Price => Some(stated.qualifier.as_ref()?.to_lowercase()),
        Field::Ceo | Field::Cfo | Field::Executive => words(stated.value.text()?).last(),
        _ => None,
    }
}

/// Whether a difference between the two would be a change of one thing.
pub fn is_same_subject(a: &Stated, b: &Stated) -> bool {
    let label = |it: &Stated| {
        let all = words(it.qualifier.as_deref().unwrap_or_default());
        BTreeSet::from_iter(all.filter(|word| !PADDING.contains(&word.as_str())))
    };
    let is_part_of_a_year =
        |it: &Stated| it.period.as_ref().is_some_and(|it| it.contains("-Q") || it.contains("-H"));
    a.field == b.field
        && match a.field {
            Field::Ceo | Field::Cfo => true,
            Field::Statement | Field::Executive | Field::Investor | Field::FundingRound => {
                agree(a, b)
            }
            Field::Employees | Field::Valuation | Field::TotalFunding | Field::Price => {
                a.unit == b.unit && label(a) == label(b)
            }
            _ => {
                a.unit == b.unit
                    && label(a) == label(b)
                    && is_part_of_a_year(a) == is_part_of_a_year(b)
            }
        }
}

pub fn agree(a: &Stated, b: &Stated) -> bool {
    match (&a.value, &b.value) {
        (FactValue::Number(x), FactValue::Number(y)) if a.field == Field::Price => {
            (x - y).abs() < 0.005
        }
        (FactValue::Number(x), FactValue::Number(y)) => {
            (x - y).abs() <= ROUNDING * x.abs()
                || (a.period == b.period && (is_rounding(*x, *y) || is_rounding(*y, *x)))
        }
        (FactValue::Text(x), FactValue::Text(y)) if a.field == Field::Statement => {
            a.quote == b.quote || say_the_same(x, y)
        }
        (FactValue::Text(x), FactValue::Text(y)) => is_same_name(x, y),
        _ => false,
    }
}

/// As "$38 billion" is of 37,895 million.
fn is_rounding(round: f64, exact: f64) -> bool {
    let step = (1..15)
        .map(|zeros| 10_f64.powi(zeros))
        .take_while(|step| round % step == 0.0)
        .last()
        .unwrap_or(1.0);
    (round - exact).abs() <= (step / 2.0).min(exact.abs() * 0.02)
}

/// A middle name or an initial may come and go.
fn is_same_name(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| Vec::from_iter(words(name)));
    let initial = |name: &[String]| name.first().and_then(|first| first.chars().next());
    a.starts_with(&b) || b.starts_with(&a) || (a.last() == b.last() && initial(&a) == initial(&b))
}

fn say_the_same(a: &str, b: &str) -> bool {
    let figures = |text: &str| {
        BTreeSet::from_iter(
            briefwire_text::quantity::find(text).iter().map(|it| it.value.to_bits()),
        )
    };
    let (ours, theirs) = (figures(a), figures(b));
    let [a, b] = [a, b].map(|text| BTreeSet::from_iter(stems(text)));
    (ours.is_subset(&theirs) || theirs.is_subset(&ours))
        && a.intersection(&b).count() * 5 >= a.len().min(b.len()).max(1) * 3
}
