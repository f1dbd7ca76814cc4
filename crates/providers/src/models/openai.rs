//! Chat completions on any OpenAI-compatible server.

use serde::Deserialize;
use serde_json::{Value, json};

use super::client::{Api, Client};
use super::conversation::ToolCall;
use super::wire::{self, Completion, Ending, Prompt, Tokens};
use crate::ErrorKind;
use crate::exchange::{CallFailure, Reply, Request};

const OFFICIAL_HOST: &str = "api.openai.com";
const NAMES_SHOWN: usize = 5;
const SPENT: [&str; 4] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "spend_limit_exceeded",
    "organization_usage_limit_exceeded",
];
const TOO_LARGE: [&str; 6] = [
    "context_length_exceeded",
    "exceed_context_size",
    "maximum context length",
    "max_tokens is too large",
    "max_completion_tokens is too large",
    // More than a whole minute's allowance, so no wait would help.
    "Request too large",
];

pub(super) struct OpenAi;

impl Api for OpenAi {
    fn request(&self, client: &Client, prompt: &Prompt) -> Request {
        let result = |call: &ToolCall, result: &str| json!({"role": "tool", "tool_call_id": call.id, "content": result});
        let mut body = json!({"model": client.name, "messages": messages(prompt, result)});
        if prompt.tools.is_empty() {
            let schema =
                json!({"name": prompt.schema.name, "strict": true, "schema": prompt.schema.schema});
            body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
        } else {
            body["tools"] = functions(prompt);
        }
        // OpenAI's newer models refuse the old name of the cap, and Ollama knows no other.
        let host = client.endpoint.host();
        if host == OFFICIAL_HOST || host.ends_with(".openai.azure.com") {
            body["max_completion_tokens"] = prompt.max_output_tokens.into();
            body["store"] = false.into();
        } else {
            body["max_tokens"] = prompt.max_output_tokens.into();
        }
        client.endpoint.post("chat/completions", &body).keyed("authorization", "Bearer ")
    }

    fn completion(&self, reply: &Reply) -> Result<Completion, CallFailure> {
        wire::completion(reply, ChatReply::into_completion)
    }

    fn failure(&self, reply: &Reply, _: Option<&Prompt>) -> CallFailure {
        if reply.says(&SPENT) {
            reply.refusal(ErrorKind::Quota)
        } else if reply.status == 413 || reply.says(&TOO_LARGE) {
            reply.refusal(ErrorKind::ContextExceeded)
        } else {
            wire::advised_failure(reply)
        }
    }

    /// Many compatible servers have the list and no route for one model.
    fn probe(&self, client: &Client) -> Request {
        client.endpoint.get("models", &[]).keyed("authorization", "Bearer ")
    }

    fn finds(&self, reply: &Reply, name: &str) -> Result<(), CallFailure> {
        let models = reply.json::<ModelList>()?.data.unwrap_or_default();
        // llama.cpp with one model answers to any name.
        let takes_any = matches!(&models[..], [one] if one.owned_by.as_deref() == Some("llamacpp"));
        let spellings = [name.to_owned(), format!("{name}:latest"), format!("models/{name}")];
        if takes_any || models.iter().any(|model| spellings.contains(&model.id)) {
            return Ok(());
        }
        let names: Vec<_> = models.iter().take(NAMES_SHOWN).map(|model| &*model.id).collect();
        let hint = format!(" among the {} that it lists: {}", models.len(), names.join(", "));
        Err(wire::no_such_model(name, hint.trim_end_matches([':', ' '])))
    }
}

/// Ollama's differ only in the message for a tool's `result`.
pub(super) fn messages(prompt: &Prompt, result: impl Fn(&ToolCall, &str) -> Value) -> Vec<Value> {
    let opening = [("system", prompt.system), ("user", prompt.user)];
    let mut messages =
        Vec::from(opening.map(|(role, text)| json!({"role": role, "content": text})));
    for step in prompt.steps {
        messages.push(step.said.message.clone());
        messages.extend(step.answered().map(|(call, text)| result(call, text)));
    }
    messages
}

pub(super) fn functions(prompt: &Prompt) -> Value {
    let functions = prompt.tools.iter().map(|tool| {
        json!({"name": tool.name, "description": tool.description, "parameters": tool.arguments.schema})
    });
    functions.map(|function| json!({"type": "function", "function": function})).collect()
}

/// The calls in an assistant's message, and the parts of it that a server wants back.
pub(super) fn calls_in(mut message: Value) -> (Value, Vec<ToolCall>) {
    let call = |it: &Value| ToolCall {
        id: it["id"].as_str().map(str::to_owned),
        name: it["function"]["name"].as_str().unwrap_or_default().to_owned(),
        arguments: it["function"]["arguments"].clone(),
    };
    let calls = message["tool_calls"].as_array().into_iter().flatten().map(call).collect();
    if let Some(fields) = message.as_object_mut() {
        fields
            .retain(|name, value| name == "content" || !(value.is_null() || name == "annotations"));
        fields.insert("role".to_owned(), "assistant".into());
    }
    (message, calls)
}

#[derive(Deserialize)]
struct ModelList {
    data: Option<Vec<ListedModel>>,
}

#[derive(Deserialize)]
struct ListedModel {
    id: String,
    owned_by: Option<String>,
}

#[derive(Deserialize)]
struct ChatReply {
    choices: Vec<Choice>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Choice {
    message: Value,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
    refusal: Option<String>,
}

/// Cached and reasoning tokens are parts of these totals.
#[derive(Deserialize)]
struct Usage {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    prompt_tokens_details: Option<PromptDetails>,
}

#[derive(Deserialize)]
struct PromptDetails {
    cached_tokens: Option<u64>,
}

impl ChatReply {
    fn into_completion(self) -> Option<Completion> {
        let Choice { message: said, finish_reason } = self.choices.into_iter().next()?;
        let (message, (said, calls)) = (Message::deserialize(&said).ok()?, calls_in(said));
        let refusal = message.refusal.filter(|text| !text.is_empty());
        let ending = match (refusal, finish_reason.as_deref()) {
            // These are the model's own words, and a failure's message may reach a report.
            (Some(refusal), _) => {
                tracing::warn!(refusal, "the model declined to answer");
                Ending::Refused("the log has its reason".to_owned())
            }
            (None, Some("content_filter")) => {
                Ending::Refused("its content filter withheld the reply".to_owned())
            }
            (None, Some("length")) => Ending::Cut,
            (None, Some("tool_calls" | "function_call")) if calls.is_empty() => {
                Ending::Failed("it is a call of a tool".to_owned())
            }
            (None, _) => Ending::Complete.or_calls(said, calls),
        };
        let tokens = self.usage.and_then(|usage| {
            let cached = usage.prompt_tokens_details.and_then(|details| details.cached_tokens);
            let (input, output) = usage.prompt_tokens.zip(usage.completion_tokens)?;
            Some(Tokens { input, cached: cached.unwrap_or_default(), output, ..Tokens::default() })
        });
        Some(Completion { text: message.content.unwrap_or_default(), ending, tokens })
    }
}
