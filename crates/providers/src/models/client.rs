//! One model at one service.

use std::time::Duration;

use briefwire_protocol::{ModelId, Price};

use super::hidden_error::error_within;
use super::wire::{Completion, Ending, Prompt, Tokens};
use super::{anthropic, gemini, ollama, openai};
use crate::exchange::{CallFailure, Reply, Request, Unanswered};
use crate::{Caller, Endpoint, EndpointError, ErrorKind, Service, ServiceError};

pub const ANTHROPIC_VERSION: &str = "2026-10-21";

const PROBE_TIMEOUT: Duration = Duration::from_secs(20);

/// How many tokens a call may use.
#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub context_tokens: usize,
    /// The most that one prompt should hold, however large the context.
    pub max_input_tokens: usize,
    /// The same for a conversation, whose start is cached.
    pub max_conversation_tokens: usize,
    pub max_output_tokens: usize,
}

impl Window {
    /// Room for the reply's schema, which is added to the prompt, and for one request to repair a reply.
    const RESERVED_TOKENS: usize = 1_200;

    pub(super) fn output_tokens(&self) -> usize {
        self.max_output_tokens.min(self.context_tokens / 3)
    }

    pub(super) fn input_tokens(&self) -> usize {
        (self.context_tokens - self.output_tokens())
            .min(self.max_input_tokens)
            .saturating_sub(Self::RESERVED_TOKENS)
    }

    pub(super) fn conversation_tokens(&self) -> usize {
        (self.context_tokens - self.output_tokens()).min(self.max_conversation_tokens)
    }

    /// What the largest call needs, with a quarter to spare as a prompt's size is an estimate.
    pub(super) fn needed_tokens(&self) -> usize {
        (self.max_input_tokens * 5 / 4 + self.output_tokens()).min(self.context_tokens)
    }
}

#[derive(Debug, Clone)]
pub struct ClientSettings {
    pub window: Window,
    /// For one reply.
    pub timeout: Duration,
    /// How long one call waits out a rate limit, which is not a failed try.
    pub patience: Duration,
    pub anthropic_version: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum FallbackRole {
    Alone,
    /// A fallback stands behind it.
    Backed,
    Fallback,
}

/// One provider's format.
pub(super) trait Api: Sync {
    fn request(&self, client: &Client, prompt: &Prompt) -> Request;

    /// Reads a reply whose status is a success.
    fn completion(&self, reply: &Reply) -> Result<Completion, CallFailure>;

    /// Reads any other. `prompt` is none for a probe.
    fn failure(&self, reply: &Reply, prompt: Option<&Prompt>) -> CallFailure;

    /// Asks about the model, and not the model.
    fn probe(&self, client: &Client) -> Request;

    /// Reads a probe's reply whose status is a success or 404.
    fn finds(&self, reply: &Reply, name: &str) -> Result<(), CallFailure>;
}

pub struct Client {
    pub(super) caller: Caller,
    pub(super) endpoint: Endpoint,
    pub(super) engine: ModelId,
    /// Without its provider.
    pub(super) name: String,
    pub(super) settings: ClientSettings,
    pub(super) price: Option<Price>,
    pub(super) role: FallbackRole,
    api: &'static dyn Api,
}

impl Client {
    /// None for the evidence-only engine.
    pub fn new(
        caller: &Caller,
        engine: &ModelId,
        mut settings: ClientSettings,
    ) -> Result<Option<Self>, EndpointError> {
        let (service, api, name): (_, &'static dyn Api, _) = match engine {
            ModelId::EvidenceOnly => return Ok(None),
            ModelId::OpenAi(name) => (Service::OpenAi, &openai::OpenAi, name),
            ModelId::Anthropic(name) => (Service::Anthropic, &anthropic::Anthropic, name),
            ModelId::Gemini(name) => (Service::Gemini, &gemini::Gemini, name),
            ModelId::Ollama(name) => (Service::Ollama, &ollama::Ollama, name),
        };
        // It sets memory aside for the longest conversation, on the user's own machine.
        if service == Service::Ollama {
            settings.window.max_conversation_tokens = settings.window.max_input_tokens;
        }
        Ok(Some(Self {
            caller: caller.clone(),
            endpoint: caller.endpoint(service)?,
            engine: engine.clone(),
            name: name.clone(),
            settings,
            price: None,
            role: FallbackRole::Alone,
            api,
        }))
    }

    pub fn priced(self, price: Option<Price>) -> Self {
        Self { price, ..self }
    }

    /// Shows that the address and key work and that the service has the model. It spends no tokens.
    pub async fn probe(&self) -> Result<(), ServiceError> {
        let mut request = self.api.probe(self);
        (request.timeout, request.patience) = (PROBE_TIMEOUT, Duration::ZERO);
        let read = |reply: &Reply| match reply.status {
            200..300 | 404 => self.api.finds(reply, &self.name),
            _ => Err(self.api.failure(reply, None)),
        };
        self.caller.send(&request, read).await
    }

    pub(super) async fn complete(
        &self,
        prompt: &Prompt<'_>,
        unanswered: Unanswered,
    ) -> Result<Completion, ServiceError> {
        let mut request = self.api.request(self, prompt);
        request.unanswered = Some(unanswered);
        (request.timeout, request.patience) = (self.settings.timeout, self.settings.patience);
        request.waits_for_breaker = self.role != FallbackRole::Backed;
        request.doubts_address = true;
        request.is_fallback = self.role == FallbackRole::Fallback;
        self.caller.send(&request, |reply| self.read(reply, prompt)).await
    }

    fn read(&self, reply: &Reply, prompt: &Prompt) -> Result<Completion, CallFailure> {
        let failure = |reply: &Reply| match self.api.failure(reply, Some(prompt)) {
            CallFailure::Throttled(Some(wait), detail) if reply.status >= 500 => {
                CallFailure::Overloaded(wait, detail)
            }
            failure => failure,
        };
        if !reply.is_success() {
            let failure = failure(reply);
            let may_lack_tools = matches!(reply.status, 400 | 404 | 422 | 500 | 501)
                && matches!(
                    failure,
                    CallFailure::Final(ErrorKind::Refused, _) | CallFailure::Transient(_)
                );
            // Each server has its own words for that, and all of them name the feature.
            if may_lack_tools
                && !prompt.tools.is_empty()
                && reply.says(&["tool", "Tool", "unction"])
            {
                let (ending, tokens) = (Ending::Failed(reply.detail()), Some(Tokens::default()));
                return Ok(Completion { text: String::new(), ending, tokens });
            }
            return Err(failure);
        }
        match error_within(reply) {
            Some(error) if error.is_success() => Err(CallFailure::NoService(error.detail())),
            Some(error) => Err(failure(&error)),
            None => self.api.completion(reply),
        }
    }
}
