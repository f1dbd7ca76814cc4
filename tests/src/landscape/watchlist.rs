//! The watchlist, on a site that a server on loopback plays.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use briefwire_bus::Bus;
use briefwire_protocol::{WatchId, Watched};
use chrono::{TimeDelta, Utc};
use serde_json::Value;

use super::pricing;
use crate::delivery::use_webhook;
use crate::support::{Cluster, Home, ModelServer, ROLES, Reply, Services, script, until};

const HOME: &str = "<!doctype html><html lang=en><title>Alder</title><nav><a href=/pricing>Pricing</a></nav>\
    <h1>Alder</h1><p>Alder makes scheduling software for field technicians. Alder was founded in 2017.</p>";

/// At a price of 0 its pricing page is down.
async fn site(price: Arc<AtomicU32>) -> Services {
    Services::start(move |seen| match (seen.path(), price.load(Ordering::SeqCst)) {
        ("/", _) => Html(HOME).into_response(),
        ("/pricing", price @ 1..) => Html(pricing("Alder", price)).into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    })
    .await
}

/// The site at a price of 45, which `home`'s programs may read and never cache.
pub async fn priced_site(home: &mut Home) -> (Arc<AtomicU32>, Services) {
    home.set("BRIEFWIRE_CACHE_HOURS", "0");
    home.set("BRIEFWIRE_ALLOW_PRIVATE", "127.0.0.1");
    let price = Arc::new(AtomicU32::new(45));
    (price.clone(), site(price).await)
}

async fn entry(bus: &Bus) -> (Watched, u64) {
    bus.watch(&WatchId::of(None, "Alder")).await.unwrap().unwrap()
}

/// The outcome of the check that is due or under way.
pub async fn outcome(bus: &Bus) -> String {
    until("the check to end", async || {
        let (watch, _) = entry(bus).await;
        watch.checking.is_none() && watch.next_due > Utc::now()
    })
    .await;
    entry(bus).await.0.last.unwrap().outcome
}

async fn make_due(bus: &Bus, ago: TimeDelta) {
    let (watch, revision) = entry(bus).await;
    assert!(
        bus.swap_watch(&Watched { next_due: Utc::now() - ago, ..watch }, revision).await.unwrap()
    );
}

pub async fn check_now(bus: &Bus) -> String {
    make_due(bus, TimeDelta::zero()).await;
    outcome(bus).await
}

#[tokio::test]
async fn only_a_material_change_is_sent_and_no_model_is_called_until_a_source_changes() {
    let mut cluster = Cluster::new().await;
    let (price, site) = priced_site(&mut cluster.home).await;
    let hooks = Services::start(|_| "ok".into_response()).await;
    let home = &mut cluster.home;
    use_webhook(home, &hooks);
    home.set("SLACK_WEBHOOK_URL", &format!("{}/slack", hooks.url));
    let model = ModelServer::start(home, |asked| match asked.schema.as_str() {
        "BriefVerdict" => Reply::Error(400),
        _ => script::competent(asked),
    })
    .await;
    let (_roles, bus) = (cluster.roles(ROLES).await, cluster.bus().await);
    cluster.home.run(&["watchlist", "add", "Alder", "--website", &site.url]).await.exits(0);
    assert!(outcome(&bus).await.starts_with("first brief"));

    let calls = model.calls("").len();
    let stored =
        async || (bus.all_runs().await.unwrap(), cluster.stored("OBJ_BRIEFWIRE_BLOBS").await);
    bus.tidy().await.unwrap();
    let before = stored().await;
    assert_eq!(check_now(&bus).await, "no source changed");
    price.store(0, Ordering::SeqCst);
    assert_eq!(check_now(&bus).await, "no source changed; could not check 1 of 2");
    assert!(calls > 0 && model.calls("").len() == calls && hooks.seen().is_empty());
    assert_eq!(stored().await, before, "a quiet check leaves nothing");

    price.store(55, Ordering::SeqCst);
    assert_eq!(check_now(&bus).await, "changes: 1, of which material: 1");
    until("both notices", async || hooks.seen().len() == 2).await;
    let body = |path| hooks.seen().into_iter().find(|it| it.path() == path).unwrap().body;
    let notice: Value = serde_json::from_str(&body("/hook")).unwrap();
    assert_eq!(
        [&notice["type"], &notice["company"], &notice["data"]["changes"][0]["matter"]],
        ["watch.changed", "Alder", "price"]
    );
    assert!(body("/slack").contains("Price of Team: $45 → $55") && model.calls("").len() > calls);
}

#[tokio::test]
async fn a_schedule_fires_once_among_replicas_and_once_after_downtime_and_keeps_its_baseline() {
    let (mut cluster, price) = (Cluster::new().await, Arc::new(AtomicU32::new(45)));
    cluster.home.set("BRIEFWIRE_ALLOW_PRIVATE", "127.0.0.1");
    let (site, bus) = (site(price.clone()).await, cluster.bus().await);
    let _workers = cluster.roles_but("orchestrator").await;
    let mut done = cluster.listen("briefwire.done.*").await;
    let mut orchestrators = Vec::new();
    for _ in 0..3 {
        orchestrators.push(cluster.role("orchestrator", &["--keep-runs", "1s"]).await);
    }
    cluster
        .home
        .run(&["watchlist", "add", "Alder", "--website", &site.url, "--every", "1h"])
        .await
        .exits(0);
    let first = done.next().await["run_id"].clone();
    outcome(&bus).await;
    tokio::time::sleep(Duration::from_secs(3)).await;
    assert_eq!(bus.all_runs().await.unwrap().len(), 1, "one run, which --keep-runs spares");
    for orchestrator in orchestrators {
        orchestrator.kill().await;
    }

    make_due(&bus, TimeDelta::minutes(5 * 60 + 20)).await;
    let _orchestrators = cluster.roles(["orchestrator"; 3]).await;
    assert_eq!(outcome(&bus).await, "no source changed");
    let (watch, _) = entry(&bus).await;
    assert_eq!(
        (bus.all_runs().await.unwrap().len(), watch.baseline.unwrap().as_str()),
        (1, first.as_str().unwrap())
    );
    assert!(
        (38..=40).contains(&(watch.next_due - Utc::now()).num_minutes()),
        "it keeps to its hour"
    );
}

#[tokio::test]
async fn a_spreadsheet_is_imported_and_the_list_outlives_a_backup() {
    let home = Home::new().await;
    home.write("list.csv", b"Rivals;;;\r\nCompetitor;Website;Frequency;Notes\r\nCaf\xe9, Inc.;cafe.example;Weekly;x\r\nBirch;;sometimes;\r\nCedar;;;\r\n;;;\r\n");
    let imported = home.run(&["watchlist", "import", "list.csv", "--every", "12h"]).await.exits(2);
    imported.complains("row 4: every").complains("ignored: notes");
    home.run(&["watchlist", "add", "cedar", "--every", "2d"]).await.exits(0);
    home.run(&["backup", "all.tar.gz"]).await.exits(0);
    home.run(&["restore", "all.tar.gz", "--data-dir", "new"]).await.exits(0);

    let list = async || {
        let all: Vec<Watched> = serde_json::from_value(
            home.run(&["watchlist", "list", "--json", "--data-dir", "new"]).await.json(),
        )
        .unwrap();
        Vec::from_iter(all.iter().map(|it| format!("{} {}", it.company(), it.every)))
    };
    assert_eq!(list().await, ["Café, Inc. 1w", "cedar 2d"]);
    home.run(&["watchlist", "remove", "CAFÉ", "--data-dir", "new"]).await.exits(0);
    assert_eq!(list().await, ["cedar 2d"]);
}
