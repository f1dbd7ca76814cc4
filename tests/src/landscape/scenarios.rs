//! A fresh run, one that resumes after two of its three tasks, and one with conflicting revenue.

use briefwire_domain::{ConflictKind, Resolution, SectionId};
use briefwire_landscape::types::Landscape;
use briefwire_protocol::RunId;
use futures::future::join_all;
use serde_json::{Value, json};

use super::{bundle, companies, json_file};
use crate::support::{Cluster, Home, ROLES, disputed, items, until};

async fn ask(cluster: &Cluster, companies: &[Value]) {
    cluster
        .publish("briefwire.request.landscape", json!({"companies": companies, "request_id": "l"}))
        .await;
}

async fn export(home: &Home) -> Landscape {
    home.run(&["follow", "l"]).await.exits(0);
    home.run(&["export", "l", "--out", "out"]).await.exits(0);
    bundle(home).await
}

#[tokio::test]
async fn a_fresh_run_completes_every_task_and_opens_with_findings_and_closes_with_actions() {
    let cluster = Cluster::new().await;
    let _roles = cluster.roles(ROLES.into_iter().chain(["orchestrator"])).await;
    ask(&cluster, &companies()).await;
    let Landscape { report, .. } = export(&cluster.home).await;

    let manifest = json_file(&cluster.home, "manifest.json");
    assert_eq!(manifest.as_object().unwrap().len(), 9);
    for (task, status) in manifest.as_object().unwrap() {
        let result = json_file(&cluster.home, &format!("results/{task}.json"));
        assert!(status == "completed" && result["task_id"] == *task, "{result}");
    }
    let cedar = json_file(&cluster.home, "results/cedar-financial.json");
    assert!(items(&cedar["facts"]).iter().any(|it| it["value"] == 500_000_000));
    let text = cluster.home.read("out/landscape.md");
    let headings = Vec::from_iter(text.lines().filter(|line| line.starts_with("## ")));
    assert_eq!([headings[0], headings[headings.len() - 1]], ["## KEY FINDINGS", "## ACTION ITEMS"]);
    assert!(report.draft.section(SectionId::Coverage).unwrap().markdown.contains("Nothing found"));
    assert_eq!(cluster.bus().await.all_runs().await.unwrap().len(), 4);
}

#[tokio::test]
async fn a_run_that_dies_after_two_of_three_tasks_does_only_the_third_again() {
    let cluster = Cluster::new().await;
    let mut roles = cluster.roles_but("analyst").await;
    roles.push(cluster.role("analyst", &["--agents", "product,team,sentiment,market"]).await);
    let mut outputs = cluster.listen("briefwire.output.analyst.>").await;
    ask(&cluster, &companies()[..2]).await;
    for _ in 0..8 {
        outputs.next().await;
    }
    until("only the financial tasks to be left", async || {
        cluster.stored("BRIEFWIRE_TASKS").await == 2
    })
    .await;
    join_all(roles.into_iter().map(|role| role.kill())).await;

    let outputs = cluster.listen("briefwire.output.>").await;
    let _roles = cluster.roles(ROLES).await;
    export(&cluster.home).await;
    let done = Vec::from_iter(
        outputs.drain().await.into_iter().map(|it| it["task_id"].as_str().unwrap().to_owned()),
    );
    let count = |task| done.iter().filter(|it| *it == task).count();
    assert_eq!(
        ["research", "product", "team", "sentiment", "market", "financial"].map(count),
        [0, 0, 0, 0, 0, 2]
    );
    let manifest = json_file(&cluster.home, "manifest.json");
    assert!(manifest.as_object().unwrap().values().all(|it| it == "completed"));
}

fn with_disputed() -> [Value; 2] {
    [
        companies().remove(0),
        json!({"company_name": "Tarnwick", "documents": disputed::request()["documents"]}),
    ]
}

#[tokio::test]
async fn conflicting_revenue_goes_to_a_person_and_both_figures_are_kept() {
    let cluster = Cluster::new().await;
    let _roles = cluster.roles(ROLES).await;
    let mut escalations = cluster.listen("briefwire.escalation.*").await;
    ask(&cluster, &with_disputed()).await;
    let asked = escalations.next().await;
    let brief = asked["run_id"].as_str().unwrap();
    cluster
        .home
        .run(&["follow", "l"])
        .await
        .exits(4)
        .complains(&format!("briefwire resolve {brief} choose"));
    cluster.home.run(&["resolve", brief, "proceed"]).await.exits(0);

    let Landscape { report, .. } = export(&cluster.home).await;
    let [conflict] = &report.draft.conflicts[..] else { panic!("{:?}", report.draft.conflicts) };
    assert_eq!(
        (conflict.kind, conflict.resolution),
        (ConflictKind::Numeric, Resolution::Contested)
    );
    let review = &report.draft.section(SectionId::Conflicts).unwrap().markdown;
    let expected = ["Contested", "Tarnwick", "$48.2 million", "$61.5 million"];
    assert!(expected.iter().all(|it| review.contains(it)), "{review}");
    assert!(!report.draft.section(SectionId::Comparison).unwrap().markdown.contains("$48.2"));
    assert!(report.caveats.iter().any(|it| it.contains("disagree on 1 material point")));
}

#[tokio::test]
async fn cancelling_a_landscape_cancels_its_briefs() {
    let cluster = Cluster::new().await;
    let _orchestrator = cluster.role("orchestrator", &[]).await;
    ask(&cluster, &companies()).await;
    let bus = cluster.bus().await;
    until("its briefs to start", async || bus.all_runs().await.unwrap().len() == 4).await;
    cluster.home.run(&["cancel", "l"]).await.exits(0);
    let runs: Vec<RunId> = bus.all_runs().await.unwrap();
    for run in &runs {
        until("each to end", async || bus.has_ended(run).await.unwrap()).await;
    }
}
