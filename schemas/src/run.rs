//! A run as its users see it: what it is bound to, how it is going, and how it ended.

use std::fmt;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{BlobRef, Escalation, RunId, TaskId, Verdict};

/// What does the reading and writing: a model, or code alone.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub enum Engine {
    #[default]
    EvidenceOnly,
    /// The name of a model on an OpenAI-compatible server.
    OpenAi(String),
}

#[derive(Debug, thiserror::Error)]
#[error(
    "{0:?} is not a model that this version can use: write `openai/NAME` for any OpenAI-compatible \
     server (set OPENAI_BASE_URL and OPENAI_API_KEY), or `none` for evidence-only"
)]
pub struct UnknownModel(String);

impl std::str::FromStr for Engine {
    type Err = UnknownModel;

    fn from_str(text: &str) -> Result<Self, UnknownModel> {
        match text.trim().split_once('/') {
            None if matches!(text.trim(), "none" | "evidence-only") => Ok(Self::EvidenceOnly),
            Some(("openai", name)) if !name.is_empty() => Ok(Self::OpenAi(name.to_owned())),
            _ => Err(UnknownModel(text.to_owned())),
        }
    }
}

impl TryFrom<String> for Engine {
    type Error = UnknownModel;

    fn try_from(text: String) -> Result<Self, UnknownModel> {
        text.parse()
    }
}

impl From<Engine> for String {
    fn from(engine: Engine) -> Self {
        engine.to_string()
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EvidenceOnly => f.write_str("evidence-only"),
            Self::OpenAi(name) => write!(f, "openai/{name}"),
        }
    }
}

/// The settings that are logged with a run and bind every worker.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Binding {
    pub model: Engine,
    pub offline: bool,
    /// None for clients of the bus, which are one trust domain.
    pub owner: Option<String>,
    pub requested_at: DateTime<Utc>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    pub model_calls: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// Null where the price is unknown.
    pub cost_usd: Option<f64>,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.cost_usd = match (self.model_calls, other.model_calls) {
            (_, 0) => self.cost_usd,
            (0, _) => other.cost_usd,
            _ => self.cost_usd.zip(other.cost_usd).map(|(a, b)| a + b),
        };
        self.model_calls = self.model_calls.saturating_add(other.model_calls);
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    Running,
    /// For a person to resolve an escalation.
    Waiting,
    Delivered,
    DeliveredWithCaveat,
    Failed,
    Cancelled,
}

impl RunStatus {
    pub fn delivered(caveats: &[String]) -> Self {
        if caveats.is_empty() { Self::Delivered } else { Self::DeliveredWithCaveat }
    }
}

/// The message on `briefwire.done.<run>`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Done {
    pub run_id: RunId,
    pub request_id: Option<String>,
    pub status: RunStatus,
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
    pub artifacts: Vec<Artifact>,
    pub caveats: Vec<String>,
    /// Why the run failed, and what to do.
    pub error: Option<String>,
}

/// One file of a bundle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Artifact {
    /// Its path inside the bundle.
    pub name: String,
    pub blob: BlobRef,
}

/// The record that `briefwire status` shows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tracking {
    /// The run's id.
    pub task_id: RunId,
    pub run_id: RunId,
    pub target_company: String,
    pub status: RunStatus,
    pub engine: Engine,
    pub requested_at: DateTime<Utc>,
    pub agents: Vec<AgentTracking>,
    pub critical_path_status: CriticalPath,
    pub quality_gate_status: GateStatus,
    pub score: Option<f64>,
    pub conflicts_identified: Vec<String>,
    pub revision_count: u32,
    pub escalation_triggered: bool,
    /// What the run waits on.
    pub escalation: Option<Escalation>,
    pub claims_rejected: usize,
    pub usage: Usage,
    pub done: Option<Done>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AgentTracking {
    pub name: String,
    pub task_id: TaskId,
    pub status: AgentStatus,
    pub output_received: bool,
    pub confidence: Option<f64>,
    pub attempt: u32,
    /// What it last said of its work.
    pub notes: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AgentStatus {
    Pending,
    Running,
    Complete,
    Partial,
    /// Out of attempts.
    Blocked,
    /// The run ended while it worked.
    Stopped,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CriticalPath {
    OnTrack,
    /// A task on it is being tried again.
    AtRisk,
    Blocked,
    Complete,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GateStatus {
    NotStarted,
    Running,
    Passed,
    Revise,
    Failed,
}
