//! Choosing the frameworks, and the round of questions between the two passes.

use briefwire_decision::types::{ChosenBy, Sufficiency};
use briefwire_protocol::Response;
use futures::future::join_all;
use serde_json::{Value, json};

use super::adviser::{self, DEADLINE, PRICE, SAVING};
use super::{FOUR, QUESTION, bundle, decide, home_with, status};
use crate::support::{Cluster, Process, ROLES, until};

fn open(status: &Value) -> Vec<(&str, &str)> {
    let questions = status["escalation"]["questions"].as_array().into_iter().flatten();
    questions.map(|it| (it["id"].as_str().unwrap(), it["text"].as_str().unwrap())).collect()
}

#[tokio::test]
async fn on_the_bus_answers_come_in_any_order_and_outlive_every_worker() {
    let (cluster, model) = Cluster::with_model(adviser::competent).await;
    let (home, roles) = (&cluster.home, cluster.roles(ROLES).await);
    cluster
        .publish("briefwire.request.decision", json!({"request_id": "d", "question": QUESTION}))
        .await;
    home.run(&["follow", "d"]).await.exits(4);
    assert_eq!(open(&status(home, "d").await)[0].0, "frameworks");
    home.run(&["answer", "d", "frameworks=swot,swot"]).await.refuses("named twice");
    cluster.publish("briefwire.control.d.answer", json!({"answers": {"frameworks": FOUR}})).await;

    until("the questions", async || open(&status(home, "d").await).len() > 1).await;
    let waiting = status(home, "d").await;
    assert_eq!(
        open(&waiting),
        [("cost-benefit.1", PRICE), ("cost-benefit.2", SAVING), ("cost-benefit.3", DEADLINE)]
    );
    assert_eq!(waiting["escalation"]["details"][0], "Ready: swot.");
    let why = waiting["escalation"]["questions"][2]["why"].to_string();
    assert!(why.contains("Cost-benefit analysis, Pre-mortem"));
    home.run(&["answer", "d", "cost-benefit.3=Before the audit."]).await.exits(0);
    home.run(&["answer", "d", "cost-benefit.1=$1", "swot.1=Yes"])
        .await
        .refuses("`swot.1` is not a question");
    join_all(roles.into_iter().map(Process::kill)).await;

    cluster
        .publish("briefwire.control.d.answer", json!({"answers": {"cost-benefit.2": "don't know"}}))
        .await;
    let _roles = cluster.roles(ROLES).await;
    until("one open question", async || {
        open(&status(home, "d").await) == [("cost-benefit.1", PRICE)]
    })
    .await;
    assert!(model.calls("Reply").is_empty());
    home.write("answers.toml", "[cost-benefit]\n1 = 'It is $120,000.'");
    home.run(&["reopen", "d", "--answers", "answers.toml", "--out", "out"]).await.exits(0);
    home.run(&["answer", "d", "cost-benefit.1=$1"]).await.refuses("no open question");

    let deliberation = bundle(home).await.deliberation;
    let statuses =
        Vec::from_iter(deliberation.assessments.iter().map(|it| (it.status, it.questions.len())));
    use Sufficiency::*;
    assert_eq!(
        statuses,
        [(Insufficient, 3), (Insufficient, 1), (Insufficient, 1), (Sufficient, 0)]
    );
    assert_eq!(
        (deliberation.chosen_by, &deliberation.exchanges[1].response),
        (ChosenBy::Person, &Response::DontKnow)
    );
    let counts =
        ["QuestionTraits", "FirstPass", "Twins", "Reply"].map(|schema| model.calls(schema).len());
    assert_eq!(counts, [1, 4, 1, 4]);
    let shared = ["Before the audit.", "It is $120,000.", &format!("<unanswered>\n{SAVING}")];
    let replies = model.calls("Reply");
    assert!(replies.iter().all(|call| shared.iter().all(|words| call.user.contains(words))));
}

#[tokio::test]
async fn at_a_terminal_a_person_changes_the_four_and_answers() {
    let (home, _model) = home_with(|_, _| {}).await;
    let typed =
        "1 2 3\n1, five-whys, swot, five ws\n$120,000\nskip\nIn spring.\nInvoices are late.\n";
    let shown =
        home.at_terminal(&["decide", QUESTION, "--out", "out"], typed).await.exits(0).stdout;
    for wanted in [
        "Score Topic Complexity",
        "* 1 cost-benefit",
        "name four frameworks, not 3",
        "Ready: swot, five-ws.",
        "Recommendation: Buy",
    ] {
        assert!(shown.contains(wanted), "{wanted}\n{shown}");
    }
    let deliberation = bundle(&home).await.deliberation;
    assert_eq!(deliberation.selected_frameworks, ["cost-benefit", "five-whys", "swot", "five-ws"]);
    let answers = Vec::from_iter(deliberation.exchanges.iter().map(|it| it.response.text()));
    assert_eq!(answers, [Some("$120,000"), None, Some("In spring."), Some("Invoices are late.")]);
}

#[tokio::test]
async fn what_came_with_the_request_is_not_asked_and_the_wait_outlives_the_broker() {
    let (home, model) = home_with(|asked, reply| {
        if asked.schema == "Twins" {
            *reply = json!(null);
        }
    })
    .await;
    let known = crate::support::example("decision/known.toml");
    let arguments =
        ["--frameworks", FOUR, "--answers", known.to_str().unwrap(), "--on-escalation", "wait"];
    decide(&home, &arguments).await.exits(4);
    assert!(model.calls("FirstPass").iter().all(|call| call.user.contains("two large customers")));
    let template = home.run(&["answer", "d"]).await.exits(4).says("\"pre-mortem.1\" = \"\"").stdout;
    assert!(!template.contains("buying cost"), "{template}");
    home.write("answers.toml", template.replace("= \"\"", "= \"Soon.\""));
    home.run(&["answer", "d", "--answers", "answers.toml"]).await.exits(0);
    decide(&home, &arguments).await.exits(0);
    assert_eq!(bundle(&home).await.deliberation.exchanges.len(), 5);
}
