//! The last resort for a private software company's size, when no source gives its revenue.

use briefwire_schemas::{Area, Calculation, Claim, Field, Finding, Topic};
use briefwire_text::prose;
use briefwire_text::quantity::{format_count, format_money};

use crate::record::Record;

/// A deliberately wide rule of thumb, in US dollars for each employee. The claim states it as an assumption.
const REVENUE_PER_EMPLOYEE: [f64; 2] = [100_000.0, 400_000.0];

pub fn revenue_from_headcount(record: &mut Record) {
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
    record.admit(vec![Finding { claim, facts: Vec::new(), detail: None }]);
}

/// The rule of thumb holds for no other kind of company.
fn is_private_software_firm(record: &Record) -> bool {
    if record.reports_publicly() {
        return false;
    }
    let others =
        [Area::Product, Area::Market].map(|it| Record::by_rule(record.library.clone(), it));
    let topics = [Topic::ProductOverview, Topic::CompanyProfile, Topic::PositioningStatement];
    let described = others.iter().flat_map(|other| topics.iter().flat_map(|it| other.about(*it)));
    let words: Vec<_> = described.flat_map(|finding| prose::words(&finding.claim.text)).collect();
    let says = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let is_funded = [Topic::FundingRounds, Topic::TotalRaised, Topic::KeyInvestors]
        .into_iter()
        .any(|topic| record.about(topic).next().is_some());
    let is_called_private = says(&["privately", "startup"])
        || words.windows(2).any(|pair| {
            pair[0] == "private" && ["company", "software"].contains(&pair[1].as_str())
        });
    says(&["software", "saas"])
        && (is_funded || is_called_private)
        && !says(&["listed", "nasdaq", "nyse"])
}
