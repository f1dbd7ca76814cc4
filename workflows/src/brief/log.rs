//! The stored form of a run.

use briefwire_schemas::{
    Action, Binding, BlobRef, Delivery, Done, Escalation, Payload, RevisionInstruction, RunId,
    TaskId,
};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::recovery::Policy;

/// An event, and what was decided on it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub format_version: u32,
    pub at: DateTime<Utc>,
    pub event: Event,
    pub commands: Vec<Command>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    BriefRequested(Box<Spec>),
    Delivered {
        task: TaskId,
        attempt: u32,
        delivery: Box<Delivery>,
    },
    /// `message` tells a redelivery of one decision from a second decision.
    Resolved {
        message: String,
        escalation: Option<u32>,
        action: Action,
        #[serde(default)]
        choice: Option<usize>,
    },
    /// The time of a [`Command::Wake`] has come.
    Woken {
        due: DateTime<Utc>,
    },
    Cancelled,
}

/// All that is fixed when a run is admitted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub run_id: RunId,
    pub request_id: Option<String>,
    /// Tells a repeat of the request from another request with the same id.
    pub fingerprint: String,
    pub company_name: String,
    pub request: BlobRef,
    pub budget: Option<f64>,
    pub binding: Binding,
    pub policy: Policy,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Command {
    Assign(Box<Order>),
    /// Gives a task up. Nothing is sent.
    Block {
        task: TaskId,
    },
    Escalate {
        task: TaskId,
        escalation: Escalation,
    },
    /// Asks for an [`Event::Woken`].
    Wake {
        due: DateTime<Utc>,
    },
    /// Closes the open escalation, as its cause has passed. Nothing is sent.
    Resume,
    /// From here on no task searches the web. Nothing is sent.
    GiveUpSearch {
        cause: String,
    },
    Finish(Done),
}

/// One attempt that is asked of an agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub task: TaskId,
    pub attempt: u32,
    pub cause: Cause,
    pub payload: Payload,
    pub instructions: Vec<RevisionInstruction>,
    pub previous_failure: Option<String>,
    /// Set when the run's model has failed this task and code is to do it alone.
    pub without_model: bool,
    #[serde(default)]
    pub without_search: bool,
    #[serde(default)]
    pub allowance_usd: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// Its inputs are ready, or have changed.
    Ready,
    /// The attempt before it failed.
    Retry,
    /// The gate said REVISE.
    Revision,
    /// The gate said FAIL.
    FullRetry,
    /// It was paused for an outage.
    Resumed,
}
