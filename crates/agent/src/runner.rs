//! The loop of every agent: ask, check the reply, and give the model one chance to repair it. An
//! agent with [`Tools`] is asked in a dialogue, in which it may call them.
//!
//! A reply that is cut off or is not valid JSON is asked for again below this, in `briefwire-providers`
//! (`models.rs`). A task that fails gets its next attempt above this, in `briefwire-engine` (`failure.rs`).

use briefwire_domain::RejectedClaim;
use briefwire_evidence::CitedText;
use briefwire_protocol::FailureClass;
use briefwire_providers::models::{Conversation, ToolCall};
use briefwire_runtime::{Model, TaskError};
use briefwire_text::prose::estimate_tokens;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::dialogue::ask_with_tools;
use crate::ids::WithValidIds;
use crate::judge::{self, Ruling};
use crate::tools::Tools;

/// The run's [`Model`], or a test's script.
pub trait LanguageModel: Sync {
    fn ask<T: JsonSchema + DeserializeOwned + Send>(
        &self,
        system: &str,
        user: &str,
    ) -> impl Future<Output = Result<T, TaskError>> + Send;

    /// A ruling for each text. Agents ask through a [`crate::Judge`].
    fn judge(
        &self,
        background: &[String],
        texts: &[CitedText],
    ) -> impl Future<Output = Result<Vec<Ruling>, TaskError>> + Send;

    fn input_budget(&self) -> usize;

    /// None, for a model that calls no tools.
    fn next_calls(
        &self,
        _: &mut Conversation,
    ) -> impl Future<Output = Result<Vec<ToolCall>, TaskError>> + Send {
        async { Ok(Vec::new()) }
    }

    fn conversation_budget(&self) -> usize {
        self.input_budget()
    }
}

impl LanguageModel for Model {
    async fn ask<T: JsonSchema + DeserializeOwned + Send>(
        &self,
        system: &str,
        user: &str,
    ) -> Result<T, TaskError> {
        Model::ask(self, system, user).await
    }

    async fn judge(
        &self,
        background: &[String],
        texts: &[CitedText],
    ) -> Result<Vec<Ruling>, TaskError> {
        judge::ask(self, background, texts).await
    }

    fn input_budget(&self) -> usize {
        Model::input_budget(self)
    }

    async fn next_calls(&self, talk: &mut Conversation) -> Result<Vec<ToolCall>, TaskError> {
        Model::next_calls(self, talk).await
    }

    fn conversation_budget(&self) -> usize {
        Model::conversation_budget(self)
    }
}

/// What is left of a reply after its check.
pub struct Checked<T> {
    pub output: T,
    pub rejected: Vec<RejectedClaim>,
    /// Of two replies, the one that is worth more stands.
    pub worth: usize,
}

/// Instructions, a prompt and a check, for replies of type `R`.
pub trait ModelAgent<R>: Send {
    type Output: Send + Sync;

    fn instructions(&self) -> &str;

    /// What it may read on with, after its first message.
    fn tools(&mut self) -> Option<&mut dyn Tools> {
        None
    }

    /// The first message, within `budget` tokens.
    fn prompt(&mut self, budget: usize) -> impl Future<Output = Result<String, TaskError>> + Send;

    fn check(
        &mut self,
        reply: R,
    ) -> impl Future<Output = Result<Checked<Self::Output>, TaskError>> + Send;

    /// The second message. None if the first reply will do. It stands alone, and has no tools.
    fn repair_prompt(
        &mut self,
        budget: usize,
        first: &Checked<Self::Output>,
    ) -> impl Future<Output = Result<Option<String>, TaskError>> + Send;
}

/// Asks once or twice, and gives the better result.
pub async fn run<R: JsonSchema + DeserializeOwned + Send, A: ModelAgent<R>>(
    model: &impl LanguageModel,
    agent: &mut A,
) -> Result<Checked<A::Output>, TaskError> {
    let instructions = agent.instructions().to_owned();
    let budget = budget(model, &instructions);
    let prompt = agent.prompt(budget).await?;
    let reply = match agent.tools() {
        Some(tools) => ask_with_tools(model, &instructions, &prompt, tools).await?,
        None => ask(model, &instructions, &prompt).await?,
    };
    let first = agent.check(reply).await?;
    let Some(prompt) = agent.repair_prompt(budget, &first).await? else { return Ok(first) };
    match ask(model, &instructions, &prompt).await {
        Ok(reply) => match agent.check(reply).await {
            Ok(second) => Ok(if second.worth >= first.worth { second } else { first }),
            Err(TaskError::Failed(failure)) if failure.class == FailureClass::Budget => Ok(first),
            Err(error) => Err(error),
        },
        // What stands of the first reply is worth more than another attempt at both.
        Err(TaskError::Failed(failure)) => {
            tracing::warn!("the repair failed: {}", failure.message);
            Ok(first)
        }
        Err(interrupted) => Err(interrupted),
    }
}

/// One call, as every agent makes it. A malformed id in the reply does not make it unreadable.
pub async fn ask<R: JsonSchema + DeserializeOwned + Send>(
    model: &impl LanguageModel,
    instructions: &str,
    prompt: &str,
) -> Result<R, TaskError> {
    model.ask(instructions, prompt).await.map(|WithValidIds(reply)| reply)
}

/// For a reply that lacks a part that it needs. The message may reach a reader, so it has the kind of
/// the first fault and none of the reply's words.
pub fn unusable(problem: &str, rejected: &[RejectedClaim]) -> TaskError {
    let cause = rejected.first().map(|first| format!(" (first fault: {})", first.reason.as_str()));
    TaskError::new(FailureClass::InvalidOutput, format!("{problem}{}", cause.unwrap_or_default()))
}

/// The tokens that these instructions leave for a prompt.
pub fn budget(model: &impl LanguageModel, instructions: &str) -> usize {
    model.input_budget().saturating_sub(estimate_tokens(instructions))
}
