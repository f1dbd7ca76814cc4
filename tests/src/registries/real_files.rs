//! The SEC's real ticker table and one real file of company facts. Nothing else is served.

use std::path::PathBuf;
use std::process::Command;

use briefwire_domain::Field;

use super::{brief, facts, found, home_with};
use crate::support::{Services, assert_gap};

#[tokio::test]
#[ignore = "needs the SEC's files in $BRIEFWIRE_TEST_DATA/formats"]
async fn snowflake_has_each_years_results_and_compass_asks() {
    let folder = PathBuf::from(std::env::var("BRIEFWIRE_TEST_DATA").unwrap()).join("formats");
    let table = std::fs::read_to_string(folder.join("company_tickers.json")).unwrap();
    let packed = folder.join("snowflake-companyfacts.json.gz");
    let unpacked = Command::new("gzip").arg("-dc").arg(packed).output().unwrap().stdout;
    let file: serde_json::Value = serde_json::from_slice(&unpacked).unwrap();
    let text = String::from_utf8(unpacked).unwrap();
    let server = Services::start(move |seen| match seen.path() {
        "/files/company_tickers.json" => found(Some(&table)),
        "/api/xbrl/companyfacts/CIK0001640147.json" => found(Some(&text)),
        _ => found(None::<&str>),
    })
    .await;
    let home = home_with(&server, &["SEC"]).await;
    home.run(&["brief", "Compass"]).await.exits(4).says("COMPASS Pathways");

    for arguments in [&["Snowflake", "--ticker", "SNOW"][..], &["Snowflake"]] {
        let brief = brief(&home, arguments).await;
        assert_gap(&brief, "No annual report");
        for (field, concept) in [
            (Field::Revenue, "RevenueFromContractWithCustomerExcludingAssessedTax"),
            (Field::NetIncome, "NetIncomeLoss"),
        ] {
            let filed = file["facts"]["us-gaap"][concept]["units"]["USD"].as_array().unwrap();
            let years = filed.iter().filter_map(|fact| {
                fact["start"].as_str()?.strip_suffix("-02-01")?;
                Some(format!("{}@FY{}", fact["val"], fact["end"].as_str()?.strip_suffix("-01-31")?))
            });
            let mut years: Vec<String> = years.collect();
            years.sort();
            years.dedup();
            let mut stated = facts(&brief, field);
            stated.retain(|fact| !fact.contains('Q'));
            assert_eq!((years.len(), &stated), (7, &years));
        }
    }
}
