//! Workers that are slow, stopped or killed. Calls are counted at the model server, not in the product.

use std::time::Duration;

use serde_json::json;

use crate::support::script::{self, nothing_new};
use crate::support::{Asked, Cluster, ModelServer, Reply, example_request, until};

const RUN: &str = "example-dunmarrick";
const FOREVER: Duration = Duration::from_secs(3600);

/// The team analyst asks for a second round, and the first answer to that takes `delay`.
fn slow_second_round(delay: Duration) -> impl Fn(&Asked) -> Reply {
    move |asked| match (asked.schema.as_str(), asked.earlier) {
        ("TeamFindings", 0) => Reply::Json(script::invention()),
        ("TeamFindings", 1) => Reply::After(delay, nothing_new()),
        _ => script::competent(asked),
    }
}

async fn team_attempts(cluster: &Cluster) -> serde_json::Value {
    let status = cluster.home.run(&["status", RUN, "--json"]).await.exits(0).json();
    status["agents"].as_array().unwrap().iter().find(|agent| agent["name"] == "TeamIntel").unwrap()
        ["attempt"]
        .clone()
}

/// Ends the only analyst in the middle of a call, and checks that another finishes its task.
async fn check_takeover(end: impl AsyncFnOnce(crate::support::Process)) {
    let mut cluster = Cluster::new().await;
    let model = ModelServer::start(&mut cluster.home, slow_second_round(FOREVER)).await;
    let _others = cluster.roles_but("analyst").await;
    let first = cluster.role("analyst", &["--shutdown-grace-seconds", "1"]).await;
    let mut reconciling = cluster.listen("briefwire.task.synthesis.reconcile").await;
    cluster.request(example_request()).await;
    until("the second round", async || model.calls("TeamFindings").len() == 2).await;

    end(first).await;
    let _second = cluster.role("analyst", &[]).await;

    assert_eq!(reconciling.next().await["payload"]["reports"].as_object().unwrap().len(), 5);
    let calls = model.calls("TeamFindings");
    assert_eq!(
        calls.len(),
        3,
        "the answered call is reused, and only the one in flight is repeated"
    );
    assert_eq!(calls[1].user, calls[2].user);
    assert_eq!(team_attempts(&cluster).await, 1);
}

#[tokio::test]
async fn a_killed_workers_task_is_taken_over_without_repeating_answered_calls() {
    check_takeover(async |analyst| analyst.kill().await).await;
}

#[tokio::test]
async fn sigterm_hands_unfinished_work_back() {
    check_takeover(async |analyst| analyst.stop().await).await;
}

#[tokio::test]
async fn a_call_that_outlasts_the_lease_is_made_once_and_sigterm_lets_it_finish() {
    let mut cluster = Cluster::new().await;
    let model =
        ModelServer::start(&mut cluster.home, slow_second_round(Duration::from_secs(14))).await;
    let _others = cluster.roles(["orchestrator", "researcher"]).await;
    let first = cluster.role("analyst", &["--shutdown-grace-seconds", "100"]).await;
    let mut reconciling = cluster.listen("briefwire.task.synthesis.reconcile").await;
    cluster.request(example_request()).await;
    until("the second round", async || model.calls("TeamFindings").len() == 2).await;

    let _idle = cluster.role("analyst", &[]).await;
    first.stop().await;

    reconciling.next().await;
    assert_eq!(model.calls("TeamFindings").len(), 2);
}

#[tokio::test]
async fn a_worker_takes_no_more_tasks_than_it_has_slots() {
    let mut cluster = Cluster::new().await;
    let script = |asked: &Asked| {
        Reply::After(
            if asked.schema == "TeamFindings" { FOREVER } else { Duration::ZERO },
            nothing_new(),
        )
    };
    let model = ModelServer::start(&mut cluster.home, script).await;
    let _others = cluster.roles(["orchestrator", "researcher"]).await;
    let _analyst =
        cluster.role("analyst", &["--concurrency", "2", "--model-concurrency", "20"]).await;
    for number in 0..3 {
        let mut request = example_request();
        request["request_id"] = json!(format!("r{number}"));
        cluster.request(request).await;
    }
    until("every other analyst to finish", async || {
        model.calls("Findings").len() >= 14 && cluster.stored("BRIEFWIRE_TASKS").await == 3
    })
    .await;

    let tasks = async_nats::jetstream::new(cluster.client.clone())
        .get_stream("BRIEFWIRE_TASKS")
        .await
        .unwrap();
    let team = tasks.consumer_info("analyst-team").await.unwrap();
    assert_eq!((team.num_ack_pending, team.num_pending), (2, 1));
}

#[tokio::test]
async fn a_worker_that_is_not_set_up_for_the_model_leaves_the_run_to_one_that_is() {
    let mut cluster = Cluster::new().await;
    let unequipped = cluster.role("analyst", &[]).await;
    ModelServer::start(&mut cluster.home, |_| Reply::Json(nothing_new())).await;
    let _others = cluster.roles(["orchestrator", "researcher"]).await;
    let mut progress = cluster.listen("briefwire.progress.analyst.>").await;
    let mut reconciling = cluster.listen("briefwire.task.synthesis.reconcile").await;
    cluster.request(example_request()).await;
    while !progress.next().await["notes"].as_str().unwrap().contains("set OPENAI_API_KEY") {}

    unequipped.stop().await;
    let _equipped = cluster.role("analyst", &[]).await;

    assert_eq!(reconciling.next().await["payload"]["reports"].as_object().unwrap().len(), 5);
    assert_eq!(team_attempts(&cluster).await, 1);
}

#[tokio::test]
async fn the_queued_tasks_of_a_cancelled_run_cost_nothing() {
    let mut cluster = Cluster::new().await;
    let model = ModelServer::start(&mut cluster.home, script::competent).await;
    let _others = cluster.roles(["orchestrator", "researcher"]).await;
    let (mut assigned, mut done) = (
        cluster.listen("briefwire.task.analyst.>").await,
        cluster.listen("briefwire.done.>").await,
    );
    cluster.request(example_request()).await;
    assigned.next().await;
    cluster.publish(&format!("briefwire.control.{RUN}.cancel"), "").await;
    assert_eq!(done.next().await["status"], "cancelled");

    let _analyst = cluster.role("analyst", &[]).await;
    cluster.idle().await;

    assert!(model.calls("").is_empty());
}
