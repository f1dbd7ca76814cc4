//! Services that are set up and fail.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use briefwire_domain::{Area, SectionId};
use briefwire_protocol::{Report, RunStatus};
use serde_json::json;

use super::web::{self, ABOUT, KEY, Web, brief, has_gap, source};
use crate::support::{Cluster, Home, ROLES, Seen, Services, traced_bundle, until};

fn confidence(brief: &Report, area: Area) -> f64 {
    brief.draft.agents.iter().find(|agent| agent.area == area).unwrap().confidence
}

#[tokio::test]
async fn scenario_13_dependency_outage() {
    let mut cluster = Cluster::new().await;
    let web = Web::start(&mut cluster.home).await;
    web.answer_with(500);
    let _workers = cluster.roles(ROLES).await;
    let mut escalations = cluster.listen("briefwire.escalation.>").await;
    let mut done = cluster.listen("briefwire.done.>").await;
    let messages = cluster.listen("briefwire.output.>").await;
    let documents = [json!({"name": "about.md", "text": ABOUT})];
    cluster
        .request(json!({"company_name": "Tarnwick", "request_id": "r1", "documents": documents}))
        .await;

    let escalation = escalations.next().await;
    assert_eq!(escalation["reason"], "search_down");
    assert!(escalation["details"][0].as_str().unwrap().contains("is not answering"));
    // The analysts then meet an outage of their own.
    web.answer_the_researcher();
    let second = escalations.next().await;
    assert!(second["reason"] == "search_down" && second["task_id"] != escalation["task_id"]);
    web.answer_with(200);

    assert!(done.next().await["status"].as_str().unwrap().starts_with("delivered"));
    let found = cluster.home.exported("r1").await;
    assert!(source(&found, "/funding").is_some() && source(&found, "/tarnwick/reviews").is_some());
    assert!(!found.caveats.concat().contains("not searched") && !has_gap(&found, "was down"));

    let messages = serde_json::to_string(&messages.drain().await).unwrap();
    assert!(messages.contains("no service for [key]") && !messages.contains(KEY));
    assert!(!web::holds(&cluster.home.path(""), KEY), "neither the broker's store nor the bundle");
}

#[tokio::test]
async fn a_bad_key_is_named_and_going_on_without_search_caps_every_analyst() {
    let mut home = Home::new().await;
    Web::start(&mut home).await.answer_with(401);
    let run = home.brief(&["--out", "out", "--on-escalation", "proceed"]).await.exits(0);

    let found = traced_bundle(&home.path("out"));
    assert_eq!(found.status, RunStatus::DeliveredWithCaveat);
    let caveats = found.caveats.concat();
    assert!(caveats.contains("did not accept the key") && caveats.contains("set TAVILY_API_KEY"));
    assert!(Area::ALL.into_iter().all(|area| confidence(&found, area) <= 0.5));
    assert!(has_gap(&found, "Web search was down"));
    assert!(!run.stderr.contains(KEY) && !web::holds(&home.path(""), KEY));
}

#[tokio::test]
async fn a_tool_that_is_down_is_a_gap_and_caps_those_who_need_it() {
    let mut home = Home::new().await;
    let down = Services::start(|_: &Seen| StatusCode::BAD_GATEWAY.into_response()).await;
    home.brief(&["--out", "usual"]).await.exits(0);
    for service in ["CRUNCHBASE", "HACKERNEWS"] {
        home.set(&format!("BRIEFWIRE_ENDPOINT_{service}"), &down.url);
    }
    home.set("CRUNCHBASE_API_KEY", KEY);
    let found = home.delivered(&["--website", &down.url, "--allow-private", "127.0.0.1"]).await;

    let usual = traced_bundle(&home.path("usual"));
    for (area, cap, reason) in [
        (Area::Financial, 0.4, "Crunchbase did not answer"),
        (Area::Product, 0.5, "website did not answer"),
        (Area::Market, 0.5, "website did not answer"),
        (Area::Sentiment, 0.5, "No news service answered"),
    ] {
        assert!(confidence(&usual, area) > cap && confidence(&found, area) == cap, "{area:?}");
        let mut gaps = found.draft.gaps.iter().filter(|gap| gap.section == area.section());
        assert!(gaps.any(|gap| gap.reason.contains(reason)), "{area:?}");
    }
    let causes = found.draft.gaps.iter().filter(|gap| gap.section == SectionId::Appendix);
    assert!(causes.filter(|gap| gap.reason.contains("HTTP 502")).count() >= 2);
}

#[tokio::test]
async fn a_run_that_is_told_to_abort_at_an_outage_delivers_nothing() {
    let mut home = Home::new().await;
    Web::start(&mut home).await.answer_with(433);
    let run = home.run(&brief(&["--on-escalation", "abort"])).await.exits(1);
    assert!((run.stdout + &run.stderr).contains("has no quota left"));
    assert!(!home.path("out/brief.json").exists());
}

#[tokio::test]
async fn a_command_that_waits_stays_with_its_run_through_a_short_outage() {
    let (home, web) = Web::with_home().await;
    web.answer_with(500);
    let mend = async {
        until("the failed tries", async || web.queries().len() >= 6).await;
        web.answer_with(200);
    };
    let arguments = brief(&["--on-escalation", "wait"]);
    let (run, ()) = tokio::join!(home.run(&arguments), mend);
    run.exits(0).complains("resumes by itself");
    assert!(source(&traced_bundle(&home.path("out")), "/funding").is_some());
}
