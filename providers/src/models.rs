//! Asking a language model for a typed reply.

mod error;
mod openai;
mod reply;
mod schema;

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use briefwire_schemas::{Usage, sha256};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use error::ModelError;

use crate::{Caller, Endpoint, StoreError};
use schema::ReplySchema;

/// How many tokens a call may use.
#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub context_tokens: usize,
    /// The most that one prompt should hold, however large the context.
    pub max_input_tokens: usize,
    pub max_output_tokens: usize,
}

impl Window {
    /// Room for the reply's schema, which is added to the prompt, and for one request to mend a reply.
    const RESERVED_TOKENS: usize = 1_200;

    fn output_tokens(&self) -> usize {
        self.max_output_tokens.min(self.context_tokens / 3)
    }

    fn input_tokens(&self) -> usize {
        (self.context_tokens - self.output_tokens())
            .min(self.max_input_tokens)
            .saturating_sub(Self::RESERVED_TOKENS)
    }
}

#[derive(Debug, Serialize)]
struct Prompt<'a> {
    model: &'a str,
    system: &'a str,
    user: &'a str,
    schema: &'a ReplySchema,
    max_output_tokens: usize,
}

/// What a call gave, as it is journaled. A cut or refused reply was paid for too.
#[derive(Debug, Serialize, Deserialize)]
struct Completion {
    text: String,
    ending: Ending,
    usage: Usage,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Ending {
    Complete,
    Cut,
    Refused,
}

/// One model, as one task uses it.
pub struct Model {
    caller: Caller,
    endpoint: Endpoint,
    name: String,
    window: Window,
    timeout: Duration,
    usage: Mutex<Usage>,
}

impl Model {
    pub fn new(
        caller: Caller,
        endpoint: Endpoint,
        name: String,
        window: Window,
        timeout: Duration,
    ) -> Self {
        Self { caller, endpoint, name, window, timeout, usage: Mutex::default() }
    }

    /// The tokens that the system and user text of a prompt may hold together.
    pub fn input_budget(&self) -> usize {
        self.window.input_tokens()
    }

    /// Of every call so far, journaled ones included.
    pub fn usage(&self) -> Usage {
        *self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Asks for a `T`. A reply that is cut or has the wrong shape is asked for once more.
    pub async fn ask<T: JsonSchema + DeserializeOwned>(
        &self,
        system: &str,
        user: &str,
    ) -> Result<T, ModelError> {
        let schema = ReplySchema::of::<T>();
        // Some servers use the schema only to constrain sampling, and never show it to the model.
        let system = format!(
            "{system}\n\nReply with one JSON object of this shape, and nothing else:\n{}",
            schema.outline()
        );
        let correction = match self.ask_once(&system, user, &schema).await {
            Err(ModelError::Cut) => "Your last reply ran out of room. Give half as many items, the most important first.".to_owned(),
            Err(ModelError::Malformed(problem)) => format!("Your last reply could not be used: {problem}. Follow the shape exactly."),
            settled => return settled,
        };
        self.ask_once(&system, &format!("{user}\n\n{correction}"), &schema).await
    }

    async fn ask_once<T: DeserializeOwned>(
        &self,
        system: &str,
        user: &str,
        schema: &ReplySchema,
    ) -> Result<T, ModelError> {
        let prompt = Prompt {
            model: &self.name,
            system,
            user,
            schema,
            max_output_tokens: self.window.output_tokens(),
        };
        let completion = self.complete(&prompt).await?;
        *self.usage.lock().unwrap_or_else(PoisonError::into_inner) += completion.usage;
        match completion.ending {
            Ending::Cut => Err(ModelError::Cut),
            Ending::Refused => Err(ModelError::Refused(completion.text)),
            Ending::Complete if completion.text.trim().is_empty() => Err(ModelError::Empty),
            Ending::Complete => reply::parse(&completion.text).map_err(ModelError::Malformed),
        }
    }

    /// A call that was begun and has no result is made again: a completion is harmless to repeat.
    async fn complete(&self, prompt: &Prompt<'_>) -> Result<Completion, ModelError> {
        let garbled = |error: serde_json::Error| StoreError(error.to_string());
        let key = sha256(serde_json::to_vec(prompt).map_err(garbled)?);
        let record = match self.caller.stores.journal.result(&key).await? {
            Some(record) => record,
            None => {
                self.caller.stores.journal.begin(&key).await?;
                let completion = openai::complete(self, prompt).await?;
                self.caller
                    .stores
                    .journal
                    .finish(&key, serde_json::to_vec(&completion).map_err(garbled)?)
                    .await?
            }
        };
        Ok(serde_json::from_slice(&record).map_err(garbled)?)
    }
}

#[cfg(test)]
mod tests;
