//! The writing side of a landscape: its briefs as one ledger, and then the report and the battlecards.

mod battlecard;
mod cells;
mod findings;
mod flags;
mod model;
mod portrait;
mod report;
mod rival;

use briefwire_domain::{Ledger, Resolution};
use briefwire_protocol::{BlobRef, ChildBrief, Delivery, Dossier, FailureClass, Output};
use briefwire_runtime::{Task, TaskError, blocking};
use briefwire_writing::wording::counted;

use self::report::Report;
use crate::types::Step;

pub async fn work(task: &Task, step: &Step) -> Result<Delivery, TaskError> {
    match step {
        Step::Collate { children } => collate(task, children).await,
        Step::Write { children, dossier, ledger, previous } => {
            write(task, children, dossier, ledger, previous.as_ref()).await
        }
    }
}

async fn collate(task: &Task, children: &[ChildBrief]) -> Result<Delivery, TaskError> {
    let (rivals, dossier) = rival::load(task, children).await?;
    let ledgers = || rivals.iter().map(|it| &it.ledger);
    let ledger = Ledger {
        findings: ledgers().flat_map(|it| it.findings.clone()).collect(),
        conflicts: rivals.iter().flat_map(rival::Rival::conflicts).collect(),
        gaps: rivals.iter().flat_map(rival::Rival::gaps).collect(),
        agents: Vec::new(),
    };
    let said = format!(
        "{}, {}",
        counted(ledger.findings.len(), "claim"),
        counted(ledger.conflicts.len(), "conflict")
    );
    // A person has had their say on each conflict in its own brief.
    let (ledger, dossier) = (task.store(&ledger).await?, Some(task.store(&dossier).await?));
    Ok(Delivery::complete(
        Output::Ledger { ledger, dossier, conflicts: Vec::new(), disputes: Vec::new() },
        said,
    ))
}

async fn write(
    task: &Task,
    children: &[ChildBrief],
    dossier: &BlobRef,
    ledger: &BlobRef,
    previous: Option<&BlobRef>,
) -> Result<Delivery, TaskError> {
    let (dossier, ledger): (Dossier, Ledger) =
        (task.load(dossier).await?, task.load(ledger).await?);
    let (rivals, _) = rival::load(task, children).await?;
    let (sources, texts) = briefwire_writing::quoted_texts(task, &dossier, &ledger).await?;
    let contested = ledger
        .conflicts
        .iter()
        .filter(|it| it.material && it.resolution == Resolution::Contested)
        .count();
    let mut caveats = Vec::from_iter((contested > 0).then(|| {
        format!(
            "Sources disagree on {}, and no person has settled that. See Conflicts for Review.",
            counted(contested, "material point")
        )
    }));
    let children = children.to_vec();
    let mut report =
        blocking(move || Report::new(&children, &rivals, dossier.target, (sources, texts), ledger))
            .await?;
    if let Some(model) = task.model()? {
        match model::rewrite(task, &model, &mut report, previous).await {
            Ok(caveat) => caveats.extend(caveat),
            // The run tells the reader.
            Err(TaskError::Failed(failure)) if failure.class == FailureClass::Budget => {}
            Err(error) => return Err(error),
        }
    }
    let (draft, rejected) = blocking(move || report.finish()).await?;
    let said =
        format!("draft written, with {}", counted(draft.study.battlecards.len(), "battlecard"));
    let caveat = Some(caveats.join("\n\n")).filter(|text| !text.is_empty());
    Ok(Delivery {
        caveat,
        rejected,
        ..Delivery::complete(Output::Draft { draft: task.store(&draft).await?, gist: None }, said)
    })
}
