//! Finding the JSON in a reply, whatever a model puts around it.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::schema::ReplySchema;

/// Bounds the work on a reply that is mostly braces.
const MAX_STARTS: usize = 50;

pub fn parse<T: DeserializeOwned>(reply: &str, schema: &ReplySchema) -> Result<T, String> {
    // A reply that is JSON from its first character is never cut up: its strings may hold anything.
    let answer = if reply.trim_start().starts_with('{') {
        reply
    } else {
        reply.split_once("</think>").map_or(reply, |(_, answer)| answer)
    };
    let mut problem = None;
    let mut read_to = 0;
    for (start, _) in answer.match_indices('{').take(MAX_STARTS) {
        if start < read_to {
            continue;
        }
        let mut values = serde_json::Deserializer::from_str(&answer[start..]).into_iter::<Value>();
        let failure = match values.next() {
            Some(Ok(mut value)) => {
                schema.respell(&mut value);
                match serde_path_to_error::deserialize(value) {
                    Ok(parsed) => return Ok(parsed),
                    Err(error) => error.to_string(),
                }
            }
            Some(Err(error)) => error.to_string(),
            None => break,
        };
        read_to = start + values.byte_offset();
        problem.get_or_insert(failure);
    }
    Err(problem.unwrap_or_else(|| "it holds no JSON object".to_owned()))
}

#[cfg(test)]
mod tests {
    use schemars::JsonSchema;
    use serde::Deserialize;

    #[derive(Debug, Deserialize, JsonSchema)]
    struct Reply {
        text: String,
        kinds: Option<Vec<Option<Kind>>>,
    }

    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    #[serde(rename_all = "snake_case")]
    enum Kind {
        Fact,
    }

    fn parse(reply: &str) -> Result<Reply, String> {
        super::parse(reply, &super::ReplySchema::of::<Reply>())
    }

    #[test]
    fn an_enum_value_may_have_any_case_and_other_text_keeps_its_own() {
        let reply = parse(r#"{"text": "FACT", "kinds": ["FACT"]}"#).unwrap();
        assert_eq!((&*reply.text, reply.kinds), ("FACT", Some(vec![Some(Kind::Fact)])));
    }

    #[track_caller]
    fn check(reply: &str, text: &str) {
        assert_eq!(parse(reply).unwrap().text, text);
    }

    #[test]
    fn json_is_found_in_a_fence_after_prose_and_after_thinking() {
        check("```json\n{\"text\": \"a\"}\n```", "a");
        check("Here is {what} you asked for: {\"text\": \"a\"} Enjoy.", "a");
        check("<think>perhaps {\"text\": \"no\"}</think>\n{\"text\": \"a\"}", "a");
    }

    #[test]
    fn strings_are_left_untouched() {
        check("{\"text\": \"```x``` </think> {\"}", "```x``` </think> {");
    }

    #[test]
    fn a_wrong_shape_names_the_field() {
        assert!(parse("{\"text\": 1}").unwrap_err().starts_with("text: invalid type"));
    }
}
