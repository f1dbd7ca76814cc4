//! A server on loopback that answers from a script, in the format of each of the four providers.

mod format;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Json;
use axum::http::{HeaderMap, StatusCode, Uri};
pub use format::Format;
use serde_json::{Value, json};

use super::Home;

/// Input and output tokens of a reply that states none.
const USUAL_TOKENS: (u64, u64) = (100, 10);

#[derive(Clone, Default)]
pub struct Asked {
    /// With its provider, as `--model` takes it.
    pub model: String,
    /// The name of the reply's schema, which tells who asks.
    pub schema: String,
    pub json_schema: Value,
    pub system: String,
    /// With the results of tools, if any were called.
    pub user: String,
    /// The names of those that it may call. The last takes the reply.
    pub tools: Vec<String>,
    /// Of the calls so far.
    pub results: Vec<String>,
    pub max_output_tokens: u64,
    /// How often this schema was asked for before.
    pub earlier: usize,
}

pub enum Reply {
    Json(Value),
    /// Of tools, each with its arguments.
    Calls(Vec<(&'static str, Value)>),
    /// With its input and output tokens.
    Billed(Value, (u64, u64)),
    /// Its message repeats the key, as some services' do.
    Error(u16),
    After(Duration, Value),
}

pub struct ModelServer {
    calls: Arc<Mutex<Vec<Asked>>>,
    url: String,
}

impl ModelServer {
    pub const KEY: &str = "scripted-key-that-must-not-leak";

    /// Makes it the model of every program that `home` starts from now on.
    pub async fn start(
        home: &mut Home,
        script: impl Fn(&Asked) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let calls = Arc::new(Mutex::new(Vec::<Asked>::new()));
        let (seen, script) = (calls.clone(), Arc::new(script));
        let (record, embedder) = (calls.clone(), script.clone());
        // The script gets the texts as `user`, under the schema "embeddings", and gives the whole reply.
        let embed = move |Json(request): Json<Value>| async move {
            let (schema, user) = ("embeddings".to_owned(), request["input"].to_string());
            let asked = Asked { schema, user, ..Asked::default() };
            record.lock().unwrap().push(asked.clone());
            let Reply::Json(reply) = embedder(&asked) else { return Err(StatusCode::NOT_FOUND) };
            Ok(Json(reply))
        };
        let answer = move |uri: Uri, headers: HeaderMap, Json(request): Json<Value>| async move {
            let format = Format::at(uri.path());
            let mut asked = format.asked(uri.path(), &request);
            {
                let mut seen = seen.lock().unwrap();
                asked.earlier = seen.iter().filter(|call| call.schema == asked.schema).count();
                seen.push(asked.clone());
            }
            let (content, tokens) = match script(&asked) {
                Reply::Json(content) => (content, USUAL_TOKENS),
                Reply::Calls(calls) => {
                    return (StatusCode::OK, Json(format.calls(calls, USUAL_TOKENS)));
                }
                Reply::Billed(content, tokens) => (content, tokens),
                Reply::After(delay, content) => {
                    tokio::time::sleep(delay).await;
                    (content, USUAL_TOKENS)
                }
                Reply::Error(status) => {
                    let message = format!("scripted {}", format.key(&headers));
                    let error = json!({"error": {"message": message}});
                    return (StatusCode::from_u16(status).unwrap(), Json(error));
                }
            };
            let reply = match asked.tools.last() {
                Some(submit) => format.calls(vec![(submit, content)], tokens),
                None => format.reply(&content.to_string(), tokens),
            };
            (StatusCode::OK, Json(reply))
        };
        let route =
            |routes: axum::Router, path| routes.route(path, axum::routing::post(answer.clone()));
        let routes = Format::ROUTES.into_iter().fold(axum::Router::new(), route);
        let url = super::host(routes.route("/v1/embeddings", axum::routing::post(embed))).await;
        home.set("OPENAI_BASE_URL", &format!("{url}/v1"));
        home.set("BRIEFWIRE_MODEL", "openai/scripted");
        Self { calls, url }
    }

    /// Makes it the other three providers too, and gives each its key.
    pub fn for_every_provider(self, home: &mut Home) -> Self {
        home.set("ANTHROPIC_BASE_URL", &self.url);
        home.set("BRIEFWIRE_ENDPOINT_GEMINI", &format!("{}/v1beta", self.url));
        home.set("OLLAMA_HOST", self.url.trim_start_matches("http://"));
        for variable in ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"] {
            home.set(variable, Self::KEY);
        }
        self
    }

    /// The calls whose schema's name ends so.
    pub fn calls(&self, ending: &str) -> Vec<Asked> {
        let calls = self.calls.lock().unwrap();
        calls.iter().filter(|call| call.schema.ends_with(ending)).cloned().collect()
    }
}
