//! What the financial section says beside its tables.

use briefwire_domain::{Fact, FactScope, Field, Finding, Part, Sentence, Topic};

use super::{Page, changes, labelled};

pub fn write(page: &mut Page) -> Vec<Option<Part>> {
    let material = page.material;
    // The tables give the statements. Other figures matter only where there are none.
    let has_results = material.latest(material.top_line()).is_some();
    let untabled = |topic| {
        let mut findings = material.topic(topic);
        findings.retain(|Finding { facts, .. }| {
            facts.iter().all(|fact| match fact.field {
                Field::Revenue | Field::NetIncome => !has_results || is_of_odd_length(fact),
                field => !field.is_flow() && !field.is_balance(),
            })
        });
        findings
    };
    let mut results = page.say_first(untabled(Topic::Revenue), 3);
    results.extend(page.say_first(untabled(Topic::Profitability), 2));
    let outlook = page.tell_recent(Topic::Guidance, 2);
    let mut events = page.say_first(changes::recent(material, &[Topic::Acquisitions]), 2);
    events.extend(page.say_first(changes::recent(material, &[Topic::RecentEvents]), 2));
    let signals = page.say_first(untabled(Topic::FinancialHealthSignals), 2);
    vec![
        labelled("Revenue and profit.", results),
        labelled("Funding.", funding(page)),
        labelled("Outlook.", outlook),
        labelled("Other deals and events.", events),
        labelled("Other signals.", signals),
    ]
}

/// Such as a transition period of 15 months, which has no place in a table of years.
fn is_of_odd_length(fact: &Fact) -> bool {
    fact.scope == Some(FactScope::Group) && fact.qualifier.is_some()
}

fn funding(page: &mut Page) -> Vec<Sentence> {
    let mut sentences =
        page.tell(&[(Topic::TotalRaised, 1), (Topic::LastValuation, 1), (Topic::FundingRounds, 2)]);
    match page.roll(Field::Investor, "Its investors include") {
        Some(sentence) => sentences.push(sentence),
        None => sentences.extend(page.tell(&[(Topic::KeyInvestors, 1)])),
    }
    sentences
}
