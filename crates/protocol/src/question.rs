//! Questions that a run puts to a person, and their answers.

use std::collections::BTreeMap;

use briefwire_domain::records;

use crate::closest;

records! {
    pub struct Question {
        /// The key of its answer.
        pub id: String,
        pub text: String,
        /// What the answer is needed for.
        pub why: String,
        /// What the run does without an answer.
        pub fallback: String,
    }

    /// The message on `briefwire.control.<run>.answer`.
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    pub struct Answers {
        /// By the question's id. "skip" and "don't know" are answers too.
        #[serde(default)]
        pub answers: BTreeMap<String, String>,
        /// Skip the questions that are still open after these answers.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub finish: bool,
    }

    #[serde(tag = "status", content = "answer", rename_all = "snake_case")]
    pub enum Response {
        Answered(String),
        DontKnow,
        Skipped,
    }

    pub struct Exchange {
        pub question: Question,
        #[serde(flatten)]
        pub response: Response,
    }
}

impl Answers {
    pub const MAX_CHARS: usize = 4_000;

    /// Says what is wrong with the first answer that is too long, or is to none of these questions.
    pub fn check<'a>(
        answers: &BTreeMap<String, String>,
        ids: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<(), String> {
        for (id, answer) in answers {
            if !ids.clone().any(|known| known == id) {
                let fix = match closest(id, ids.clone()) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!("use one of {}", Vec::from_iter(ids).join(", ")),
                };
                return Err(format!("`{id}` is not a question that can be answered; {fix}"));
            }
            if answer.chars().count() > Self::MAX_CHARS {
                return Err(format!(
                    "the answer to `{id}` is over {} characters; shorten it, or give it as a document",
                    Self::MAX_CHARS
                ));
            }
        }
        Ok(())
    }
}

impl Response {
    /// Only the whole of an answer can decline: "I don't know exactly, but about half" is an answer.
    pub fn of(typed: &str) -> Self {
        let letters = typed.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        match letters.as_str() {
            "" if typed.contains('?') => Self::DontKnow,
            "" | "skip" | "skipped" | "pass" | "na" => Self::Skipped,
            "dontknow" | "idontknow" | "donotknow" | "idonotknow" | "idk" | "unknown"
            | "notsure" | "imnotsure" | "noidea" => Self::DontKnow,
            _ => Self::Answered(typed.trim().to_owned()),
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Answered(text) => Some(text),
            Self::DontKnow | Self::Skipped => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_answer_declines() {
        for typed in ["I don’t know.", "Don't know", "?", "not sure"] {
            assert_eq!(Response::of(typed), Response::DontKnow, "{typed}");
        }
        for typed in ["", " Skip ", "n/a", "-"] {
            assert_eq!(Response::of(typed), Response::Skipped, "{typed}");
        }
        for typed in ["I don't know exactly, but about half", "None", "不知名的对手"] {
            assert_eq!(Response::of(typed).text(), Some(typed));
        }
    }
}
