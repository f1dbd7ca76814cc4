//! The writing side of a decision analysis: one ledger of the frameworks' claims, and then the
//! recommendation and its report.

mod advise;
mod doubts;
mod report;

use briefwire_domain::Ledger;
use briefwire_protocol::{BlobRef, Delivery, Dossier};
use briefwire_runtime::{Task, TaskError};
use briefwire_writing::deliver_settled_ledger;

use crate::types::{Notes, Step};

pub async fn work(task: &Task, step: &Step) -> Result<Delivery, TaskError> {
    match step {
        Step::Collate { notes } => collate(task, notes).await,
        Step::Write(writing) => advise::write(task, writing).await,
        _ => Err(TaskError::wrong_payload()),
    }
}

/// The frameworks share the question, the answers and any research, under the same ids.
async fn collate(task: &Task, notes: &[BlobRef]) -> Result<Delivery, TaskError> {
    let (mut dossier, mut ledger) = (Dossier::default(), Ledger::default());
    for blob in notes {
        let Notes { target, mut findings, mut conflicts, sources, .. } = task.load(blob).await?;
        dossier.target = target;
        dossier.add_sources(&sources);
        findings.retain(|new| ledger.findings.iter().all(|old| old.claim.id != new.claim.id));
        conflicts.retain(|new| !ledger.conflicts.contains(new));
        ledger.findings.extend(findings);
        ledger.conflicts.extend(conflicts);
    }
    deliver_settled_ledger(task, &ledger, &dossier).await
}
