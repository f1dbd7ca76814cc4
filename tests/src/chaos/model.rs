//! A model that answers slowly, keeps a count of its own, and numbers each reply.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::http::HeaderMap;
use briefwire_domain::sha256;
use chrono::{DateTime, Utc};
use serde_json::{Value, json};

use crate::support::{Home, host, script};

pub struct Model(Arc<Mutex<Vec<Call>>>);

/// Its place in the list is its reply's number.
#[derive(Clone)]
pub struct Call {
    pub request_hash: String,
    pub member: usize,
    pub at: DateTime<Utc>,
}

impl Model {
    pub async fn start(home: &mut Home) -> Self {
        let calls = Arc::new(Mutex::new(Vec::new()));
        let log = calls.clone();
        let answer = move |headers: HeaderMap, body: Bytes| async move {
            let member = headers["authorization"].to_str().unwrap().rsplit('-').next().unwrap();
            let number = {
                let (mut log, member) = (log.lock().unwrap(), member.parse().unwrap());
                log.push(Call { request_hash: sha256(&body), member, at: Utc::now() });
                log.len() - 1
            };
            // Long enough for faults to find calls in flight.
            tokio::time::sleep(Duration::from_millis(fastrand::u64(100..600))).await;
            let content =
                format!("<think>reply-{number};</think>{}", reply(&String::from_utf8_lossy(&body)));
            let usage = json!({"prompt_tokens": 100, "completion_tokens": 10});
            Json(
                json!({"choices": [{"message": {"content": content}, "finish_reason": "stop"}], "usage": usage}),
            )
        };
        let url = host(axum::Router::new().fallback(answer)).await;
        home.set("OPENAI_BASE_URL", &format!("{url}/v1"));
        home.set("BRIEFWIRE_MODEL", "openai/scripted");
        // One pass through every role is enough, and its drafts would never pass the gate.
        home.set("BRIEFWIRE_MAX_REVISIONS", "0");
        home.set("BRIEFWIRE_MAX_FULL_RETRIES", "0");
        Self(calls)
    }

    pub fn calls(&self) -> Vec<Call> {
        self.0.lock().unwrap().clone()
    }
}

fn reply(request: &str) -> Value {
    let asks_for = |schema: &str| request.contains(&format!(r#""name":"{schema}""#));
    if asks_for("BriefSection") {
        json!({"paragraphs": []})
    } else if asks_for("BriefVerdict") {
        script::no_verdict()
    } else if asks_for("Verdicts") {
        let request: Value = serde_json::from_str(request).unwrap();
        let user = request["messages"][1]["content"].as_str().unwrap().to_owned();
        script::fair_verdicts(&crate::support::Asked { user, ..Default::default() })
    } else if asks_for("BriefJudgement") {
        script::judgement(9, 9, 9)
    } else {
        script::nothing_new()
    }
}

/// The number of the reply that these stored bytes hold, if they hold one.
pub fn number_in(stored: &[u8]) -> Option<usize> {
    String::from_utf8_lossy(stored).split_once("<think>reply-")?.1.split_once(';')?.0.parse().ok()
}
