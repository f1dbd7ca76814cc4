//! Gemini's generateContent.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::client::{Api, Client};
use super::conversation::{Tool, ToolCall};
use super::wire::{self, Completion, Ending, Prompt, Tokens};
use crate::ErrorKind;
use crate::exchange::{CallFailure, Reply, Request, part};
use crate::generated::Generated;

const KEY_HEADER: &str = "x-goog-api-key";
const REFUSALS: [&str; 5] = ["SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII"];

pub(super) struct Gemini;

impl Api for Gemini {
    /// No `thinkingConfig`, which models that do not think refuse.
    fn request(&self, client: &Client, prompt: &Prompt) -> Request {
        let mut contents = vec![json!({"role": "user", "parts": [{"text": prompt.user}]})];
        for step in prompt.steps {
            contents.push(json!({"role": "model", "parts": step.said.message}));
            contents.push(
                json!({"role": "user", "parts": Value::from_iter(step.answered().map(response))}),
            );
        }
        let mut body = json!({
            "systemInstruction": {"parts": [{"text": prompt.system}]},
            "contents": contents,
            "generationConfig": {"maxOutputTokens": prompt.max_output_tokens},
        });
        if prompt.tools.is_empty() {
            body["generationConfig"]["responseMimeType"] = "application/json".into();
            body["generationConfig"]["responseJsonSchema"] = in_order(&prompt.schema.schema);
        } else {
            let declaration = |tool: &Tool| {
                let schema = in_order(&tool.arguments.schema);
                json!({"name": tool.name, "description": tool.description, "parametersJsonSchema": schema})
            };
            body["tools"] = json!([{"functionDeclarations": Value::from_iter(prompt.tools.iter().map(declaration))}]);
        }
        if let Some(token) = prompt.continuation {
            body["continuationToken"] = token.into();
        }
        let path = format!("{}:generateContent", resource(client));
        client.endpoint.post(&path, &body).keyed(KEY_HEADER, "")
    }

    fn completion(&self, reply: &Reply) -> Result<Completion, CallFailure> {
        wire::completion(reply, |body: Value| {
            let completion = Generated::deserialize(&body).ok()?.into_completion()?;
            let parts = &body["candidates"][0]["content"]["parts"];
            let calls =
                parts.as_array().into_iter().flatten().filter_map(|it| it.get("functionCall"));
            let calls = calls.map(|it| ToolCall {
                id: it["id"].as_str().map(str::to_owned),
                name: it["name"].as_str().unwrap_or_default().to_owned(),
                arguments: it["args"].clone(),
            });
            let ending = completion.ending.or_calls(parts.clone(), calls.collect());
            Some(Completion { ending, ..completion })
        })
    }

    fn failure(&self, reply: &Reply, prompt: Option<&Prompt>) -> CallFailure {
        let json = serde_json::from_slice(&reply.body).unwrap_or_default();
        let details: Vec<Detail> = part(&json, "/error/details").unwrap_or_default();
        let quotas = || details.iter().flat_map(|detail| &detail.violations);
        let size = prompt.map_or(0, Prompt::likely_tokens);
        let kind = if reply.says(&["API_KEY_INVALID"]) {
            ErrorKind::Unauthorised
        } else if quotas().any(Violation::is_spent) {
            ErrorKind::Quota
        } else if reply.status == 413
            || reply.says(&["exceeds the maximum number of tokens"])
            || quotas().any(|quota| quota.never_admits(size))
        {
            ErrorKind::ContextExceeded
        } else {
            let wait = details.iter().find_map(Detail::wait);
            return match reply.failure() {
                CallFailure::Throttled(hint, detail) => {
                    CallFailure::Throttled(wait.or(hint), detail)
                }
                failure => failure,
            };
        };
        reply.refusal(kind)
    }

    fn probe(&self, client: &Client) -> Request {
        client.endpoint.get(&resource(client), &[]).keyed(KEY_HEADER, "")
    }

    fn finds(&self, reply: &Reply, name: &str) -> Result<(), CallFailure> {
        if reply.status == 404 && reply.says(&["NOT_FOUND"]) {
            return Err(wire::no_such_model(name, ""));
        }
        part::<String>(&reply.json()?, "/name").map(drop)
    }
}

/// Google's own lists give a name with its `models/`.
fn resource(client: &Client) -> String {
    format!("models/{}", client.name.trim_start_matches("models/"))
}

fn response((call, result): (&ToolCall, &str)) -> Value {
    let mut response = json!({"name": call.name, "response": {"output": result}});
    if let Some(id) = &call.id {
        response["id"] = id.as_str().into();
    }
    json!({"functionResponse": response})
}

fn in_order(schema: &Value) -> Value {
    let mut schema = schema.clone();
    state_order(&mut schema);
    schema
}

/// The order of fields is the order of writing: evidence first, then the text that rests on it.
fn state_order(schema: &mut Value) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().for_each(state_order);
        schema["propertyOrdering"] = properties.keys().cloned().collect();
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.iter_mut().for_each(state_order);
    }
    schema.get_mut("items").into_iter().for_each(state_order);
}

/// A `RetryInfo` has the delay, and a `QuotaFailure` the violations.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Detail {
    retry_delay: Option<String>,
    violations: Vec<Violation>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Violation {
    quota_id: String,
    /// A number, as text.
    quota_value: String,
}

impl Detail {
    fn wait(&self) -> Option<Duration> {
        let seconds = self.retry_delay.as_ref()?.strip_suffix('s')?.parse().ok()?;
        Duration::try_from_secs_f64(seconds).ok()
    }
}

impl Violation {
    fn is_spent(&self) -> bool {
        self.quota_id.contains("PerDay") || self.quota_value == "0"
    }

    /// Whether the prompt alone is more than a minute's allowance.
    fn never_admits(&self, tokens: usize) -> bool {
        self.quota_id.contains("Token")
            && self.quota_value.parse::<usize>().is_ok_and(|limit| tokens > limit)
    }
}

impl Generated {
    fn into_completion(self) -> Option<Completion> {
        let usage = self.usage_metadata;
        let tokens = usage.prompt_token_count.map(|prompt| Tokens {
            input: wire::sum([Some(prompt), usage.tool_use_prompt_token_count]),
            cached: usage.cached_content_token_count.unwrap_or_default(),
            written_to_cache: 0,
            output: wire::sum([usage.candidates_token_count, usage.thoughts_token_count]),
        });
        let Some(candidate) = self.candidates.into_iter().next() else {
            let reason = format!("it blocked the prompt ({})", self.prompt_feedback.block_reason?);
            let ending = Ending::Refused(reason);
            return Some(Completion { text: String::new(), ending, tokens });
        };
        let reason = candidate.finish_reason.as_deref().unwrap_or("no reason");
        let said = candidate.finish_message.map(|it| format!(" ({it})")).unwrap_or_default();
        let ended = format!("it ended with {reason}{said}");
        let ending = match (reason, candidate.continuation_token) {
            ("STOP", _) => Ending::Complete,
            ("CONTINUATION", Some(token)) => Ending::Continues(token),
            ("MAX_TOKENS" | "CONTINUATION", _) => Ending::Cut,
            _ if REFUSALS.contains(&reason.trim_start_matches("IMAGE_")) => Ending::Refused(ended),
            _ => Ending::Failed(ended),
        };
        let answer = candidate.content.parts.into_iter().filter(|part| !part.thought);
        Some(Completion { text: answer.map(|part| part.text).collect(), ending, tokens })
    }
}
