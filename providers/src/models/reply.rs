//! Finding the JSON in a reply, whatever a model puts around it.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// Bounds the work on a reply that is mostly braces.
const MAX_STARTS: usize = 50;

pub fn parse<T: DeserializeOwned>(reply: &str) -> Result<T, String> {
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
            Some(Ok(value)) => match serde_path_to_error::deserialize(value) {
                Ok(parsed) => return Ok(parsed),
                Err(error) => error.to_string(),
            },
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
    #[derive(Debug, serde::Deserialize)]
    struct Reply {
        text: String,
    }

    #[track_caller]
    fn check(reply: &str, text: &str) {
        assert_eq!(super::parse::<Reply>(reply).unwrap().text, text);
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
        assert!(
            super::parse::<Reply>("{\"text\": 1}").unwrap_err().starts_with("text: invalid type")
        );
    }
}
