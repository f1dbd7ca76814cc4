//! Each user's decisions, and deciding again.

use briefwire_decision::types::Workings;
use serde_json::json;

use super::adviser::{ADVICE, PRICE};
use super::{FOUR, QUESTION, bundle, decide, home_with};
use crate::support::{Home, items};

async fn net_present_value(home: &Home) -> f64 {
    let workings = bundle(home).await.deliberation.agent_reports.remove(0).workings;
    let Some(Workings::CashFlows { options }) = workings else { panic!() };
    options[0].net_present_value
}

#[tokio::test]
async fn a_rerun_changes_answers_and_repeats_nothing_else_and_each_user_has_a_history() {
    let (mut home, model) = home_with(|_, _| {}).await;
    home.write("prices.toml", "\"openai/scripted\" = { input = 100, output = 100 }");
    home.set("BRIEFWIRE_PRICES", "prices.toml");
    home.set("USER", "ana");
    home.write("known.json", json!({PRICE: "$120,000"}).to_string());
    decide(&home, &["--frameworks", FOUR, "--answers", "known.json"]).await.exits(0);
    let before = net_present_value(&home).await;

    home.run(&["rerun", "d", "cost-benefit.9=x"])
        .await
        .refuses("`cost-benefit.9` is not a question");
    home.run(&["rerun", "d", "cost-benefit.1=$5,000", "--id", "e", "--out", "out"]).await.exits(0);
    assert!(before < 0.0);
    assert_eq!(net_present_value(&home).await, 34_625.82);
    assert_eq!(["QuestionTraits", "FirstPass", "Reply"].map(|it| model.calls(it).len()), [1, 4, 8]);

    let other = [
        "rerun",
        "e",
        "--frameworks",
        "five-whys,cost-benefit,swot,five-ws",
        "--id",
        "f",
        "--user",
        "bo",
        "--on-escalation",
        "wait",
    ];
    let asked = home.run(&other).await.exits(4).says("five-whys.1: What goes wrong today?").stdout;
    assert!(!asked.contains("save each month"), "{asked}");

    let own = home.run(&["decisions", "--json"]).await.json();
    assert_eq!(Vec::from_iter(own.as_array().unwrap().iter().map(|it| &it["run_id"])), ["e", "d"]);
    assert_eq!(
        [&own[0]["question"], &own[0]["recommendation"], &own[0]["status"]],
        [QUESTION, ADVICE, "delivered_with_caveat"]
    );
    let [confidence, cost] =
        ["confidence", "cost_usd"].map(|key| [0, 1].map(|at| own[at][key].as_f64().unwrap()));
    assert!(confidence[0] > confidence[1] && 0.0 < cost[0] && cost[0] < cost[1], "{own}");
    let others = home.run(&["decisions", "--user", "bo"]).await.exits(0);
    assert!(!others.says("waiting").says("briefwire reopen f").stdout.contains(ADVICE));
    assert_eq!(items(&home.run(&["decisions", "--all", "--json"]).await.json()).len(), 3);
}
