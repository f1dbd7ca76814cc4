//! The brief's writer: it reconciles the analysts' claims into a ledger, and writes the draft from
//! that alone. It prints no sentence that fails its check. With or without a model, it ends in `assemble`.

mod appendix;
mod assemble;
mod confidence;
mod model;
mod parts;
#[cfg(test)]
mod tests;
mod titles;
mod write;

use briefwire_domain::{Draft, Ledger, Source};
use briefwire_evidence::Checker;
use briefwire_protocol::{Delivery, Dossier, Output};
use briefwire_runtime::{Task, TaskError, blocking};
use briefwire_writing::material::Material;
use briefwire_writing::wording::counted;
use briefwire_writing::{deliver_ledger, ledger, quoted_texts};

use crate::types::{ReconcileTask, WriteTask};
use crate::writer::model::{Revision, Writer};

pub async fn reconcile(task: &Task, payload: &ReconcileTask) -> Result<Delivery, TaskError> {
    let mut dossier: Dossier = task.load(&payload.dossier).await?;
    let mut reports = Vec::new();
    for report in payload.reports.values() {
        reports.push(task.load(report).await?);
    }
    let has_grown = ledger::add_found_sources(&mut dossier, &reports);
    let missing = payload.gaps.clone();
    let (ledger, dossier) =
        blocking(move || (ledger::gather(&dossier, reports, &missing), dossier)).await?;
    deliver_ledger(task, ledger, dossier, &payload.rulings, has_grown).await
}

pub async fn write(task: &Task, payload: &WriteTask) -> Result<Delivery, TaskError> {
    let inputs = Inputs::load(task, payload).await?;
    let outcome = match task.model()? {
        None => {
            blocking(move || write::from_evidence(&inputs.material(), &inputs.checker())).await?
        }
        Some(model) => {
            let previous: Option<Draft> = match &payload.previous {
                Some(draft) => Some(task.load(draft).await?),
                None => None,
            };
            let instructions = &task.assignment.revision_instructions;
            let writer = Writer {
                author: &model,
                material: &inputs.material(),
                checker: &inputs.checker(),
                revision: Revision { previous: previous.as_ref(), instructions },
                is_retry: task.assignment.previous_failure.is_some(),
            };
            write::with_model(&writer).await?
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

/// What a draft is written from.
struct Inputs {
    dossier: Dossier,
    ledger: Ledger,
    sources: Vec<Source>,
    /// One for each source; empty where no claim quotes it.
    texts: Vec<String>,
}

impl Inputs {
    async fn load(task: &Task, payload: &WriteTask) -> Result<Self, TaskError> {
        let dossier: Dossier = task.load(&payload.dossier).await?;
        let ledger: Ledger = task.load(&payload.ledger).await?;
        let (sources, texts) = quoted_texts(task, &dossier, &ledger).await?;
        let mut inputs = Self { dossier, ledger, sources, texts };
        // The profile has passed through no analyst, so it is checked and given its confidence here.
        if let Some(mut profile) = inputs.dossier.profile.take() {
            (profile.findings, _) = inputs.checker().admit(profile.findings);
            inputs.dossier.profile = Some(profile);
        }
        Ok(inputs)
    }

    fn material(&self) -> Material<'_> {
        let Dossier { target, profile, .. } = &self.dossier;
        Material::new(target, &self.sources, &self.ledger, profile.as_ref())
    }

    fn checker(&self) -> Checker<'_> {
        let texts = self.texts.iter().map(String::as_str);
        Checker::new(&self.dossier.target, self.sources.iter().zip(texts))
    }
}
