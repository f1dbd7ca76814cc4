use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Binding, Failure, ModelCall, Output, Payload, RejectedClaim, RevisionInstruction, RunId,
    SCHEMA_VERSION, TaskId, Usage,
};

/// Every message between roles.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Envelope {
    pub schema_version: u32,
    /// Derived from run, task, attempt and type, so that a repeat has the same one.
    pub message_id: String,
    pub run_id: RunId,
    pub task_id: TaskId,
    pub attempt: u32,
    /// For people. Programs take the sender from the subject.
    pub from_agent: String,
    pub to_agent: String,
    pub timestamp: DateTime<Utc>,
    #[serde(flatten)]
    pub body: Body,
}

/// One attempt at one task of one run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attempt {
    pub run: RunId,
    pub task: TaskId,
    pub number: u32,
}

impl Envelope {
    pub fn new(
        attempt: Attempt,
        from: &str,
        to: &str,
        timestamp: DateTime<Utc>,
        body: Body,
    ) -> Self {
        let Attempt { run, task, number } = attempt;
        let kind = match &body {
            Body::TaskAssignment(_) | Body::RevisionRequest(_) => "task".to_owned(),
            Body::ProgressUpdate(_) => format!("progress.{}", timestamp.timestamp_micros()),
            Body::OutputDelivery(_) => "output".to_owned(),
            Body::Escalation(escalation) => format!("escalation.{}", escalation.number),
        };
        Self {
            schema_version: SCHEMA_VERSION,
            message_id: format!("{run}.{task}.{number}.{kind}"),
            run_id: run,
            task_id: task,
            attempt: number,
            from_agent: from.to_owned(),
            to_agent: to.to_owned(),
            timestamp,
            body,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "message_type", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Body {
    TaskAssignment(Assignment),
    RevisionRequest(Assignment),
    ProgressUpdate(Progress),
    OutputDelivery(Delivery),
    Escalation(Escalation),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Assignment {
    pub payload: Payload,
    pub binding: Binding,
    /// Such as "180s".
    pub deadline_hint: String,
    /// What the gate wants changed.
    #[serde(default)]
    pub revision_instructions: Vec<RevisionInstruction>,
    /// Why the attempt before this one failed.
    #[serde(default)]
    pub previous_failure: Option<String>,
    /// The part of the run's budget that this attempt may spend.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub allowance_usd: Option<f64>,
    /// Set once the run goes on without a search service that is down.
    #[serde(default)]
    pub without_search: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Progress {
    pub notes: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Delivery {
    pub status: DeliveryStatus,
    /// Set unless the status is `error`.
    pub output: Option<Output>,
    /// Set when the status is `error`.
    pub error: Option<Failure>,
    pub confidence: Option<f64>,
    pub notes: String,
    /// What a reader of the brief must be told about this work.
    #[serde(default)]
    pub caveat: Option<String>,
    #[serde(default)]
    pub rejected: Vec<RejectedClaim>,
    #[serde(default)]
    pub usage: Usage,
    /// What `usage` adds up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<ModelCall>,
    /// A call was not made, or was cut short, to stay within the allowance.
    #[serde(default)]
    pub budget_reached: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DeliveryStatus {
    Complete,
    /// Usable, with stated gaps.
    Partial,
    Error,
}

impl Delivery {
    pub fn complete(output: Output, notes: impl Into<String>) -> Self {
        Self {
            status: DeliveryStatus::Complete,
            output: Some(output),
            error: None,
            confidence: None,
            notes: notes.into(),
            caveat: None,
            rejected: Vec::new(),
            usage: Usage::default(),
            calls: Vec::new(),
            budget_reached: false,
        }
    }

    pub fn failed(failure: Failure) -> Self {
        Self {
            status: DeliveryStatus::Error,
            output: None,
            confidence: None,
            notes: failure.message.clone(),
            error: Some(failure),
            caveat: None,
            rejected: Vec::new(),
            usage: Usage::default(),
            calls: Vec::new(),
            budget_reached: false,
        }
    }
}

/// Something that a person must know or decide.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Escalation {
    /// Counts the run's escalations from 1.
    pub number: u32,
    pub reason: EscalationReason,
    pub summary: String,
    pub details: Vec<String>,
    /// What the brief says if the run proceeds.
    pub caveat: String,
    /// The decisions that are open. Empty when the run does not wait.
    pub actions: Vec<Action>,
    /// What `choose` picks from, counted from 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
}

impl Escalation {
    /// None if that is not among the decisions that are open.
    pub fn decision(&self, action: Action, choice: Option<usize>) -> Option<Decision> {
        let choice_fits = match action {
            Action::Choose => choice.is_some_and(|n| (1..=self.choices.len()).contains(&n)),
            _ => choice.is_none(),
        };
        let decision = Decision { action, escalation: Some(self.number), choice };
        (self.actions.contains(&action) && choice_fits).then_some(decision)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EscalationReason {
    AmbiguousCompany,
    /// The run resumes by itself when the service answers.
    SearchDown,
    CriticalAgentBlocked,
    MaterialConflict,
    RevisionsExhausted,
    BelowQualityBar,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Go on, with the caveat in the brief.
    Proceed,
    Retry,
    /// Pick one of the escalation's `choices`.
    Choose,
    Abort,
}

impl std::str::FromStr for Action {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "proceed" => Ok(Self::Proceed),
            "retry" => Ok(Self::Retry),
            "choose" => Ok(Self::Choose),
            "abort" => Ok(Self::Abort),
            _ => Err("use proceed, retry, choose or abort"),
        }
    }
}

/// The message on `briefwire.control.<run>.resolve`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Decision {
    pub action: Action,
    /// The escalation's number. Without it, the one that is open.
    #[serde(default)]
    pub escalation: Option<u32>,
    /// For `choose`: the number of the choice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choice: Option<usize>,
}

/// The message on `briefwire.dead.<role>`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeadLetter {
    pub subject: String,
    pub error: String,
    pub deliveries: u64,
    pub body: String,
}
