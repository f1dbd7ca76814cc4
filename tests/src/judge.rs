//! The judge stands between every model and every file.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use briefwire_domain::{Limits, sha256};
use serde_json::{Value, json};

use crate::strategy::strategist::{self, Filler, listed, usual};
use crate::support::fickle::{self, Workflow};
use crate::support::script::{self, CONTRACT_FINDING, competent};
use crate::support::{Asked, Home, Reply};

/// A mark is this and five letters.
const MARK: &str = "zqx";
/// Fields that point at something, and that a model does not word.
const POINTERS: [&str; 12] = [
    "id",
    "claims",
    "based_on",
    "passage",
    "quote",
    "frameworks",
    "currency",
    "after",
    "formulas",
    "calculation",
    "withdraw",
    "period",
];

/// Ends each free text of a reply with a mark that is that text's alone.
fn mark(key: &str, value: &mut Value, schema: &Value) {
    let schema = schema["anyOf"].as_array().map_or(schema, |choices| &choices[0]);
    match value {
        _ if POINTERS.contains(&key) || schema["enum"].is_array() => {}
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(key, value)| mark(key, value, &schema["properties"][key]))
        }
        Value::Array(items) => items.iter_mut().for_each(|item| mark(key, item, &schema["items"])),
        Value::String(text) if key != "question" || text.contains(' ') => {
            let place = if ["option", "options"].contains(&key) { "" } else { key };
            let letters = String::from_iter(
                sha256(format!("{place}{text}"))
                    .bytes()
                    .take(5)
                    .map(|it| char::from(b'a' + it % 26)),
            );
            text.insert_str(text.trim_end_matches(['.', '?']).len(), &format!(" {MARK}{letters}"));
        }
        _ => {}
    }
}

fn marks_in(text: &str) -> BTreeSet<String> {
    text.to_lowercase()
        .split(MARK)
        .skip(1)
        .filter_map(|rest| Some(rest.get(..5)?.to_owned()))
        .collect()
}

/// A reply that uses more of its schema than the usual script's.
fn wordy(workflow: Workflow, asked: &Asked) -> Reply {
    let ids = listed(asked, "claims")
        .into_iter()
        .map(|(id, _)| id)
        .filter(|id| id.ends_with(char::is_numeric));
    match (workflow, asked.schema.as_str()) {
        (Workflow::Brief | Workflow::Landscape, name) if name.ends_with("Findings") => {
            let mut findings = strategist::findings(asked);
            let topic = &asked.json_schema["properties"]["findings"]["items"]["properties"]["topic"]
                ["enum"][0];
            for finding in &mut findings {
                (finding["topic"], finding["kind"]) = (topic.clone(), "fact".into());
            }
            if let Reply::Json(usual) = competent(asked) {
                findings.extend(usual["findings"].as_array().unwrap().iter().map(|it| json!({"id": "c", "topic": it["topic"], "kind": "fact", "evidence": it["evidence"], "text": it["text"]})));
            }
            Reply::Json(
                json!({"findings": findings, "not_found": ["its churn"], "searches": ["its churn"]}),
            )
        }
        (Workflow::Brief | Workflow::Landscape, "LandscapeView" | "BriefVerdict") => {
            Reply::Json(Filler { ids: ids.collect(), wording: &usual, count: 0 }.fill(
                "",
                &asked.json_schema,
                0,
            ))
        }
        // Low marks, so that the gate's own words come back for a revision.
        (_, "BriefJudgement") => Reply::Json(script::judgement(5, 9, 9)),
        _ => fickle::answer(workflow, asked),
    }
}

/// The text of every file under `folder`, with its name.
fn texts(folder: &Path) -> Vec<(String, String)> {
    let read = |entry: std::fs::DirEntry| {
        let (path, name) = (entry.path(), entry.file_name().into_string().unwrap());
        if path.is_dir() {
            return texts(&path);
        }
        let text = String::from_utf8(std::fs::read(path).unwrap()).unwrap_or_else(|it| {
            briefwire_readers::read(&name, it.as_bytes(), &Limits::DEFAULT).unwrap().text
        });
        vec![(name, text)]
    };
    std::fs::read_dir(folder).unwrap().flatten().flat_map(read).collect()
}

/// Every word that a model chose is marked. The judge refuses about one text in eight, and every mark
/// in every file must be one that it has passed.
async fn check_that_only_what_the_judge_passes_is_delivered(
    workflow: Workflow,
    arguments: &[&str],
) {
    let seen = Arc::new(Mutex::new([BTreeSet::new(), BTreeSet::new()]));
    let record = seen.clone();
    let script = move |asked: &Asked| match (asked.schema.as_str(), wordy(workflow, asked)) {
        ("Verdicts", _) => Reply::Json(script::verdicts(asked, |text| {
            let own = String::from_iter(text.split(['{', '}']).step_by(2));
            let is_needed = ["headline", "verdict", "Buy", "Keep", "on sentences", "margins while"]
                .iter()
                .any(|it| own.contains(it));
            let marks = marks_in(&own);
            let is_refused =
                !is_needed && marks.last().is_some_and(|it| it.starts_with(['w', 'x']));

            record.lock().unwrap()[usize::from(is_refused)].extend(marks);
            is_refused
        })),
        (schema, Reply::Json(mut reply)) if schema != "embeddings" => {
            mark("", &mut reply, &asked.json_schema);
            Reply::Json(reply)
        }
        (_, reply) => reply,
    };
    let (home, _) = Home::with_model(script).await;
    fickle::command(&home, workflow, arguments).await.exits(0);
    home.run(&["verify", "out"]).await.exits(0).says("judged by openai/scripted");
    let ([passed, refused], mut delivered) = (seen.lock().unwrap().clone(), BTreeSet::new());
    for (name, text) in texts(&home.path("out")) {
        // A line of a PDF may break inside a mark.
        let marks =
            marks_in(&text).into_iter().filter(|it| it.chars().all(|c| c.is_ascii_lowercase()));
        for mark in marks {
            let before =
                text.to_lowercase().split(&format!("{MARK}{mark}")).next().unwrap().to_owned();
            assert!(
                passed.contains(&mark),
                "{name}, refused: {}: {}",
                refused.contains(&mark),
                briefwire_text::prose::before(&before, before.len(), 200)
            );
            delivered.insert(mark);
        }
    }
    assert!(
        delivered.len() > 5 && refused.difference(&passed).count() > 0,
        "{delivered:?} {refused:?}"
    );
}

#[tokio::test]
async fn a_brief_has_only_what_the_judge_passed() {
    check_that_only_what_the_judge_passes_is_delivered(Workflow::Brief, &[]).await;
}

#[tokio::test]
async fn a_strategy_report_and_its_slides_have_only_what_the_judge_passed() {
    check_that_only_what_the_judge_passes_is_delivered(Workflow::StrategyWithSlides, &[]).await;
}

#[tokio::test]
async fn a_decision_has_only_what_the_judge_passed() {
    check_that_only_what_the_judge_passes_is_delivered(Workflow::Decision, &[]).await;
}

#[tokio::test]
async fn a_landscape_and_its_battlecards_have_only_what_the_judge_passed() {
    let profile = crate::support::example("our-company.md");
    check_that_only_what_the_judge_passes_is_delivered(
        Workflow::Landscape,
        &["--our-company", profile.to_str().unwrap()],
    )
    .await;
}

#[tokio::test]
async fn a_judge_that_answers_nonsense_or_cites_words_that_are_not_there_passes_nothing() {
    let invented =
        json!({"says": "Dunmarrick", "words": "no source has these words", "verdict": "stated"});
    let all =
        Vec::from_iter((1..=50).map(|number| json!({"number": number, "assertions": [invented]})));
    for nonsense in [json!({"answer": "All fine."}), json!({"verdicts": all})] {
        let script = move |asked: &Asked| match asked.schema.as_str() {
            "Verdicts" => Reply::Json(nonsense.clone()),
            "BriefVerdict" => Reply::Json(script::no_verdict()),
            _ => competent(asked),
        };
        let (home, _) = Home::with_model(script).await;
        let brief = home.delivered(&[]).await;
        let json = home.read("out/brief.json");
        assert!(
            !json.contains(CONTRACT_FINDING)
                && !json.contains("serious rival")
                && !brief.caveats.is_empty()
        );
        home.run(&["verify", "out"]).await.exits(0).says("none judged by a model");
    }
}

#[tokio::test]
async fn another_model_judges_and_verify_binds_each_verdict_to_its_sentence() {
    let (home, model) = Home::with_model(competent).await;
    home.delivered(&["--judge-model", "openai/strict"]).await;
    assert!(
        model.calls("").iter().all(|it| (it.model == "openai/strict") == (it.schema == "Verdicts"))
    );
    assert!(model.calls("BriefJudgement")[0].user.contains("<evidence>"));
    home.run(&["verify", "out"])
        .await
        .exits(0)
        .says("judged by openai/strict")
        .says("cannot itself check meaning");
    home.write(
        "out/brief.json",
        home.read("out/brief.json")
            .replace(r#""text": "Sell our flexibility."#, r#""text": "Sell our firm."#),
    );
    home.run(&["verify", "out"]).await.exits(1).says("has since been changed");
}

#[tokio::test]
async fn a_fact_that_code_extracted_is_withdrawn_if_the_judge_refuses_it() {
    let script = |asked: &Asked| match asked.schema.as_str() {
        "Verdicts" => Reply::Json(script::verdicts(asked, |text| text.contains("filed as: cfo"))),
        _ => competent(asked),
    };
    let has_cfo = async |home: &Home| {
        home.delivered(&[])
            .await
            .draft
            .facts
            .iter()
            .any(|it| it.field == briefwire_domain::Field::Cfo)
    };
    assert!(has_cfo(&Home::new().await).await);
    assert!(!has_cfo(&Home::with_model(script).await.0).await);
}
