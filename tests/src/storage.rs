//! Deleting, expiring, backing up, running out of room, and opening what earlier versions stored.

use std::path::Path;

use async_nats::jetstream::stream::Config;
use briefwire_schemas::{RunId, SCHEMA_VERSION};
use serde_json::json;

use crate::support::script::competent;
use crate::support::{
    Cluster, Home, ModelServer, ROLES, RUN, disputed, example, example_request, traced_bundle,
    until,
};

const KEPT: [&str; 6] = [
    "BRIEFWIRE_LOG",
    "BRIEFWIRE_JOURNAL",
    "BRIEFWIRE_RESULTS",
    "BRIEFWIRE_PROGRESS",
    "BRIEFWIRE_TIMERS",
    "OBJ_BRIEFWIRE_BLOBS",
];

async fn reconfigure(cluster: &Cluster, stream: &str, change: impl FnOnce(&mut Config)) {
    let mut config = cluster.stream(stream).await.cached_info().config.clone();
    change(&mut config);
    cluster.jetstream().update_stream(config).await.unwrap();
}

#[tokio::test]
async fn a_deleted_run_leaves_nothing_and_its_id_is_free_at_once() {
    let mut cluster = Cluster::new().await;
    ModelServer::start(&mut cluster.home, competent).await;
    let _workers = cluster.roles_but("publisher").await;
    let (home, mut done) = (&cluster.home, cluster.listen("briefwire.done.>").await);
    cluster.request(example_request()).await;
    until("the run", async || !cluster.log(RUN).await.is_empty()).await;
    home.run(&["delete", RUN]).await.exits(2).complains("briefwire cancel");
    let _publisher = cluster.role("publisher", &[]).await;
    done.next().await;
    cluster.idle().await;

    home.run(&["delete", RUN, "other"]).await.exits(2).complains("there is no run other");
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
    cluster.home.run(&["runs", "--keep-runs", "30"]).await.exits(2).complains("like 90d");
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
async fn an_old_upload_expires_but_not_a_newer_one_or_a_runs_copy() {
    let cluster = Cluster::new().await;
    let _orchestrator = cluster.role("orchestrator", &[]).await;
    let bus = cluster.bus().await;
    let (shelf, run) = (RunId::of_uploads(Some("ann")), RunId::for_request(RUN));
    bus.put_bytes(&run, b"old").await.unwrap();
    let old = bus.put_bytes(&shelf, b"old").await.unwrap();
    let new = bus.put_bytes(&shelf, b"new").await.unwrap();

    let limit = bus.blob_stored_at(&shelf, &new.sha256).await.unwrap().unwrap();
    bus.remove_uploads_before(limit).await.unwrap();

    assert_eq!(bus.blobs_by_run().await.unwrap()[&shelf], [new.sha256]);
    assert_eq!(bus.get_bytes(&run, &old).await.unwrap(), b"old");
}

#[tokio::test]
async fn a_full_store_refuses_new_requests_and_keeps_accepted_ones() {
    let cluster = Cluster::new().await;
    let _workers = cluster.roles_but("analyst").await;
    let mut done = cluster.listen("briefwire.done.>").await;
    let mut progress = cluster.listen("briefwire.progress.analyst.>").await;
    cluster.request(example_request()).await;
    until("the research", async || cluster.log(RUN).await.len() == 2).await;
    let (home, blobs) = (&cluster.home, "OBJ_BRIEFWIRE_BLOBS");
    let used = cluster.stream(blobs).await.cached_info().state.bytes as i64;
    reconfigure(&cluster, blobs, |config| config.max_bytes = used + 100).await;
    let _analyst = cluster.role("analyst", &[]).await;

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
    assert_eq!(home.incidents(RUN).await, [""; 0]);
    home.run(&["follow", disputed::RUN]).await.exits(4);
}

#[tokio::test]
async fn a_backup_taken_in_the_middle_of_a_run_goes_on_elsewhere_and_repeats_no_call() {
    let mut cluster = Cluster::new().await;
    let model = ModelServer::start(&mut cluster.home, competent).await;
    let workers = cluster.roles_but("quality-gate").await;
    let mut scoring = cluster.listen("briefwire.task.quality-gate.>").await;
    cluster.request(example_request()).await;
    scoring.next().await;
    let file = cluster.home.path("runs.tar.gz");
    let file = file.to_str().unwrap();
    assert_eq!(cluster.home.run(&["backup", file, "--json"]).await.exits(0).json()["runs"], 1);
    drop((workers, model));

    let mut home = Home::new().await;
    let model = ModelServer::start(&mut home, competent).await;
    let whole = std::fs::read(file).unwrap();
    home.write("cut.tar.gz", &whole[..whole.len() - 30]);
    home.run(&["restore", "cut.tar.gz"]).await.exits(2).complains("cannot be restored");
    assert_eq!(home.run(&["runs", "--json"]).await.json(), json!([]));
    for restored in [1, 0] {
        assert_eq!(home.run(&["restore", file, "--json"]).await.exits(0).json()["runs"], restored);
    }
    home.run(&["follow", RUN, "--strict"]).await.exits(0);
    home.run(&["replay", RUN]).await.exits(0);
    assert!(model.calls("").iter().all(|call| call.schema == "BriefJudgement"));

    let other = Home::new().await;
    other.brief(&["--id", RUN]).await.exits(0);
    other.run(&["restore", file]).await.exits(1).complains("another log for run");
    other.run(&["replay", RUN]).await.exits(0);
}

#[tokio::test]
async fn a_store_of_a_newer_format_is_refused() {
    let cluster = Cluster::new().await;
    cluster.bus().await;
    let newer = (SCHEMA_VERSION + 1).to_string();
    reconfigure(&cluster, "BRIEFWIRE_LOG", |it| {
        drop(it.metadata.insert("briefwire.format".into(), newer))
    })
    .await;
    cluster.home.run(&["runs"]).await.exits(2).complains("upgrade Briefwire");
}

fn sample(format: u32) -> String {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("stored/format-{format}.tar.gz"));
    file.to_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_stored_sample_of_every_format_opens_whole() {
    for format in 1..=SCHEMA_VERSION {
        let home = Home::new().await;
        home.run(&["restore", &sample(format)]).await.exits(0);
        assert_eq!(home.run(&["dead-letters", "--json"]).await.json()[0]["body"], "garbage");

        assert_eq!(home.incidents(RUN).await, [""; 0]);
        home.run(&["export", RUN, "--out", "finished"]).await.exits(0);
        home.run(&["verify", "finished"]).await.exits(0);
        let finished = traced_bundle(&home.path("finished"));
        assert_eq!((finished.schema_version, finished.usage.model_calls > 0), (format, true));
        home.run(&["replay", RUN, "--from", "reconcile", "--model", "none"]).await.exits(0);

        home.run(&["resolve", disputed::RUN, "choose", "1"]).await.exits(0);
        home.run(&["follow", disputed::RUN]).await.exits(0);
        home.run(&["follow", "queued"]).await.exits(0);
    }
}

#[tokio::test]
#[ignore = "writes the sample of a new format, which is never changed once it is released"]
async fn write_the_sample_of_this_format() {
    let mut cluster = Cluster::new().await;
    ModelServer::start(&mut cluster.home, competent).await;
    let workers = cluster.roles(ROLES).await;
    let mut request = disputed::request();
    request["model"] = "none".into();
    cluster.request(&request).await;
    cluster.home.run(&["submit", example("request.json").to_str().unwrap()]).await.exits(0);
    cluster.home.run(&["follow", RUN]).await.exits(0);
    cluster.home.run(&["follow", disputed::RUN]).await.exits(4);
    cluster.publish("briefwire.task.analyst.team", "garbage").await;
    cluster.idle().await;
    drop(workers);
    (request["request_id"], request["on_escalation"]) = ("queued".into(), "proceed".into());
    cluster.request(request).await;
    cluster.home.run(&["backup", &sample(SCHEMA_VERSION)]).await.exits(0);
}
