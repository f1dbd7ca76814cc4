use serde_json::{Value, json};

use super::*;
use crate::Service;
use crate::testing::{self, KEY, Mock};

#[derive(Debug, Deserialize, JsonSchema)]
struct Answer {
    text: String,
}

fn reply(message: Value, finish_reason: &str) -> (u16, Value) {
    let usage = json!({"prompt_tokens": 10, "completion_tokens": 2});
    (
        200,
        json!({"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage}),
    )
}

fn good() -> (u16, Value) {
    reply(json!({"content": r#"{"text": "hello"}"#}), "stop")
}

fn error(status: u16, kind: &str, message: &str) -> (u16, Value) {
    (status, json!({"error": {"type": kind, "message": message}}))
}

async fn scripted(replies: Vec<(u16, Value)>) -> (Model, Mock) {
    let mock =
        Mock::start(move |seen| testing::reply(replies[seen.earlier].0, &replies[seen.earlier].1))
            .await;
    let caller = mock.caller(Service::OpenAi);
    let endpoint = caller.endpoint(Service::OpenAi).unwrap();
    let window =
        Window { context_tokens: 8_000, max_input_tokens: 20_000, max_output_tokens: 4_000 };
    (Model::new(caller, endpoint, "test".into(), window, Duration::from_secs(30)), mock)
}

/// Every scripted reply must be used, and the outcome must read as `expected`.
async fn check(replies: Vec<(u16, Value)>, expected: &str) {
    let (count, (model, mock)) = (replies.len(), scripted(replies).await);
    let outcome = model
        .ask::<Answer>("system", "user")
        .await
        .map_or_else(|error| error.to_string(), |answer| answer.text);
    assert!(outcome.contains(expected), "{outcome}");
    assert_eq!(mock.seen().len(), count, "a reply was left unused");
}

#[tokio::test]
async fn a_cut_or_misshapen_reply_is_asked_for_once_more() {
    let cut = || reply(json!({"content": "{\"te"}), "length");
    check(vec![cut(), good()], "hello").await;
    check(vec![cut(), cut()], "--max-output-tokens").await;
    check(vec![reply(json!({"content": "{}"}), "stop"), good()], "hello").await;
}

#[tokio::test]
async fn a_refusal_and_null_content_are_errors_of_their_own() {
    check(vec![reply(json!({"refusal": "no"}), "stop")], "declined to answer: no").await;
    check(vec![reply(json!({"content": null}), "stop")], "was empty").await;
}

#[tokio::test]
async fn what_the_operator_must_mend_is_named_and_not_retried() {
    check(
        vec![error(401, "auth", &format!("bad key {KEY}"))],
        "bad key [key]); set OPENAI_API_KEY",
    )
    .await;
    check(vec![error(429, "insufficient_quota", "spent")], "no quota left").await;
    check(vec![error(400, "exceed_context_size_error", "long")], "--context-tokens").await;
    check(vec![error(404, "not_found", "no such model")], "check --model").await;
}

#[tokio::test]
async fn throttling_does_not_use_up_tries_but_server_errors_do() {
    let throttled = vec![error(429, "rate_limit_exceeded", "wait"); 4];
    check([throttled, vec![good()]].concat(), "hello").await;
    check(vec![error(503, "unavailable_error", "busy"); 3], "not answering").await;
}

#[tokio::test]
async fn a_journaled_call_is_not_made_again() {
    let (model, _script) = scripted(vec![good()]).await;
    for _ in 0..2 {
        assert_eq!(model.ask::<Answer>("system", "user").await.unwrap().text, "hello");
    }
}
