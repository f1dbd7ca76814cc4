//! The settings that every process takes. [`layered`] gives each its variable and its key in the file.

mod layers;

use std::net::SocketAddr;
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use briefwire_nats::Connection;
use briefwire_providers::models::{OpenAi, Window};
use briefwire_providers::{Endpoint, EndpointError};
use briefwire_schemas::{Engine, Limits, OnEscalation};
use clap::{Args, value_parser};
use tokio::sync::Semaphore;

pub use layers::{UnknownKeys, layered};

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(pub String);

#[derive(Clone, Args)]
#[command(next_help_heading = "Common")]
pub struct WorkerSettings {
    /// The broker to use, such as nats://127.0.0.1:4222
    #[arg(long, global = true, value_name = "URL")]
    pub nats_url: Option<String>,
    /// `openai/NAME` for any OpenAI-compatible server (OPENAI_BASE_URL, OPENAI_API_KEY), or `none`.
    /// Unset: evidence-only
    #[arg(long, global = true, value_name = "PROVIDER/NAME")]
    pub model: Option<Engine>,
    /// Contact nothing but loopback addresses and the broker
    #[arg(long, global = true)]
    pub offline: bool,
    /// What a run does when it needs a person [default: `wait` on the bus; `brief` asks at a
    /// terminal, and proceeds with a caveat without one]
    #[arg(long, global = true, value_name = "wait|proceed|abort")]
    pub on_escalation: Option<OnEscalation>,
    /// The settings file [default: briefwire.toml, if there is one]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// How much to log: error, warn, info or debug
    #[arg(long, global = true, value_name = "LEVEL", hide_short_help = true)]
    pub log: Option<String>,
    /// Serve Prometheus metrics at this address
    #[arg(long, global = true, value_name = "ADDR", hide_short_help = true)]
    pub metrics: Option<SocketAddr>,
    /// Tasks that each agent works on at a time
    #[arg(long, global = true, value_name = "N", default_value = "4", hide_short_help = true)]
    pub concurrency: NonZeroU16,
    /// How long work in hand may go on after SIGTERM, before it is handed back
    #[arg(long, global = true, value_name = "S", default_value_t = 8, hide_short_help = true)]
    pub shutdown_grace_seconds: u64,
    /// Copies of each stream that this process has to create
    #[arg(long, global = true, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=5), hide_short_help = true)]
    pub replicas: u8,
    #[command(flatten)]
    pub models: ModelSettings,
    #[command(flatten)]
    pub recovery: RecoverySettings,
    #[command(flatten)]
    pub limits: LimitSettings,
}

impl WorkerSettings {
    /// The broker that `--nats-url` names.
    pub fn connection(&self) -> Option<Connection> {
        Some(Connection {
            url: self.nats_url.clone()?,
            token: None,
            replicas: self.replicas.into(),
        })
    }
}

#[derive(Clone, Args)]
#[command(next_help_heading = "Models")]
pub struct ModelSettings {
    /// Another model that a request may choose, or `*` for any
    #[arg(
        long,
        global = true,
        value_name = "PROVIDER/NAME",
        value_delimiter = ',',
        hide_short_help = true
    )]
    pub allow_model: Vec<String>,
    /// The model's context window
    #[arg(long, global = true, value_name = "N", default_value_t = 128_000, value_parser = value_parser!(u32).range(6_000..), hide_short_help = true)]
    pub context_tokens: u32,
    /// The most that one prompt holds
    #[arg(long, global = true, value_name = "N", default_value_t = 12_000, value_parser = value_parser!(u32).range(3_000..), hide_short_help = true)]
    pub max_input_tokens: u32,
    /// The most that one reply holds, reasoning included; at most a third of the context
    #[arg(long, global = true, value_name = "N", default_value_t = 16_000, value_parser = value_parser!(u32).range(100..), hide_short_help = true)]
    pub max_output_tokens: u32,
    /// How long to wait for one reply
    #[arg(long, global = true, value_name = "S", default_value_t = 900, hide_short_help = true)]
    pub model_timeout_seconds: u64,
    /// Model calls that this process makes at a time
    #[arg(long, global = true, value_name = "N", default_value = "3", hide_short_help = true)]
    pub model_concurrency: NonZeroU16,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

impl ModelSettings {
    /// The model server's address, if a run with this offline setting may reach it.
    pub fn endpoint(offline: bool) -> Result<Endpoint, EndpointError> {
        let set = ["BRIEFWIRE_ENDPOINT_OPENAI", "OPENAI_BASE_URL"]
            .into_iter()
            .find_map(|name| Some((name, variable(name)?)));
        // Without a key the default service would refuse the prompt, but only after it had been sent there.
        if set.is_none() && variable("OPENAI_API_KEY").is_none() {
            return Err(EndpointError::Unset { setting: "OPENAI_BASE_URL", key: "OPENAI_API_KEY" });
        }
        let (setting, base) =
            set.unwrap_or(("OPENAI_BASE_URL", OpenAi::DEFAULT_BASE_URL.to_owned()));
        Endpoint::new(setting, &base, offline)
    }

    pub(crate) fn server(
        &self,
        offline: bool,
        in_flight: Arc<Semaphore>,
    ) -> Result<OpenAi, EndpointError> {
        Ok(OpenAi {
            endpoint: Self::endpoint(offline)?,
            key: variable("OPENAI_API_KEY").map(Into::into),
            timeout: Duration::from_secs(self.model_timeout_seconds),
            in_flight,
        })
    }

    pub(crate) fn window(&self) -> Window {
        Window {
            context_tokens: self.context_tokens as usize,
            max_input_tokens: self.max_input_tokens as usize,
            max_output_tokens: self.max_output_tokens as usize,
        }
    }
}

#[derive(Clone, Args)]
#[command(next_help_heading = "Recovery")]
pub struct RecoverySettings {
    /// Attempts at a task before it is blocked
    #[arg(long, global = true, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..), hide_short_help = true)]
    pub max_attempts: u32,
    /// Revisions that the gate may ask of each agent
    #[arg(long, global = true, value_name = "N", default_value_t = 2, hide_short_help = true)]
    pub max_revisions: u32,
    /// Full retries after the gate says FAIL
    #[arg(long, global = true, value_name = "N", default_value_t = 1, hide_short_help = true)]
    pub max_full_retries: u32,
    /// No revision or full retry is begun that would take a run's prompts past this
    #[arg(
        long,
        global = true,
        value_name = "N",
        default_value_t = 150_000,
        hide_short_help = true
    )]
    pub max_run_input_tokens: u64,
}

#[derive(Clone, Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitSettings {
    /// The size of a request
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::DEFAULT.max_request_bytes, hide_short_help = true)]
    max_request_bytes: u64,
    /// The nesting of a request
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::DEFAULT.max_json_depth, hide_short_help = true)]
    max_json_depth: usize,
    /// The length of a company's name
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::DEFAULT.max_name_chars, hide_short_help = true)]
    max_name_chars: usize,
    /// The size of a document, also after decompression
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::DEFAULT.max_document_bytes, hide_short_help = true)]
    max_document_bytes: u64,
    /// The pages of a document
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::DEFAULT.max_pages, hide_short_help = true)]
    max_pages: u32,
    /// The time to read a document
    #[arg(long, global = true, value_name = "S", default_value_t = Limits::DEFAULT.max_read_seconds, hide_short_help = true)]
    max_read_seconds: u64,
    /// The documents of a run
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::DEFAULT.max_documents, hide_short_help = true)]
    max_documents: usize,
    /// The size of a run's documents together
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::DEFAULT.max_run_bytes, hide_short_help = true)]
    max_run_bytes: u64,
}

impl LimitSettings {
    pub fn limits(&self) -> Limits {
        Limits {
            max_request_bytes: self.max_request_bytes,
            max_json_depth: self.max_json_depth,
            max_name_chars: self.max_name_chars,
            max_document_bytes: self.max_document_bytes,
            max_pages: self.max_pages,
            max_read_seconds: self.max_read_seconds,
            max_documents: self.max_documents,
            max_run_bytes: self.max_run_bytes,
        }
    }
}
