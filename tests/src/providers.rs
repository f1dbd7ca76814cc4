//! Providers, role models, the fallback, cost and the budget. Calls are counted at the model server.

pub mod schema_limits;

use std::collections::BTreeSet;
use std::time::Duration;

use briefwire_protocol::{Dimension, Report, RunStatus, Scorer, Tracking};
use serde_json::json;

use crate::search::web::holds;
use crate::support::script::{self, CONTRACT_FINDING, INVENTED, competent};
use crate::support::{
    Asked, Cluster, Home, ModelServer, Reply, example, example_request, traced_bundle, until,
};

const PRICES: &str = r#"
"openai/*" = { input = 2, output = 10 }
"anthropic/*" = { input = 2, output = 10 }
"#;

fn cost((input, output): (u64, u64)) -> f64 {
    (input as f64 * 2.0 + output as f64 * 10.0) / 1e6
}

async fn serving(script: impl Fn(&Asked) -> Reply + Send + Sync + 'static) -> (Home, ModelServer) {
    let mut home = Home::new().await;
    home.write("prices.toml", PRICES);
    let server = ModelServer::start(&mut home, script).await.for_every_provider(&mut home);
    (home, server)
}

async fn delivered(home: &Home, arguments: &[&str]) -> (Report, Tracking) {
    let finished = home.brief(&[&["--out", "out", "--json"], arguments].concat()).await.exits(0);
    (traced_bundle(&home.path("out")), serde_json::from_value(finished.json()).unwrap())
}

fn models(calls: &[Asked]) -> Vec<&str> {
    BTreeSet::from_iter(calls.iter().map(|call| call.model.as_str())).into_iter().collect()
}

/// One sentence fails its check, so that a repair is asked for too.
fn needing_repair(asked: &Asked) -> Reply {
    match competent(asked) {
        Reply::Json(mut section) if asked.schema == "BriefSection" && asked.earlier == 0 => {
            let sentences = section["paragraphs"][0]["sentences"].as_array_mut().unwrap();
            let (claims, text) = (&sentences[0]["claims"], format!("It bought {INVENTED}."));
            sentences.push(json!({"claims": claims, "kind": "fact", "text": text}));
            Reply::Json(section)
        }
        reply => reply,
    }
}

#[tokio::test]
async fn each_provider_delivers_a_brief_and_every_reply_type_is_within_their_limits() {
    for model in ["anthropic/scripted", "gemini/scripted", "ollama/scripted:8b", "openai/a/b"] {
        let (home, server) = serving(needing_repair).await;
        let (brief, _) = delivered(&home, &["--model", model]).await;

        assert_eq!((brief.status, brief.engine.as_str()), (RunStatus::Delivered, model));
        assert!(brief.draft.claims.iter().any(|claim| claim.text == CONTRACT_FINDING));
        let calls = server.calls("");
        assert_eq!(models(&calls), [model]);
        assert_eq!(
            (brief.usage.input_tokens, brief.usage.cost_usd),
            (calls.len() as u64 * 100, None)
        );
        calls.iter().for_each(|call| schema_limits::check(&call.schema, &call.json_schema));
        let types = BTreeSet::from_iter(calls.iter().map(|call| &call.schema));
        assert_eq!(types.len(), 12, "a reply type was not asked for: {types:?}");
    }
}

#[tokio::test]
async fn each_role_has_its_model_and_a_cost_is_given_where_the_price_is_known() {
    let (home, server) = serving(competent).await;
    let prices = example("prices.toml");
    let flags = [
        "--model",
        "ollama/reader",
        "--synthesis-model",
        "anthropic/writer",
        "--quality-gate-model",
        "gemini/judge",
        "--prices",
        prices.to_str().unwrap(),
    ];
    let (brief, run) = delivered(&home, &flags).await;

    for (schema, model) in [
        ("Findings", "ollama/reader"),
        ("BriefSection", "anthropic/writer"),
        ("BriefVerdict", "anthropic/writer"),
        ("BriefJudgement", "gemini/judge"),
    ] {
        assert_eq!(models(&server.calls(schema)), [model]);
    }
    let costs = ["TeamIntel", "SynthesisAgent"].map(|agent| brief.usage_by_agent[agent].cost_usd);
    assert_eq!((costs, run.usage.cost_usd), ([Some(0.0), None], None));
}

#[tokio::test]
async fn cost_is_shown_for_each_call_agent_and_run() {
    let (home, server) = serving(competent).await;
    let (brief, run) = delivered(&home, &["--prices", "prices.toml", "--budget", "50"]).await;

    let (count, each) = (server.calls("").len(), cost((100, 10)));
    let calls: Vec<_> = run.agents.iter().flat_map(|agent| &agent.calls).collect();
    assert!(calls.len() == count && calls.iter().all(|call| call.cost_usd == Some(each)));
    assert_eq!(brief.usage_by_agent["QualityEvaluator"].cost_usd, Some(each));
    assert!((brief.usage.cost_usd.unwrap() - each * count as f64).abs() < 1e-9);
    assert_eq!(brief.status, RunStatus::Delivered);
    let status = home.run(&["status", run.run_id.as_str()]).await.exits(0);
    status.says(&format!("${:.4}", each * count as f64)).says("100 tokens in, 10 out, $0.0003");
}

/// The scripted verdict cites claims that a run with less of the model's work lacks.
fn without_verdict(asked: &Asked) -> Reply {
    match asked.schema.as_str() {
        "BriefVerdict" => Reply::Json(script::no_verdict()),
        _ => competent(asked),
    }
}

/// A wordy writer with a poor tokenizer.
fn dear(asked: &Asked) -> (u64, u64) {
    let reply = if asked.schema == "Verdicts" { 500 } else { 8_000 };
    ((asked.system.len() + asked.user.len()) as u64 / 2, asked.max_output_tokens.min(reply))
}

#[tokio::test]
async fn a_budget_is_never_exceeded_and_the_brief_says_what_it_stopped() {
    for (budget, sections_paid) in [("0.001", 0..=0), ("0.30", 1..=4), ("0.80", 1..=5)] {
        let (home, server) = serving(|asked| match without_verdict(asked) {
            Reply::Json(content) => Reply::Billed(content, dear(asked)),
            reply => reply,
        })
        .await;
        let (brief, _) = delivered(&home, &["--prices", "prices.toml", "--budget", budget]).await;

        let spent: f64 = server.calls("").iter().map(|call| cost(dear(call))).sum();
        assert!(spent <= budget.parse().unwrap(), "${spent} of ${budget}");
        assert!((brief.usage.cost_usd.unwrap_or_default() - spent).abs() < 1e-9);
        let caveats = brief.caveats.join("\n");
        assert!(
            caveats.contains("The budget of $") && caveats.contains("so code wrote"),
            "{caveats}"
        );
        let paid = server.calls("BriefSection").len();
        let markdown = home.read("out/brief.md");
        assert!(sections_paid.contains(&paid), "{paid} sections for ${budget}");
        assert_eq!(markdown.matches("points to a serious rival").count(), paid);
        let is_codes =
            brief.quality.as_ref().unwrap().scored_by[&Dimension::BoardReadiness] == Scorer::Code;
        assert_eq!(is_codes, server.calls("BriefJudgement").is_empty());
    }
}

#[tokio::test]
async fn a_budget_without_a_price_is_refused_before_any_call() {
    let (home, server) = serving(competent).await;
    let arguments =
        ["--prices", "prices.toml", "--budget", "1", "--fallback-model", "gemini/spare"];
    home.brief(&arguments).await.refuses("the price of gemini/spare is unknown");
    assert!(server.calls("").is_empty());
}

#[tokio::test]
async fn a_model_with_a_smaller_context_than_was_set_still_writes_the_brief() {
    let (home, _server) = serving(|asked| {
        let tokens = (asked.system.len() + asked.user.len()) as u64 / 4 + asked.max_output_tokens;
        if tokens > 6_000 { Reply::Error(413) } else { without_verdict(asked) }
    })
    .await;
    let (_, run) = delivered(&home, &["--max-revisions", "0", "--max-full-retries", "0"]).await;

    assert!(run.agents.iter().all(|agent| agent.attempt == 1), "{:#?}", run.agents);
    assert!(run.agents.iter().any(|agent| agent.notes.contains("a prompt was shortened")));
}

#[tokio::test]
async fn the_fallback_stands_in_and_a_key_that_is_echoed_goes_nowhere() {
    for (model, status) in [("anthropic/own", 401), ("gemini/own", 402), ("openai/own", 503)] {
        let script = move |asked: &Asked| {
            if asked.model == model { Reply::Error(status) } else { competent(asked) }
        };
        let (home, server) = serving(script).await;
        let records = ["--out", "out", "--json", "--log", "debug", "--data-dir", "data"];
        let models = ["--model", model, "--fallback-model", "openai/spare"];
        let finished = home.brief(&[&records[..], &models].concat()).await.exits(0);

        let brief = traced_bundle(&home.path("out"));
        assert!(brief.draft.claims.iter().any(|claim| claim.text == CONTRACT_FINDING));
        assert!(brief.caveats.iter().any(|it| it.contains("the fallback model, openai/spare")));
        let run: Tracking = serde_json::from_value(finished.json()).unwrap();
        let answered = server.calls("").iter().filter(|call| call.model == "openai/spare").count();
        let billed =
            run.agents.iter().flat_map(|agent| &agent.calls).map(|it| it.model.to_string());
        assert_eq!(billed.collect::<Vec<_>>(), vec!["openai/spare"; answered]);

        assert!(finished.stdout.contains("[key]"), "the echo is not in the record");
        assert!(!format!("{}{}", finished.stdout, finished.stderr).contains(ModelServer::KEY));
        // The broker's store has the run's log, its journal and every message.
        assert!(!holds(&home.path(""), ModelServer::KEY), "{model}");
    }
}

#[tokio::test]
async fn a_task_that_is_taken_over_does_not_pay_its_fallback_twice() {
    let (mut cluster, server) = Cluster::with_model(|asked| {
        match (asked.model.as_str(), asked.schema.as_str(), asked.earlier) {
            ("openai/scripted", "TeamFindings", 0) => Reply::Error(402),
            (_, "TeamFindings", 1) => Reply::Json(script::invention()),
            (_, "TeamFindings", 2) => Reply::After(Duration::from_secs(3600), json!({})),
            _ => competent(asked),
        }
    })
    .await;
    cluster.home.set("BRIEFWIRE_FALLBACK_MODEL", "openai/spare");
    let _others = cluster.roles(["orchestrator", "researcher"]).await;
    let first = cluster.role("analyst", &["--shutdown-grace-seconds", "1"]).await;
    let mut reconciling = cluster.listen("briefwire.task.synthesis.reconcile").await;
    cluster.request(example_request()).await;
    until("the second round", async || server.calls("TeamFindings").len() == 3).await;

    first.stop().await;
    let _second = cluster.role("analyst", &[]).await;
    reconciling.next().await;

    let calls = server.calls("TeamFindings");
    assert_eq!((calls.len(), models(&calls[1..])), (4, vec!["openai/spare"]));
    assert_eq!(calls[2].user, calls[3].user, "only the call in flight is made again");
    let status = cluster.home.run(&["status", "example-dunmarrick", "--json"]).await.json();
    let run: Tracking = serde_json::from_value(status).unwrap();
    let usage = run.agents.iter().find(|it| it.name == "TeamIntel").unwrap().usage;
    assert_eq!((usage.model_calls, usage.uncounted_calls), (6, 1));
}
