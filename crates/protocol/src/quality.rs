use std::collections::BTreeMap;

use briefwire_domain::ClaimId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::TaskId;

/// The quality gate's result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evaluation {
    pub verdict: Verdict,
    /// The weighted mean of the dimension scores.
    pub score: f64,
    /// Each from 1 to 10. A dimension that does not apply is absent.
    pub dimension_scores: BTreeMap<Dimension, u8>,
    pub scored_by: BTreeMap<Dimension, Scorer>,
    pub revision_instructions: Vec<RevisionInstruction>,
    /// Set on FAIL.
    pub escalation_reason: Option<String>,
    /// Why it did not pass and what would fix that, in a reader's words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shortfalls: Vec<String>,
}

impl Evaluation {
    /// As a report has it. A model's instructions to the writer are judged by nobody, so code's words
    /// stand in for them.
    pub fn for_readers(mut self) -> Self {
        for wanted in &mut self.revision_instructions {
            if self.scored_by.get(&wanted.dimension) == Some(&Scorer::CodeAndModel) {
                wanted.instruction = format!("Improve its {}.", wanted.dimension.label());
            }
        }
        self.revision_instructions.dedup();
        self
    }
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Fail,
    Revise,
    Pass,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&briefwire_domain::word(self))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scorer {
    Code,
    /// The lower of code's measure and a model's judgement.
    CodeAndModel,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Dimension {
    ExecutiveSummaryClarity,
    DataCitationRigour,
    StrategicImplicationSpecificity,
    ConflictResolution,
    Completeness,
    SourceDiversity,
    ConfidenceCalibration,
    BoardReadiness,
}

impl Dimension {
    pub const ALL: [Self; 8] = [
        Self::ExecutiveSummaryClarity,
        Self::DataCitationRigour,
        Self::StrategicImplicationSpecificity,
        Self::ConflictResolution,
        Self::Completeness,
        Self::SourceDiversity,
        Self::ConfidenceCalibration,
        Self::BoardReadiness,
    ];

    /// Code gives no advice, and cannot choose its documents.
    pub fn applies_to_evidence_only(self) -> bool {
        !matches!(self, Self::StrategicImplicationSpecificity | Self::SourceDiversity)
    }

    /// In percent, where all eight apply.
    pub fn weight(self) -> u32 {
        match self {
            Self::DataCitationRigour | Self::StrategicImplicationSpecificity => 20,
            Self::ExecutiveSummaryClarity => 15,
            Self::ConflictResolution
            | Self::Completeness
            | Self::SourceDiversity
            | Self::BoardReadiness => 10,
            Self::ConfidenceCalibration => 5,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::ExecutiveSummaryClarity => "executive summary clarity",
            Self::DataCitationRigour => "citation rigour",
            Self::StrategicImplicationSpecificity => "specificity of implications",
            Self::ConflictResolution => "conflict resolution",
            Self::Completeness => "completeness",
            Self::SourceDiversity => "source diversity",
            Self::ConfidenceCalibration => "confidence calibration",
            Self::BoardReadiness => "board readiness",
        }
    }
}

/// What one agent must change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RevisionInstruction {
    /// The task of the responsible agent: an analyst's, or the writer's.
    pub task: TaskId,
    pub dimension: Dimension,
    pub claim: Option<ClaimId>,
    pub instruction: String,
}
