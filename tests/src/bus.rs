//! The public subjects, with each role in a process of its own.

use std::collections::BTreeSet;

use briefwire_engine::{Admission, Event, Run};
use briefwire_workflows::WORKFLOWS;
use futures::future::join_all;
use serde_json::json;

use crate::support::{Cluster, Process, ROLES, RUN, example_request, items};

#[tokio::test]
async fn five_copies_of_a_request_give_one_run_with_two_replicas_of_every_role() {
    let cluster = Cluster::new().await;
    let workers = cluster.roles(ROLES.into_iter().chain(ROLES)).await;
    let (mut done, all_done) =
        (cluster.listen("briefwire.done.>").await, cluster.listen("briefwire.done.>").await);
    let (outputs, progress) =
        (cluster.listen("briefwire.output.>").await, cluster.listen("briefwire.progress.>").await);

    join_all((0..5).map(|_| cluster.request(example_request()))).await;
    let result = done.next().await;
    cluster.request(example_request()).await;
    cluster.idle().await;

    assert_eq!((&result["run_id"], &result["request_id"]), (&json!(RUN), &json!(RUN)));
    assert!(result["status"].as_str().unwrap().starts_with("delivered"), "{result}");
    assert_eq!(all_done.drain().await.len(), 1);
    let outputs = outputs.drain().await;
    let tasks: BTreeSet<_> = outputs.iter().map(|output| output["task_id"].to_string()).collect();
    assert_eq!((outputs.len(), tasks.len()), (10, 10), "each task is done once");
    assert!(outputs.iter().all(|output| output["message_type"] == "OUTPUT_DELIVERY"));
    assert_eq!(progress.drain().await[0]["message_type"], "PROGRESS_UPDATE");
    assert_eq!(items(&cluster.home.run(&["runs", "--json"]).await.exits(0).json()).len(), 1);
    assert_eq!(cluster.home.exported(RUN).await.company, "Dunmarrick");
    join_all(workers.into_iter().map(Process::stop)).await;
}

#[tokio::test]
async fn bad_requests_are_rejected_by_field_and_do_not_block_the_next() {
    let cluster = Cluster::new().await;
    let _workers = cluster.roles(ROLES).await;
    let (mut rejected, mut done) =
        (cluster.listen("briefwire.rejected").await, cluster.listen("briefwire.done.>").await);
    let bad = [
        ("{not json".to_owned(), "body"),
        (json!({"request_id": "r"}).to_string(), "company_name"),
        (json!({"company_name": " "}).to_string(), "company_name"),
        (json!({"company_name": "A", "tickr": "A"}).to_string(), "tickr"),
        (json!({"company_name": "A", "model": "openai/dear"}).to_string(), "model"),
        (json!({"company_name": "A", "offline": false}).to_string(), "offline"),
        (json!({"company_name": "A", "our_company": "x".repeat(600_000)}).to_string(), "body"),
    ];
    for (body, field) in bad {
        cluster.request(&body).await;
        let rejection = rejected.next().await;
        assert_eq!(rejection["field"], field, "{rejection}");
        assert!(body.starts_with(rejection["body"].as_str().unwrap()));
    }
    cluster.request(example_request()).await;
    assert_eq!(done.next().await["run_id"], RUN);

    cluster.request(json!({"company_name": "Another", "request_id": RUN})).await;
    let rejection = rejected.next().await;
    assert_eq!(
        (&rejection["field"], &rejection["request_id"]),
        (&json!("request_id"), &json!(RUN))
    );
}

#[tokio::test]
async fn each_request_without_an_id_is_a_run_and_one_with_nothing_to_read_says_so() {
    let cluster = Cluster::new().await;
    let _workers = cluster.roles(["orchestrator", "researcher"]).await;
    let mut done = cluster.listen("briefwire.done.>").await;
    for subject in ["briefwire.request.brief", "briefwire.request.brief.batch"] {
        cluster.publish(subject, json!({"company_name": "株式会社 *.> 🚀"})).await;
    }
    let (first, second) = (done.next().await, done.next().await);
    assert_ne!(first["run_id"], second["run_id"]);
    assert_eq!(first["status"], "failed");
    assert!(
        first["error"].as_str().unwrap().contains("nothing to read about 株式会社 *.> 🚀"),
        "{first}"
    );
}

#[tokio::test]
async fn a_redelivery_mends_a_crash_between_logging_and_publishing() {
    // One broker gives the entry that an orchestrator would have logged just before it died.
    let rehearsal = Cluster::new().await;
    let _orchestrator = rehearsal.role("orchestrator", &[]).await;
    let mut tasks = rehearsal.listen("briefwire.task.>").await;
    rehearsal.request(example_request()).await;
    let expected = tasks.next().await;
    let entry = rehearsal.log(RUN).await.remove(0);
    let Event::Requested(spec) = &entry.event else { panic!("{entry:?}") };

    let cluster = Cluster::new().await;
    let _ = cluster
        .bus()
        .await
        .append_log(&spec.run_id, &mut Default::default(), &[&entry])
        .await
        .unwrap();
    let mut tasks = cluster.listen("briefwire.task.>").await;
    let _orchestrator = cluster.role("orchestrator", &[]).await;
    cluster.request(example_request()).await;

    assert_eq!(tasks.next().await, expected);
    assert_eq!(expected["message_type"], "TASK_ASSIGNMENT");
    let log = cluster.log(RUN).await;
    assert!(
        matches!(Run::admit(&WORKFLOWS, &log, entry.event, entry.at), Ok(Admission::Repeat(_)))
            && log.len() == 1
    );
}

#[tokio::test]
async fn the_log_takes_one_of_two_appends_at_the_same_position() {
    let cluster = Cluster::new().await;
    let (bus, run) = (cluster.bus().await, "r1".parse().unwrap());
    let outcomes = join_all(
        ["a", "b"].map(async |entry| bus.append_log(&run, &mut Default::default(), &[entry]).await),
    )
    .await;
    let stored = outcomes
        .into_iter()
        .filter(|outcome| *outcome.as_ref().unwrap() == briefwire_bus::Appended::Stored);
    assert_eq!(stored.count(), 1);
    assert_eq!(bus.read_log::<String>(&run, &mut Default::default()).await.unwrap().len(), 1);
}

#[tokio::test]
async fn scenario_04_invalid_output() {
    let cluster = Cluster::new().await;
    let _orchestrator = cluster.role("orchestrator", &[]).await;
    let (mut tasks, mut dead) =
        (cluster.listen("briefwire.task.>").await, cluster.listen("briefwire.dead.>").await);
    cluster.request(example_request()).await;
    let mut output = tasks.next().await;
    output["message_type"] = "OUTPUT_DELIVERY".into();
    output["status"] = "complete".into();
    output["notes"] = "".into();
    output["output"] = json!({"kind": "dossier", "dossier": output["payload"]["request"]});

    cluster.publish(&format!("briefwire.output.analyst.{RUN}.research"), &output).await;
    assert_eq!(dead.next().await["error"], "the role analyst has no task research");
    assert_eq!(cluster.log(RUN).await.len(), 1);

    cluster.publish(&format!("briefwire.output.researcher.{RUN}.research"), &output).await;
    let retry = tasks.next().await;
    assert_eq!((&retry["task_id"], &retry["attempt"]), (&json!("research"), &json!(2)));
    assert!(retry["previous_failure"].as_str().unwrap().contains("not valid"));

    cluster.stream("BRIEFWIRE_TASKS").await.delete_message(1).await.unwrap();
    let _researcher = cluster.role("researcher", &[]).await;
    assert_ne!(tasks.next().await["payload"]["dossier"], output["output"]["dossier"]);
    assert_eq!(
        cluster.home.incidents(RUN).await,
        ["research: asked again, and told what was wrong: Some(true)"]
    );
}

#[tokio::test]
async fn a_message_that_no_worker_can_read_is_dead_lettered() {
    let cluster = Cluster::new().await;
    let _analyst = cluster.role("analyst", &[]).await;
    let mut dead = cluster.listen("briefwire.dead.analyst").await;
    cluster.publish("briefwire.task.analyst.team", "garbage").await;
    assert_eq!(dead.next().await["body"], "garbage");
    cluster.idle().await;
}

#[tokio::test]
async fn a_dead_letter_is_listed_and_sent_again_whole() {
    let cluster = Cluster::new().await;
    let _analyst = cluster.role("analyst", &[]).await;
    let mut dead = cluster.listen("briefwire.dead.analyst").await;
    let body = [0xff; 300_000];
    cluster.client.request("briefwire.task.analyst.team", body.to_vec().into()).await.unwrap();
    let first = dead.next().await;
    let home = &cluster.home;
    let number =
        async || home.run(&["dead-letters", "--json"]).await.json()[0]["number"].to_string();
    home.run(&["dead-letters"]).await.says("not an assignment");

    home.run(&["dead-letters", "resend", "99"]).await.refuses("no dead letter 99");
    home.run(&["dead-letters", "resend", &number().await]).await.exits(0);

    assert_eq!(dead.next().await, first);
    assert_eq!(first["whole"]["size"], body.len());
}
