//! Passages and search.

use briefwire_domain::{Source, SourceType};
use briefwire_evidence::{Library, Passage};
use briefwire_text::prose::estimate_tokens;

use crate::support::{entry, source, target};

fn search(documents: &[(Source, &str)], query: &str, budget: usize) -> Vec<Passage> {
    let entries = documents.iter().map(|(source, text)| entry(source.clone(), text)).collect();
    Library::new(target(), entries).search(&[query.to_owned()], budget)
}

#[test]
fn a_long_table_is_split_under_its_header_and_scale() {
    let rows: String = (0..90).map(|n| format!("\nDepot {n} | 1,{n:03} | 9{n}")).collect();
    let text =
        format!("# Acme sites\n\n(in thousands)\n\nSite | 2025 | 2024{rows}\nLisbon | 7 | 6");
    let found = search(&[(source(1, SourceType::Filing, ""), &text)], "Lisbon", 400);
    assert!(found[0].text.starts_with("# Acme sites\n(in thousands)\nSite | 2025 | 2024\n"));
    assert!(found[0].text.ends_with("Lisbon | 7 | 6") && !found[0].text.contains("Depot 1 "));
}

#[test]
fn others_come_last_and_namesakes_the_profile_and_reprints_are_left_out() {
    let news = |number, text| (source(number, SourceType::News, ""), text);
    let profile = Source { our_company: true, ..source(5, SourceType::Internal, "") };
    let documents = [
        news(1, "Globex raised funding."),
        news(2, "Acme Capital raised funding."),
        news(3, "Acme raised funding."),
        news(4, "Acme raised funding."),
        (profile, "We raised more funding than Acme."),
    ];
    let found = search(&documents, "funding", 1_000);
    assert_eq!(
        found.iter().map(|passage| passage.source.as_str()).collect::<Vec<_>>(),
        ["s3", "s1"]
    );
}

#[test]
fn newer_sources_come_first_and_the_budget_holds() {
    let text =
        |count| format!("Acme had {count} employees. {}", "They work in many places. ".repeat(12));
    let (old, new) = (text(500), text(900));
    let documents = [
        (source(1, SourceType::Filing, "2021-03-01"), old.as_str()),
        (source(2, SourceType::Filing, "2025-03-01"), new.as_str()),
    ];
    assert_eq!(search(&documents, "employees", 1_000).len(), 2);
    let found = search(&documents, "employees", 120);
    assert!(
        found.len() == 1 && found[0].text.contains("900") && estimate_tokens(&found[0].text) <= 120
    );
}

#[test]
fn a_statement_is_found_by_the_meaning_of_its_lines_and_boilerplate_comes_last() {
    let lines: String = [
        "Profit for the year",
        "Depreciation",
        "Receivables",
        "Payables",
        "Tax paid",
        "Dividends paid",
        "Purchases of property, plant and equipment",
    ]
    .iter()
    .zip(11..)
    .map(|(label, n)| format!("\n{label} | {n}0 | {n}5"))
    .collect();
    let text = format!(
        "# Acme annual report\n\n# Risk factors\n\nA strike in Lisbon may result in delays, and could harm us.\n\n\
         # Operations\n\nA strike in Lisbon closed our depot for nine days in the spring of the year.\n\n\
         # Consolidated statements of cash flows\n\n(in millions) | 2025 | 2024{lines}"
    );
    let documents = [(source(1, SourceType::Filing, ""), text.as_str())];
    for query in ["capex in FY2025", "What does the cash flow statement show?", "FCF"] {
        assert!(
            search(&documents, query, 1_000)[0].text.contains("plant and equipment | 170"),
            "{query}"
        );
    }
    let library = Library::new(target(), vec![entry(documents[0].0.clone(), &text)]);
    let first = library.look_up(&["capex".to_owned()], 1_000).remove(0);
    assert!(
        first.text.ends_with("2025 | 2024\nPurchases of property, plant and equipment | 170 | 175"),
        "{first:?}"
    );
    assert!(search(&documents, "Lisbon strike", 1_000)[0].text.contains("nine days"));
}

#[test]
fn an_article_that_dwells_on_the_target_is_searched_throughout() {
    let named =
        "Acme has had a remarkable year, by the account of nearly everybody who deals with it.";
    let text = format!(
        "A good year\n\n{named}\n\n{named}\n\n{named}\n\n# Staff\n\nThe firm doubled its Lisbon office.\n\n# Lisbon\n\nLearn more"
    );
    let found = search(&[(source(1, SourceType::News, ""), &text)], "Lisbon", 1_000);
    assert!(found.len() == 1 && found[0].text.ends_with("doubled its Lisbon office."));
}
