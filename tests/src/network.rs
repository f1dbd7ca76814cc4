//! What holds for all outside services: the shared rate limit, `--offline`, and `doctor`.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use futures::future::join_all;
use serde_json::json;

use crate::support::{Cluster, Home, Seen, Services, items, traced_bundle};

const KEY: &str = "key-that-must-not-leak";

/// One fictional registrant, with no filings.
fn sec(seen: &Seen) -> Response {
    match seen.path() {
        "/files/company_tickers.json" => {
            Json(json!({"0": {"cik_str": 1, "ticker": "QLN", "title": "Quillon, Inc."}}))
                .into_response()
        }
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

#[tokio::test]
async fn four_replicas_together_stay_within_one_rate_limit() {
    let (server, mut cluster) = (Services::start(sec).await, Cluster::new().await);
    cluster.home.set("BRIEFWIRE_ENDPOINT_SEC", &server.url);
    cluster.home.set("BRIEFWIRE_RATE_LIMIT", "sec=4/s");
    cluster.home.set("BRIEFWIRE_CACHE_HOURS", "0");
    let _orchestrator = cluster.role("orchestrator", &[]).await;
    let contacts = [1, 2, 3, 4].map(|number| format!("replica-{number}@example.com"));
    let flags = contacts.each_ref().map(|contact| ["--concurrency", "1", "--contact", contact]);
    let _replicas = join_all(flags.iter().map(|flags| cluster.role("researcher", flags))).await;
    let mut outputs = cluster.listen("briefwire.output.researcher.>").await;

    let start = Instant::now();
    for _ in 0..8 {
        cluster.request(json!({"company_name": "Quillon"})).await;
    }
    for _ in 0..8 {
        outputs.next().await;
    }

    let seen = server.seen();
    let replicas: BTreeSet<_> = seen.iter().map(|it| it.headers["user-agent"].clone()).collect();
    assert!(seen.len() >= 24 && replicas.len() == 4, "{} by {replicas:?}", seen.len());
    // A slow machine only makes a request later, so this bound holds on any.
    for (request, earlier) in seen.iter().zip(0u32..) {
        let least = Duration::from_millis(250) * earlier.saturating_sub(1);
        let waited = request.at - start;
        assert!(waited >= least, "request {earlier} came after {waited:?}");
    }
}

#[tokio::test]
async fn offline_no_service_is_contacted_though_all_are_set_up() {
    // Whatever is not for loopback would go to this proxy.
    let (proxy, mut home) = (Services::start(sec).await, Home::new().await);
    for name in ["HTTPS_PROXY", "HTTP_PROXY", "BRIEFWIRE_PAGE_PROXY"] {
        home.set(name, &proxy.url);
    }
    for name in ["TAVILY_API_KEY", "BRAVE_API_KEY", "CRUNCHBASE_API_KEY"] {
        home.set(name, KEY);
    }
    home.brief(&["--website", "dunmarrick.example", "--out", "out"]).await.exits(0);
    home.run(&["doctor"]).await.exits(0);

    assert!(proxy.seen().is_empty(), "{:?}", proxy.seen());
    let gaps = format!("{:?}", traced_bundle(&home.path("out")).draft.gaps);
    for left_out in ["SEC EDGAR", "Wikidata", "Crunchbase", "Tavily", "GDELT", "dunmarrick.example"]
    {
        assert!(gaps.contains(left_out), "no {left_out} in {gaps}");
    }
}

#[tokio::test]
async fn doctor_says_what_answers_what_fails_and_what_to_set_next() {
    let server = Services::start(|seen| match seen.path() {
        "/search" => (StatusCode::UNAUTHORIZED, format!("{KEY} is not a key")).into_response(),
        _ => sec(seen),
    })
    .await;
    let mut home = Home::new().await;
    home.set("BRIEFWIRE_ENDPOINT_SEC", &server.url);
    let bare = home.run(&["doctor"]).await.exits(0).stdout;
    for words in ["answers at 127.0.0.1", "by --offline", "Set --model", "Set TAVILY_API_KEY"] {
        assert!(bare.contains(words), "no {words:?} in:\n{bare}");
    }

    home.set("BRIEFWIRE_ENDPOINT_TAVILY", &server.url);
    home.set("TAVILY_API_KEY", KEY);
    let finished = home.run(&["doctor", "--json", "--model", "anthropic/m"]).await.exits(1);
    let report = finished.json();
    let check = |name: &str| {
        let check = items(&report["checks"]).iter().find(|it| it["name"] == name).unwrap();
        format!("{} {}", check["state"].as_str().unwrap(), check["detail"].as_str().unwrap())
    };
    assert!(check("Broker").starts_with("ok") && check("SEC EDGAR").starts_with("ok"));
    assert!(check("Tavily").starts_with("failed") && check("Tavily").contains("TAVILY_API_KEY"));
    assert_eq!(check("anthropic/m"), "failed Anthropic is not set up; set ANTHROPIC_API_KEY");
    assert_eq!(check("Brave Search"), "not_set needs BRAVE_API_KEY");
    assert!(report["next"][0].as_str().unwrap().ends_with("anthropic/m, Tavily."));
    assert!(!finished.stdout.contains(KEY) && !finished.stderr.contains(KEY));
}
