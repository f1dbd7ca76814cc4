//! The writing side of a strategy analysis: one ledger, SWOT and coherence, then the report. Start
//! with `CheckedWork`, which is all that any of them may draw on.

mod coherence;
mod collate;
mod confidence;
mod context;
mod illustrate;
mod prompt;
mod report;
mod swot;
mod trace;
mod work;
mod write;

use briefwire_protocol::Delivery;
use briefwire_runtime::{Task, TaskError};
pub use confidence::level_of;
use work::CheckedWork;

use crate::types::Step;

pub async fn work(task: &Task, step: &Step) -> Result<Delivery, TaskError> {
    match step {
        Step::Collate { case, gaps, rulings } => collate::ledger(task, case, gaps, rulings).await,
        Step::Swot { case, ledger } => {
            swot::draw(task, &CheckedWork::load(task, case, ledger).await?).await
        }
        Step::Write { case, ledger, planned, failed, outputs, previous } => {
            let work = CheckedWork::load(task, case, ledger).await?;
            let context = context::Context::of(&work, planned, failed, outputs);
            write::report(task, &work, context, previous.as_ref()).await
        }
        Step::Illustrate { model, industry } => {
            illustrate::pictures(task, model, industry.as_deref()).await
        }
        _ => Err(TaskError::wrong_payload()),
    }
}
