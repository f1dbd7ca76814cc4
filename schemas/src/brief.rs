use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    AgentConfidence, AnalystOutput, Claim, ClaimId, Conflict, Detail, Evaluation, Fact, Finding,
    Gap, Ruling, RunId, RunStatus, Section, SectionId, Source, SourceId, Target, Topic, Usage,
};

/// `brief.json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Brief {
    pub schema_version: u32,
    pub run_id: RunId,
    #[serde(default, skip_serializing_if = "crate::Workflow::is_brief")]
    pub workflow: crate::Workflow,
    pub company: String,
    /// What a strategy or decision analysis was asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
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
    /// By the agent's name, for those that called a model.
    #[serde(default)]
    pub usage_by_agent: BTreeMap<String, Usage>,
    /// What people decided during the run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<Ruling>,
    #[serde(default)]
    pub seal: crate::Seal,
}

/// The writer's result: a brief before the gate has scored it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Draft {
    pub target: Target,
    /// The name of the reader's company.
    pub prepared_for: Option<String>,
    /// The date of the newest dated source that is cited.
    pub evidence_to: Option<NaiveDate>,
    pub sections: Vec<Section>,
    pub claims: Vec<Claim>,
    pub facts: Vec<Fact>,
    /// The plan, round, officer or review theme behind a claim. Checking it again needs them.
    #[serde(default)]
    pub details: BTreeMap<ClaimId, Detail>,
    pub conflicts: Vec<Conflict>,
    pub gaps: Vec<Gap>,
    /// Numbered in the order that the text first cites them; the others follow.
    pub sources: Vec<Source>,
    pub agents: Vec<AgentConfidence>,
    /// Whether code wrote its first page, which then rates no threat and gives no advice.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub evidence_only: bool,
    /// A landscape's table.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comparison: Vec<crate::landscape::Row>,
}

impl Draft {
    /// The `evidence_to` of what is cited. Registry data has no date of its own, but its figures do.
    pub fn date_of<'a>(
        sources: impl IntoIterator<Item = &'a Source>,
        claims: &[&Claim],
    ) -> Option<NaiveDate> {
        let published =
            sources.into_iter().filter(|it| !it.our_company).filter_map(|it| it.published);
        let results = claims.iter().filter(|it| it.topic == Topic::Revenue);
        published.chain(results.filter_map(|it| it.as_of)).max()
    }

    pub fn section(&self, id: SectionId) -> Option<&Section> {
        self.sections.iter().find(|section| section.id == id)
    }

    pub fn claim(&self, id: &ClaimId) -> Option<&Claim> {
        self.claims.iter().find(|claim| &claim.id == id)
    }

    /// A claim with its facts and detail, as the check takes it.
    pub fn finding(&self, claim: &Claim) -> Finding {
        Finding {
            claim: claim.clone(),
            facts: self.facts.iter().filter(|fact| fact.claim == claim.id).cloned().collect(),
            detail: self.details.get(&claim.id).cloned(),
        }
    }

    pub fn source(&self, id: &SourceId) -> Option<&Source> {
        self.sources.iter().find(|source| &source.id == id)
    }
}
