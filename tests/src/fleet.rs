//! Pools, batches, traces and logs.

use std::collections::BTreeSet;

use async_nats::HeaderMap;
use serde_json::{Value, json};

use crate::support::{Cluster, Home, ROLES, RUN, Services, example_request, until};

#[tokio::test]
async fn one_agent_can_have_a_pool_of_its_own() {
    let cluster = Cluster::new().await;
    cluster.home.run(&["up", "--agents", "finance"]).await.refuses("financial");
    let _others = cluster.roles(["orchestrator", "researcher"]).await;
    let _pool = cluster.role("analyst", &["--agents", "financial"]).await;
    let mut outputs = cluster.listen("briefwire.output.analyst.>").await;
    cluster.request(example_request()).await;

    assert_eq!(outputs.next().await["task_id"], "financial");
    until("the others' tasks to be left", async || cluster.stored("BRIEFWIRE_TASKS").await == 4)
        .await;
    let _rest = cluster.role("analyst", &["--agents", "product,market,team,sentiment"]).await;
    until("the reconciler's order", async || cluster.log(RUN).await.len() == 7).await;
}

#[tokio::test]
async fn a_batch_waits_in_its_stream_and_a_single_request_passes_it() {
    let cluster = Cluster::new().await;
    let _orchestrator = cluster.role("orchestrator", &[]).await;
    let mut done = cluster.listen("briefwire.done.>").await;
    let request = |id: String| json!({"company_name": "Nobody", "request_id": id});
    for number in 0..200 {
        cluster.publish("briefwire.request.brief.batch", request(format!("b{number}"))).await;
    }
    cluster.request(request("single".into())).await;
    until("the single request to begin", async || !cluster.log("single").await.is_empty()).await;

    // With no worker free, one run of the batch has begun, and the rest have no deadline to miss.
    assert_eq!(cluster.stored("BRIEFWIRE_LOG").await, 2);
    let _workers = cluster.roles(["researcher", "analyst"]).await;
    let mut before = 0;
    while done.next().await["run_id"] != "single" {
        before += 1;
    }
    assert!(before < 20, "{before} runs of the batch ended first");
    for _ in 0..20 {
        done.next().await;
    }
}

#[tokio::test]
async fn one_run_is_one_trace_under_its_requesters_span() {
    let (trace, caller) = ("1af7651916cd43dd8448eb211c80319c", "27ad6b7169203331");
    let mut cluster = Cluster::new().await;
    let collector = Services::start(|_| Default::default()).await;
    cluster.home.set("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url);
    cluster.home.set("OTEL_EXPORTER_OTLP_HEADERS", "authorization=Basic%20a+b=");
    let _workers = cluster.roles_but("analyst").await;
    let log = std::fs::File::create(cluster.home.path("log")).unwrap();
    let _analyst = cluster.home.spawn("briefwire-analyst", &["--log-format", "json"], log.into());
    let mut headers = HeaderMap::new();
    headers.insert("traceparent", format!("00-{trace}-{caller}-01"));
    let request = example_request().to_string().into();
    cluster.client.request_with_headers("briefwire.request.brief", headers, request).await.unwrap();

    let spans = || -> Vec<Value> {
        let batches = collector
            .seen()
            .into_iter()
            .map(|seen| serde_json::from_str::<Value>(&seen.body).unwrap());
        batches
            .flat_map(|it| {
                it["resourceSpans"][0]["scopeSpans"][0]["spans"].as_array().unwrap().clone()
            })
            .collect()
    };
    until("the run's span, ten tasks and ten decisions", async || spans().len() == 21).await;

    let (spans, seen) = (spans(), collector.seen().remove(0));
    assert_eq!(
        (seen.path(), seen.headers["authorization"].to_str().unwrap()),
        ("/v1/traces", "Basic a+b=")
    );
    let ids: BTreeSet<&str> = spans.iter().map(|span| span["spanId"].as_str().unwrap()).collect();
    assert_eq!(ids.len(), spans.len());
    for span in &spans {
        let parent = span["parentSpanId"].as_str().unwrap();
        assert_eq!(span["traceId"], trace);
        assert!(
            if span["name"] == "run" { parent == caller } else { ids.contains(parent) },
            "{span}"
        );
    }
    let lines: Vec<Value> =
        cluster.home.read("log").lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let ids = &lines.iter().find(|line| line["span"]["task"] == "team").unwrap()["span"];
    assert_eq!([&ids["run"], &ids["trace"]], [RUN, trace]);
}

#[tokio::test]
async fn the_benchmark_runs_its_seven_steps_and_no_other_orchestrator_does() {
    let home = Home::new().await;
    let report = home.run(&["bench", "--runs", "10"]).await.exits(0).json();
    // The request, the timer and the result; four appends at least; and an order and an output for each step.
    assert!(report["writes_per_run"].as_u64() >= Some(3 + 4 + 7 * 2), "{report}");
    let batch = home.run(&["bench", "--runs", "30", "--batch"]).await.exits(0).json();
    assert_eq!([&batch["timeouts"], &batch["escalations"]], [0, 0]);

    let cluster = Cluster::new().await;
    let _orchestrator = cluster.role(ROLES[0], &[]).await;
    let mut tasks = cluster.listen("briefwire.task.>").await;
    cluster.request(json!({"company_name": "Sample"})).await;
    assert_eq!(tasks.next().await["task_id"], "research");
}
