//! A command for each workflow, and a capable model that can go down in the middle of it.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use briefwire_protocol::Tracking;
use serde_json::json;

use super::{Asked, Finished, Home, ModelServer, Reply, example, script, until};
use crate::decision::adviser;
use crate::landscape::companies;
use crate::strategy::strategist;

#[derive(Clone, Copy)]
pub enum Workflow {
    Brief,
    Strategy,
    StrategyWithSlides,
    Decision,
    Landscape,
}

#[derive(Default)]
struct State {
    /// The status of each call after so many answers.
    down: Option<(u16, usize)>,
    answered: usize,
    repeated: usize,
    refused: usize,
    /// Those that were answered.
    prompts: BTreeSet<String>,
}

/// Answers are counted here, and not in the product.
pub struct Fickle(Arc<Mutex<State>>);

impl Fickle {
    pub async fn start(home: &mut Home, workflow: Workflow) -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        let script = move |asked: &Asked| {
            let mut state = shared.lock().unwrap();
            if let Some((status, _)) = state.down.filter(|(_, after)| state.answered >= *after) {
                state.refused += 1;
                return Reply::Error(status);
            }
            // Embeddings with no price are no part of a run's usage.
            if asked.schema != "embeddings" {
                let is_new = state.prompts.insert([&*asked.system, &asked.user].concat());
                state.answered += 1;
                // Two analysts may have the same claims read again.
                state.repeated += usize::from(!is_new && asked.schema != "Verdicts");
            }
            answer(workflow, asked)
        };
        ModelServer::start(home, script).await;
        Self(state)
    }

    pub fn go_down(&self, status: u16, after_answers: usize) {
        self.0.lock().unwrap().down = Some((status, after_answers));
    }

    pub fn come_back(&self) {
        self.0.lock().unwrap().down = None;
    }

    pub fn answered(&self) -> usize {
        self.0.lock().unwrap().answered
    }

    pub async fn until_it_refuses(&self) {
        until("a refused call", async || self.0.lock().unwrap().refused > 0).await;
    }
}

pub fn answer(workflow: Workflow, asked: &Asked) -> Reply {
    match (workflow, asked.schema.as_str()) {
        (Workflow::Strategy | Workflow::StrategyWithSlides, _) => strategist::competent(asked),
        (Workflow::Decision, _) => adviser::competent(asked),
        (Workflow::Landscape, "LandscapeView") => {
            Reply::Json(json!({"key_findings": [], "action_items": []}))
        }
        (Workflow::Landscape, "BriefVerdict") => Reply::Json(script::no_verdict()),
        _ => script::competent(asked),
    }
}

/// Runs the workflow's command, which writes to `out` and prints its run as JSON.
pub async fn command(home: &Home, workflow: Workflow, arguments: &[&str]) -> Finished {
    let (sources, profile) = (example("dunmarrick"), example("our-company.md"));
    let (sources, profile) = (sources.to_str().unwrap(), profile.to_str().unwrap());
    let own: &[&str] = match workflow {
        Workflow::Brief => &["brief", "Dunmarrick", "--sources", sources, "--our-company", profile],
        Workflow::Strategy => &[
            "strategy",
            "Dunmarrick",
            "--sources",
            sources,
            "--no-slides",
            "--question",
            "Can it keep its margins?",
        ],
        Workflow::StrategyWithSlides => &[
            "strategy",
            "Dunmarrick",
            "--sources",
            sources,
            "--question",
            crate::strategy::QUESTION,
        ],
        Workflow::Decision => {
            &["decide", "Should we buy a billing system or keep our own?", "--user", "ana"]
        }
        Workflow::Landscape => {
            for company in &companies()[..2] {
                let (name, text) = (&company["company_name"], &company["documents"][0]["text"]);
                home.write(
                    &format!("src/{}/results.md", name.as_str().unwrap()),
                    text.as_str().unwrap(),
                );
            }
            &[
                "landscape",
                "Alder",
                "Birch",
                "--sources",
                "src",
                "--max-revisions",
                "0",
                "--max-full-retries",
                "0",
            ]
        }
    };
    home.run(&[own, &["--out", "out", "--json"], arguments].concat()).await
}

pub fn tracking(finished: &Finished) -> Tracking {
    serde_json::from_value(finished.json()).unwrap()
}

/// Checks that the run left no work out, and paid for no call twice.
pub fn check_whole(model: &Fickle, run: &Tracking) {
    assert!(run.agents.iter().all(|agent| agent.output_received), "{:#?}", run.agents);
    let caveats = run.done.as_ref().unwrap().caveats.concat();
    assert!(!caveats.contains("HTTP") && !caveats.contains("not answering"), "{caveats}");
    // A refused call that was being tried again when its run failed is an uncounted one.
    let State { answered, repeated, .. } = &*model.0.lock().unwrap();
    assert_eq!((*repeated, run.usage.counted_calls()), (0, *answered as u64));
}
