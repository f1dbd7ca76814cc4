//! What happened in a run, and what came of each failure.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{FailureClass, RunId, TaskId};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Timeline {
    pub run_id: RunId,
    pub moments: Vec<TimelineEntry>,
    pub incidents: Vec<Incident>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TimelineEntry {
    pub at: DateTime<Utc>,
    /// None for the run as a whole.
    pub task: Option<TaskId>,
    pub attempt: Option<u32>,
    pub text: String,
}

/// One failure.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Incident {
    pub at: DateTime<Utc>,
    /// None for the run as a whole.
    pub task: Option<TaskId>,
    pub attempt: Option<u32>,
    pub class: FailureClass,
    pub cause: String,
    /// What was done about it, in order.
    pub tried: Vec<String>,
    /// Null while that is not known yet.
    pub recovered: Option<bool>,
}
