//! Decision analysis from request to bundle. The model is scripted.

pub mod adviser;
mod frameworks;
mod history;
mod questions;
mod ranking;
mod what_if;

use briefwire_decision::types::DecisionReport;
use serde_json::Value;

use crate::support::{Asked, Finished, Home, ModelServer, Reply};

const QUESTION: &str = "Should we buy a billing system or keep our own?";
const FOUR: &str = "cost-benefit,weighted-matrix,pre-mortem,swot";

/// A home whose model gives the adviser's replies, as `edit` leaves them.
async fn home_with(
    edit: impl Fn(&Asked, &mut Value) + Send + Sync + 'static,
) -> (Home, ModelServer) {
    let script = move |asked: &Asked| {
        let mut reply = adviser::reply(asked);
        edit(asked, &mut reply);
        if reply.is_null() { Reply::Error(400) } else { Reply::Json(reply) }
    };
    Home::with_model(script).await
}

/// Writes run `d` to `out`, unless the arguments name another.
async fn decide(home: &Home, arguments: &[&str]) -> Finished {
    let id: &[&str] = if arguments.contains(&"--id") { &[] } else { &["--id", "d"] };
    home.run(&[&["decide", QUESTION, "--out", "out"], id, arguments].concat()).await
}

async fn bundle(home: &Home) -> DecisionReport {
    home.verified("decision.json").await
}

async fn status(home: &Home, run: &str) -> Value {
    home.run(&["status", run, "--json"]).await.json()
}

#[tokio::test]
async fn bad_input_gets_its_cause_and_remedy_and_starts_no_run() {
    Home::new().await.run(&["decide", QUESTION]).await.refuses("needs a model");
    let (home, model) = home_with(|_, _| {}).await;
    for empty in [&["decide"][..], &["decide", " ? "]] {
        home.run(empty).await.refuses("question: it is empty");
    }
    home.write("mine/broken.md", "# No head");
    for (arguments, says) in [
        (["--frameworks", "swot,premortem"], "did you mean `pre-mortem`?"),
        (["--frameworks", "swot,five-ws,SWOT,pros-cons"], "`swot` is named twice"),
        (["--frameworks", "swot"], "name four frameworks, not 1"),
        (["--from-run", "nothing"], "there is no run nothing"),
        (["--framework-dir", "mine"], "broken.md: begin it with"),
        (["--embedding-model", "anthropic/x"], "has no embeddings here"),
    ] {
        decide(&home, &arguments).await.refuses(says);
    }
    assert_eq!(home.run(&["runs", "--json"]).await.json(), serde_json::json!([]));
    assert!(model.calls("").is_empty() && !home.path("out").exists());
}
