//! Each provider's request and reply, as its server sees them.

use axum::http::HeaderMap;
use serde_json::{Value, json};

use super::Asked;

#[derive(Clone, Copy)]
pub enum Format {
    OpenAi,
    Anthropic,
    Gemini,
    Ollama,
}

impl Format {
    pub const ROUTES: [&str; 4] =
        ["/v1/chat/completions", "/v1/messages", "/v1beta/models/{call}", "/api/chat"];

    pub fn at(path: &str) -> Self {
        match path {
            "/v1/chat/completions" => Self::OpenAi,
            "/v1/messages" => Self::Anthropic,
            "/api/chat" => Self::Ollama,
            _ => Self::Gemini,
        }
    }

    pub fn asked(self, path: &str, request: &Value) -> Asked {
        let (provider, places) = match self {
            Self::OpenAi => (
                "openai",
                [
                    "/messages/0/content",
                    "/messages/1/content",
                    "/response_format/json_schema/schema",
                    "/max_tokens",
                ],
            ),
            Self::Anthropic => (
                "anthropic",
                ["/system", "/messages/0/content", "/output_config/format/schema", "/max_tokens"],
            ),
            Self::Gemini => (
                "gemini",
                [
                    "/systemInstruction/parts/0/text",
                    "/contents/0/parts/0/text",
                    "/generationConfig/responseJsonSchema",
                    "/generationConfig/maxOutputTokens",
                ],
            ),
            Self::Ollama => (
                "ollama",
                ["/messages/0/content", "/messages/1/content", "/format", "/options/num_predict"],
            ),
        };
        let [system, user, schema, cap] = places.map(|place| request.pointer(place).unwrap());
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let name = match self {
            Self::Gemini => path.rsplit('/').next().unwrap().strip_suffix(":generateContent"),
            _ => request["model"].as_str(),
        };
        Asked {
            model: format!("{provider}/{}", name.unwrap()),
            schema: text(&schema["title"]),
            json_schema: schema.clone(),
            system: text(system),
            user: text(user),
            max_output_tokens: cap.as_u64().unwrap(),
            earlier: 0,
        }
    }

    pub fn key(self, headers: &HeaderMap) -> &str {
        let name = match self {
            Self::OpenAi | Self::Ollama => "authorization",
            Self::Anthropic => "x-api-key",
            Self::Gemini => "x-goog-api-key",
        };
        headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn reply(self, text: &str, (input, output): (u64, u64)) -> Value {
        match self {
            Self::OpenAi => json!({
                "choices": [{"message": {"content": text}, "finish_reason": "stop"}],
                "usage": {"prompt_tokens": input, "completion_tokens": output},
            }),
            Self::Anthropic => json!({
                "content": [{"type": "text", "text": text}],
                "stop_reason": "end_turn",
                "usage": {"input_tokens": input, "output_tokens": output},
            }),
            Self::Gemini => json!({
                "candidates": [{"content": {"parts": [{"text": text}]}, "finishReason": "STOP"}],
                "usageMetadata": {"promptTokenCount": input, "candidatesTokenCount": output},
            }),
            Self::Ollama => json!({
                "message": {"content": text},
                "done": true,
                "done_reason": "stop",
                "prompt_eval_count": input,
                "eval_count": output,
            }),
        }
    }
}
