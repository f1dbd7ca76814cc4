//! A model's follow-up searches, and what becomes of their pages.

use std::time::Duration;

use axum::Json;
use axum::response::IntoResponse;
use briefwire_protocol::Report;
use serde_json::{Value, json};

use super::web::{self, ABOUT, FUNDING, Web, article, query, result, source};
use crate::support::script::{competent, judgement, nothing_new};
use crate::support::{Asked, Cluster, Home, ModelServer, Reply, Seen, Services, example, until};

const QUOTE: &str = "Dunmarrick suffered an outage that stopped dispatching for a whole day.";
const FINDING: &str = "An outage at Dunmarrick stopped dispatching for a whole day.";
const SENT: &str = "Dunmarrick outage dispatching";

/// "Priority" is a word that only the reader's profile has.
fn sentiment(asked: &Asked) -> Value {
    match (asked.earlier, asked.user.rsplit_once(QUOTE)) {
        (0, _) => {
            let searches =
                ["Dunmarrick outage dispatching priority site:thief.example", "refunds", "fines"];
            json!({"findings": [], "not_found": [], "searches": searches})
        }
        (1, Some((before, _))) => {
            let passage = before.rsplit("\n[").next().unwrap().split(']').next().unwrap();
            let evidence = [json!({"passage": passage, "quote": QUOTE})];
            json!({"findings": [{"topic": "red_flags", "kind": "fact", "evidence": evidence, "text": FINDING}]})
        }
        _ => nothing_new(),
    }
}

#[tokio::test]
async fn a_models_follow_up_is_bounded_and_its_page_survives_a_revision() {
    let mut home = Home::new().await;
    let body = format!("{QUOTE}</p><p>See dunmarrick.example for its status.");
    let page = move |_: &Seen| article("Press release", Some("2026-08-03"), &body);
    let press = Services::start(page).await;
    let address = format!("{}/outage", press.url);
    let search = Services::start(move |seen: &Seen| {
        let found = match query(seen).as_str() {
            SENT => vec![result(&address, "A bad day", "It went down.")],
            // The gate sends the analyst back to a kind of source that the brief does not use.
            other if other.contains("user reviews") => {
                vec![result("https://shop.example/reviews", "Dunmarrick", "On dunmarrick.example")]
            }
            _ => Vec::new(),
        };
        Json(json!({"results": found})).into_response()
    })
    .await;
    web::use_search(&mut home, &search);
    let model = ModelServer::start(&mut home, |asked| match asked.schema.as_str() {
        "SentimentFindings" => Reply::Json(sentiment(asked)),
        "BriefJudgement" if asked.earlier == 0 => Reply::Json(judgement(4, 9, 9)),
        _ => competent(asked),
    })
    .await;
    for name in ["annual-report-2025.html", "results-2026-q2.md", "pricing.html"] {
        home.write(
            &format!("given/{name}"),
            std::fs::read(example("dunmarrick").join(name)).unwrap(),
        );
    }
    let profile = example("our-company.md");
    let given =
        ["brief", "Dunmarrick", "--sources", "given", "--our-company", profile.to_str().unwrap()];
    home.run(&[&given[..], &["--out", "out", "--max-follow-up-searches", "1"]].concat())
        .await
        .exits(0);

    let queries: Vec<String> = search.seen().iter().map(query).collect();
    assert!(queries.iter().any(|query| query == SENT), "{queries:?}");
    assert!(!queries.concat().contains("refunds") && !queries.concat().contains("thief"));
    let calls = model.calls("SentimentFindings");
    assert!(calls.last().unwrap().user.contains("The quality gate sent"), "it was revised");

    let found: Report = home.verified("brief.json").await;
    let claim = found.draft.claims.iter().find(|claim| claim.text == FINDING).unwrap();
    assert_eq!(claim.evidence[0].source, source(&found, "/outage").unwrap().id);
    assert_eq!(press.seen().iter().filter(|seen| seen.target == "/outage").count(), 1);
}

#[tokio::test]
async fn a_task_that_is_taken_over_repeats_no_search_and_no_fetch() {
    let mut cluster = Cluster::new().await;
    let web = Web::start(&mut cluster.home).await;
    // So that only the journal can answer.
    cluster.home.set("BRIEFWIRE_CACHE_HOURS", "0");
    cluster.home.set("BRIEFWIRE_MAX_FOLLOW_UP_SEARCHES", "0");
    let model = ModelServer::start(&mut cluster.home, |asked| match asked.schema.as_str() {
        "FinancialFindings" if asked.earlier == 0 => Reply::After(Duration::MAX, nothing_new()),
        _ => Reply::Json(nothing_new()),
    })
    .await;
    let _others = cluster.roles(["orchestrator", "researcher"]).await;
    let first = cluster.role("analyst", &["--shutdown-grace-seconds", "1"]).await;
    let mut reconciling = cluster.listen("briefwire.task.synthesis.reconcile").await;
    let documents = [json!({"name": "about.md", "text": ABOUT})];
    cluster.request(json!({"company_name": "Tarnwick", "documents": documents})).await;
    until("the model to be asked", async || !model.calls("FinancialFindings").is_empty()).await;
    let counts = || {
        let fetches = web.press.seen().into_iter().filter(|seen| seen.target == "/funding");
        (web.queries().iter().filter(|query| query.contains("funding")).count(), fetches.count())
    };
    let before = counts();

    first.stop().await;
    let _second = cluster.role("analyst", &[]).await;
    reconciling.next().await;

    let calls = model.calls("FinancialFindings");
    assert!(calls[0].user == calls[1].user && calls[1].user.contains(FUNDING));
    assert_eq!(counts(), before);
}
