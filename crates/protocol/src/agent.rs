use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A kind of worker. Each has its own binary.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Orchestrator,
    Researcher,
    Analyst,
    Synthesis,
    QualityGate,
    Publisher,
}

impl Role {
    pub const WITH_MODELS: [Self; 3] = [Self::Analyst, Self::Synthesis, Self::QualityGate];

    /// The role's token in subjects.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Orchestrator => "orchestrator",
            Self::Researcher => "researcher",
            Self::Analyst => "analyst",
            Self::Synthesis => "synthesis",
            Self::QualityGate => "quality-gate",
            Self::Publisher => "publisher",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A way to reach outside. An agent is refused those that it does not list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    /// The SEC, Wikidata and Wikipedia.
    Registries,
    Crunchbase,
    /// Crawling the company's own site.
    Site,
    JobBoards,
    /// A search service, and the pages that it finds.
    Search,
    /// Hacker News and GDELT, and the pages that they find.
    News,
    /// Webhooks, Slack, Google Docs and the collector of traces.
    Delivery,
}

/// Who a task is addressed to. A role serves one or more agents, each from its own consumer.
#[derive(Debug, PartialEq, Eq)]
pub struct Agent {
    pub role: Role,
    /// The agent's token in subjects, and the id of its task.
    pub slug: &'static str,
    /// Its name in messages and the tracking record.
    pub name: &'static str,
    /// How long its task should take with a model.
    pub expected_seconds: u32,
    pub tools: &'static [Tool],
}

pub const fn agent(role: Role, slug: &'static str, name: &'static str, seconds: u32) -> Agent {
    Agent { role, slug, name, expected_seconds: seconds, tools: &[] }
}

pub const fn analyst(slug: &'static str, name: &'static str, seconds: u32) -> Agent {
    Agent { tools: &[Tool::Search], ..agent(Role::Analyst, slug, name, seconds) }
}

pub const ORCHESTRATOR_NAME: &str = "Orchestrator";

pub static RESEARCHER: Agent = Agent {
    tools: &[Tool::Registries, Tool::Crunchbase, Tool::Site, Tool::JobBoards, Tool::Search],
    ..agent(Role::Researcher, "research", "Researcher", 300)
};
pub static RECONCILER: Agent = agent(Role::Synthesis, "reconcile", "Reconciler", 30);
pub static WRITER: Agent = agent(Role::Synthesis, "write", "SynthesisAgent", 300);
pub static EVALUATOR: Agent = agent(Role::QualityGate, "evaluate", "QualityEvaluator", 120);
pub static PUBLISHER: Agent = agent(Role::Publisher, "publish", "Publisher", 60);
/// It works only where Google Docs is set up.
pub static EXPORTER: Agent =
    Agent { tools: &[Tool::Delivery], ..agent(Role::Publisher, "export", "DocsExporter", 120) };

/// Those that any workflow may order.
pub static SHARED_AGENTS: [&Agent; 6] =
    [&RESEARCHER, &RECONCILER, &WRITER, &EVALUATOR, &PUBLISHER, &EXPORTER];
