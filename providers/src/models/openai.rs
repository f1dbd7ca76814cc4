//! Chat completions on any OpenAI-compatible server.

use std::time::Duration;

use briefwire_schemas::Usage;
use serde::Deserialize;
use serde_json::json;

use super::{Completion, Ending, Model, Prompt};
use crate::exchange::{Reply, Setback};
use crate::{ErrorKind, ServiceError};

const OFFICIAL_HOST: &str = "api.openai.com";
/// Waiting out a rate limit is not a failed try, up to this long for one call.
const MAX_THROTTLED: Duration = Duration::from_secs(600);

pub(super) async fn complete(
    model: &Model,
    prompt: &Prompt<'_>,
) -> Result<Completion, ServiceError> {
    let mut body = json!({
        "model": prompt.model,
        "messages": [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": prompt.schema.name, "strict": true, "schema": prompt.schema.schema},
        },
    });
    // OpenAI's newer models refuse the old name of the cap, and Ollama knows no other.
    let host = model.endpoint.host();
    if host == OFFICIAL_HOST || host.ends_with(".openai.azure.com") {
        body["max_completion_tokens"] = prompt.max_output_tokens.into();
        body["store"] = false.into();
    } else {
        body["max_tokens"] = prompt.max_output_tokens.into();
    }
    let mut request =
        model.endpoint.post("chat/completions", &body).keyed("authorization", "Bearer ");
    (request.timeout, request.patience) = (model.timeout, MAX_THROTTLED);
    request.waits_for_breaker = true;
    model.caller.send(&request, read).await
}

fn read(reply: &Reply) -> Result<Completion, Setback> {
    if reply.is_success() {
        let completion = reply.json().ok().and_then(ChatReply::into_completion);
        return completion.ok_or(Setback::Passing("its reply is not a chat completion".to_owned()));
    }
    let says = |marks: &[&str]| marks.iter().any(|mark| reply.text().contains(mark));
    let too_long = [
        "context_length_exceeded",
        "exceed_context_size",
        "maximum context length",
        "Request too large",
    ];
    Err(if says(&["insufficient_quota"]) {
        Setback::Final(ErrorKind::Quota, reply.detail())
    } else if reply.status == 413 || says(&too_long) {
        Setback::Final(ErrorKind::ContextExceeded, reply.detail())
    } else {
        reply.setback()
    })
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
