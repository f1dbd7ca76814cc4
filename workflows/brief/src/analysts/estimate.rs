//! The last resort for a private software company's size, when no source gives its revenue.

use briefwire_domain::{Area, Calculation, Claim, Field, Finding, Topic};
use briefwire_evidence::{Entry, Library, names_target, speaks_for_target};
use briefwire_text::prose;
use briefwire_text::quantity::{format_count, format_money};

use crate::analysts::area_findings::AreaFindings;

/// A deliberately wide rule of thumb, in US dollars for each employee. The claim states it as an assumption.
const REVENUE_PER_EMPLOYEE: [f64; 2] = [100_000.0, 400_000.0];
const VERBS: [&str; 10] =
    ["is", "are", "make", "makes", "build", "builds", "develop", "develops", "sell", "sells"];
const LONGEST_SUBJECT: usize = 4;
const PRIVATE: [&str; 5] =
    ["privately", "private company", "private software", "startup", "start up"];
const PUBLIC: [&str; 5] = ["listed", "publicly", "public company", "nasdaq", "nyse"];

pub fn revenue_from_headcount(record: &mut AreaFindings) {
    if record.area != Area::Financial || record.about(Topic::Revenue).next().is_some() {
        return;
    }
    let facts = record.findings.iter().flat_map(|finding| &finding.facts);
    let newest = facts
        .filter(|fact| fact.field == Field::Employees && fact.qualifier.is_none())
        .max_by_key(|fact| &fact.period);
    let Some((employees, source)) =
        newest.and_then(|fact| Some((fact.value.number()?, fact.claim.clone())))
    else {
        return;
    };
    if !is_private_software_firm(record) {
        return;
    }
    let [low, high] = REVENUE_PER_EMPLOYEE.map(|rate| format_money(rate, "USD"));
    let [least, most] = REVENUE_PER_EMPLOYEE.map(|rate| format_money(rate * employees, "USD"));
    let text = format!(
        "If each of its {} employees brought in {low} to {high}, an assumed range for software firms, yearly sales would be {least} to {most}.",
        format_count(employees)
    );
    let calculation = Calculation {
        formulas: REVENUE_PER_EMPLOYEE.map(|rate| format!("{employees} * {rate}")).into(),
        assumptions: vec![format!("{low} to {high} for each employee")],
    };
    let claim =
        Claim::calculated(record.next_id(), Topic::Revenue, text, vec![source], calculation);
    record.add(vec![Finding { claim, facts: Vec::new(), detail: None }]);
}

/// The rule of thumb holds for no other kind of company.
fn is_private_software_firm(record: &AreaFindings) -> bool {
    if record.reports_publicly() {
        return false;
    }
    let described = descriptions(&record.library).join(" ");
    let says = |phrases: &[&str]| phrases.iter().any(|it| described.contains(&format!(" {it} ")));
    let funding = [Topic::FundingRounds, Topic::TotalRaised, Topic::KeyInvestors];
    let is_funded = funding.into_iter().any(|topic| record.about(topic).next().is_some());
    says(&["software", "saas"]) && (is_funded || says(&PRIVATE)) && !says(&PUBLIC)
}

/// The sentences that say what the company is or makes, as lower-case words between spaces.
fn descriptions(library: &Library) -> Vec<String> {
    let (target, mut found) = (library.target(), Vec::new());
    for Entry { source, document } in library.entries().iter().filter(|it| !it.source.our_company) {
        let is_own = speaks_for_target(target, source, &document.text);
        let sentences = (document.text.lines())
            .flat_map(|line| prose::sentences(line).into_iter().map(|span| span.of(line)));
        found.extend(sentences.filter_map(|sentence| {
            let words: Vec<_> = sentence.split(' ').take(LONGEST_SUBJECT + 1).collect();
            let subject = words[..words.iter().position(|word| VERBS.contains(word))?].join(" ");
            ((is_own && subject == "We") || names_target(target, &subject))
                .then(|| format!(" {} ", Vec::from_iter(prose::words(sentence)).join(" ")))
        }));
    }
    found
}
