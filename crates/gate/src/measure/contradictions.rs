//! Facts that cannot all be true, though each may stand in its source.

use std::collections::BTreeMap;

use briefwire_domain::{ClaimId, Draft, Fact, Field};
use briefwire_evidence::subject;
use briefwire_text::names;
use briefwire_text::quantity::format_money;

use super::has_any_word;

/// Two values for one period that are further apart than this share of the larger are rivals.
const RIVAL_SHARE: f64 = 0.1;
/// A part may exceed its whole by this much through rounding.
const ROUNDING: f64 = 1.02;
/// Sales between segments can come near those to outsiders. Twice the total is a double count.
const MOST_WITH_ELIMINATIONS: f64 = 1.95;
/// A basis with one of these words gives another figure than the reported one.
const ADJUSTED: [&str; 6] = ["adjusted", "constant", "organic", "non", "forma", "underlying"];

pub struct Contradiction {
    pub claims: Vec<ClaimId>,
    /// For a reader.
    pub text: String,
}

/// An amount of money for a period or a day.
#[derive(Clone, Copy)]
struct Amount<'a> {
    fact: &'a Fact,
    value: f64,
    currency: &'a str,
    period: &'a str,
}

pub fn find(draft: &Draft) -> Vec<Contradiction> {
    let is_disputed = |fact: &Fact| {
        draft.conflicts.iter().any(|it| it.field == fact.field && it.disputes(&fact.claim))
    };
    let facts: Vec<_> = draft.facts.iter().filter(|fact| !is_disputed(fact)).collect();
    let amounts: Vec<_> = facts.iter().filter_map(|fact| amount(fact)).collect();
    let of_group: Vec<_> =
        amounts.iter().copied().filter(|it| it.fact.qualifier.is_none()).collect();
    let pairs = of_group.iter().flat_map(|a| of_group.iter().map(move |b| (*a, *b)));
    let mut found: Vec<_> = pairs.filter_map(|(a, b)| between(a, b, draft)).collect();
    found.extend(segments(&amounts, &of_group));
    found.extend(both_offices(&facts, draft));
    found
}

fn amount(fact: &Fact) -> Option<Amount<'_>> {
    let is_reported = fact.field != Field::Guidance
        && (fact.field.is_flow() || fact.field.is_balance())
        && !fact.basis.as_ref().is_some_and(|basis| has_any_word(basis, &ADJUSTED));
    let (value, currency, period) =
        (fact.value.number()?, fact.currency()?, fact.period.as_deref()?);
    is_reported.then_some(Amount { fact, value, currency, period })
}

/// Where `larger` is the greater, and cannot be.
fn between(larger: Amount, smaller: Amount, draft: &Draft) -> Option<Contradiction> {
    if larger.currency != smaller.currency || larger.value <= smaller.value {
        return None;
    }
    let claims = vec![larger.fact.claim.clone(), smaller.fact.claim.clone()];
    let [high, low] = [larger, smaller].map(|it| format_money(it.value, it.currency));
    let exceeds = smaller.value > 0.0 && larger.value > smaller.value * ROUNDING;
    let is_same_period = larger.period == smaller.period;
    let is_part_of_year =
        larger.period.split_once('-').is_some_and(|(year, _)| year == smaller.period);
    let is_impossible = match (larger.fact.field, smaller.fact.field) {
        (a, b) if a == b && is_same_period => {
            let size = larger.value.abs().max(smaller.value.abs());
            let is_stated =
                draft.conflicts.iter().any(|it| claims.iter().all(|id| it.claims.contains(id)));
            let text =
                format!("The brief gives both {high} and {low} for {}.", subject(larger.fact));
            return (!is_stated && larger.value - smaller.value > size * RIVAL_SHARE)
                .then_some(Contradiction { claims, text });
        }
        (Field::Revenue, Field::Revenue) => is_part_of_year && exceeds,
        (Field::GrossProfit, Field::Revenue) => is_same_period && exceeds,
        _ => false,
    };
    is_impossible.then(|| {
        let (part, whole) = (subject(larger.fact), subject(smaller.fact));
        let text =
            format!("The brief gives {high} for {part}, which is more than {low} for {whole}.");
        Contradiction { claims, text }
    })
}

fn segments(amounts: &[Amount], of_group: &[Amount]) -> Vec<Contradiction> {
    let mut splits: BTreeMap<_, BTreeMap<_, Amount>> = BTreeMap::new();
    for line in amounts.iter().filter(|it| it.fact.field == Field::SegmentRevenue) {
        // Lines that do not say which split they are of may overlap, so each stands alone.
        let kind = line.fact.basis.as_ref().filter(|basis| basis.starts_with("by "));
        let key = (line.period, line.currency, kind.or(line.fact.qualifier.as_ref()));
        splits.entry(key).or_default().insert(&line.fact.qualifier, *line);
    }
    let too_large = splits.into_iter().filter_map(|((period, currency, _), lines)| {
        let mut totals = of_group.iter().filter(|it| it.fact.field == Field::Revenue);
        let total = totals.find(|it| (it.period, it.currency) == (period, currency))?;
        let sum: f64 = lines.values().map(|line| line.value).sum();
        let text = format!(
            "The brief gives {} for {}, and parts of it that add up to {}.",
            format_money(total.value, currency),
            subject(total.fact),
            format_money(sum, currency)
        );
        let claims = [total].into_iter().chain(lines.values()).map(|it| it.fact.claim.clone());
        (total.value > 0.0 && sum > total.value * MOST_WITH_ELIMINATIONS)
            .then(|| Contradiction { claims: claims.collect(), text })
    });
    too_large.collect()
}

fn both_offices(facts: &[&Fact], draft: &Draft) -> Option<Contradiction> {
    let holders = |office| {
        let own = facts.iter().filter(move |it| it.field == office && it.qualifier.is_none());
        own.filter(|it| it.current).filter_map(|it| Some((it.value.text()?, &it.claim)))
    };
    let mut pairs = holders(Field::Ceo).flat_map(|a| holders(Field::Cfo).map(move |b| (a, b)));
    let ((name, chief), (_, finance)) = pairs.find(|(a, b)| names::key(a.0) == names::key(b.0))?;
    let gives_both = |id| {
        draft.claim(id).is_some_and(|claim| {
            let text = claim.text.to_lowercase();
            (has_any_word(&text, &["ceo"])
                || text.contains("chief executive")
                || text.contains("managing director"))
                && has_any_word(&text, &["cfo", "financial", "finance"])
        })
    };
    (!gives_both(chief) && !gives_both(finance)).then(|| Contradiction {
        claims: vec![chief.clone(), finance.clone()],
        text: format!(
            "The brief names {name} as both chief executive and finance chief, which no one source does."
        ),
    })
}
