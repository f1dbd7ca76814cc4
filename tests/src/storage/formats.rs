//! Opening what earlier versions stored. Each sample has a finished, a waiting and a queued run.

use std::path::Path;

use briefwire_bus::STORE_FORMAT;

use super::{BLOBS, reconfigure};
use crate::support::script::competent;
use crate::support::{Cluster, Home, ROLES, RUN, disputed, example, traced_bundle, until};

#[tokio::test]
async fn a_store_of_a_newer_format_is_refused() {
    let cluster = Cluster::new().await;
    cluster.bus().await;
    let newer = (STORE_FORMAT + 1).to_string();
    reconfigure(&cluster, "BRIEFWIRE_LOG", |it| {
        drop(it.metadata.insert("briefwire.format".into(), newer))
    })
    .await;
    cluster.home.run(&["runs"]).await.refuses("upgrade Briefwire");
}

fn stored(name: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("stored").join(name).to_str().unwrap().to_owned()
}

fn sample(format: u32) -> String {
    stored(&format!("format-{format}.tar.gz"))
}

async fn take_each_run_to_its_end(home: &Home) {
    assert_eq!(home.run(&["dead-letters", "--json"]).await.json()[0]["body"], "garbage");

    assert_eq!(home.incidents(RUN).await, [""; 0]);
    home.run(&["export", RUN, "--out", "finished"]).await.exits(0);
    home.run(&["verify", "finished"]).await.exits(0).says("were not judged");
    assert!(traced_bundle(&home.path("finished")).usage.model_calls > 0);
    home.run(&["replay", RUN, "--from", "reconcile", "--model", "none"]).await.exits(0);

    home.run(&["resolve", disputed::RUN, "choose", "1"]).await.exits(0);
    home.run(&["follow", disputed::RUN]).await.exits(0);
    home.run(&["follow", "queued"]).await.exits(0);
}

#[tokio::test]
async fn a_backup_of_every_format_opens_whole() {
    for format in 1..=STORE_FORMAT {
        let home = Home::new().await;
        home.run(&["restore", &sample(format)]).await.exits(0);
        take_each_run_to_its_end(&home).await;
    }
}

async fn on_the_store(name: &str) -> Cluster {
    let home = Home::new().await;
    std::fs::create_dir(home.path("store")).unwrap();
    let mut unpack = std::process::Command::new("tar");
    unpack.args(["-xzf", &stored(name), "-C"]).arg(home.path("store"));
    assert!(unpack.status().unwrap().success());
    Cluster::at(home).await
}

/// Its programs were stopped when three analysts had delivered, and before the other two began.
#[tokio::test]
async fn a_run_that_format_1_left_in_flight_goes_on_and_no_finished_task_is_ordered_again() {
    let cluster = on_the_store("store-1-in-flight.tar.gz").await;
    let queued =
        [cluster.stored("BRIEFWIRE_INPUTS").await, cluster.stored("BRIEFWIRE_TASKS").await];
    assert_eq!(queued, [3, 2]);
    let orders = cluster.listen("briefwire.task.analyst.*").await;
    let _workers = cluster.roles(ROLES).await;
    cluster.home.run(&["follow", RUN]).await.exits(0);
    cluster.home.run(&["export", RUN, "--out", "out"]).await.exits(0);
    cluster.home.run(&["verify", "out"]).await.exits(0);
    for order in orders.drain().await {
        assert!(order["task_id"] == "financial" || order["task_id"] == "sentiment", "{order}");
        assert_eq!(order["attempt"], 1);
    }
}

#[tokio::test]
async fn a_store_of_format_1_is_migrated_and_opens_whole() {
    let cluster = on_the_store("store-1.tar.gz").await;
    let before = cluster.home.run(&["runs", "--json"]).await.exits(0).json();
    assert_eq!(before.as_array().unwrap().len(), 2);
    let log = cluster.stream("BRIEFWIRE_LOG").await;
    assert_eq!(log.cached_info().config.metadata["briefwire.format"], STORE_FORMAT.to_string());

    let (bus, _workers) = (cluster.bus().await, cluster.roles(ROLES).await);
    until("the migration", async || bus.tidy().await.unwrap().is_empty()).await;
    assert!(bus.index().await.unwrap().contains_key(&RUN.parse().unwrap()));
    take_each_run_to_its_end(&cluster.home).await;

    cluster.idle().await;
    for run in bus.all_runs().await.unwrap() {
        cluster.home.run(&["delete", run.as_str()]).await.exits(0);
    }
    assert_eq!(cluster.stored(BLOBS).await, 0);
}

#[tokio::test]
#[ignore = "writes the sample of a new format, which is never changed once it is released"]
async fn write_the_sample_of_this_format() {
    let (cluster, _) = Cluster::with_model(competent).await;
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
    cluster.home.run(&["backup", &sample(STORE_FORMAT)]).await.exits(0);
}
