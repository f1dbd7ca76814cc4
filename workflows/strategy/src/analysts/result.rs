//! What an analyst's task ends in.

use briefwire_domain::RejectedClaim;
use briefwire_protocol::{Delivery, DeliveryStatus, FailureClass, Output};
use briefwire_runtime::{Task, TaskError};

use crate::types::{Digest, Notes, StoredNotes};

pub struct TaskResult {
    pub notes: Notes,
    pub digest: Digest,
    pub rejected: Vec<RejectedClaim>,
    /// For whoever follows the run.
    pub note: String,
    pub caveat: Option<String>,
}

impl TaskResult {
    pub async fn deliver(self, task: &Task) -> Result<Delivery, TaskError> {
        let Self { notes, digest, rejected, note, caveat } = self;
        let output = Output::own(&StoredNotes { notes: task.store(&notes).await?, digest });
        let status =
            if caveat.is_some() { DeliveryStatus::Partial } else { DeliveryStatus::Complete };
        Ok(Delivery { status, caveat, rejected, ..Delivery::complete(output, note) })
    }
}

/// The inner error is a cause that another attempt would not fix, and that the task can state.
pub fn unless_retryable<T>(outcome: Result<T, TaskError>) -> Result<Result<T, String>, TaskError> {
    match outcome {
        Err(TaskError::Failed(failure))
            if matches!(failure.class, FailureClass::Budget | FailureClass::InvalidOutput) =>
        {
            Ok(Err(failure.message))
        }
        outcome => outcome.map(Ok),
    }
}
