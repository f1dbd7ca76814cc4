//! A model that goes down in the middle of a run, and comes back.

use briefwire_protocol::{AgentStatus, RunStatus};
use serde_json::json;

use crate::support::fickle::{Fickle, Workflow, check_whole, command, tracking};
use crate::support::{Cluster, Home, ROLES, RUN, example_request, until};

/// No terminal is there, so the run would proceed at any escalation.
async fn check_pause(workflow: Workflow, status: u16, after_answers: usize) {
    let mut home = Home::new().await;
    let model = Fickle::start(&mut home, workflow).await;
    model.go_down(status, after_answers);
    let mend = async {
        model.until_it_refuses().await;
        let mut paused = None;
        until("the pause", async || {
            paused.insert(tracking(&home.run(&["status", "r", "--json"]).await)).pause.is_some()
        })
        .await;
        model.come_back();
        paused.unwrap()
    };
    let (finished, paused) = tokio::join!(command(&home, workflow, &["--id", "r"]), mend);

    assert_eq!((paused.status, paused.escalation), (RunStatus::Running, None));
    assert!(paused.agents.iter().any(|agent| agent.status == AgentStatus::Paused));
    let finished =
        finished.exits(0).complains(&format!("HTTP {status}")).complains("goes on by itself");
    check_whole(&model, &tracking(&finished));
    home.run(&["timeline", "r"]).await.says("escalated: The model is down");
}

#[tokio::test]
async fn a_brief_waits_for_its_model() {
    check_pause(Workflow::Brief, 503, 3).await;
}

#[tokio::test]
async fn a_strategy_analysis_waits_for_its_model() {
    check_pause(Workflow::Strategy, 529, 7).await;
}

#[tokio::test]
async fn a_decision_waits_for_its_model() {
    check_pause(Workflow::Decision, 500, 7).await;
}

#[tokio::test]
async fn a_landscape_waits_for_its_model() {
    check_pause(Workflow::Landscape, 503, 8).await;
}

#[tokio::test]
async fn throttling_that_goes_on_is_told_on_the_bus_and_asks_for_no_decision() {
    let mut cluster = Cluster::new().await;
    let model = Fickle::start(&mut cluster.home, Workflow::Brief).await;
    model.go_down(429, 5);
    let mut workers = cluster.roles(ROLES.into_iter().take(2)).await;
    for role in &ROLES[2..] {
        // A worker waits a tenth of its own limit for a rate limit to lift.
        workers.push(cluster.role(role, &["--outage-seconds", "10"]).await);
    }
    let (mut told, mut done) =
        (cluster.listen("briefwire.escalation.>").await, cluster.listen("briefwire.done.>").await);
    cluster.request(example_request()).await;

    let notice = told.next().await;
    assert_eq!((&notice["reason"], &notice["actions"]), (&json!("model_down"), &json!([])));
    cluster.home.run(&["escalations"]).await.exits(0).complains("Nothing waits for a person");
    cluster.home.run(&["status", RUN]).await.says("Paused: the model is down");
    model.come_back();
    assert_eq!(done.next().await["status"], "delivered");
}

#[tokio::test]
async fn a_mistyped_address_is_named_at_once() {
    let mut home = Home::new().await;
    // It keeps the port, and refuses every connection.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    home.set("OPENAI_BASE_URL", &format!("http://{}/v1", socket.local_addr().unwrap()));
    home.set("BRIEFWIRE_MODEL", "openai/any");
    for workflow in [Workflow::Brief, Workflow::Decision] {
        let failed =
            command(&home, workflow, &[]).await.exits(1).complains("check OPENAI_BASE_URL");
        assert!(!failed.stderr.contains("Paused"), "{}", failed.stderr);
    }
}
