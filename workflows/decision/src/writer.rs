//! The writing side of a decision analysis: one ledger of the frameworks' claims, and then the
//! recommendation and its report.

mod advise;
mod doubts;
mod report;

use briefwire_domain::Ledger;
use briefwire_protocol::{BlobRef, Delivery, Dossier, Output};
use briefwire_runtime::{Task, TaskError};
use briefwire_writing::wording::counted;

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
    let mut dossier = Dossier::default();
    let mut ledger = Ledger {
        findings: Vec::new(),
        conflicts: Vec::new(),
        gaps: Vec::new(),
        agents: Vec::new(),
    };
    for blob in notes {
        let Notes { target, mut findings, mut conflicts, sources, .. } = task.load(blob).await?;
        dossier.target = target;
        dossier.add_sources(&sources);
        findings.retain(|new| ledger.findings.iter().all(|old| old.claim.id != new.claim.id));
        conflicts.retain(|new| !ledger.conflicts.contains(new));
        ledger.findings.extend(findings);
        ledger.conflicts.extend(conflicts);
    }
    let said = format!(
        "{}, {}",
        counted(ledger.findings.len(), "claim"),
        counted(ledger.conflicts.len(), "conflict")
    );
    // Any conflict is the grounding run's, and a person has had their say on it there.
    let (ledger, dossier) = (task.store(&ledger).await?, Some(task.store(&dossier).await?));
    Ok(Delivery::complete(
        Output::Ledger { ledger, dossier, conflicts: Vec::new(), disputes: Vec::new() },
        said,
    ))
}
