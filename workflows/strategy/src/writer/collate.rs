//! All tasks' findings as one ledger. None is merged, as the analyses already cite them.

use briefwire_domain::{Conflict, ConflictKind, Field, Gap, Ledger, Resolution};
use briefwire_evidence::compare;
use briefwire_protocol::{Delivery, Dossier, LoggedDecision};
use briefwire_runtime::{Task, TaskError, blocking};
use briefwire_writing::gaps::tidy;
use briefwire_writing::wording::stopped;

use super::confidence;
use crate::types::{Case, Discrepancy, Notes, NotesBody};

pub async fn ledger(
    task: &Task,
    case: &Case,
    missing: &[Gap],
    rulings: &[LoggedDecision],
) -> Result<Delivery, TaskError> {
    let mut dossier: Dossier = task.load(&case.dossier).await?;
    let (mut findings, mut gaps, mut discrepancies) = (Vec::new(), missing.to_vec(), Vec::new());
    for blob in case.notes.values() {
        let notes: Notes = task.load(blob).await?;
        dossier.add_sources(&notes.sources);
        dossier.count_read(notes.read);
        findings.extend(notes.findings);
        gaps.extend(notes.gaps);
        if let NotesBody::Interview(interview) = notes.body {
            discrepancies = interview.discrepancies;
        }
    }
    gaps.extend(dossier.gaps.clone());
    let (replacements, caveat) =
        briefwire_corrections::apply(task, [&mut findings], &dossier).await?;
    findings.extend(replacements);
    discrepancies
        .retain(|it| it.claims.iter().all(|id| findings.iter().any(|it| it.claim.id == *id)));
    let sources: Vec<_> = dossier.sources.iter().map(|stored| stored.source.clone()).collect();
    let ledger = blocking(move || {
        let (mut findings, mut conflicts) = compare(findings, &sources);
        for claim in findings.iter_mut().map(|finding| &mut finding.claim) {
            claim.confidence = confidence::of_evidence(&[claim], &sources);
        }
        for discrepancy in discrepancies {
            let is_same = |known: &Conflict| {
                known.claims.iter().filter(|id| discrepancy.claims.contains(id)).count() > 1
            };
            if !conflicts.iter().any(is_same) {
                conflicts.push(conflict(discrepancy));
            }
        }
        Ledger { findings, conflicts, gaps: tidy(gaps, &sources), agents: Vec::new() }
    })
    .await?;
    Ok(Delivery {
        caveat,
        ..briefwire_writing::deliver_ledger(task, ledger, dossier, rulings, true).await?
    })
}

/// The person has just been heard on it, so it is shown and not put to them again.
fn conflict(Discrepancy { claims, explanation }: Discrepancy) -> Conflict {
    Conflict {
        field: Field::Statement,
        kind: ConflictKind::Factual,
        claims,
        resolution: Resolution::Contested,
        material: false,
        preferred: None,
        note: stopped(&explanation),
    }
}
