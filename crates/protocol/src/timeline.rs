//! What happened in a run, and what came of each failure.

use briefwire_domain::records;
use chrono::{DateTime, Utc};

use crate::{FailureClass, RunId, TaskId};

records! {
    pub struct Timeline {
        pub run_id: RunId,
        pub moments: Vec<TimelineEntry>,
        pub incidents: Vec<Incident>,
    }

    pub struct TimelineEntry {
        pub at: DateTime<Utc>,
        /// None for the run as a whole.
        pub task: Option<TaskId>,
        pub attempt: Option<u32>,
        pub text: String,
    }

    /// One failure.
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
}
