//! Runs that have failed, and are asked for again.

use std::path::Path;
use std::time::Duration;

use briefwire_protocol::{AgentStatus, Done, RunId, RunStatus, SpanContext};
use serde_json::json;

use crate::support::fickle::{Fickle, Workflow, check_whole, command, tracking};
use crate::support::{Asked, Cluster, Home, ROLES, RUN, Reply, example_request, script, until};

const IMPATIENT: [&str; 2] = ["--outage-seconds", "1"];

/// The first command has no `--id`, and says how to resume its run. Gives that id, and the calls in all.
async fn check_resumed(
    workflow: Workflow,
    status: u16,
    after_answers: usize,
    cause: &str,
) -> (Home, String, usize) {
    let mut home = Home::new().await;
    let model = Fickle::start(&mut home, workflow).await;
    model.go_down(status, after_answers);
    let failed = command(&home, workflow, &IMPATIENT).await.exits(1).complains(cause);
    let id = tracking(&failed).run_id.to_string();
    failed.complains(&format!("the command that started it, with --id {id}"));
    assert_eq!(model.answered(), after_answers);

    model.come_back();
    let resumed = command(&home, workflow, &["--id", &id]).await.exits(0);
    check_whole(&model, &tracking(&resumed));
    (home, id, model.answered())
}

#[tokio::test]
async fn the_same_command_resumes_a_brief() {
    check_resumed(Workflow::Brief, 503, 8, "the model was down for 1 s").await;
}

#[tokio::test]
async fn the_same_command_resumes_a_strategy_analysis() {
    let (home, _, calls) = check_resumed(Workflow::Strategy, 503, 17, "HTTP 503").await;

    let undisturbed = command(&home, Workflow::Strategy, &["--cache-hours", "0"]).await.exits(0);
    assert_eq!(tracking(&undisturbed).usage.model_calls, calls as u64);
}

#[tokio::test]
async fn the_same_command_resumes_a_decision() {
    let (home, id, calls) = check_resumed(Workflow::Decision, 529, 7, "--outage-seconds").await;
    home.run(&["replay", &id, "--out", "again"]).await.exits(0);

    let undisturbed = command(&home, Workflow::Decision, &[]).await.exits(0);
    assert_eq!(tracking(&undisturbed).usage.model_calls, calls as u64);
}

#[tokio::test]
async fn the_same_command_resumes_a_landscape_and_its_briefs() {
    check_resumed(Workflow::Landscape, 503, 8, "company could be researched").await;
}

#[tokio::test]
async fn a_quota_that_runs_out_costs_no_part_of_any_workflows_result() {
    let cases = [
        (Workflow::Brief, 8),
        (Workflow::Strategy, 12),
        (Workflow::Decision, 8),
        (Workflow::Landscape, 16),
    ];
    for (workflow, after_answers) in cases {
        check_resumed(workflow, 402, after_answers, "has no quota left").await;
    }
}

#[tokio::test]
async fn a_cancelled_runs_usage_has_the_calls_of_its_unfinished_tasks() {
    const LAST_CALL: &str = "Verdicts";
    for kills_the_worker in [false, true] {
        let never = |asked: &Asked| match script::competent(asked) {
            Reply::Json(reply) if asked.schema == LAST_CALL => Reply::After(Duration::MAX, reply),
            reply => reply,
        };
        let (cluster, model) = Cluster::with_model(never).await;
        let _others = cluster.roles_but("analyst").await;
        let only_one = ["--agents", "product"];
        let mut analyst = cluster.role("analyst", &only_one).await;
        cluster.request(example_request()).await;
        until("a call that hangs", async || !model.calls(LAST_CALL).is_empty()).await;
        if kills_the_worker {
            analyst.kill().await;
            cluster.home.run(&["cancel", RUN]).await.exits(0);
            analyst = cluster.role("analyst", &only_one).await;
        } else {
            cluster.home.run(&["cancel", RUN]).await.exits(0);
        }

        let usage = async || tracking(&cluster.home.run(&["status", RUN, "--json"]).await).usage;
        until("the report", async || usage().await.model_calls > 0).await;
        let (usage, made) = (usage().await, model.calls("").len() as u64);
        assert_eq!((usage.model_calls, usage.counted_calls()), (made, made - 1));
        drop(analyst);
    }
}

#[tokio::test]
async fn a_request_or_a_decision_on_the_bus_resumes_a_run_once_and_replaces_its_result() {
    let mut cluster = Cluster::new().await;
    let model = Fickle::start(&mut cluster.home, Workflow::Brief).await;
    model.go_down(401, 0);
    let _workers = cluster.roles(ROLES).await;
    let (bus, id) = (cluster.bus().await, RunId::for_request(RUN));
    let mut done = cluster.listen("briefwire.done.>").await;
    let mut request = example_request();
    request["on_escalation"] = "proceed".into();
    cluster.request(&request).await;
    let first: Done = serde_json::from_value(done.next().await).unwrap();

    cluster.request(&request).await;
    let second = done.next().await;
    assert_eq!((&second["status"], &second["resumptions"]), (&json!("failed"), &json!(1)));
    cluster.idle().await;
    model.come_back();
    cluster.home.run(&["resolve", RUN, "proceed"]).await.refuses("retry` resumes it");
    cluster.home.run(&["resolve", RUN, "retry", "--by", "Ana"]).await.exits(0);
    // A replica that was frozen carries out the first end again.
    let indexed = bus.index().await.unwrap().remove(&first.run_id).unwrap();
    bus.finish(&SpanContext::root("late"), &first, &indexed, true).await.unwrap();
    let followed = tracking(&cluster.home.run(&["follow", RUN, "--json"]).await.exits(0));

    let last = done.next().await;
    assert_eq!((&last["status"], &last["resumptions"]), (&json!("delivered"), &json!(2)));
    let stored = bus.records(briefwire_bus::RecordKind::Result(&id)).await.unwrap();
    assert_eq!(
        Vec::from_iter(stored.iter().map(|it| serde_json::from_slice(&it.body).ok())),
        [followed.done]
    );
    cluster.home.run(&["timeline", RUN]).await.says("resumed by Ana");
}

#[tokio::test]
async fn tasks_that_were_still_queued_at_the_failure_are_not_done_beside_their_successors() {
    let mut cluster = Cluster::new().await;
    let model = Fickle::start(&mut cluster.home, Workflow::Brief).await;
    model.go_down(401, 0);
    let _others = cluster.roles_but("analyst").await;
    let _one = cluster.role("analyst", &["--agents", "team"]).await;
    let mut done = cluster.listen("briefwire.done.>").await;
    let mut request = example_request();
    request["on_escalation"] = "proceed".into();
    cluster.request(&request).await;
    assert_eq!(done.next().await["status"], "failed");

    model.come_back();
    let outputs = cluster.listen("briefwire.output.analyst.>").await;
    cluster.request(&request).await;
    until("the new orders", async || cluster.stored("BRIEFWIRE_TASKS").await >= 8).await;
    let _all = cluster.role("analyst", &[]).await;

    assert_eq!(done.next().await["status"], "delivered");
    let attempts =
        Vec::from_iter(outputs.drain().await.into_iter().map(|it| it["attempt"].clone()));
    assert_eq!(attempts, [2; 5]);
}

#[tokio::test]
async fn a_cancelled_run_stays_cancelled() {
    let mut cluster = Cluster::new().await;
    let model = Fickle::start(&mut cluster.home, Workflow::Decision).await;
    model.go_down(503, 1);
    let (_workers, home) = (cluster.roles(ROLES).await, &cluster.home);
    let cancel = async {
        model.until_it_refuses().await;
        home.run(&["cancel", "r"]).await.exits(0);
    };
    tokio::join!(command(home, Workflow::Decision, &["--id", "r"]), cancel);

    cluster.publish("briefwire.control.r.resolve", json!({"action": "retry"})).await;
    until("the decision", async || cluster.stored("BRIEFWIRE_INPUTS").await == 0).await;
    home.run(&["resolve", "r", "retry"]).await.refuses("it is cancelled");
    let again = command(home, Workflow::Decision, &["--id", "r"]).await.exits(1);
    assert_eq!(tracking(&again).status, RunStatus::Cancelled);
}

/// That version went on through an outage, without one analyst after another, until it could not.
#[tokio::test]
async fn a_run_that_failed_under_the_first_release_is_resumed_and_its_gaps_are_filled() {
    let mut home = Home::new().await;
    let model = Fickle::start(&mut home, Workflow::Strategy).await;
    let backup = Path::new(env!("CARGO_MANIFEST_DIR")).join("stored/failed-in-format-1.tar.gz");
    home.run(&["restore", backup.to_str().unwrap()]).await.exits(0);
    let before = tracking(&home.run(&["status", "r", "--json"]).await);
    assert!(before.agents.iter().filter(|it| it.status == AgentStatus::Blocked).count() > 2);

    home.run(&["resolve", "r", "retry"]).await.exits(0);
    let after = tracking(&home.run(&["follow", "r", "--json"]).await.exits(0));

    assert!(after.agents.iter().all(|agent| agent.output_received));
    assert_eq!(after.usage.model_calls, before.usage.model_calls + model.answered() as u64);
    let paid = before.agents.iter().filter(|it| it.output_received && it.usage.model_calls > 0);
    assert!(paid.clone().count() > 2 && paid.into_iter().all(|agent| after.agents.contains(agent)));
}
