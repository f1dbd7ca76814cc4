//! The brief's writer: it reconciles the analysts' claims into a ledger, and writes the draft from
//! that alone. It prints no sentence that fails its check. With or without a model, it ends in `assemble`.

mod appendix;
mod assemble;
mod compose;
mod confidence;
mod consult;
mod ledger;
mod model;
pub mod notes;
mod tables;
#[cfg(test)]
mod tests;
mod titles;
mod write;

use briefwire_domain::Draft;
use briefwire_protocol::{AnalystReport, Delivery, Dossier, Output};
use briefwire_questions::Answered;
use briefwire_runtime::{Task, TaskError, blocking};
use briefwire_writing::wording::counted;
use briefwire_writing::{Inputs, deliver_ledger};

use crate::types::{ReconcileTask, WriteTask};
use crate::writer::model::{Revision, Writer};

pub async fn reconcile(task: &Task, payload: &ReconcileTask) -> Result<Delivery, TaskError> {
    let mut dossier: Dossier = task.load(&payload.dossier).await?;
    let mut reports = Vec::<AnalystReport>::new();
    for report in payload.reports.values() {
        reports.push(task.load(report).await?);
    }
    let has_grown = ledger::add_found_sources(&mut dossier, &reports);
    let found = reports.iter_mut().map(|it| &mut it.findings);
    let (replacements, caveat) =
        briefwire_corrections::apply(task, Vec::from_iter(found), &dossier).await?;
    let missing = payload.gaps.clone();
    let (mut ledger, dossier) =
        blocking(move || (ledger::gather(&dossier, reports, &missing), dossier)).await?;
    ledger.findings.extend(replacements);
    Ok(Delivery {
        caveat,
        ..deliver_ledger(task, ledger, dossier, &payload.rulings, has_grown).await?
    })
}

pub async fn write(task: &Task, payload: &WriteTask) -> Result<Delivery, TaskError> {
    let mut inputs = Inputs::load(task, &payload.dossier, &payload.ledger).await?;
    // The profile has passed through no analyst, so it is checked and given its confidence here.
    if let Some(mut profile) = inputs.dossier.profile.take() {
        (profile.findings, _) = inputs.checker().admit(profile.findings);
        inputs.dossier.profile = Some(profile);
    }
    let (binding, model) = (&task.assignment.binding, task.model()?);
    let previous: Option<Draft> = match payload.previous.as_ref().filter(|_| model.is_some()) {
        Some(draft) => Some(task.load(draft).await?),
        None => None,
    };
    if let Some(model) = &model {
        let mut answers = consult::consult(task, model, &mut inputs, previous.as_ref()).await?;
        briefwire_corrections::strike([&mut answers], &binding.corrections, &inputs.dossier);
        inputs.ledger.findings.extend(answers);
    }
    let mut own = Answered::default();
    if let Some(template) = &binding.template {
        own =
            briefwire_questions::answer(task, template, &inputs.dossier, previous.as_ref()).await?;
        inputs.dossier.count_read(std::mem::take(&mut own.read));
        inputs.ledger.findings.append(&mut own.findings);
    }
    inputs.load_quoted(task).await?;
    let outcome = match model {
        None => {
            blocking(move || write::from_evidence(&inputs.fact_base(), &inputs.checker(), own))
                .await?
        }
        Some(model) => {
            let instructions = &task.assignment.revision_instructions;
            let writer = Writer {
                author: &model,
                fact_base: &inputs.fact_base(),
                checker: &inputs.checker(),
                revision: Revision { previous: previous.as_ref(), instructions },
                depth: task.assignment.binding.depth,
                is_retry: task.assignment.previous_failure.is_some(),
            };
            write::with_model(&writer, own).await?
        }
    };
    let notes = match outcome.rejected.len() {
        0 => "draft written".to_owned(),
        dropped => format!("draft written, {} dropped", counted(dropped, "sentence")),
    };
    let output = Output::Draft { draft: task.store(&outcome.draft).await?, gist: None };
    let delivery = Delivery::complete(output, notes);
    Ok(Delivery { caveat: outcome.caveat, rejected: outcome.rejected, ..delivery })
}
