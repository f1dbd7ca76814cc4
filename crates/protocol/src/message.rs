use briefwire_domain::{RejectedClaim, records};
use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    BlobRef, Escalation, Failure, ModelCall, Output, Payload, RevisionInstruction, RunId,
    RunSettings, SCHEMA_VERSION, Setup, TaskId, Usage,
};

records! {
    /// Every message between roles.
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

    #[serde(tag = "message_type", rename_all = "SCREAMING_SNAKE_CASE")]
    pub enum Body {
        TaskAssignment(Assignment),
        RevisionRequest(Assignment),
        ProgressUpdate(Progress),
        OutputDelivery(Delivery),
        Escalation(Escalation),
    }

    pub struct Assignment {
        pub payload: Payload,
        pub binding: RunSettings,
        /// How long the task should take, such as "180s".
        pub deadline_hint: String,
        /// How long it may take, from its start and without its waits.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub allowed_milliseconds: Option<u64>,
        /// The attempt before this one ran out of time, so this one leaves out what is optional.
        #[serde(default)]
        pub simplified: bool,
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
        /// Counts the times that the work was asked for anew, as by a revision. A retry or a pause does
        /// not raise it. Unset: the attempt's number.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub round: Option<u32>,
        /// Earlier attempts that were stopped before they could report their calls. This one reports them.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub unreported_attempts: Vec<u32>,
    }

    pub struct Progress {
        pub notes: String,
        /// A few claims that have passed the checks so far, each with its source. The result may lack them.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub findings: Vec<String>,
        /// The attempt's deadline as it now stands, by the broker's clock. Unset: the time that it is
        /// allowed, from this update.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub due: Option<DateTime<Utc>>,
    }

    pub struct Delivery {
        pub status: DeliveryStatus,
        /// Set unless the status is `error`.
        pub output: Option<Output>,
        /// Set when the status is `error`.
        pub error: Option<Failure>,
        pub confidence: Option<f64>,
        pub notes: String,
        /// What a reader of the brief must be told about this work. A blank line parts several.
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
        /// How often the attempt went to another worker, or back to the same, before this result.
        #[serde(default)]
        pub handovers: u64,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub setup: Option<Setup>,
    }

    /// The message on `briefwire.dead.<role>`.
    pub struct DeadLetter {
        /// Where it goes when it is sent again.
        pub subject: String,
        pub error: String,
        pub deliveries: u64,
        /// Only the start of it, if `whole` is set.
        pub body: String,
        /// A body that is long or is not text, as an object of the run `_dead-letters`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub whole: Option<BlobRef>,
    }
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
        Self { output: Some(output), ..Self::empty(DeliveryStatus::Complete, notes.into()) }
    }

    pub fn failed(failure: Failure) -> Self {
        let notes = failure.message.clone();
        Self { error: Some(failure), ..Self::empty(DeliveryStatus::Error, notes) }
    }

    fn empty(status: DeliveryStatus, notes: String) -> Self {
        Self {
            status,
            notes,
            output: None,
            error: None,
            confidence: None,
            caveat: None,
            rejected: Vec::new(),
            usage: Usage::default(),
            calls: Vec::new(),
            budget_reached: false,
            handovers: 0,
            setup: None,
        }
    }
}
