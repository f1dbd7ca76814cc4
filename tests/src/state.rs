//! A run's stored state under racing writers, damage and lost messages.

use briefwire_bus::{RecordKind, subjects};
use briefwire_engine::{Admission, Command, Event, Run};
use briefwire_protocol::RunId;
use briefwire_workflows::WORKFLOWS;
use serde_json::Value;

use crate::support::{Cluster, ROLES, RUN, example_request, script, until};

async fn overwrite(cluster: &Cluster, blob: &Value) {
    let name = format!("{RUN}/{}", blob["sha256"].as_str().unwrap());
    let store = cluster.jetstream().get_object_store("BRIEFWIRE_BLOBS").await.unwrap();
    store.put(name.as_str(), &mut &b"{}"[..]).await.unwrap();
}

#[tokio::test]
async fn scenario_05_state_corruption() {
    let (cluster, model) = Cluster::with_model(script::competent).await;
    let _workers = cluster.roles_but("quality-gate").await;
    let mut scoring = cluster.listen("briefwire.task.quality-gate.>").await;
    let mut done = cluster.listen("briefwire.done.>").await;
    cluster.request(example_request()).await;
    overwrite(&cluster, &scoring.next().await["payload"]["draft"]).await;
    let paid = model.calls("").len();

    let _gate = cluster.role("quality-gate", &[]).await;

    assert_eq!(done.next().await["status"], "delivered");
    assert_eq!(model.calls("").len(), paid + 1, "only the gate's call is new");
    let rebuilt = "evaluate: rebuilt from its request and its journal: Some(true)";
    assert!(cluster.home.incidents(RUN).await.contains(&rebuilt.to_owned()));
    cluster.home.exported(RUN).await;
}

#[tokio::test]
async fn scenario_06_concurrent_state_update() {
    let cluster = Cluster::new().await;
    let [first, _researcher] =
        <[_; 2]>::try_from(cluster.roles(ROLES.into_iter().take(2)).await).ok().unwrap();
    cluster.request(example_request()).await;
    until("the analysts' orders", async || cluster.log(RUN).await.len() == 2).await;
    first.stop().await;
    let _analyst = cluster.role("analyst", &[]).await;
    until("five outputs", async || cluster.stored("BRIEFWIRE_OUTPUTS").await == 5).await;
    let inputs = cluster.stream("BRIEFWIRE_OUTPUTS").await;
    let state = inputs.cached_info().state.clone();
    for sequence in (state.first_sequence..=state.last_sequence).cycle().take(20) {
        let output = inputs.get_raw_message(sequence).await.unwrap();
        cluster.publish(&output.subject, String::from_utf8_lossy(&output.payload)).await;
    }

    let one_slot = || cluster.role("orchestrator", &["--concurrency", "1"]);
    let _racers = tokio::join!(one_slot(), one_slot(), one_slot());
    until("all outputs to be taken", async || cluster.stored("BRIEFWIRE_OUTPUTS").await == 0).await;

    let log = cluster.log(RUN).await;
    let later_orders = log[2..].iter().flat_map(|entry| &entry.commands);
    assert_eq!((log.len(), later_orders.count()), (2 + 5, 1));
    assert!(
        matches!(&log[6].commands[..], [Command::Assign(order)] if order.task.as_str() == "reconcile")
    );
}

#[tokio::test]
async fn scenario_09_deadlock() {
    let mut cluster = Cluster::new().await;
    cluster.home.set("BRIEFWIRE_STALL_SECONDS", "3");
    let _orchestrator = cluster.role("orchestrator", &[]).await;
    let mut escalations = cluster.listen("briefwire.escalation.>").await;
    let mut tasks = cluster.listen("briefwire.task.>").await;
    cluster.request(example_request()).await;
    tasks.next().await;
    // The run now waits for a worker, and the worker for a task.
    until("the task to be stored", async || cluster.stored("BRIEFWIRE_TASKS").await == 1).await;
    cluster.stream("BRIEFWIRE_TASKS").await.purge().await.unwrap();
    let _researcher = cluster.role("researcher", &[]).await;

    assert_eq!(escalations.next().await["reason"], "no_progress");
    cluster.home.run(&["resolve", RUN, "retry"]).await.exits(0);
    while tasks.next().await["payload"]["kind"] != "analyse" {}

    // Tasks that would wait for each other are never started.
    let first = cluster.log(RUN).await.remove(0);
    let Event::Requested(mut spec) = first.event else { panic!() };
    spec.plan.0.insert("research".parse().unwrap(), vec!["market".parse().unwrap()]);
    let Ok(Admission::New(entry)) = Run::admit(&WORKFLOWS, &[], Event::Requested(spec), first.at)
    else {
        panic!()
    };
    let [Command::Finish(done)] = &entry.commands[..] else { panic!("{entry:?}") };
    assert!(done.error.as_ref().unwrap().contains("wait for each other"));
}

#[tokio::test]
async fn scenario_12_recovery_failure() {
    let cluster = Cluster::new().await;
    let _workers = cluster.roles_but("researcher").await;
    let mut tasks = cluster.listen("briefwire.task.researcher.>").await;
    let mut escalations = cluster.listen("briefwire.escalation.>").await;
    let mut done = cluster.listen("briefwire.done.>").await;
    let mut request = example_request();
    request["on_escalation"] = "wait".into();
    cluster.request(request).await;
    let request = tasks.next().await["payload"]["request"].clone();
    cluster.home.run(&["backup", "runs.tar.gz"]).await.exits(0);
    // A rebuild starts from the request, so it cannot mend this.
    overwrite(&cluster, &request).await;
    let _researcher = cluster.role("researcher", &[]).await;

    let escalation = escalations.next().await;
    assert_eq!(escalation["reason"], "damaged_state");
    assert_eq!(escalation["attempts"].as_array().unwrap().len(), 2);

    cluster.home.run(&["restore", "runs.tar.gz"]).await.exits(0);
    cluster.home.run(&["resolve", RUN, "retry"]).await.exits(0);
    assert_eq!(done.next().await["status"], "delivered");
}

#[tokio::test]
async fn a_log_that_cannot_be_read_goes_to_a_person_who_can_restore_it() {
    let cluster = Cluster::new().await;
    let _workers = cluster.roles_but("researcher").await;
    let (bus, run) = (cluster.bus().await, RunId::for_request(RUN));
    let mut escalations = cluster.listen("briefwire.escalation.>").await;
    let mut done = cluster.listen("briefwire.done.>").await;
    cluster.request(example_request()).await;
    until("the run", async || !bus.records(RecordKind::Log(&run)).await.unwrap().is_empty()).await;
    cluster.home.run(&["backup", "runs.tar.gz"]).await.exits(0);
    cluster.publish(&subjects::log(&run), "garbage").await;
    let _researcher = cluster.role("researcher", &[]).await;

    assert_eq!(escalations.next().await["reason"], "damaged_state");
    cluster.home.run(&["escalations"]).await.says("cannot be read");

    cluster.idle().await;
    cluster.home.run(&["delete", RUN]).await.exits(0);
    cluster.home.run(&["restore", "runs.tar.gz"]).await.exits(0);
    assert_eq!(done.next().await["status"], "delivered");
}
