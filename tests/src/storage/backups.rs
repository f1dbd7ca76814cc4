//! A restored system is the same system.

use serde_json::{Value, json};

use super::BLOBS;
use crate::delivery::{receiver, use_webhook, verified};
use crate::support::script::competent;
use crate::support::{Cluster, Home, ROLES, RUN, disputed, example_request, until};

#[tokio::test]
async fn a_backup_taken_in_the_middle_of_a_run_goes_on_elsewhere_and_repeats_no_call() {
    let (cluster, model) = Cluster::with_model(competent).await;
    let workers = cluster.roles_but("quality-gate").await;
    let mut scoring = cluster.listen("briefwire.task.quality-gate.>").await;
    cluster.request(example_request()).await;
    scoring.next().await;
    let file = cluster.home.path("runs.tar.gz");
    let file = file.to_str().unwrap();
    assert_eq!(cluster.home.run(&["backup", file, "--json"]).await.exits(0).json()["runs"], 1);
    drop((workers, model));

    let (home, model) = Home::with_model(competent).await;
    let whole = std::fs::read(file).unwrap();
    home.write("cut.tar.gz", &whole[..whole.len() - 30]);
    home.run(&["restore", "cut.tar.gz"]).await.refuses("cannot be restored");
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

async fn run_to_its_end(cluster: &Cluster, id: &str) {
    let mut request = example_request();
    request["request_id"] = id.into();
    cluster.request(request).await;
    until("the run", async || cluster.bus().await.has_ended(&id.parse().unwrap()).await.unwrap())
        .await;
}

async fn listed(home: &Home, what: &[&str]) -> Value {
    home.run(&[what, &["--json"]].concat()).await.exits(0).json()
}

#[tokio::test]
async fn a_restore_keeps_order_tokens_and_sharing_and_announces_nothing_again() {
    let old = Cluster::new().await;
    let _workers = old.roles(ROLES).await;
    // Neither the ids nor the requests are in the order in which the runs were last active.
    old.request(disputed::request()).await;
    old.home.run(&["follow", disputed::RUN]).await.exits(4);
    for id in ["z", "a"] {
        run_to_its_end(&old, id).await;
    }
    old.home.run(&["cancel", disputed::RUN]).await.exits(0);
    old.home.run(&["token", "create", "ann"]).await.exits(0);
    let file = old.home.path("all.tar.gz");
    old.home.run(&["backup", file.to_str().unwrap()]).await.exits(0);

    let mut new = Cluster::new().await;
    let hooks = receiver(&[]).await;
    use_webhook(&mut new.home, &hooks);
    let _workers = new.roles(ROLES).await;
    new.home.run(&["restore", file.to_str().unwrap()]).await.exits(0);

    let runs = listed(&new.home, &["runs"]).await;
    let ids = Vec::from_iter(runs.as_array().unwrap().iter().map(|it| it["run_id"].clone()));
    assert_eq!(ids, [disputed::RUN, "a", "z"]);
    for what in [&["runs"][..], &["token", "list"]] {
        assert_eq!(listed(&new.home, what).await, listed(&old.home, what).await);
    }
    let bytes = async |it: &Cluster| it.stream(BLOBS).await.cached_info().state.bytes;
    assert!(bytes(&new).await <= bytes(&old).await * 101 / 100);
    new.home.run(&["token", "revoke", "ann"]).await.exits(0);
    new.home.run(&["restore", file.to_str().unwrap()]).await.exits(0);
    assert_eq!(listed(&new.home, &["token", "list"]).await, json!([]));
    run_to_its_end(&new, "later").await;
    until("its notice", async || !hooks.seen().is_empty()).await;
    assert!(hooks.seen().iter().all(|notice| notice.body.contains("later")));
}

#[tokio::test]
async fn a_notice_that_had_not_arrived_is_sent_after_a_restore_and_no_other_is() {
    let (mut old, mut new) = (Cluster::new().await, Cluster::new().await);
    let (failing, working) =
        (receiver(&[200, 503, 503, 503, 503, 503, 503]).await, receiver(&[]).await);
    use_webhook(&mut old.home, &failing);
    use_webhook(&mut new.home, &working);
    let _workers = old.roles(ROLES).await;
    for (id, requests) in [("told", 1), ("untold", 2)] {
        run_to_its_end(&old, id).await;
        until("its notice", async || failing.seen().len() >= requests).await;
    }
    let file = old.home.path("all.tar.gz");
    old.home.run(&["backup", file.to_str().unwrap()]).await.exits(0);

    for _ in 0..2 {
        new.home.run(&["restore", file.to_str().unwrap()]).await.exits(0);
    }
    let _workers = new.roles(ROLES).await;
    run_to_its_end(&new, "later").await;
    until("both notices", async || working.seen().len() >= 2).await;
    let runs = working.seen().into_iter().map(|it| verified(&it)["data"]["run_id"].clone());
    assert_eq!(Vec::from_iter(runs), ["untold", "later"]);
    assert_eq!(working.seen()[0].headers["webhook-id"], failing.seen()[1].headers["webhook-id"]);
}

#[tokio::test]
async fn a_restored_run_keeps_its_age_and_a_request_without_an_id_stays_one_run() {
    let old = Cluster::new().await;
    let workers = old.roles(ROLES).await;
    run_to_its_end(&old, "aged").await;
    let ended = std::time::Instant::now();
    drop(workers);
    let mut request = example_request();
    request.as_object_mut().unwrap().remove("request_id");
    old.request(request).await;
    let file = old.home.path("all.tar.gz");
    let restore = ["restore", file.to_str().unwrap()];
    old.home.run(&["backup", restore[1]]).await.exits(0);

    let new = Cluster::new().await;
    let (workers, bus) = (new.roles(ROLES).await, new.bus().await);
    for _ in 0..2 {
        new.home.run(&restore).await.exits(0);
        new.idle().await;
    }
    assert_eq!(bus.all_runs().await.unwrap().len(), 2);
    drop(workers);

    let aged = "aged".parse().unwrap();
    let ended_at = bus.index().await.unwrap()[&aged].ended_at.unwrap();
    assert!((chrono::Utc::now() - ended_at).to_std().unwrap() >= ended.elapsed());
}

#[tokio::test]
async fn a_run_is_restored_whole_though_the_first_with_its_documents_is_in_the_way() {
    let (old, new) = (Home::new().await, Home::new().await);
    for id in ["a", "b"] {
        old.brief(&["--id", id]).await.exits(0);
    }
    let file = old.path("all.tar.gz");
    old.run(&["backup", file.to_str().unwrap()]).await.exits(0);
    new.run(&["brief", "Nobody", "--id", "a"]).await;

    new.run(&["restore", file.to_str().unwrap()]).await.exits(1).complains("another log for run a");
    new.run(&["replay", "b", "--out", "again"]).await.exits(0);
    new.run(&["verify", "again"]).await.exits(0);
}
