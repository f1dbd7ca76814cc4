//! What each step leaves in the object store for the next.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    AnalystOutput, Area, BlobRef, Claim, ClaimKind, Conflict, Fact, Finding, Gap, Source, Target,
    Tool,
};

/// The researcher's result: who the target is and what there is to read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Dossier {
    pub target: Target,
    pub sources: Vec<StoredSource>,
    /// Files that could not be read, and services that were left out.
    pub gaps: Vec<Gap>,
    pub profile: Option<Profile>,
    /// What was tried and did not answer. It caps the confidence of the analysts who need it.
    #[serde(default)]
    pub down: Vec<Tool>,
    /// The name was left ambiguous, so a search could find a namesake and none is made.
    #[serde(default)]
    pub documents_only: bool,
}

impl Dossier {
    /// A found source's id comes from its text, so a page that several tasks found is listed once.
    pub fn add_sources(&mut self, found: &[StoredSource]) {
        for new in found {
            if self.sources.iter().all(|known| known.source.id != new.source.id) {
                self.sources.push(new.clone());
            }
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StoredSource {
    pub source: Source,
    /// A [`crate::Document`].
    pub document: BlobRef,
    /// Its text alone.
    pub text: BlobRef,
}

/// The reader's own company, as checked claims that quote its profile.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Profile {
    pub name: Option<String>,
    /// Their facts are about the reader, so they stay out of a brief's `facts`.
    pub findings: Vec<Finding>,
}

/// One analyst's result. Every finding in it has passed the claim check.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AnalystReport {
    pub area: Area,
    pub output: AnalystOutput,
    pub findings: Vec<Finding>,
    pub gaps: Vec<Gap>,
    /// What its own searches found, beyond the dossier.
    #[serde(default)]
    pub sources: Vec<StoredSource>,
}

/// The reconciler's result: all that the writer may draw on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ledger {
    /// Duplicates are merged, and `current` is set.
    pub findings: Vec<Finding>,
    pub conflicts: Vec<Conflict>,
    pub gaps: Vec<Gap>,
    pub agents: Vec<AgentConfidence>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AgentConfidence {
    pub area: Area,
    /// 0 for an analyst that delivered nothing.
    pub confidence: f64,
}

/// Checks that claims and facts refer only to what is there. The error names the first that does not.
pub fn validate_links<'a>(
    claims: impl Iterator<Item = &'a Claim> + Clone,
    mut facts: impl Iterator<Item = &'a Fact>,
) -> Result<(), String> {
    let mut ids = BTreeSet::new();
    if let Some(repeated) = claims.clone().find(|claim| !ids.insert(&claim.id)) {
        return Err(format!("two claims have the id {}", repeated.id));
    }
    for claim in claims {
        let grounded = match claim.kind {
            ClaimKind::Fact => !claim.evidence.is_empty(),
            ClaimKind::Estimate | ClaimKind::Inference => !claim.based_on.is_empty(),
        };
        if !grounded || !claim.based_on.iter().all(|id| ids.contains(id)) {
            return Err(format!("claim {} rests on nothing, or on a missing claim", claim.id));
        }
        if !(0.0..=1.0).contains(&claim.confidence) {
            return Err(format!("the confidence of claim {} is not between 0 and 1", claim.id));
        }
    }
    match facts.find(|fact| !ids.contains(&fact.claim)) {
        Some(fact) => Err(format!("a fact names the missing claim {}", fact.claim)),
        None => Ok(()),
    }
}

/// [`validate_links`] for findings.
pub fn validate_findings(findings: &[Finding]) -> Result<(), String> {
    validate_links(
        findings.iter().map(|finding| &finding.claim),
        findings.iter().flat_map(|finding| &finding.facts),
    )
}
