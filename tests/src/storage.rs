//! Deleting, expiring, and running out of room.

mod backups;
mod formats;
mod sharing;

use async_nats::jetstream::stream::Config;

use crate::support::script::competent;
use crate::support::{Cluster, ROLES, RUN, disputed, example_request, free_port, until};

const BLOBS: &str = "OBJ_BRIEFWIRE_BLOBS";
const KEPT: [&str; 8] = [
    "BRIEFWIRE_MEMOS",
    "BRIEFWIRE_LOG",
    "BRIEFWIRE_JOURNAL",
    "BRIEFWIRE_RESULTS",
    "BRIEFWIRE_PROGRESS",
    "BRIEFWIRE_TIMERS",
    "BRIEFWIRE_INDEX",
    BLOBS,
];

async fn reconfigure(cluster: &Cluster, stream: &str, change: impl FnOnce(&mut Config)) {
    let mut config = cluster.stream(stream).await.cached_info().config.clone();
    change(&mut config);
    cluster.jetstream().update_stream(config).await.unwrap();
}

#[tokio::test]
async fn a_deleted_run_leaves_nothing_and_its_id_is_free_at_once() {
    let (cluster, _) = Cluster::with_model(competent).await;
    let _workers = cluster.roles_but("publisher").await;
    let (home, mut done) = (&cluster.home, cluster.listen("briefwire.done.>").await);
    cluster.request(example_request()).await;
    until("the run", async || !cluster.log(RUN).await.is_empty()).await;
    home.run(&["delete", RUN]).await.refuses("briefwire cancel");
    let _publisher = cluster.role("publisher", &[]).await;
    done.next().await;
    cluster.idle().await;

    home.run(&["delete", RUN, "other"]).await.refuses("there is no run other");
    home.run(&["delete", RUN]).await.exits(0);

    for stream in KEPT {
        assert_eq!(cluster.stored(stream).await, 0, "{stream}");
    }
    cluster.request(example_request()).await;
    assert_eq!(done.next().await["status"], "delivered");
}

#[tokio::test]
async fn retention_deletes_runs_that_have_ended_and_keeps_one_that_waits() {
    let mut cluster = Cluster::new().await;
    cluster.home.run(&["runs", "--keep-runs", "30"]).await.refuses("like 90d");
    cluster.home.set("BRIEFWIRE_KEEP_RUNS", "2s");
    let _workers = cluster.roles(ROLES).await;
    let mut escalations = cluster.listen("briefwire.escalation.>").await;
    let mut done = cluster.listen("briefwire.done.>").await;
    cluster.request(disputed::request()).await;
    escalations.next().await;
    cluster.request(example_request()).await;
    done.next().await;

    until("the run to expire", async || cluster.log(RUN).await.is_empty()).await;

    let owners = cluster.bus().await.blobs_by_run().await.unwrap().into_keys();
    assert_eq!(Vec::from_iter(owners), [disputed::RUN.parse().unwrap()]);
    cluster.home.run(&["resolve", disputed::RUN, "proceed"]).await.exits(0);
    assert_eq!(done.next().await["status"], "delivered_with_caveat");
}

#[tokio::test]
async fn a_full_store_refuses_new_requests_and_keeps_accepted_ones() {
    let cluster = Cluster::new().await;
    let _workers = cluster.roles_but("analyst").await;
    let mut done = cluster.listen("briefwire.done.>").await;
    let mut progress = cluster.listen("briefwire.progress.analyst.>").await;
    cluster.request(example_request()).await;
    until("the research", async || cluster.log(RUN).await.len() == 2).await;
    let (home, blobs) = (&cluster.home, BLOBS);
    let used = cluster.stream(blobs).await.cached_info().state.bytes as i64;
    reconfigure(&cluster, blobs, |config| config.max_bytes = used + 100).await;
    let port = free_port();
    let _analyst = cluster.role("analyst", &["--metrics", &format!("127.0.0.1:{port}")]).await;
    let readiness = async || crate::monitoring::get(port, "/readyz").await;

    assert!(readiness().await.starts_with("HTTP/1.0 503"));
    home.brief(&[]).await.exits(1).complains("storage is full").complains("--keep-runs");
    // A plain client's request is accepted, and waits.
    cluster.request(disputed::request()).await;
    reconfigure(&cluster, "BRIEFWIRE_REQUESTS", |config| config.max_messages = 1).await;
    let refusal = cluster.client.request("briefwire.request.brief", "{}".into()).await.unwrap();
    assert!(String::from_utf8_lossy(&refusal.payload).contains("maximum messages exceeded"));
    // The analysts keep reporting while they wait for room.
    for _ in 0..20 {
        progress.next().await;
    }
    assert_eq!((cluster.log(RUN).await.len(), cluster.log(disputed::RUN).await.len()), (2, 0));

    reconfigure(&cluster, blobs, |config| config.max_bytes = -1).await;
    assert_eq!(done.next().await["status"], "delivered");
    assert!(readiness().await.starts_with("HTTP/1.0 200"));
    assert_eq!(home.incidents(RUN).await, [""; 0]);
    home.run(&["follow", disputed::RUN]).await.exits(4);
}

/// On a small file system of its own, in a user namespace.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn disk_that_is_full_refuses_a_brief_and_still_lets_runs_be_backed_up_and_deleted() {
    let script = r#"
        set -ex
        mkdir disk && mount -t tmpfs -o size=64m none disk
        run() { "$BRIEFWIRE" "$@" --offline --data-dir disk/data; }
        fill() { ! cat /dev/zero >> disk/filler; }
        for id in first second; do run brief Dunmarrick --sources "$SOURCES" --id $id --out $id; done
        fill; run backup runs.tar.gz
        fill; run delete first
        fill; run brief Dunmarrick --sources "$SOURCES" --id third 2> refusal || true
        rm disk/filler
        run export second --out kept && run verify kept
        run runs --json > runs"#;
    let home = crate::support::Home::new().await;
    home.shell_as_root(script).await.exits(0);
    assert!(home.read("refusal").contains("storage is full"), "{}", home.read("refusal"));
    let runs: Vec<briefwire_protocol::Tracking> = serde_json::from_str(&home.read("runs")).unwrap();
    assert_eq!(Vec::from_iter(runs.iter().map(|it| it.run_id.as_str())), ["second"]);
    let restored = home.run(&["restore", "runs.tar.gz", "--json"]).await.exits(0);
    assert_eq!(restored.json()["runs"], 2);
}
