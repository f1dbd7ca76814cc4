//! On real documents.

use std::path::PathBuf;

use serde_json::Value;

use super::bundle;
use crate::support::Home;

fn corpus() -> PathBuf {
    PathBuf::from(std::env::var_os("BRIEFWIRE_TEST_DATA").unwrap()).join("corpus")
}

#[tokio::test]
#[ignore = "needs corpus/ under BRIEFWIRE_TEST_DATA"]
async fn three_real_companies_give_a_landscape_that_verifies() {
    let home = Home::new().await;
    home.run(&[
        "landscape",
        "Salesforce",
        "Microsoft",
        "Notion",
        "--sources",
        corpus().to_str().unwrap(),
        "--out",
        "out",
        "--strict",
    ])
    .await
    .exits(0);
    assert!(bundle(&home).await.report.draft.comparison.iter().all(|row| row.cells.len() >= 5));
}

#[tokio::test]
#[ignore = "needs corpus/salesforce under BRIEFWIRE_TEST_DATA"]
async fn later_documents_show_a_new_price_and_a_new_finance_chief() {
    let (home, all) = (Home::new().await, corpus().join("salesforce"));
    let mut listed: Vec<Value> =
        serde_json::from_slice(&std::fs::read(all.join("sources.json")).unwrap()).unwrap();
    listed.retain(|it| it["published"].as_str().is_some_and(|date| date < "2024"));
    for file in listed.iter().map(|it| it["file"].as_str().unwrap()) {
        home.write(&format!("old/{file}"), std::fs::read(all.join(file)).unwrap());
    }
    home.write("old/sources.json", Value::from(listed).to_string());
    for (id, sources) in [("old", "old"), ("again", "old"), ("all", all.to_str().unwrap())] {
        home.run(&["brief", "Salesforce", "--sources", sources, "--id", id]).await.exits(0);
    }
    let text = home.run(&["diff", "old", "all"]).await.exits(0).stdout;
    for wanted in ["Enterprise: $150 → $165", "Finance chief: Amy Weaver → Robin Washington"] {
        assert!(text.contains(wanted), "{text}");
    }
    assert_eq!(
        home.run(&["diff", "old", "again"]).await.stdout,
        "No change from run old to run again.\n"
    );
}
