//! Settles which company is meant, and gathers what all analysts share: the request's documents,
//! registries and the company's site. It makes no claim about the target. Its result is a
//! [`briefwire_protocol::Dossier`]. For the watchlist it also glances at known sources, outside any run.

mod documents;
mod dossier;
mod glance;
mod identity;
mod inputs;
mod registries;
mod site;

use briefwire_protocol::{Delivery, Payload, RESEARCHER};
use briefwire_runtime::{BusError, Task, TaskError, Work, Worker};
pub use registries::Filings;

/// A program that calls this must call [`briefwire_gather::reader_process`] first thing in its `main`.
pub async fn serve(worker: Worker) -> Result<(), BusError> {
    let agents = [&RESEARCHER];
    tokio::select! {
        served = worker.serve(&agents, work()) => served,
        never = worker.bus.answer_glances(|asked| glance::glance(&worker, asked)) => never,
    }
}

/// What this role does with a task.
pub fn work() -> impl Work {
    Researcher
}

struct Researcher;

impl Work for Researcher {
    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        let Payload::Research(research) = &task.assignment.payload else {
            return Err(TaskError::wrong_payload());
        };
        dossier::gather(task, research).await
    }
}
