//! Fictional companies' documents in the forms that real ones use, each a file of `tests/companies`.
//!
//! A file has the name asked for, then labels, then each document after a line `=== name`. A label
//! is `+` (must be stated) or `~` (true, but may be missed), a field, a value, and perhaps a fiscal
//! period or `old` (must not be current). A headline fact that no label covers is wrong.

use briefwire_domain::{Fact, FactValue, Field, SourceType};
use briefwire_evidence::reconcile;

const HEADLINES: [Field; 11] = [
    Field::Revenue,
    Field::NetIncome,
    Field::Employees,
    Field::Ceo,
    Field::Cfo,
    Field::Founded,
    Field::Headquarters,
    Field::Valuation,
    Field::TotalFunding,
    Field::FundingRound,
    Field::Price,
];

fn facts(name: &str, documents: &[&str]) -> Vec<Fact> {
    let read = |(document, number): (&&str, usize)| {
        let (file, content) = document.split_once('\n').expect("a document follows its name");
        let mut entry = crate::entry(number, &(file, SourceType::News, "", content));
        entry.source.source_type = entry.document.source_type;
        entry.source.published = entry.document.published;
        entry
    };
    let library = crate::library_on(name, documents.iter().zip(1..).map(read).collect());
    let sources: Vec<_> = library.entries().iter().map(|entry| entry.source.clone()).collect();
    let (admitted, _) = library.checker().admit(crate::findings(&library));
    reconcile(admitted, &sources).0.into_iter().flat_map(|finding| finding.facts).collect()
}

fn covers(label: &str, fact: &Fact) -> bool {
    let (field, rest) = label[2..].split_once(' ').expect("a label has a field and a value");
    let (value, is_timely) = match rest.rsplit_once(' ') {
        Some((value, "old")) => (value, !fact.current),
        Some((value, period)) if period.starts_with("FY") => {
            (value, fact.period.as_deref() == Some(period))
        }
        _ => (rest, true),
    };
    let slack = if fact.field == Field::Founded { 0.0 } else { 0.005 };
    let is_same = match &fact.value {
        FactValue::Number(n) => {
            value.parse().is_ok_and(|value: f64| (value - n).abs() <= slack * n.abs())
        }
        FactValue::Text(text) => text.to_lowercase().contains(&value.to_lowercase()),
    };
    serde_json::json!(fact.field) == field && is_same && is_timely
}

/// What is missed or wrong in one case.
fn faults(case: &str) -> Vec<String> {
    let parts: Vec<&str> = case.split("\n=== ").collect();
    let (name, labels) = parts[0].split_once('\n').expect("labels follow the name");
    let facts = facts(name, &parts[1..]);
    let missed = labels
        .lines()
        .filter(|label| label.starts_with('+') && !facts.iter().any(|fact| covers(label, fact)))
        .map(|label| format!("{name}: missed {label}"));
    let wrong = facts
        .iter()
        .filter(|fact| {
            HEADLINES.contains(&fact.field) && !labels.lines().any(|label| covers(label, fact))
        })
        .map(|fact| format!("{name}: wrong {fact:?}"));
    missed.chain(wrong).collect()
}

#[test]
fn each_company_has_its_labelled_facts_and_no_other_headline() {
    let folder =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/companies")).unwrap();
    let cases: Vec<String> =
        folder.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert!(!cases.is_empty());
    assert_eq!(cases.iter().flat_map(|case| faults(case)).collect::<Vec<_>>(), [""; 0]);
}
