//! An OpenAI-compatible server on loopback that answers from a script.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Json;
use axum::http::StatusCode;
use serde_json::{Value, json};

use super::Home;

#[derive(Clone)]
pub struct Asked {
    /// The name of the reply's schema, which tells who asks.
    pub schema: String,
    pub user: String,
    /// How often this schema was asked for before.
    pub earlier: usize,
}

pub enum Reply {
    Json(Value),
    Error(u16),
    After(Duration, Value),
}

pub struct ModelServer(Arc<Mutex<Vec<Asked>>>);

impl ModelServer {
    /// Makes it the model of every program that `home` starts from now on.
    pub async fn start(
        home: &mut Home,
        script: impl Fn(&Asked) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let calls = Arc::new(Mutex::new(Vec::<Asked>::new()));
        let (seen, script) = (calls.clone(), Arc::new(script));
        let answer = move |Json(request): Json<Value>| async move {
            let text = |value: &Value| value.as_str().unwrap().to_owned();
            let schema = text(&request["response_format"]["json_schema"]["name"]);
            let asked = {
                let mut seen = seen.lock().unwrap();
                let earlier = seen.iter().filter(|call| call.schema == schema).count();
                let asked =
                    Asked { schema, user: text(&request["messages"][1]["content"]), earlier };
                seen.push(asked.clone());
                asked
            };
            let content = match script(&asked) {
                Reply::Json(content) => content,
                Reply::After(delay, content) => {
                    tokio::time::sleep(delay).await;
                    content
                }
                Reply::Error(status) => {
                    return (
                        StatusCode::from_u16(status).unwrap(),
                        Json(json!({"error": {"message": "scripted"}})),
                    );
                }
            };
            let choice =
                json!({"message": {"content": content.to_string()}, "finish_reason": "stop"});
            (
                StatusCode::OK,
                Json(
                    json!({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}),
                ),
            )
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        home.set("OPENAI_BASE_URL", &format!("http://{}/v1", listener.local_addr().unwrap()));
        home.set("BRIEFWIRE_MODEL", "openai/scripted");
        let routes = axum::Router::new().route("/v1/chat/completions", axum::routing::post(answer));
        tokio::spawn(async { axum::serve(listener, routes).await });
        Self(calls)
    }

    /// The calls whose schema's name ends so.
    pub fn calls(&self, ending: &str) -> Vec<Asked> {
        self.0
            .lock()
            .unwrap()
            .iter()
            .filter(|call| call.schema.ends_with(ending))
            .cloned()
            .collect()
    }
}
