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

pub(crate) const fn agent(
    role: Role,
    slug: &'static str,
    name: &'static str,
    seconds: u32,
) -> Agent {
    Agent { role, slug, name, expected_seconds: seconds, tools: &[] }
}

pub(crate) const fn analyst(slug: &'static str, name: &'static str, seconds: u32) -> Agent {
    Agent { tools: &[Tool::Search], ..agent(Role::Analyst, slug, name, seconds) }
}

pub const ORCHESTRATOR_NAME: &str = "Orchestrator";

pub static RESEARCHER: Agent = Agent {
    tools: &[Tool::Registries, Tool::Crunchbase, Tool::Site, Tool::JobBoards, Tool::Search],
    ..agent(Role::Researcher, "research", "Researcher", 300)
};
pub static PRODUCT_ANALYST: Agent = analyst("product", "ProductAnalyst", 180);
pub static MARKET_ANALYST: Agent = analyst("market", "MarketAnalyst", 180);
pub static FINANCIAL_ANALYST: Agent = analyst("financial", "FinancialAnalyst", 240);
pub static TEAM_ANALYST: Agent = analyst("team", "TeamIntel", 180);
pub static SENTIMENT_ANALYST: Agent =
    Agent { tools: &[Tool::Search, Tool::News], ..analyst("sentiment", "SentimentAnalyst", 180) };
pub static RECONCILER: Agent = agent(Role::Synthesis, "reconcile", "Reconciler", 30);
pub static WRITER: Agent = agent(Role::Synthesis, "write", "SynthesisAgent", 300);
pub static EVALUATOR: Agent = agent(Role::QualityGate, "evaluate", "QualityEvaluator", 120);
pub static PUBLISHER: Agent = agent(Role::Publisher, "publish", "Publisher", 60);
/// It works only where Google Docs is set up, so it is not among [`BRIEF_AGENTS`].
pub static EXPORTER: Agent =
    Agent { tools: &[Tool::Delivery], ..agent(Role::Publisher, "export", "DocsExporter", 120) };

/// The agents of a brief, in the order that they work.
pub static BRIEF_AGENTS: [&Agent; 10] = [
    &RESEARCHER,
    &PRODUCT_ANALYST,
    &MARKET_ANALYST,
    &FINANCIAL_ANALYST,
    &TEAM_ANALYST,
    &SENTIMENT_ANALYST,
    &RECONCILER,
    &WRITER,
    &EVALUATOR,
    &PUBLISHER,
];

/// The steps of `briefwire bench`: five in parallel, then two in turn.
pub static SAMPLE_AGENTS: [Agent; 7] = [
    agent(Role::Analyst, "sample-1", "Sample1", 180),
    agent(Role::Analyst, "sample-2", "Sample2", 180),
    agent(Role::Analyst, "sample-3", "Sample3", 180),
    agent(Role::Analyst, "sample-4", "Sample4", 180),
    agent(Role::Analyst, "sample-5", "Sample5", 180),
    agent(Role::Synthesis, "sample-6", "Sample6", 180),
    agent(Role::QualityGate, "sample-7", "Sample7", 180),
];

impl Agent {
    /// Those that the roles serve.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        BRIEF_AGENTS
            .into_iter()
            .chain([&EXPORTER])
            .chain(crate::strategy::agents())
            .chain(crate::decision::agents())
    }

    pub fn for_task(task: &crate::TaskId) -> Option<&'static Self> {
        Self::all().chain(&SAMPLE_AGENTS).find(|agent| agent.slug == task.as_str())
    }
}

/// The field of one analyst.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Area {
    Product,
    Market,
    Financial,
    Team,
    Sentiment,
}

impl Area {
    pub const ALL: [Self; 5] =
        [Self::Product, Self::Market, Self::Financial, Self::Team, Self::Sentiment];

    pub fn agent(self) -> &'static Agent {
        match self {
            Self::Product => &PRODUCT_ANALYST,
            Self::Market => &MARKET_ANALYST,
            Self::Financial => &FINANCIAL_ANALYST,
            Self::Team => &TEAM_ANALYST,
            Self::Sentiment => &SENTIMENT_ANALYST,
        }
    }

    /// The area whose agent has this slug.
    pub fn for_slug(slug: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|area| area.agent().slug == slug)
    }

    pub fn section(self) -> crate::SectionId {
        match self {
            Self::Product => crate::SectionId::Product,
            Self::Market => crate::SectionId::Market,
            Self::Financial => crate::SectionId::Financial,
            Self::Team => crate::SectionId::Team,
            Self::Sentiment => crate::SectionId::Sentiment,
        }
    }

    /// The letter that starts this analyst's claim ids. Sentiment has `v`, as sources have `s`.
    pub fn claim_letter(self) -> char {
        match self {
            Self::Product => 'p',
            Self::Market => 'm',
            Self::Financial => 'f',
            Self::Team => 't',
            Self::Sentiment => 'v',
        }
    }
}
