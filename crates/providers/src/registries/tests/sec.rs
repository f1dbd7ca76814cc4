use std::sync::Arc;

use serde_json::json;

use crate::registries::Sec;
use crate::testing::{Mock, live_caller, reply, settings};
use crate::{Caller, ErrorKind, Network, NetworkSettings, Service};

const TABLE: &str = r#"{"10":{"cik_str":8,"ticker":"TRN","title":"TARN CORP /DE/"},
    "2":{"cik_str":7,"ticker":"QLN","title":"Quillon, Inc."}}"#;
const REFUSAL: &str = "<html><title>SEC.gov | Request Rate Threshold Exceeded</title></html>";

fn client(mock: &Mock) -> Sec {
    Sec::new(&mock.caller(Service::Sec)).unwrap()
}

#[tokio::test]
async fn the_ticker_table_keeps_its_order() {
    let mock = Mock::start(|_| reply(200, TABLE)).await;
    let table = client(&mock).registrants().await.unwrap();
    assert_eq!(table.iter().map(|row| row.cik).collect::<Vec<_>>(), [7, 8]);
    assert_eq!(mock.seen()[0].target, "/files/company_tickers.json");
}

#[tokio::test]
async fn a_filing_on_an_older_page_leads_to_its_exhibit_under_the_public_address() {
    let mock = Mock::start(|seen| match seen.target.as_str() {
        "/submissions/CIK0000000007.json" => {
            let files = json!([{"name": "b.json", "filingTo": "2009-01-01"},
                {"name": "a.json", "filingTo": "2020-01-01"}]);
            reply(200, json!({"name": "Quillon", "website": "", "filings": {"files": files}}))
        }
        "/submissions/a.json" => reply(
            200,
            json!({"accessionNumber": ["7-19-1", "7-19-2"], "form": ["8-K", "4"],
                "filingDate": ["2019-05-02", "2019-05-03"], "reportDate": ["", null],
                "items": ["2.02,9.01"], "primaryDocument": ["form.htm", ""]}),
        ),
        "/Archives/edgar/data/7/7191/7-19-1-index.htm" => reply(
            200,
            r#"<table><tr><td>1</td><td>8-K</td><td><a href="/ix?doc=/x/form.htm">form.htm</a></td><td>8-K</td></tr>
            <tr><td>2</td><td>EX-99.9</td><td><a href="/x/q1.htm">q1.htm</a></td><td scope="row">EX-99.1</td></tr></table>"#,
        ),
        "/Archives/edgar/data/7/7191/q1.htm" => reply(200, "Results"),
        _ => reply(404, ""),
    })
    .await;
    let sec = client(&mock);
    let record = sec.submissions(7).await.unwrap().unwrap();
    assert!(record.filings.is_empty() && record.websites.is_empty());
    assert_eq!(record.file.url, "https://data.sec.gov/submissions/CIK0000000007.json");
    let [filing] = &sec.older_filings(&record.older[0]).await.unwrap()[..] else { panic!() };
    assert_eq!(filing.items, ["2.02", "9.01"]);
    let [exhibit] = &sec.exhibits(7, filing).await.unwrap().unwrap()[..] else { panic!() };
    assert_eq!(exhibit.number, "99.1");
    let file = sec.document(7, filing, &exhibit.document).await.unwrap().unwrap();
    assert_eq!(file.url, "https://www.sec.gov/Archives/edgar/data/7/7191/q1.htm");
    assert_eq!(file.bytes, b"Results");
}

#[tokio::test]
async fn company_facts_are_dated_by_their_newest_filing_and_may_not_exist() {
    let mock = Mock::start(|seen| match seen.earlier {
        0 => reply(
            200,
            r#"{"entityName":"Quillon","facts":{"a":[{"filed": "2025-03-01"},{"filed":"2024-03-01"}]}}"#,
        ),
        1 => reply(200, "{}"),
        _ => reply(404, "<Error><Code>NoSuchKey</Code></Error>"),
    })
    .await;
    let sec = client(&mock);
    assert_eq!(sec.company_facts(7).await.unwrap().unwrap().last_filed, "2025-03-01".parse().ok());
    assert!(sec.company_facts(8).await.unwrap().is_none());
    assert!(sec.company_facts(9).await.unwrap().is_none());
    assert!(sec.submissions(9).await.unwrap().is_none());
}

#[tokio::test]
async fn a_throttle_is_waited_out_under_any_status() {
    let mock = Mock::start(|seen| match [403, 200, 429, 403].get(seen.earlier) {
        Some(status) => reply(*status, REFUSAL),
        None => reply(200, TABLE),
    })
    .await;
    let settings = NetworkSettings { contact: Some("ops@reader.example".into()), ..settings() };
    let network = Network::new(settings, [(Service::Sec.endpoint_variable(), mock.url.clone())]);
    let sec = Sec::new(&Caller::alone(Arc::new(network))).unwrap();
    assert_eq!(sec.registrants().await.unwrap().len(), 2);
    assert!(mock.seen()[0].headers["user-agent"].to_str().unwrap().contains("ops@reader.example"));
}

#[tokio::test]
async fn a_lasting_refusal_without_a_contact_asks_for_one() {
    let mock = Mock::start(|_| reply(403, REFUSAL)).await;
    for error in [client(&mock).registrants().await.err(), client(&mock).probe().await.err()] {
        let error = error.unwrap();
        assert_eq!(error.kind, ErrorKind::Unauthorised);
        assert!(error.message.contains("--contact"), "{error}");
    }
}

#[tokio::test]
async fn a_page_in_place_of_data_is_malformed() {
    let mock = Mock::start(|_| reply(200, "<html>Maintenance</html>")).await;
    assert_eq!(client(&mock).registrants().await.unwrap_err().kind, ErrorKind::Malformed);
    assert_eq!(client(&mock).company_facts(7).await.unwrap_err().kind, ErrorKind::Malformed);
}

#[tokio::test]
#[ignore = "needs a network and BRIEFWIRE_CONTACT"]
async fn live_sec() {
    let sec = Sec::new(&live_caller()).unwrap();
    let cik = sec.registrants().await.unwrap()[0].cik;
    assert!(sec.company_facts(cik).await.unwrap().unwrap().last_filed.is_some());
    let filings = sec.submissions(cik).await.unwrap().unwrap().filings;
    let results = filings.iter().find(|it| it.items.contains(&"2.02".to_owned())).unwrap();
    let exhibits = sec.exhibits(cik, results).await.unwrap().unwrap();
    let release = exhibits.iter().find(|exhibit| exhibit.number.starts_with("99")).unwrap();
    assert!(sec.document(cik, results, &release.document).await.unwrap().is_some());
}
