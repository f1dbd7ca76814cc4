//! Ollama's own chat API. Its OpenAI-compatible one cannot set the context, and cuts a long prompt
//! without a word.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::client::{Api, Client};
use super::conversation::ToolCall;
use super::openai::{calls_in, functions, messages};
use super::wire::{self, Completion, Ending, Prompt, Tokens};
use crate::ErrorKind;
use crate::exchange::{CallFailure, Reply, Request, part};

const TOO_LARGE: [&str; 3] =
    ["exceeds the context length", "longer than the context length", "exceed_context_size"];

pub(super) struct Ollama;

impl Api for Ollama {
    fn request(&self, client: &Client, prompt: &Prompt) -> Request {
        // Memory is set aside for the whole context, and a change of it loads the model again.
        // So it is no larger than needed, and the same for every call.
        let context = client.settings.window.needed_tokens();
        let result = |call: &ToolCall, result: &str| json!({"role": "tool", "tool_name": call.name, "content": result});
        let mut body = json!({
            "model": client.name,
            "messages": messages(prompt, result),
            "stream": false,
            "truncate": false,
            "shift": false,
            "options": {"num_ctx": context, "num_predict": prompt.max_output_tokens},
        });
        if prompt.tools.is_empty() {
            body["format"] = prompt.schema.schema.clone();
        } else {
            body["tools"] = functions(prompt);
        }
        client.endpoint.post("api/chat", &body)
    }

    fn completion(&self, reply: &Reply) -> Result<Completion, CallFailure> {
        wire::completion(reply, |chat: ChatReply| {
            let is_cut = !chat.done || chat.done_reason.as_deref() == Some("length");
            let input = chat.prompt_eval_count.unwrap_or_default();
            // Its reasoning comes in another field.
            let text =
                chat.message.get("content").and_then(Value::as_str).unwrap_or_default().to_owned();
            let (said, calls) = calls_in(chat.message.into());
            Some(Completion {
                text,
                ending: if is_cut { Ending::Cut } else { Ending::Complete.or_calls(said, calls) },
                tokens: chat.eval_count.map(|output| Tokens { input, output, ..Tokens::default() }),
            })
        })
    }

    fn failure(&self, reply: &Reply, _: Option<&Prompt>) -> CallFailure {
        if reply.status == 413 || reply.says(&TOO_LARGE) {
            reply.refusal(ErrorKind::ContextExceeded)
        } else {
            reply.failure()
        }
    }

    fn probe(&self, client: &Client) -> Request {
        client.endpoint.post("api/show", &json!({"model": client.name}))
    }

    fn finds(&self, reply: &Reply, name: &str) -> Result<(), CallFailure> {
        if reply.status == 404 && reply.says(&["model"]) {
            return Err(wire::no_such_model(name, &format!(": run `ollama pull {name}`")));
        }
        part::<Map<String, Value>>(&reply.json()?, "/details").map(drop)
    }
}

#[derive(Deserialize)]
struct ChatReply {
    message: Map<String, Value>,
    done: bool,
    done_reason: Option<String>,
    prompt_eval_count: Option<u64>,
    eval_count: Option<u64>,
}
