//! Workers that are slow, stopped or killed. Calls are counted at the model server, not in the product.

use std::process::Stdio;
use std::time::Duration;

use briefwire_domain::SectionId;
use briefwire_protocol::{Report, RunStatus};
use briefwire_workflows::WORKFLOWS;
use serde_json::json;

use crate::support::script::{self, nothing_new};
use crate::support::{
    Asked, Cluster, Home, ModelServer, ROLES, RUN, Reply, example, example_request, items,
    traced_bundle, until,
};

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
    let team = items(&status["agents"]).iter().find(|agent| agent["name"] == "TeamIntel");
    team.unwrap()["attempt"].clone()
}

/// Ends the only analyst in the middle of a call, and checks that another finishes its task.
async fn check_takeover(end: impl AsyncFnOnce(crate::support::Process)) {
    let (cluster, model) = Cluster::with_model(slow_second_round(FOREVER)).await;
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
    let taken_over = "team: taken over once, with its journaled calls reused: Some(true)";
    assert!(cluster.home.incidents(RUN).await.contains(&taken_over.to_owned()));
}

#[tokio::test]
async fn scenario_01_agent_crash() {
    check_takeover(async |analyst| analyst.kill().await).await;
}

#[tokio::test]
async fn sigterm_hands_unfinished_work_back() {
    check_takeover(async |analyst| analyst.stop().await).await;
}

#[tokio::test]
async fn a_call_that_outlasts_the_lease_is_made_once_and_sigterm_lets_it_finish() {
    let (cluster, model) = Cluster::with_model(slow_second_round(Duration::from_secs(14))).await;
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
    let script = |asked: &Asked| {
        Reply::After(
            if asked.schema == "TeamFindings" { FOREVER } else { Duration::ZERO },
            nothing_new(),
        )
    };
    let (cluster, model) = Cluster::with_model(script).await;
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

    let team = cluster.stream("BRIEFWIRE_TASKS").await.consumer_info("analyst-team").await.unwrap();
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
    let (cluster, model) = Cluster::with_model(script::competent).await;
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

/// The first call for this schema is never answered.
fn hanging(schema: &'static str) -> impl Fn(&Asked) -> Reply {
    move |asked| match (asked.schema == schema, asked.earlier) {
        (true, 0) => Reply::After(FOREVER, nothing_new()),
        _ => script::competent(asked),
    }
}

#[tokio::test]
async fn scenario_02_api_timeout() {
    let (home, model) = Home::with_model(hanging("MarketFindings")).await;
    home.brief(&["--id", "r1", "--model-timeout-seconds", "5", "--strict"]).await.exits(0);

    assert_eq!(model.calls("MarketFindings").len(), 2);
    let [incident] = &home.incidents("r1").await[..] else { panic!("only one call failed") };
    assert!(incident.starts_with("market") && incident.ends_with("after a pause: Some(true)"));
    home.run(&["timeline", "r1"]).await.says("did not finish its reply in time");
}

#[tokio::test]
async fn scenario_08_retry_loop() {
    let script = |asked: &Asked| match asked.schema.as_str() {
        "TeamFindings" => Reply::Error(503),
        _ => script::competent(asked),
    };
    let (home, model) = Home::with_model(script).await;
    let no_waiting = ["--max-revisions", "0", "--max-full-retries", "0", "--outage-seconds", "0"];
    home.brief(&[&["--id", "r1", "--out", "out"][..], &no_waiting].concat()).await.exits(0);

    assert_eq!(model.calls("TeamFindings").len(), 2 * 3, "two attempts of three tries");
    assert_eq!(
        home.incidents("r1").await,
        ["team: tried again: Some(false)", "team: blocked: Some(false)"]
    );
    let brief = traced_bundle(&home.path("out"));
    assert_eq!(brief.status, RunStatus::DeliveredWithCaveat);
    let gaps = &brief.draft.gaps;
    assert!(gaps.iter().any(|it| it.section == SectionId::Team && it.reason.contains("503")));
}

#[tokio::test]
async fn scenario_10_duplicate_execution() {
    let (cluster, model) = Cluster::with_model(script::competent).await;
    let _workers = cluster.roles_but("publisher").await;
    let tasks = cluster.listen("briefwire.task.>").await;
    let mut publishing = cluster.listen("briefwire.task.publisher.publish").await;
    cluster.request(example_request()).await;
    publishing.next().await;
    let (calls, entries) = (model.calls("").len(), cluster.log(RUN).await.len());

    // With no id, as after the broker's window for repeats has passed.
    for task in tasks.drain().await {
        let agent = WORKFLOWS.agent(&task["task_id"].as_str().unwrap().parse().unwrap());
        cluster.publish(&briefwire_bus::subjects::task(agent.unwrap()), task).await;
    }
    until("the copies to be done", async || cluster.stored("BRIEFWIRE_TASKS").await == 2).await;
    let done = cluster.listen("briefwire.done.>").await;
    let _publisher = cluster.role("publisher", &[]).await;
    cluster.idle().await;

    assert_eq!((model.calls("").len(), cluster.log(RUN).await.len()), (calls, entries + 1));
    assert_eq!(done.drain().await.len(), 1);
}

#[tokio::test]
async fn scenario_11_partial_success() {
    let (home, model) = Home::with_model(hanging("BriefVerdict")).await;
    let (sources, profile) = (example("dunmarrick"), example("our-company.md"));
    let paths =
        ["--sources", sources.to_str().unwrap(), "--our-company", profile.to_str().unwrap()];
    let command = [&["brief", "Dunmarrick", "--id", "r1", "--out", "out"][..], &paths].concat();
    let first = home.spawn("briefwire", &command, Stdio::null());
    until("the writer's last call", async || !model.calls("BriefVerdict").is_empty()).await;
    let paid = (model.calls("Findings").len(), model.calls("BriefSection").len());

    first.kill().await;
    let said = home.run(&command).await.exits(0).stdout;

    let Report { status, usage, .. } = traced_bundle(&home.path("out"));
    let made = model.calls("").len() as u64;
    assert_eq!((status, usage.model_calls, usage.uncounted_calls), (RunStatus::Delivered, made, 1));
    assert_eq!(usage.input_tokens, (made - 1) * 100, "the lost call's tokens are not made up");
    assert!(said.contains("unknown for 1 of the calls"), "{said}");
    assert_eq!((model.calls("Findings").len(), model.calls("BriefSection").len()), paid);
    assert_eq!((paid, model.calls("BriefVerdict").len()), ((5, 5), 2));
}

#[tokio::test]
async fn a_late_task_is_asked_once_for_less_and_a_blocked_financial_analyst_escalates_at_once() {
    let mut cluster = Cluster::new().await;
    cluster.home.set("BRIEFWIRE_EXPECTED_SECONDS", "financial=1");
    let _workers = cluster.roles(ROLES.into_iter().take(2)).await;
    let mut orders = cluster.listen("briefwire.*.analyst.financial").await;
    let mut escalations = cluster.listen("briefwire.escalation.>").await;
    cluster.request(example_request()).await;

    for (kind, queries) in [("TASK_ASSIGNMENT", 3), ("REVISION_REQUEST", 1)] {
        let mut order = orders.next().await;
        assert_eq!(order["message_type"], kind);
        assert_eq!(order["payload"]["search_queries"].as_array().unwrap().len(), queries);
        // A worker that starts the task, and is never heard of again.
        (order["message_type"], order["notes"]) = ("PROGRESS_UPDATE".into(), "started".into());
        cluster.publish(&format!("briefwire.progress.analyst.{RUN}.financial"), order).await;
    }

    let escalation = escalations.next().await;
    assert_eq!(escalation["reason"], "critical_agent_blocked");
    assert_eq!(escalation["attempts"].as_array().unwrap().len(), 2);
}
