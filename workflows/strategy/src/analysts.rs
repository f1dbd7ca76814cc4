//! The reading side of a strategy analysis: context, deep research and the seven analysts.
//! Start with `agent`, which asks the model for all but the foundation.

mod casefile;
mod documents;
mod foundation;
mod inquest;
mod interview;
mod lens;
mod sheet;
mod study;

use briefwire_domain::RejectedClaim;
use briefwire_protocol::{Delivery, DeliveryStatus, FailureClass, Output};
use briefwire_runtime::{Task, TaskError};
pub use study::cancel_research;

use crate::types::{Digest, Notes, Step, StoredNotes};

pub async fn work(task: &Task, step: &Step) -> Result<Delivery, TaskError> {
    let outcome = match step {
        Step::Foundation { dossier } => foundation::lay(task, dossier).await?,
        Step::Documents { dossier, role } => documents::read(task, dossier, *role).await?,
        Step::Interview { case, exchanges, completed, may_follow_up } => {
            interview::read(task, case, exchanges, *completed, *may_follow_up).await?
        }
        Step::Study { study, target, classification, by, seconds } => {
            let assignment = study::Assignment::new(*study, target, classification, *seconds);
            return study::research(task, &assignment, by).await;
        }
        Step::Lens { lens, case } => lens::analyse(task, *lens, case).await?,
        _ => return Err(TaskError::wrong_payload()),
    };
    outcome.deliver(task).await
}

struct Outcome {
    notes: Notes,
    digest: Digest,
    rejected: Vec<RejectedClaim>,
    /// For whoever follows the run.
    said: String,
    caveat: Option<String>,
}

impl Outcome {
    async fn deliver(self, task: &Task) -> Result<Delivery, TaskError> {
        let Self { notes, digest, rejected, said, caveat } = self;
        let output = Output::own(&StoredNotes { notes: task.store(&notes).await?, digest });
        let status =
            if caveat.is_some() { DeliveryStatus::Partial } else { DeliveryStatus::Complete };
        Ok(Delivery { status, caveat, rejected, ..Delivery::complete(output, said) })
    }
}

/// The inner error is a cause that another attempt would not mend, and that the task can state.
fn unless_useless<T>(outcome: Result<T, TaskError>) -> Result<Result<T, String>, TaskError> {
    match outcome {
        Err(TaskError::Failed(failure))
            if matches!(failure.class, FailureClass::Budget | FailureClass::InvalidOutput) =>
        {
            Ok(Err(failure.message))
        }
        outcome => outcome.map(Ok),
    }
}
