//! A model that answers slowly, keeps a count of its own, and numbers each reply.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode};
use briefwire_domain::sha256;
use chrono::{DateTime, Utc};
use fastrand::Rng;
use serde_json::json;

use super::Faults;
use crate::decision::adviser;
use crate::strategy::strategist;
use crate::support::{Asked, Format, Home, Reply, fickle, host, script};

pub struct Model {
    calls: Arc<Mutex<Vec<Call>>>,
    is_down: Arc<AtomicBool>,
}

/// Its place in the list is its reply's number.
#[derive(Clone)]
pub struct Call {
    pub request_hash: String,
    pub member: usize,
    pub at: DateTime<Utc>,
}

impl Model {
    pub async fn start(home: &mut Home) -> Self {
        let (calls, is_down) = (Arc::new(Mutex::new(Vec::new())), Arc::new(AtomicBool::new(false)));
        let (log, refuses) = (calls.clone(), is_down.clone());
        let answer = move |headers: HeaderMap, body: Bytes| async move {
            if refuses.load(Ordering::Relaxed) {
                return Err(StatusCode::SERVICE_UNAVAILABLE);
            }
            let member = headers["authorization"].to_str().unwrap().rsplit('-').next().unwrap();
            let number = {
                let (mut log, member) = (log.lock().unwrap(), member.parse().unwrap());
                log.push(Call { request_hash: sha256(&body), member, at: Utc::now() });
                log.len() - 1
            };
            // Long enough for faults to find calls in flight.
            tokio::time::sleep(Duration::from_millis(fastrand::u64(100..600))).await;
            let (format, mark) = (Format::OpenAi, format!("<think>reply-{number};</think>"));
            Ok(Json(match reply(&format.asked("", &serde_json::from_slice(&body).unwrap())) {
                Reply::Json(content) => format.reply(&format!("{mark}{content}"), (100, 10)),
                Reply::Calls(calls) => {
                    let mut reply = format.calls(calls, (100, 10));
                    reply["choices"][0]["message"]["content"] = mark.into();
                    reply
                }
                _ => unreachable!(),
            }))
        };
        let url = host(axum::Router::new().fallback(answer)).await;
        home.set("OPENAI_BASE_URL", &format!("{url}/v1"));
        home.set("BRIEFWIRE_MODEL", "openai/scripted");
        home.set("BRIEFWIRE_ALLOW_MODEL", "*");
        // One pass through every role is enough, and its drafts would never pass the gate.
        home.set("BRIEFWIRE_MAX_REVISIONS", "0");
        home.set("BRIEFWIRE_MAX_FULL_RETRIES", "0");
        Self { calls, is_down }
    }

    pub async fn torment(&self, mut rng: Rng, faults: &Faults) -> ! {
        let mut up = 15;
        loop {
            tokio::time::sleep(Duration::from_secs(up)).await;
            self.is_down.store(true, Ordering::Relaxed);
            faults
                .outage("model down", tokio::time::sleep(Duration::from_secs(rng.u64(2..15))))
                .await;
            self.is_down.store(false, Ordering::Relaxed);
            up = rng.u64(100..200);
        }
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }
}

/// One that may search does so once before it answers.
fn reply(asked: &Asked) -> Reply {
    if asked.results.is_empty() && asked.tools.iter().any(|it| it == "search") {
        return Reply::Calls(vec![("search", json!({"query": "employees"}))]);
    }
    Reply::Json(match asked.schema.as_str() {
        _ if asked.model.contains("strategy") => strategist::reply(asked, &strategist::usual),
        _ if asked.model.contains("decision") => adviser::reply(asked),
        "AnswerReply" => strategist::reply(asked, &strategist::usual),
        "BriefSection" => json!({"paragraphs": []}),
        "BriefVerdict" => script::no_verdict(),
        _ => return fickle::answer(fickle::Workflow::Landscape, asked),
    })
}

/// The number of the reply that these stored bytes hold, if they hold one.
pub fn number_in(stored: &[u8]) -> Option<usize> {
    String::from_utf8_lossy(stored).split_once("<think>reply-")?.1.split_once(';')?.0.parse().ok()
}
