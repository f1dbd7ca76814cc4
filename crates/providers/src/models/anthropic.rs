//! Anthropic's Messages API.

use serde::Deserialize;
use serde_json::json;

use super::client::{Api, Client};
use super::wire::{self, Completion, Ending, Prompt, Tokens};
use crate::ErrorKind;
use crate::exchange::{CallFailure, Reply, Request, part};

const OVERLOADED: u16 = 529;
/// The first comes as 429, and the others as 400.
const SPENT: [&str; 3] =
    ["enforced_spend_limit_reached", "credit balance is too low", "API usage limits"];
const TOO_LARGE: [&str; 3] =
    ["prompt is too long", "exceed context limit", "maximum allowed number of output tokens"];

pub(super) struct Anthropic;

impl Api for Anthropic {
    /// No sampling or thinking settings: which of them are refused varies by model.
    fn request(&self, client: &Client, prompt: &Prompt) -> Request {
        let body = json!({
            "model": client.name,
            "max_tokens": prompt.max_output_tokens,
            "system": prompt.system,
            "messages": [{"role": "user", "content": prompt.user}],
            "output_config": {"format": {"type": "json_schema", "schema": prompt.schema.schema}},
        });
        signed(client.endpoint.post("v1/messages", &body), client)
    }

    fn completion(&self, reply: &Reply) -> Result<Completion, CallFailure> {
        wire::completion(reply, |message: Message| Some(message.into_completion()))
    }

    fn failure(&self, reply: &Reply, prompt: Option<&Prompt>) -> CallFailure {
        if reply.says(&SPENT) {
            return reply.refusal(ErrorKind::Quota);
        }
        let never_fits =
            reply.status == 429 && prompt.is_some_and(|it| exceeds_a_minute(it, reply));
        if reply.status == 413 || never_fits || reply.says(&TOO_LARGE) {
            return reply.refusal(ErrorKind::ContextExceeded);
        }
        match (wire::advised_failure(reply), reply.wait_hint()) {
            (CallFailure::Transient(detail), Some(wait)) if reply.status == OVERLOADED => {
                CallFailure::Throttled(Some(wait), detail)
            }
            (failure, _) => failure,
        }
    }

    fn probe(&self, client: &Client) -> Request {
        signed(client.endpoint.get(&format!("v1/models/{}", client.name), &[]), client)
    }

    fn finds(&self, reply: &Reply, name: &str) -> Result<(), CallFailure> {
        if reply.status == 404 && reply.says(&["not_found_error"]) {
            return Err(wire::no_such_model(name, ""));
        }
        part::<String>(&reply.json()?, "/id").map(drop)
    }
}

fn signed(request: Request, client: &Client) -> Request {
    request.keyed("x-api-key", "").header("anthropic-version", &client.settings.anthropic_version)
}

/// Whether the request alone is more than a minute's allowance, so that no wait would help.
fn exceeds_a_minute(prompt: &Prompt, reply: &Reply) -> bool {
    let sizes = [("input", prompt.likely_tokens()), ("output", prompt.max_output_tokens)];
    sizes.into_iter().any(|(side, tokens)| {
        let limit = reply.header(&format!("anthropic-ratelimit-{side}-tokens-limit"));
        limit.and_then(|limit| limit.parse::<usize>().ok()).is_some_and(|limit| tokens > limit)
    })
}

#[derive(Deserialize)]
struct Message {
    content: Vec<Block>,
    stop_reason: Option<String>,
    stop_details: Option<StopDetails>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    Text {
        text: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct StopDetails {
    category: Option<String>,
    explanation: Option<String>,
}

/// The three counts of input are apart. Thinking is a part of the output.
#[derive(Deserialize)]
struct Usage {
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl Message {
    fn into_completion(self) -> Completion {
        let texts = self.content.into_iter().filter_map(|block| match block {
            Block::Text { text } => Some(text),
            Block::Other => None,
        });
        let ending = match self.stop_reason.as_deref() {
            None | Some("end_turn" | "stop_sequence") => Ending::Complete,
            Some("max_tokens" | "model_context_window_exceeded") => Ending::Cut,
            Some("refusal") => {
                let reason = self.stop_details.and_then(|it| it.explanation.or(it.category));
                Ending::Refused(reason.unwrap_or_else(|| "it gave no reason".to_owned()))
            }
            Some(other) => Ending::Failed(format!("it ended with {other}")),
        };
        let tokens = self.usage.and_then(|usage| {
            let cached = usage.cache_read_input_tokens;
            let input = wire::sum([usage.input_tokens, usage.cache_creation_input_tokens, cached]);
            Some(Tokens { input, cached: cached.unwrap_or_default(), output: usage.output_tokens? })
        });
        Completion { text: texts.collect(), ending, tokens }
    }
}
