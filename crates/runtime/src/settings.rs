//! The settings that every process takes. [`layered`] gives each its variable and its key in the file.

mod access;
mod delivery;
mod destinations;
mod error;
mod layers;
mod models;
mod pages;
mod prices;
mod recovery;
mod setup;
mod sources;
mod storage;
mod user;
mod workflows;

use std::net::SocketAddr;
use std::num::NonZeroU16;
use std::path::PathBuf;

use briefwire_bus::Connection;
use briefwire_domain::Limits;
use briefwire_protocol::{ModelId, OnEscalation};
use briefwire_providers::models::ClientSettings;
use briefwire_providers::{Network, NetworkSettings};
use clap::{Args, ValueEnum, value_parser};
pub use delivery::DeliverySettings;
pub use error::SettingsError;
pub use layers::{UnknownKeys, layered};
pub use models::ModelSettings;
pub use prices::PriceTable;
pub use recovery::RecoverySettings;
pub use sources::{Since, SourceSettings, contact};
pub use storage::StorageSettings;
pub use user::UserFiles;
pub use workflows::with_workflows;

use crate::Registry;

#[derive(Clone, Args)]
#[command(next_help_heading = "Common")]
pub struct WorkerSettings {
    /// The broker to use, such as nats://127.0.0.1:4222
    #[arg(long, value_name = "URL")]
    pub nats_url: Option<String>,
    /// The provider is openai (any compatible server), anthropic, gemini, ollama, azure, bedrock or vertex.
    /// Unset, or `none`: evidence-only
    #[arg(long, value_name = "PROVIDER/NAME")]
    pub model: Option<ModelId>,
    /// Contact nothing but loopback addresses and the broker
    #[arg(long)]
    pub offline: bool,
    /// What a run does when it needs a person [default: `wait` on the bus; `brief` asks at a
    /// terminal, and proceeds with a caveat without one]
    #[arg(long, value_name = "wait|proceed|abort")]
    pub on_escalation: Option<OnEscalation>,
    /// The settings file [default: briefwire.toml in this folder, or else the one that `briefwire init` wrote]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// How much to log: error, warn, info or debug
    #[arg(long, value_name = "LEVEL")]
    pub log: Option<String>,
    /// How to write logs
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
    /// Serve /metrics, /healthz and /readyz at this address
    #[arg(long, value_name = "ADDR")]
    pub metrics: Option<SocketAddr>,
    /// Tasks that each agent works on at a time
    #[arg(long, value_name = "N", default_value = "4")]
    pub concurrency: NonZeroU16,
    /// The analysts that this process serves, such as financial; a workflow's name stands for all of its own [default: all]
    #[arg(long, value_name = "AGENT", value_delimiter = ',')]
    agents: Vec<String>,
    /// No request of a batch is begun while this many runs are at work
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u64).range(1..))]
    pub max_batch_runs: u64,
    /// How long work in hand may go on after SIGTERM, before it is handed back
    #[arg(long, value_name = "S", default_value_t = 8)]
    pub shutdown_grace_seconds: u64,
    /// Copies of each stream that this process has to create
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=5))]
    pub replicas: u8,
    /// Set by [`Self::serving`].
    #[arg(skip)]
    pub workflows: Registry,
    #[arg(skip)]
    matches: clap::ArgMatches,
    #[command(flatten)]
    pub access: access::AccessSettings,
    #[command(flatten)]
    pub models: ModelSettings,
    #[command(flatten)]
    pub sources: SourceSettings,
    #[command(flatten)]
    pub pages: pages::PageFlags,
    #[command(flatten)]
    pub recovery: RecoverySettings,
    #[command(flatten)]
    pub delivery: DeliverySettings,
    #[command(flatten)]
    pub storage: StorageSettings,
    #[command(flatten)]
    pub limits: LimitSettings,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

impl WorkerSettings {
    /// With the addresses and keys of this process's environment, and the keys that `briefwire init` stored.
    pub fn network(&self) -> Network {
        let stored = UserFiles::find().and_then(|it| it.keys().ok());
        Network::from_environment(self.network_settings(), stored.unwrap_or_default())
    }

    pub fn network_settings(&self) -> NetworkSettings {
        NetworkSettings {
            offline: self.offline,
            contact: self.sources.contact.clone(),
            without: self.sources.without.clone(),
            tavily_keyless: self.sources.tavily_keyless,
            rates: self.sources.rate_limit.clone(),
            recovery: self.sources.recovery(),
            pages: self.pages.settings(),
        }
    }

    pub fn model_client(&self) -> ClientSettings {
        self.models.client(self.recovery.outage_seconds)
    }

    /// The broker that `--nats-url` names.
    pub fn connection(&self) -> Option<Connection> {
        let (url, replicas) = (self.nats_url.clone()?, self.replicas.into());
        Some(Connection { url, replicas, ..self.access.login() })
    }
}

#[derive(Clone, Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitSettings {
    /// The size of a request
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.max_request_bytes)]
    max_request_bytes: u64,
    /// The nesting of a request
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.max_json_depth)]
    max_json_depth: usize,
    /// The length of a company's name
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.max_name_chars)]
    max_name_chars: usize,
    /// The size of a document, also after decompression
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.max_document_bytes)]
    max_document_bytes: u64,
    /// The pages of a document
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.max_pages)]
    max_pages: u32,
    /// The time to read a document
    #[arg(long, value_name = "S", default_value_t = Limits::DEFAULT.max_read_seconds)]
    max_read_seconds: u64,
    /// The documents of a run
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.max_documents)]
    max_documents: usize,
    /// The size of a run's documents together
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.max_run_bytes)]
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
