//! Runs of every workflow on real processes and a three-node cluster, while both are killed, frozen
//! and cut off, and the model goes down.
//! `scripts/chaos` runs the long form. `CHAOS_RUNS` and `CHAOS_SEED` are its settings.

mod fleet;
mod model;
mod nodes;
mod report;
mod requests;
mod route;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use briefwire_bus::{Bus, subjects};
use briefwire_protocol::Done;
use fastrand::Rng;
use fleet::Fleet;
use futures::{StreamExt, stream};
use model::Model;
use nodes::Nodes;
use report::Report;

use crate::support::Home;

const SHORT_FORM_RUNS: usize = 12;
const MOST_AT_A_TIME: usize = 48;
/// A run that has no result this long after its request is stuck.
const PATIENCE: Duration = Duration::from_secs(900);

fn setting<T: std::str::FromStr>(name: &str, usual: T) -> T {
    std::env::var(name).map_or(usual, |text| text.parse().ok().expect(name))
}

/// How often each fault was made.
#[derive(Default)]
struct Faults(Mutex<BTreeMap<&'static str, usize>>);

impl Faults {
    const KINDS: usize = 7;

    fn count(&self, fault: &'static str) {
        *self.0.lock().unwrap().entry(fault).or_default() += 1;
    }

    fn all(&self) -> BTreeMap<&'static str, usize> {
        self.0.lock().unwrap().clone()
    }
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
}

#[tokio::test(flavor = "multi_thread")]
async fn no_run_is_lost_and_no_finished_work_is_repeated() {
    let (least, seed) = (setting("CHAOS_RUNS", SHORT_FORM_RUNS), setting("CHAOS_SEED", 1));
    let mut home = Home::new().await;
    let (mut nodes, model) = (Nodes::start(&home).await, Model::start(&mut home).await);
    home.set("BRIEFWIRE_NATS_URL", &nodes.urls());
    home.set("BRIEFWIRE_REPLICAS", "3");
    home.set("BRIEFWIRE_MODEL_CONCURRENCY", "20");
    let (bus, mut fleet) = (nodes.bus().await, Fleet::start(&mut home));
    let heard = Arc::new(Mutex::new(Vec::<Done>::new()));
    let (results, log) = (nodes.client.subscribe("briefwire.done.*").await.unwrap(), heard.clone());
    tokio::spawn(results.for_each(move |result| {
        log.lock().unwrap().push(serde_json::from_slice(&result.payload).unwrap());
        std::future::ready(())
    }));

    let (faults, started) = (Faults::default(), Instant::now());
    // The short form goes on until it has met every kind of fault.
    let numbers = (0..).take_while(|number| *number < least || faults.all().len() < Faults::KINDS);
    let runs = stream::iter(numbers)
        .map(|number| tokio::time::timeout(PATIENCE, see_through(&bus, number)))
        .buffer_unordered((least / 2).clamp(1, MOST_AT_A_TIME))
        .count();
    let runs = tokio::select! {
        runs = runs => runs,
        never = fleet.torment(Rng::with_seed(seed), &faults) => never,
        never = nodes.torment(Rng::with_seed(seed), &faults) => never,
        never = model.torment(Rng::with_seed(seed), &faults) => never,
    };
    let (seconds, harms) = (started.elapsed().as_secs(), fleet.harms.clone());
    drop(fleet);
    nodes.mend().await;

    let heard = heard.lock().unwrap().clone();
    let report = Report::of(&nodes.bus().await, runs, &heard, &model.calls(), &harms).await;
    println!(
        "{runs} runs on nats-server {}, seed {seed}, {seconds} s",
        nodes.client.server_info().version
    );
    println!("faults: {:?}\n{report:#?}", faults.all());
    assert!(report.calls > runs * 5, "the runs did not use the model");
    assert!(report.is_clean());
}
