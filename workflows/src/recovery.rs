//! How often work is tried, as data that is logged with each run.

use briefwire_schemas::{FailureClass, OnEscalation};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Policy {
    pub max_attempts: u32,
    /// For each agent.
    pub max_revisions: u32,
    pub max_full_retries: u32,
    /// No revision or full retry is begun that would take a run past this.
    pub max_input_tokens: u64,
    pub on_escalation: OnEscalation,
}

impl Policy {
    /// Whether a task is tried again after its `failures`-th failure in a row.
    pub fn retries(&self, class: FailureClass, failures: u32) -> bool {
        let may_pass = match class {
            FailureClass::Transient | FailureClass::InvalidOutput => true,
            FailureClass::Settings
            | FailureClass::Input
            | FailureClass::Outage
            | FailureClass::Budget => false,
        };
        may_pass && failures < self.max_attempts
    }
}
