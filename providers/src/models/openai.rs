//! Chat completions on any OpenAI-compatible server.

use std::sync::Arc;
use std::time::Duration;

use briefwire_schemas::Usage;
use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Semaphore;

use super::{Completion, Ending, ModelError, Prompt};
use crate::Endpoint;

const OFFICIAL_HOST: &str = "api.openai.com";
const MAX_TRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// Waiting out a rate limit is not a failed try, up to this long for one call.
const MAX_THROTTLED: Duration = Duration::from_secs(600);
const MAX_MESSAGE_CHARS: usize = 300;

/// A server, and the limit on calls in flight that its clones share.
#[derive(Debug, Clone)]
pub struct OpenAi {
    pub endpoint: Endpoint,
    pub key: Option<SecretString>,
    pub timeout: Duration,
    pub in_flight: Arc<Semaphore>,
}

enum Setback {
    Throttled(Option<Duration>, ModelError),
    Passing(ModelError),
    Final(ModelError),
}

impl OpenAi {
    pub const DEFAULT_BASE_URL: &str = "https://api.openai.com/v1";

    pub(super) async fn complete(&self, prompt: &Prompt<'_>) -> Result<Completion, ModelError> {
        let _slot = self.in_flight.acquire().await;
        let (mut tries, mut throttled) = (0, Duration::ZERO);
        loop {
            let pause = match self.send(prompt).await {
                Ok(completion) => return Ok(completion),
                Err(Setback::Throttled(hint, error)) => {
                    let pause =
                        hint.unwrap_or(throttled.min(Duration::from_secs(60))).max(FIRST_PAUSE);
                    throttled = throttled.saturating_add(pause);
                    if throttled > MAX_THROTTLED {
                        return Err(error);
                    }
                    pause
                }
                Err(Setback::Passing(_)) if tries + 1 < MAX_TRIES => {
                    tries += 1;
                    FIRST_PAUSE * tries
                }
                Err(Setback::Passing(error) | Setback::Final(error)) => return Err(error),
            };
            tokio::time::sleep(pause).await;
        }
    }

    async fn send(&self, prompt: &Prompt<'_>) -> Result<Completion, Setback> {
        let mut body = json!({
            "model": prompt.model,
            "messages": [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": prompt.schema.name, "strict": true, "schema": prompt.schema.schema},
            },
        });
        // OpenAI's newer models refuse the old name of the cap, and Ollama knows no other.
        let host = self.endpoint.host();
        if host == OFFICIAL_HOST || host.ends_with(".openai.azure.com") {
            body["max_completion_tokens"] = prompt.max_output_tokens.into();
            body["store"] = false.into();
        } else {
            body["max_tokens"] = prompt.max_output_tokens.into();
        }
        let mut request = self.endpoint.post("chat/completions").timeout(self.timeout).json(&body);
        if let Some(key) = &self.key {
            request = request.bearer_auth(key.expose_secret());
        }
        let response = request.send().await.map_err(|error| self.lost(error))?;
        let (status, hint) = (response.status(), wait_hint(response.headers()));
        let bytes = response.bytes().await.map_err(|error| self.lost(error))?;
        if !status.is_success() {
            return Err(self.refusal(status, hint, &bytes));
        }
        serde_json::from_slice::<ChatReply>(&bytes)
            .ok()
            .and_then(ChatReply::into_completion)
            .ok_or_else(|| {
                Setback::Passing(self.unavailable("its reply is not a chat completion".to_owned()))
            })
    }

    fn lost(&self, error: reqwest::Error) -> Setback {
        if error.is_timeout() && !error.is_connect() {
            return Setback::Final(ModelError::TimedOut(self.timeout.as_secs()));
        }
        let error = error.without_url();
        let root =
            std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source())
                .last();
        Setback::Passing(self.unavailable(root.map(ToString::to_string).unwrap_or_default()))
    }

    fn unavailable(&self, message: String) -> ModelError {
        ModelError::Unavailable { host: self.endpoint.host().to_owned(), message }
    }

    fn refusal(&self, status: StatusCode, hint: Option<Duration>, body: &[u8]) -> Setback {
        let mut text = String::from_utf8_lossy(body).into_owned();
        // Servers echo a wrong key, and this message is stored with the run.
        if let Some(key) = &self.key {
            text = text.replace(key.expose_secret(), "[key]");
        }
        let said = match serde_json::from_str::<ErrorReply>(&text).map(|reply| reply.error) {
            Ok(ErrorDetail::Object { message } | ErrorDetail::Text(message)) => message,
            Err(_) => text.clone(),
        };
        let message: String = format!("HTTP {}: {}", status.as_u16(), said.trim())
            .chars()
            .take(MAX_MESSAGE_CHARS)
            .collect();
        let host = self.endpoint.host().to_owned();
        let says = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
        match status.as_u16() {
            401 | 403 => Setback::Final(ModelError::Unauthorised { host, message }),
            code if code == 402 || says(&["insufficient_quota"]) => {
                Setback::Final(ModelError::Quota { host, message })
            }
            code if code == 413
                || says(&[
                    "context_length_exceeded",
                    "exceed_context_size",
                    "maximum context length",
                    "Request too large",
                ]) =>
            {
                Setback::Final(ModelError::ContextExceeded(message))
            }
            429 => Setback::Throttled(hint, self.unavailable(message)),
            408 | 409 | 500 | 502.. => Setback::Passing(self.unavailable(message)),
            _ => Setback::Final(ModelError::Request { host, message }),
        }
    }
}

fn wait_hint(headers: &HeaderMap) -> Option<Duration> {
    let number = |name: &str| headers.get(name)?.to_str().ok()?.trim().parse::<f64>().ok();
    let seconds = number("retry-after-ms")
        .map(|milliseconds| milliseconds / 1e3)
        .or_else(|| number("retry-after"))?;
    Duration::try_from_secs_f64(seconds).ok()
}

#[derive(Deserialize)]
struct ChatReply {
    choices: Vec<Choice>,
    usage: Option<Tokens>,
}

#[derive(Deserialize)]
struct Choice {
    message: Message,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
    refusal: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tokens {
    prompt_tokens: u64,
    completion_tokens: u64,
}

#[derive(Deserialize)]
struct ErrorReply {
    error: ErrorDetail,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ErrorDetail {
    Object { message: String },
    Text(String),
}

impl ChatReply {
    fn into_completion(self) -> Option<Completion> {
        let Choice { message, finish_reason } = self.choices.into_iter().next()?;
        let content = message.content.unwrap_or_default();
        let (text, ending) =
            match (message.refusal.filter(|text| !text.is_empty()), finish_reason.as_deref()) {
                (Some(refusal), _) => (refusal, Ending::Refused),
                (None, Some("content_filter")) => {
                    ("its content filter withheld the reply".to_owned(), Ending::Refused)
                }
                (None, Some("length")) => (content, Ending::Cut),
                (None, _) => (content, Ending::Complete),
            };
        let tokens = self.usage.unwrap_or_default();
        let usage = Usage {
            model_calls: 1,
            input_tokens: tokens.prompt_tokens,
            output_tokens: tokens.completion_tokens,
            cost_usd: None,
        };
        Some(Completion { text, ending, usage })
    }
}
