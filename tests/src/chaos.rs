//! Runs on real processes and a three-node cluster, while both are killed, frozen and cut off.
//! `scripts/chaos` runs the long form. `CHAOS_RUNS` and `CHAOS_SEED` are its settings.

mod fleet;
mod model;
mod nodes;
mod report;
mod route;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use briefwire_bus::{Bus, subjects};
use briefwire_protocol::{Done, RunId};
use fastrand::Rng;
use fleet::Fleet;
use futures::{StreamExt, stream};
use model::Model;
use nodes::Nodes;
use report::Report;
use serde_json::{Value, json};

use crate::support::Home;

const SHORT_FORM_RUNS: usize = 16;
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
    const KINDS: usize = 6;

    fn count(&self, fault: &'static str) {
        *self.0.lock().unwrap().entry(fault).or_default() += 1;
    }

    fn all(&self) -> BTreeMap<&'static str, usize> {
        self.0.lock().unwrap().clone()
    }
}

/// Each run has a fictional company of its own, so that no two runs send one prompt.
fn request(number: usize) -> Value {
    let letter = |place: u32| char::from(b'a' + (number / 26usize.pow(place) % 26) as u8);
    let name = format!("Tarn{}wick", String::from_iter([2, 1, 0].map(letter)));
    let text = format!(
        "# {name} reports results for fiscal 2025\n\n{name} is a software company that schedules kiln \
         firings for ceramics studios.\n\n{name} reported revenue of $48.2 million for fiscal 2025.\n\n\
         {name} was founded in 2016. {name} has 310 employees. {name} competes with Kilnworth. \
         Customers say that its product is easy to use, and its Studio plan costs $40 per month.\n"
    );
    let documents = [json!({"name": "results.md", "text": text, "type": "press_release"})];
    json!({"company_name": name, "request_id": format!("r{number}"), "documents": documents, "on_escalation": "proceed"})
}

/// As a careful client would: it publishes until JetStream acknowledges, and waits for the result.
async fn see_through(bus: &Bus, number: usize) {
    let (request, run) = (request(number), RunId::for_request(&format!("r{number}")));
    let wait = || tokio::time::sleep(Duration::from_secs(1));
    while bus.publish(subjects::request("brief", false), None, &request).await.is_err() {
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
        .buffer_unordered((least / 4).clamp(1, MOST_AT_A_TIME))
        .count();
    let runs = tokio::select! {
        runs = runs => runs,
        never = fleet.torment(Rng::with_seed(seed), &faults) => never,
        never = nodes.torment(Rng::with_seed(seed), &faults) => never,
    };
    let (seconds, freezes) = (started.elapsed().as_secs(), fleet.freezes.clone());
    drop(fleet);
    nodes.mend().await;

    let heard = heard.lock().unwrap().clone();
    let report = Report::of(&nodes.bus().await, runs, &heard, &model.calls(), &freezes).await;
    println!(
        "{runs} runs on nats-server {}, seed {seed}, {seconds} s",
        nodes.client.server_info().version
    );
    println!("faults: {:?}\n{report:#?}", faults.all());
    assert!(report.calls > runs * 5, "the runs did not use the model");
    assert!(report.is_clean());
}
