//! The agents of a brief, what they are given and what they deliver.

use std::collections::BTreeMap;

use briefwire_domain::{Area, Gap};
use briefwire_protocol::{
    About, Agent, BlobRef, Description, LoggedDecision, Tagged, Tool, analyst,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

static PRODUCT_ANALYST: Agent = with_filings(analyst("product", "ProductAnalyst", 180));
static MARKET_ANALYST: Agent = with_filings(analyst("market", "MarketAnalyst", 180));
pub static FINANCIAL_ANALYST: Agent = with_filings(analyst("financial", "FinancialAnalyst", 240));
static TEAM_ANALYST: Agent = with_filings(analyst("team", "TeamIntel", 180));
static SENTIMENT_ANALYST: Agent = Agent {
    tools: &[Tool::Search, Tool::Registries, Tool::News],
    ..analyst("sentiment", "SentimentAnalyst", 180)
};

const fn with_filings(analyst: Agent) -> Agent {
    Agent { tools: &[Tool::Search, Tool::Registries], ..analyst }
}

pub fn analyst_of(area: Area) -> &'static Agent {
    match area {
        Area::Product => &PRODUCT_ANALYST,
        Area::Market => &MARKET_ANALYST,
        Area::Financial => &FINANCIAL_ANALYST,
        Area::Team => &TEAM_ANALYST,
        Area::Sentiment => &SENTIMENT_ANALYST,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AnalysisTask {
    pub area: Area,
    pub company_name: String,
    /// What to look for, on the web and in the run's sources.
    pub search_queries: Vec<String>,
    /// A `Dossier`.
    pub dossier: BlobRef,
    /// The `AnalystReport` to revise.
    pub previous: Option<BlobRef>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReconcileTask {
    pub dossier: BlobRef,
    /// The `AnalystReport` of each analyst that delivered.
    pub reports: BTreeMap<Area, BlobRef>,
    /// One for each analyst that did not.
    pub gaps: Vec<Gap>,
    /// The sides that people have chosen and the values that they have supplied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rulings: Vec<LoggedDecision>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WriteTask {
    pub dossier: BlobRef,
    /// A `Ledger`.
    pub ledger: BlobRef,
    /// The `Draft` to revise.
    pub previous: Option<BlobRef>,
}

/// What an analyst delivers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Analysed {
    /// An `AnalystReport`.
    pub report: BlobRef,
    pub claims: usize,
}

impl Tagged for AnalysisTask {
    const TAG: &str = "analyse";
}

impl Tagged for ReconcileTask {
    const TAG: &str = "reconcile";
}

impl Tagged for WriteTask {
    const TAG: &str = "write";
}

impl Tagged for Analysed {
    const TAG: &str = "report";
}

pub(crate) const DESCRIPTION: Description = Description {
    name: "brief",
    file_stem: "brief",
    route: "/briefs",
    noun: "brief",
    heading: "Board briefing",
    summary: "One company, for a board",
    about: About::OneCompany,
    needs_model: false,
};
