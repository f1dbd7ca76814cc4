//! Illustrations from Gemini's image models.

use std::time::Duration;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::exchange::{CallFailure, Reply};
use crate::{Caller, Endpoint, EndpointError, ErrorKind, Service, ServiceError};

const TIMEOUT: Duration = Duration::from_secs(180);
const MAX_BYTES: u64 = 40 * 1024 * 1024;

pub struct Images {
    caller: Caller,
    endpoint: Endpoint,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Picture {
    base64: String,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl Picture {
    /// Empty if the service sent no valid Base64.
    pub fn bytes(&self) -> Vec<u8> {
        BASE64_STANDARD.decode(&self.base64).unwrap_or_default()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Generated {
    candidates: Vec<Candidate>,
    usage_metadata: Usage,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Candidate {
    content: Content,
    finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Content {
    parts: Vec<Part>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Part {
    inline_data: Option<Inline>,
    /// Marks a draft.
    thought: bool,
}

#[derive(Deserialize)]
struct Inline {
    data: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Usage {
    prompt_token_count: u64,
    total_token_count: u64,
}

impl Images {
    pub fn new(caller: &Caller) -> Result<Self, EndpointError> {
        Ok(Self { caller: caller.clone(), endpoint: caller.endpoint(Service::Gemini)? })
    }

    /// One picture of 16 by 9. The caller journals it.
    pub async fn draw(&self, model: &str, prompt: &str) -> Result<Picture, ServiceError> {
        let body = json!({
            "contents": [{"role": "user", "parts": [{"text": prompt}]}],
            "generationConfig": {
                "responseModalities": ["TEXT", "IMAGE"],
                "imageConfig": {"aspectRatio": "16:9", "imageSize": "2K"},
            },
        });
        let path = format!("models/{}:generateContent", model.trim_start_matches("models/"));
        let mut request = self.endpoint.post(&path, &body).keyed("x-goog-api-key", "");
        (request.timeout, request.max_bytes) = (TIMEOUT, MAX_BYTES);
        // Its failures must not open the breaker of the run's own model.
        request.is_fallback = true;
        request.doubts_address = true;
        self.caller.send(&request, read).await
    }
}

fn read(reply: &Reply) -> Result<Picture, CallFailure> {
    let Generated { candidates, usage_metadata: usage } = reply.json()?;
    let Candidate { content, finish_reason } = candidates.into_iter().next().unwrap_or_default();
    let finals = content.parts.into_iter().filter(|part| !part.thought);
    let Some(Inline { data }) = finals.filter_map(|part| part.inline_data).next_back() else {
        let reason = finish_reason.as_deref().unwrap_or("a blocked prompt");
        return Err(CallFailure::Final(
            ErrorKind::Malformed,
            format!("no picture, after {reason}"),
        ));
    };
    let output_tokens = usage.total_token_count.saturating_sub(usage.prompt_token_count);
    Ok(Picture { base64: data, input_tokens: usage.prompt_token_count, output_tokens })
}
