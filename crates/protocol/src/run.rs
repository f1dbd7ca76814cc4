//! A run as its users see it: what it is bound to, how it is going, and how it ended.

use std::collections::BTreeMap;

use briefwire_domain::{records, scales};
use chrono::{DateTime, Utc};

use crate::{
    BlobRef, ErrorInfo, Escalation, Fields, ModelCall, ModelId, Price, Role, RunId, Scope, Tagged,
    TaskId, Usage, Verdict,
};

records! {
    /// The settings that are logged with a run and bind every worker.
    #[derive(Default)]
    pub struct RunSettings {
        /// In an assignment, the model of that task.
        pub model: ModelId,
        /// The roles that have another model than `model`.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub role_models: BTreeMap<Role, ModelId>,
        /// Judges what any task's model writes. With none, that model does, in a fresh call.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub judge_model: Option<ModelId>,
        /// Answers a call that the task's own model could not.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub fallback_model: Option<ModelId>,
        /// Of those of the run's models whose price is known.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub prices: BTreeMap<ModelId, Price>,
        #[serde(default)]
        pub depth: crate::Depth,
        #[serde(default)]
        pub scope: Scope,
        pub offline: bool,
        /// None for clients of the bus, which are one trust domain.
        pub owner: Option<String>,
        pub requested_at: DateTime<Utc>,
        /// No page that was fetched longer ago than this is reused.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub max_age_seconds: Option<u32>,
        #[serde(default, skip_serializing_if = "crate::Corrections::is_empty")]
        pub corrections: crate::Corrections,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub template: Option<crate::Template>,
        /// The PowerPoint and Word files that give the house style.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub styles: Vec<BlobRef>,
        /// Other users' runs that it draws on. Only who may read them all may read this one.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub borrowed: Vec<RunId>,
    }

    /// What started a brief that no request did.
    #[serde(rename_all = "snake_case")]
    pub enum Parent {
        /// Another run, which waits for it.
        #[serde(rename = "landscape")]
        Run(RunId),
        Watch(crate::WatchId),
    }

    /// The message on `briefwire.done.<run>`.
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
        /// The same in parts. A run that ended before there were codes lacks it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub error_info: Option<ErrorInfo>,
        /// The brief as a Google Doc.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub document_url: Option<String>,
        /// How often the run had failed and been resumed before this result.
        #[serde(default, skip_serializing_if = "crate::usage::is_zero")]
        pub resumptions: u32,
    }

    /// A run that waits for its model, and for no person.
    pub struct Pause {
        /// What the model's last call met.
        pub cause: String,
        /// The run fails if the model has answered no call by then.
        pub until: DateTime<Utc>,
    }

    /// One file of a bundle.
    pub struct Artifact {
        /// Its path inside the bundle.
        pub name: String,
        pub blob: BlobRef,
    }

    /// The record that `briefwire status` shows.
    pub struct Tracking {
        /// The run's id.
        pub task_id: RunId,
        pub run_id: RunId,
        #[serde(default)]
        pub workflow: crate::WorkflowName,
        /// For a decision, its question, shortened.
        pub target_company: String,
        pub status: RunStatus,
        pub engine: ModelId,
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
        /// Set while its model is down. Its status stays `running`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub pause: Option<Pause>,
        pub claims_rejected: usize,
        pub usage: Usage,
        pub done: Option<Done>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub parent: Option<Parent>,
        /// The gateway's user who started it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub owner: Option<String>,
        /// What its workflow adds, under that workflow's name.
        #[serde(flatten)]
        pub own: Fields,
    }

    pub struct AgentTracking {
        pub name: String,
        pub task_id: TaskId,
        pub status: AgentStatus,
        pub output_received: bool,
        pub confidence: Option<f64>,
        /// Trying again after an outage does not raise it.
        pub attempt: u32,
        /// How many of its attempts the gate asked for.
        #[serde(default)]
        pub revisions: u32,
        /// What it last said of its work.
        pub notes: String,
        /// Until a run with a model ends: a few claims that have passed the checks so far.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub findings: Vec<String>,
        /// Of all its attempts.
        #[serde(default)]
        pub usage: Usage,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub calls: Vec<ModelCall>,
        /// In a landscape each company is listed as an agent, and this is its brief.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub run_id: Option<RunId>,
    }
}

impl RunSettings {
    pub fn model_of(&self, role: Role) -> &ModelId {
        self.role_models.get(&role).unwrap_or(&self.model)
    }

    /// Every model that the run may call.
    pub fn models(&self) -> impl Iterator<Item = &ModelId> {
        let usual = Role::WITH_MODELS.into_iter().map(|role| self.model_of(role));
        usual
            .chain(&self.judge_model)
            .chain(&self.fallback_model)
            .filter(|model| model.provider().is_some())
    }
}

scales! {
    RunStatus {
        Running,
        /// For a person to resolve an escalation, or to answer questions.
        Waiting,
        Delivered,
        DeliveredWithCaveat,
        Failed,
        Cancelled,
    }

    AgentStatus {
        Pending,
        Running,
        Complete,
        Partial,
        /// Until web search, or its model, answers again.
        Paused,
        /// Out of attempts.
        Blocked,
        /// The run ended while it worked.
        Stopped,
    }

    CriticalPath {
        OnTrack,
        /// A task on it is being tried again.
        AtRisk,
        Blocked,
        Complete,
    }

    GateStatus {
        NotStarted,
        Running,
        Passed,
        Revise,
        Failed,
    }
}

impl RunStatus {
    pub fn delivered(caveats: &[String]) -> Self {
        if caveats.is_empty() { Self::Delivered } else { Self::DeliveredWithCaveat }
    }
}

impl std::fmt::Display for Pause {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (cause, until) = (&self.cause, self.until.format("%H:%M:%S"));
        write!(f, "the model is down, and is tried again until {until} UTC: {cause}")
    }
}

impl Tracking {
    pub fn read<T: Tagged>(&self) -> Option<T> {
        T::deserialize(self.own.get(T::TAG)?).ok()
    }
}

/// Of a bundle's file, by its name.
pub fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "md" => "text/markdown; charset=utf-8",
        "txt" => "text/plain; charset=utf-8",
        "json" => "application/json",
        "pdf" => "application/pdf",
        "png" => "image/png",
        "docx" => "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        "xlsx" => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        "pptx" => "application/vnd.openxmlformats-officedocument.presentationml.presentation",
        _ => "application/octet-stream",
    }
}
