//! Reads a request's documents once, stores their bytes and text, and settles what the company is
//! called. It makes no claim about the target. Its result is a [`briefwire_schemas::Dossier`].

mod dossier;
mod inputs;
mod reader;

use briefwire_runtime::{BusError, Task, TaskError, Work, Worker};
use briefwire_schemas::{Delivery, Payload, RESEARCHER};

pub use reader::reader_process;

/// A program that calls this must call [`reader_process`] first thing in its `main`.
pub async fn serve(worker: Worker) -> Result<(), BusError> {
    worker.serve(&[&RESEARCHER], Researcher { reader: reader::Reader::new() }).await
}

struct Researcher {
    reader: reader::Reader,
}

impl Work for Researcher {
    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        let Payload::Research(research) = &task.assignment.payload else {
            return Err(TaskError::wrong_payload());
        };
        dossier::gather(task, &self.reader, task.load(&research.request).await?).await
    }
}
