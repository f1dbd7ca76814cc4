//! A benchmark of the workflows that need a model, whose scripted models are these tests'.
//! `bench/interfaces.py` times the others.

use std::time::Instant;

use serde_json::{Value, json};

use crate::decision::adviser;
use crate::gateway::{Gateway, token};
use crate::strategy::{QUESTION, strategist};
use crate::support::fickle::{self, Workflow};
use crate::support::{Asked, Cluster, Home, ROLES, Reply, example_request};

async fn median_ms(mut work: impl AsyncFnMut(usize)) -> u128 {
    let mut times = Vec::new();
    for number in 0..6 {
        let started = Instant::now();
        work(number).await;
        times.extend((number > 0).then(|| started.elapsed().as_millis()));
    }
    times.sort();
    times[2]
}

async fn time(
    workflow: Workflow,
    [name, route]: [&str; 2],
    model: fn(&Asked) -> Reply,
    mut request: Value,
) {
    let (home, _) = Home::with_model(model).await;
    let command = median_ms(async |_| {
        fickle::command(&home, workflow, &["--on-escalation", "proceed"]).await.exits(0);
    });
    let command = command.await;

    let (cluster, _) = Cluster::with_model(model).await;
    let (_roles, gateway) = (cluster.roles(ROLES).await, Gateway::start(&cluster.home, &[]).await);
    let caller = gateway.caller(&token(&cluster.home, &["ana"]).await);
    let mut results = cluster.listen("briefwire.done.*").await;
    let mut delivered = async || assert_eq!(results.next().await["error"], Value::Null);
    request["on_escalation"] = "proceed".into();
    let subject = median_ms(async |_| {
        cluster.publish(&format!("briefwire.request.{name}"), &request).await;
        delivered().await;
    });
    let subject = subject.await;
    let http = median_ms(async |number| {
        request["request_id"] = format!("timed-{number}").into();
        caller.submit(route, &request).await;
        delivered().await;
    });
    println!("{name}: command {command} ms, HTTP {} ms, subject {subject} ms", http.await);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "a benchmark; point BRIEFWIRE_TEST_BINARIES at a release build"]
async fn strategy_and_decision() {
    let request = json!({"company_name": "Dunmarrick", "documents": example_request()["documents"], "question": QUESTION});
    time(Workflow::StrategyWithSlides, ["strategy", "/strategies"], strategist::competent, request)
        .await;
    let request = json!({"question": "Should we buy a billing system or keep our own?"});
    time(Workflow::Decision, ["decision", "/decisions"], adviser::competent, request).await;
}
