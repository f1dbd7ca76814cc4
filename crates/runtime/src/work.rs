//! What a role does with a task.

use briefwire_protocol::Delivery;

use crate::{Task, TaskError};

/// It may be given the same attempt more than once.
pub trait Work: Send + Sync + 'static {
    fn work(&self, task: &Task) -> impl Future<Output = Result<Delivery, TaskError>> + Send;

    /// Stops what the task has started at an outside service, as its run has ended for good.
    fn cancel_jobs(&self, _: &Task) -> impl Future<Output = ()> + Send {
        async {}
    }
}

/// Has each task done by the workflow that ordered it.
pub struct OwnWorkflow;

impl Work for OwnWorkflow {
    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        task.workflow()?.work(task).await
    }

    async fn cancel_jobs(&self, task: &Task) {
        if let Ok(workflow) = task.workflow() {
            workflow.cancel_jobs(task).await;
        }
    }
}
