//! Doing a run again. Calls are counted at the servers.

use crate::search::web::Web;
use crate::support::script::competent;
use crate::support::{Asked, Cluster, Home, ModelServer, ROLES, Reply, script, traced_bundle};

#[tokio::test]
async fn a_replay_makes_no_call_and_gives_the_same_bundle_under_other_settings() {
    let (mut home, web) = Web::with_home().await;
    let script = |asked: &Asked| match (asked.schema.as_str(), asked.earlier) {
        ("MarketFindings", ..3) => Reply::Error(503),
        ("BriefJudgement", 0) => Reply::Json(script::judgement(4, 9, 9)),
        _ => competent(asked),
    };
    let model = ModelServer::start(&mut home, script).await;
    let settings = ["--context-tokens", "16000", "--results-per-search", "2"];
    home.brief(&[&["--id", "r1", "--out", "out", "--data-dir", "data"][..], &settings].concat())
        .await
        .exits(0);
    let calls = || (model.calls("").len(), web.search.seen().len(), web.press.seen().len());
    let before = calls();
    assert!(before.1 > 0 && before.2 > 0);

    let (elsewhere, data) = (Home::new().await, home.path("data"));
    let replay = ["replay", "r1", "--out", "again", "--json", "--data-dir", data.to_str().unwrap()];
    let report = elsewhere.run(&replay).await.exits(0).json();

    assert!(report["steps"].as_array().unwrap().len() > 10, "the revision is replayed too");
    assert_eq!(elsewhere.read("again/brief.json"), home.read("out/brief.json"));
    elsewhere.run(&["verify", "again"]).await.exits(0);
    assert_eq!(calls(), before);
}

#[tokio::test]
async fn a_replay_names_a_call_that_the_journal_lacks_and_does_not_make_it() {
    let (cluster, model) = Cluster::with_model(competent).await;
    let _workers = cluster.roles(ROLES).await;
    cluster.home.brief(&["--id", "r1"]).await.exits(0);
    let before = model.calls("").len();
    cluster
        .stream("BRIEFWIRE_JOURNAL")
        .await
        .purge()
        .filter("briefwire.journal.r1.team.>")
        .await
        .unwrap();

    cluster
        .home
        .run(&["replay", "r1"])
        .await
        .exits(1)
        .complains("team 1: ")
        .complains("not in the run's journal");
    assert_eq!(model.calls("").len(), before);
}

#[tokio::test]
async fn a_run_from_a_step_reuses_what_came_before_and_outlives_the_first() {
    let (home, model) = Home::with_model(competent).await;
    home.brief(&["--id", "r1", "--out", "first"]).await.exits(0);
    home.run(&["replay", "r1", "--from", "wirte"]).await.refuses("is not a step");

    home.run(&["replay", "r1", "--from", "write", "--id", "r2", "--model", "openai/better"])
        .await
        .exits(0);
    home.run(&["delete", "r1"]).await.exits(0);
    home.run(&["replay", "r2", "--out", "second"]).await.exits(0);

    let (first, second) = (traced_bundle(&home.path("first")), traced_bundle(&home.path("second")));
    assert_eq!((second.engine.as_str(), &second.analysts), ("openai/better", &first.analysts));
    assert_eq!((model.calls("Findings").len(), model.calls("BriefVerdict").len()), (5, 2));
    assert_eq!(second.usage.model_calls, model.calls("").len() as u64 - first.usage.model_calls);
}
