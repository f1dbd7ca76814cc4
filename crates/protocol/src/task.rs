//! What goes into a task and what comes out. Large things are references.

use std::collections::BTreeMap;

use briefwire_domain::{Choice, Conflict, Identity, records};

use crate::{
    Agent, BlobRef, Dispute, EVALUATOR, EXPORTER, Evaluation, Fields, LoggedDecision, Opaque,
    PUBLISHER, RECONCILER, RESEARCHER, SHARED_AGENTS, Tagged, Usage, WRITER, WorkflowName,
};

records! {
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Payload {
        Research(ResearchTask),
        Evaluate(EvaluationTask),
        Publish(Box<PublishTask>),
        Export(ExportTask),
        /// A step of one workflow.
        #[serde(untagged)]
        Own(Opaque),
    }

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

    pub struct EvaluationTask {
        pub dossier: BlobRef,
        pub draft: BlobRef,
        #[serde(default, skip_serializing_if = "WorkflowName::is_brief")]
        pub workflow: WorkflowName,
    }

    pub struct PublishTask {
        pub dossier: BlobRef,
        pub draft: BlobRef,
        /// None in a workflow with no gate.
        pub evaluation: Option<Evaluation>,
        pub caveats: Vec<String>,
        pub usage: Usage,
        #[serde(default)]
        pub usage_by_agent: BTreeMap<String, Usage>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub rulings: Vec<LoggedDecision>,
        /// It tells the type of the draft.
        #[serde(default, skip_serializing_if = "WorkflowName::is_brief")]
        pub workflow: WorkflowName,
        /// What only its workflow needs.
        #[serde(flatten)]
        pub own: Fields,
    }

    /// Makes a Google Doc of a finished brief.
    pub struct ExportTask {
        pub company_name: String,
        /// The id of a Drive folder.
        pub folder: String,
        pub artifacts: Vec<crate::Artifact>,
        #[serde(default, skip_serializing_if = "WorkflowName::is_brief")]
        pub workflow: WorkflowName,
    }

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
        Ledger {
            ledger: BlobRef,
            conflicts: Vec<Conflict>,
            /// The dossier with the pages that the analysts found, if they found any.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            dossier: Option<BlobRef>,
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            disputes: Vec<Dispute>,
        },
        #[serde(alias = "advice")]
        Draft {
            draft: BlobRef,
            /// Its conclusion, for lists of runs, in the shape of its workflow.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            gist: Option<serde_json::Value>,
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
        /// The result of one workflow's own agent.
        #[serde(untagged)]
        Own(Opaque),
    }
}

impl Payload {
    pub fn own(step: &impl Tagged) -> Self {
        Self::Own(Opaque::new(step))
    }

    pub fn read<T: Tagged>(&self) -> Option<T> {
        let Self::Own(opaque) = self else { return None };
        opaque.read()
    }
}

impl Output {
    pub fn own(result: &impl Tagged) -> Self {
        Self::Own(Opaque::new(result))
    }

    pub fn read<T: Tagged>(&self) -> Option<T> {
        let Self::Own(opaque) = self else { return None };
        opaque.read()
    }

    /// Whether it is of a kind that this agent gives.
    pub fn is_from(&self, agent: &Agent) -> bool {
        match self {
            Self::Candidates { .. } | Self::Dossier { .. } => *agent == RESEARCHER,
            Self::Ledger { .. } => *agent == RECONCILER,
            Self::Draft { .. } => *agent == WRITER,
            Self::Evaluation(_) => *agent == EVALUATOR,
            Self::Bundle { .. } => *agent == PUBLISHER,
            Self::Exported { .. } => *agent == EXPORTER,
            Self::Own(_) => !SHARED_AGENTS.contains(&agent),
        }
    }
}
