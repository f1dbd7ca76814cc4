//! Calls of tools, in each provider's format.

use super::*;

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
struct Lookup {
    word: String,
}

fn talk() -> Conversation {
    let tools = vec![Tool::of::<Lookup>("look", "Looks a word up.")];
    Conversation::new("system", "user", tools, Tool::of::<Answer>("submit", "Ends."))
}

/// A provider's call of `look`, where its message must come back, and how it takes the result.
fn calling() -> [(&'static str, Value, &'static str, Value); 4] {
    let function = |arguments| json!({"name": "look", "arguments": arguments});
    let (openai, ollama) =
        (function(json!(r#"{"word": "tin"}"#)), function(json!({"word": "tin"})));
    [
        (
            "openai",
            json!({"choices": [{"finish_reason": "tool_calls", "message": {"content": null, "reasoning_details": ["signed"],
                "tool_calls": [{"id": "c1", "type": "function", "function": openai}]}}]}),
            "/messages/3",
            json!({"role": "tool", "tool_call_id": "c1", "content": "a metal"}),
        ),
        (
            "anthropic",
            json!({"stop_reason": "tool_use", "content": [{"type": "thinking", "thinking": "", "signature": "signed"},
                {"type": "tool_use", "id": "c1", "name": "look", "input": {"word": "tin"}}]}),
            "/messages/2/content/0",
            json!({"type": "tool_result", "tool_use_id": "c1", "content": "a metal", "cache_control": {"type": "ephemeral"}}),
        ),
        (
            "gemini",
            json!({"candidates": [{"finishReason": "STOP", "content": {"parts": [
                {"functionCall": {"name": "look", "args": {"word": "tin"}}, "thoughtSignature": "signed"}]}}]}),
            "/contents/2/parts/0",
            json!({"functionResponse": {"name": "look", "response": {"output": "a metal"}}}),
        ),
        (
            "ollama",
            json!({"done": true, "message": {"content": "", "thinking": "signed", "tool_calls": [{"function": ollama}]}}),
            "/messages/3",
            json!({"role": "tool", "tool_name": "look", "content": "a metal"}),
        ),
    ]
}

#[tokio::test]
async fn a_call_goes_back_whole_with_its_result_and_a_written_reply_counts_as_submitted() {
    for ((provider, call, place, result), (_, written)) in
        calling().into_iter().zip(providers(HELLO))
    {
        let (client, mock) = scripted(provider, vec![said(200, call), written]).await;
        let (model, mut talk) = (Model::new(client, None, None).unwrap(), talk());
        let calls = model.next_calls(&mut talk).await.unwrap();
        assert_eq!(
            talk.tools()[0].read(&calls[0]),
            Ok(Lookup { word: "tin".into() }),
            "{provider}"
        );
        talk.answer(vec!["a metal".into()]);
        let last = model.next_calls(&mut talk).await.unwrap();
        assert_eq!(last, [ToolCall::new("submit", json!({"text": "hello"}))], "{provider}");
        let second = &mock.seen()[1];
        assert_eq!(body(second).pointer(place), Some(&result), "{provider}");
        assert!(second.body.contains("signed") && second.body.contains("Looks a word up."));
    }
}

#[tokio::test]
async fn a_server_or_a_model_without_tools_gets_them_as_a_schema() {
    let chosen = r#"{"calls": [{"name": "look", "arguments": {"word": "tin"}}]}"#;
    for first in
        [error(400, "api_error", "m does not support tools"), openai::reply("Sure!", "stop")]
    {
        let replies =
            vec![first, openai::reply(chosen, "stop"), openai::reply(r#"{"calls": []}"#, "stop")];
        let (client, mock) = scripted("openai", replies).await;
        let (model, mut talk) = (Model::new(client, None, None).unwrap(), talk());
        assert_eq!(model.next_calls(&mut talk).await.unwrap()[0].name, "look");
        talk.answer(vec!["a metal".into()]);
        assert_eq!(model.next_calls(&mut talk).await.unwrap(), []);
        let last = body(&mock.seen()[2]);
        assert!(last["tools"].is_null() && last["response_format"].to_string().contains("look"));
        assert!(last["messages"][1]["content"].as_str().unwrap().contains("a metal"));
    }
}
