//! Runs of every workflow, corrections, shares, a watch and its digests, on real processes and a
//! three-node cluster, while both are killed, frozen and cut off, storage fills and the model goes down.
//! `scripts/chaos` runs the long form, and describes its settings.

mod faults;
mod fleet;
mod model;
mod nodes;
mod report;
mod requests;
mod route;
mod team;
mod watch;

use std::cell::Cell;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use briefwire_bus::{Bus, subjects};
use briefwire_protocol::Done;
use fastrand::Rng;
use faults::Faults;
use fleet::Fleet;
use futures::{FutureExt, StreamExt, stream};
use model::Model;
use nodes::Nodes;
use report::Report;
use team::Team;
use tokio::time::timeout;
use watch::Watch;

use crate::support::Home;

const SHORT_FORM_RUNS: usize = 12;
const MOST_AT_A_TIME: usize = 192;
/// A run that has no result this long after its request is stuck.
const PATIENCE: Duration = Duration::from_secs(900);

fn setting<T: std::str::FromStr>(name: &str, usual: T) -> T {
    std::env::var(name).map_or(usual, |text| text.parse().ok().expect(name))
}

/// As a careful client would: it publishes until JetStream acknowledges, and waits for the result.
async fn see_through(bus: &Bus, number: usize) {
    let (request, run) = (requests::request(number), requests::run(number));
    let subject = subjects::request(requests::workflow(number), false);
    let wait = || tokio::time::sleep(Duration::from_secs(1));
    while bus.publish(subject.clone(), None, &request).await.is_err() {
        wait().await;
    }
    while !bus.has_ended(&run).await.unwrap_or_default() {
        wait().await;
    }
    if (number + 1).is_multiple_of(500) {
        println!("run {} has ended at {}", number + 1, chrono::Utc::now().format("%T"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_run_is_lost_and_no_finished_work_is_repeated() {
    let (least, seed) = (setting("CHAOS_RUNS", SHORT_FORM_RUNS), setting("CHAOS_SEED", 1));
    let mut home = Home::new().await;
    let (mut nodes, model) = (Nodes::start(&home).await, Model::start(&mut home).await);
    home.set("BRIEFWIRE_NATS_URL", &nodes.urls());
    home.set("BRIEFWIRE_REPLICAS", "3");
    home.set("BRIEFWIRE_MODEL_CONCURRENCY", "200");
    home.set("BRIEFWIRE_CONCURRENCY", "16");
    let watch = Watch::new(&mut home).await;
    let (bus, mut fleet) = (nodes.bus().await, Fleet::start(&home));
    let heard = Arc::new(Mutex::new(Vec::<Done>::new()));
    let (results, log) = (nodes.client.subscribe("briefwire.done.*").await.unwrap(), heard.clone());
    tokio::spawn(results.for_each(move |result| {
        log.lock().unwrap().push(serde_json::from_slice(&result.payload).unwrap());
        std::future::ready(())
    }));

    let team = Team::start(&home).await;
    watch.start(&home, &bus).await;

    let (faults, started, is_over) = (Faults::default(), Instant::now(), Cell::new(false));
    // The short form goes on until it has met every kind of fault.
    let numbers = (0..).take_while(|number| *number < least || !faults.has_every_kind());
    let runs = stream::iter(numbers)
        .map(|number| timeout(PATIENCE, see_through(&bus, number)))
        .buffer_unordered((least / 2).clamp(1, MOST_AT_A_TIME))
        .count()
        .inspect(|_| is_over.set(true));
    let meanwhile = || stream::iter((0..).take_while(|_| !is_over.get()));
    let reviews = meanwhile()
        .map(|number| timeout(PATIENCE, team.review(&bus, number)))
        .buffer_unordered(2)
        .map(|it| it.expect("a review is stuck"))
        .collect::<Vec<_>>();
    let edits = meanwhile().for_each(|_| {
        timeout(PATIENCE, watch.edit()).map(|it| it.expect("a change was never told"))
    });
    let (runs, reviews, ()) = tokio::select! {
        done = async { tokio::join!(runs, reviews, edits) } => done,
        never = fleet.torment(Rng::with_seed(seed), &faults) => never,
        never = nodes.torment(Rng::with_seed(seed), &faults) => never,
        never = model.torment(Rng::with_seed(seed), &faults) => never,
    };
    let (seconds, harms) = (started.elapsed().as_secs(), fleet.harms.clone());
    drop(fleet);
    nodes.mend().await;

    let (bus, heard) = (nodes.bus().await, heard.lock().unwrap().clone());
    let report = Report::of(&bus, runs, &heard, &model.calls(), (&harms, &faults)).await;
    let told = watch.told(&bus).await;
    println!(
        "{runs} runs and {} reviews on nats-server {}, seed {seed}, {seconds} s",
        reviews.len(),
        nodes.client.server_info().version
    );
    println!("faults: {:?}\n{report:#?}\n{told:#?}", faults.counts());
    assert!(report.calls > runs, "the runs did not use the model");
    assert!(report.is_clean());
    assert_eq!(team.shared_runs().await, reviews.into_iter().flatten().collect());
    assert!(told.edits > 0 && told.not_found_once.is_empty() && told.digests <= told.digests_due);
}
