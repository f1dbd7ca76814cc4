//! Illustrations from Gemini's image models.

use std::time::Duration;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::exchange::{CallFailure, Reply};
use crate::generated::{Candidate, Generated, Inline};
use crate::{Service, ServiceError};

const TIMEOUT: Duration = Duration::from_secs(180);
const MAX_BYTES: u64 = 40 * 1024 * 1024;

client!(Images for Service::Gemini);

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

impl Images {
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
    let Generated { candidates, usage_metadata: usage, .. } = reply.json()?;
    let Candidate { content, finish_reason, .. } =
        candidates.into_iter().next().unwrap_or_default();
    let finals = content.parts.into_iter().filter(|part| !part.thought);
    let Some(Inline { data }) = finals.filter_map(|part| part.inline_data).next_back() else {
        let reason = finish_reason.as_deref().unwrap_or("a blocked prompt");
        return Err(CallFailure::malformed(format!("no picture, after {reason}")));
    };
    let input_tokens = usage.prompt_token_count.unwrap_or_default();
    let output_tokens = usage.total_token_count.saturating_sub(input_tokens);
    Ok(Picture { base64: data, input_tokens, output_tokens })
}
