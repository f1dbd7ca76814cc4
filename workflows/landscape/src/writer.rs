//! The writing side of a landscape: its briefs as one ledger, and then the report and the battlecards.

mod battlecard;
mod cells;
mod findings;
mod flags;
mod matrix;
mod model;
mod overview;
mod report;
mod rival;

use briefwire_domain::{ClaimId, Ledger, Resolution};
use briefwire_protocol::{BlobRef, ChildBrief, Delivery, Dossier, FailureClass, Output};
use briefwire_runtime::{Task, TaskError, blocking};
use briefwire_writing::wording::counted;
use briefwire_writing::{Inputs, deliver_settled_ledger};

use self::report::ReportBuilder;
use crate::types::Step;

/// Starts the id of a claim that a person has reworded in the landscape, and not in its brief.
const REWORDED: &str = "edited";

pub async fn work(task: &Task, step: &Step) -> Result<Delivery, TaskError> {
    match step {
        Step::Collate { children } => collate(task, children).await,
        Step::Write { children, dossier, ledger, previous } => {
            write(task, children, dossier, ledger, previous.as_ref()).await
        }
    }
}

async fn collate(task: &Task, children: &[ChildBrief]) -> Result<Delivery, TaskError> {
    let (mut rivals, dossier) = rival::load(task, children).await?;
    for rival in &mut rivals {
        let own = Dossier { target: rival.target.clone(), ..dossier.clone() };
        let replacements =
            briefwire_corrections::replacements(task, std::mem::take(&mut rival.struck), &own)
                .await?;
        for mut finding in replacements {
            finding.claim.id =
                ClaimId::prefixed(REWORDED, rival.ledger.findings.len()).of_company(rival.number);
            rival.ledger.findings.push(finding);
        }
    }
    let ledgers = || rivals.iter().map(|it| &it.ledger);
    let ledger = Ledger {
        findings: ledgers().flat_map(|it| it.findings.clone()).collect(),
        conflicts: rivals.iter().flat_map(rival::Rival::conflicts).collect(),
        gaps: rivals.iter().flat_map(rival::Rival::gaps).collect(),
        agents: Vec::new(),
    };
    deliver_settled_ledger(task, &ledger, &dossier).await
}

async fn write(
    task: &Task,
    children: &[ChildBrief],
    dossier: &BlobRef,
    ledger: &BlobRef,
    previous: Option<&BlobRef>,
) -> Result<Delivery, TaskError> {
    let inputs = Inputs::load(task, dossier, ledger).await?;
    let (mut rivals, _) = rival::load(task, children).await?;
    for rival in &mut rivals {
        let is_its_own =
            |id: &str| id.starts_with(REWORDED) && id.ends_with(&format!("-{}", rival.number));
        let reworded = Vec::from_iter(
            inputs.ledger.findings.iter().filter(|it| is_its_own(it.claim.id.as_str())).cloned(),
        );
        rival.ledger.findings.extend(reworded);
    }
    let conflicts = inputs.ledger.conflicts.iter();
    let contested =
        conflicts.filter(|it| it.material && it.resolution == Resolution::Contested).count();
    let mut caveats = Vec::from_iter((contested > 0).then(|| {
        format!(
            "Sources disagree on {}, and no person has settled that. See Conflicts for Review.",
            counted(contested, "material point")
        )
    }));
    caveats.extend(
        rivals.iter().filter_map(|it| Some(format!("{}: {}", it.name(), it.corrected.as_ref()?))),
    );
    let (children, template) = (children.to_vec(), task.assignment.binding.template.clone());
    let mut report =
        blocking(move || ReportBuilder::new(&children, &rivals, template, inputs)).await?;
    if let Some(model) = task.model()? {
        match model::rewrite(task, &model, &mut report, previous).await {
            Ok(caveat) => caveats.extend(caveat),
            // The run tells the reader.
            Err(TaskError::Failed(failure)) if failure.class == FailureClass::Budget => {}
            Err(error) => return Err(error),
        }
    }
    let (draft, rejected) = blocking(move || report.finish()).await?;
    let note =
        format!("draft written, with {}", counted(draft.study.battlecards.len(), "battlecard"));
    let caveat = Some(caveats.join("\n\n")).filter(|text| !text.is_empty());
    Ok(Delivery {
        caveat,
        rejected,
        ..Delivery::complete(Output::Draft { draft: task.store(&draft).await?, gist: None }, note)
    })
}
