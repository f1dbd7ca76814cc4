//! What the financial section says beside its tables.

use briefwire_domain::{Fact, FactScope, Field, Finding, Part, Sentence, Topic};
use briefwire_writing::compose::{Composer, changes};

use super::labelled;

pub fn write(composer: &mut Composer) -> Vec<Option<Part>> {
    let fact_base = composer.fact_base;
    // The tables give the statements. Other figures matter only where there are none.
    let has_results = fact_base.latest(fact_base.top_line()).is_some();
    let untabled = |topic| {
        let mut findings = fact_base.topic(topic);
        findings.retain(|Finding { facts, .. }| {
            facts.iter().all(|fact| match fact.field {
                Field::Revenue | Field::NetIncome => !has_results || is_of_odd_length(fact),
                field => !field.is_flow() && !field.is_balance(),
            })
        });
        findings
    };
    let mut results = composer.say_first(untabled(Topic::Revenue), 3);
    results.extend(composer.say_first(untabled(Topic::Profitability), 2));
    let outlook = composer.tell_recent(Topic::Guidance, 2);
    let mut events = composer.say_first(changes::recent(fact_base, &[Topic::Acquisitions]), 2);
    events.extend(composer.say_first(changes::recent(fact_base, &[Topic::RecentEvents]), 2));
    let signals = composer.say_first(untabled(Topic::FinancialHealthSignals), 2);
    vec![
        labelled("Revenue and profit.", results),
        labelled("Funding.", funding(composer)),
        labelled("Outlook.", outlook),
        labelled("Other deals and events.", events),
        labelled("Other signals.", signals),
    ]
}

/// Such as a transition period of 15 months, which has no place in a table of years.
fn is_of_odd_length(fact: &Fact) -> bool {
    fact.scope == Some(FactScope::Group) && fact.qualifier.is_some()
}

fn funding(composer: &mut Composer) -> Vec<Sentence> {
    let mut sentences = composer.tell(&[
        (Topic::TotalRaised, 1),
        (Topic::LastValuation, 1),
        (Topic::FundingRounds, 2),
    ]);
    match composer.roll(Field::Investor, "Its investors include") {
        Some(sentence) => sentences.push(sentence),
        None => sentences.extend(composer.tell(&[(Topic::KeyInvestors, 1)])),
    }
    sentences
}
