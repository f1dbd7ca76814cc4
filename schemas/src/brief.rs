use chrono::{DateTime, NaiveDate, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    AgentConfidence, AnalystOutput, Claim, ClaimId, Conflict, Evaluation, Fact, Gap, RunId,
    RunStatus, Section, SectionId, Source, SourceId, Target, Usage,
};

/// `brief.json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Brief {
    pub schema_version: u32,
    pub run_id: RunId,
    pub company: String,
    pub status: RunStatus,
    /// `evidence-only`, or the model as `provider/name`.
    pub engine: String,
    pub requested_at: DateTime<Utc>,
    /// What a reader must know before relying on the brief.
    pub caveats: Vec<String>,
    #[serde(flatten)]
    pub draft: Draft,
    /// Each analyst's own output.
    pub analysts: Vec<AnalystOutput>,
    pub quality: Evaluation,
    pub usage: Usage,
}

/// The writer's result: a brief before the gate has scored it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Draft {
    pub target: Target,
    /// The name of the reader's company.
    pub prepared_for: Option<String>,
    /// The date of the newest dated source that is cited.
    pub evidence_to: Option<NaiveDate>,
    pub sections: Vec<Section>,
    pub claims: Vec<Claim>,
    pub facts: Vec<Fact>,
    pub conflicts: Vec<Conflict>,
    pub gaps: Vec<Gap>,
    /// Numbered in the order that the text first cites them; the others follow.
    pub sources: Vec<Source>,
    pub agents: Vec<AgentConfidence>,
}

impl Draft {
    pub fn section(&self, id: SectionId) -> Option<&Section> {
        self.sections.iter().find(|section| section.id == id)
    }

    pub fn claim(&self, id: &ClaimId) -> Option<&Claim> {
        self.claims.iter().find(|claim| &claim.id == id)
    }

    pub fn source(&self, id: &SourceId) -> Option<&Source> {
        self.sources.iter().find(|source| &source.id == id)
    }
}
