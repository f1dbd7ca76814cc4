//! What goes into a task and what comes out. Large things are references.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Agent, Area, BlobRef, Choice, Conflict, Dispute, EVALUATOR, EXPORTER, Evaluation, Gap,
    Identity, PUBLISHER, RECONCILER, RESEARCHER, Ruling, SAMPLE_AGENTS, Usage, WRITER, Workflow,
    decision, landscape, strategy,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Payload {
    Research(ResearchTask),
    Analyse(AnalysisTask),
    Reconcile(ReconcileTask),
    Write(WriteTask),
    Evaluate(EvaluationTask),
    Publish(Box<PublishTask>),
    Export(ExportTask),
    Sample(SampleTask),
    Strategy(Box<strategy::Step>),
    Decision(Box<decision::Step>),
    Landscape(Box<landscape::Step>),
}

/// A step of `briefwire bench`, which does no work.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SampleTask {
    pub wait_milliseconds: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ResearchTask {
    /// A [`crate::BriefRequest`].
    pub request: BlobRef,
    /// The answer to an earlier [`Output::Candidates`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choice: Option<Choice>,
    /// Take a given document to be internal unless something shows that it is public.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub presume_internal: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AnalysisTask {
    pub area: Area,
    pub company_name: String,
    /// What to look for, on the web and in the run's sources.
    pub search_queries: Vec<String>,
    /// A [`crate::Dossier`].
    pub dossier: BlobRef,
    /// The [`crate::AnalystReport`] to revise.
    pub previous: Option<BlobRef>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReconcileTask {
    pub dossier: BlobRef,
    /// The [`crate::AnalystReport`] of each analyst that delivered.
    pub reports: BTreeMap<Area, BlobRef>,
    /// One for each analyst that did not.
    pub gaps: Vec<Gap>,
    /// The sides that people have chosen and the values that they have supplied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rulings: Vec<Ruling>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WriteTask {
    pub dossier: BlobRef,
    /// A [`crate::Ledger`].
    pub ledger: BlobRef,
    /// The [`crate::Draft`] to revise.
    pub previous: Option<BlobRef>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EvaluationTask {
    pub dossier: BlobRef,
    pub draft: BlobRef,
    #[serde(default, skip_serializing_if = "Workflow::is_brief")]
    pub workflow: Workflow,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PublishTask {
    pub dossier: BlobRef,
    pub draft: BlobRef,
    pub reports: BTreeMap<Area, BlobRef>,
    pub evaluation: Evaluation,
    pub caveats: Vec<String>,
    pub usage: Usage,
    #[serde(default)]
    pub usage_by_agent: BTreeMap<String, Usage>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rulings: Vec<Ruling>,
    /// Set when the draft is a [`strategy::StrategyDraft`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strategy: Option<strategy::Extras>,
    /// It tells the type of the draft.
    #[serde(default, skip_serializing_if = "Workflow::is_brief")]
    pub workflow: Workflow,
}

/// Makes a Google Doc of a finished brief.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExportTask {
    pub company_name: String,
    /// The id of a Drive folder.
    pub folder: String,
    pub artifacts: Vec<crate::Artifact>,
    #[serde(default, skip_serializing_if = "Workflow::is_brief")]
    pub workflow: Workflow,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Output {
    /// The request does not settle which company is meant.
    Candidates {
        candidates: Vec<Identity>,
        /// Whether it has documents that a brief could rest on alone.
        has_documents: bool,
    },
    Dossier {
        dossier: BlobRef,
    },
    Report {
        report: BlobRef,
        claims: usize,
    },
    Ledger {
        ledger: BlobRef,
        conflicts: Vec<Conflict>,
        /// The dossier with the pages that the analysts found, if they found any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        dossier: Option<BlobRef>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        disputes: Vec<Dispute>,
    },
    Draft {
        draft: BlobRef,
    },
    Evaluation(Evaluation),
    /// `sources` is a list of [`crate::Artifact`], stored apart as it can be long.
    Bundle {
        artifacts: Vec<crate::Artifact>,
        sources: BlobRef,
    },
    Exported {
        url: String,
    },
    Sample {
        text: String,
    },
    /// `notes` is a [`strategy::Notes`].
    Notes {
        notes: BlobRef,
        digest: strategy::Digest,
    },
    Pictures {
        pictures: Vec<(strategy::Scene, BlobRef)>,
    },
    Decision {
        outcome: Box<decision::Outcome>,
    },
    /// The draft of a decision.
    Advice {
        draft: BlobRef,
        gist: decision::Gist,
    },
}

impl Output {
    /// Whether it is of a kind that this agent gives.
    pub fn is_from(&self, agent: &Agent) -> bool {
        match self {
            Self::Candidates { .. } | Self::Dossier { .. } => *agent == RESEARCHER,
            Self::Report { .. } => Area::for_slug(agent.slug).is_some(),
            Self::Ledger { .. } => *agent == RECONCILER,
            Self::Decision { outcome } => outcome.is_from(agent),
            Self::Draft { .. } | Self::Advice { .. } => *agent == WRITER,
            Self::Evaluation(_) => *agent == EVALUATOR,
            Self::Bundle { .. } => *agent == PUBLISHER,
            Self::Exported { .. } => *agent == EXPORTER,
            Self::Sample { .. } => SAMPLE_AGENTS.contains(agent),
            Self::Notes { .. } => {
                *agent != strategy::ILLUSTRATOR && strategy::agents().any(|own| own == agent)
            }
            Self::Pictures { .. } => *agent == strategy::ILLUSTRATOR,
        }
    }
}
