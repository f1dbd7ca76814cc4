//! The synthesis worker: it reconciles the analysts' claims into a ledger, and writes the draft
//! from that ledger alone. It searches no source, and prints no sentence that fails its check.
//! Start with `Material`, which both engines write from, and `assemble`, where both end.

mod appendix;
mod assemble;
mod blocks;
mod compose;
mod confidence;
mod decision;
mod derived;
mod figures;
mod landscape;
mod ledger;
mod material;
mod measures;
mod model;
mod notes;
mod numbering;
mod pages;
mod parts;
mod rulings;
mod strategy;
mod supplied;
mod tables;
#[cfg(test)]
mod tests;
mod titles;
mod unknowns;
mod wording;
mod workings;
mod write;

use briefwire_evidence::{Checker, Entry};
use briefwire_runtime::{BusError, Task, TaskError, Work, Worker, blocking};
use briefwire_schemas::strategy::{ILLUSTRATOR, SWOT};
use briefwire_schemas::{
    Delivery, Dossier, Draft, Ledger, Output, Payload, RECONCILER, ReconcileTask, Ruling, Source,
    StoredSource, WRITER, WriteTask,
};

use crate::material::Material;
use crate::model::{Revision, Writer};
use crate::wording::counted;

/// Reconciles and writes until shutdown.
pub async fn serve(worker: Worker) -> Result<(), BusError> {
    worker.serve(&[&RECONCILER, &WRITER, &SWOT, &ILLUSTRATOR], work()).await
}

/// What this role does with a task.
pub fn work() -> impl Work {
    Synthesis
}

struct Synthesis;

impl Work for Synthesis {
    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        match &task.assignment.payload {
            Payload::Reconcile(payload) => reconcile(task, payload).await,
            Payload::Write(payload) => write(task, payload).await,
            Payload::Decision(step) => Box::pin(decision::work(task, step)).await,
            Payload::Landscape(step) => Box::pin(landscape::work(task, step)).await,
            Payload::Strategy(step) => Box::pin(strategy::work(task, step)).await,
            _ => Err(TaskError::wrong_payload()),
        }
    }
}

async fn reconcile(task: &Task, payload: &ReconcileTask) -> Result<Delivery, TaskError> {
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

/// `has_grown` tells that the dossier has sources that the stored one lacks.
async fn deliver_ledger(
    task: &Task,
    mut ledger: Ledger,
    mut dossier: Dossier,
    rulings: &[Ruling],
    mut has_grown: bool,
) -> Result<Delivery, TaskError> {
    for Entry { source, document } in rulings::apply(rulings, &mut ledger, &dossier) {
        let text = task.store_bytes(document.text.as_bytes()).await?;
        dossier.sources.push(StoredSource { source, document: task.store(&document).await?, text });
        has_grown = true;
    }
    let full_dossier = if has_grown { Some(task.store(&dossier).await?) } else { None };

    let claims = counted(ledger.findings.len(), "claim");
    let notes = format!("{claims}, {}", counted(ledger.conflicts.len(), "conflict"));
    let output = Output::Ledger {
        ledger: task.store(&ledger).await?,
        disputes: rulings::disputes(&ledger, &dossier),
        conflicts: ledger.conflicts,
        dossier: full_dossier,
    };
    Ok(Delivery::complete(output, notes))
}

async fn write(task: &Task, payload: &WriteTask) -> Result<Delivery, TaskError> {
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
    let output = Output::Draft { draft: task.store(&outcome.draft).await? };
    let delivery = Delivery::complete(output, notes);
    Ok(Delivery { caveat: outcome.caveat, rejected: outcome.rejected, ..delivery })
}

/// Every source, and the text of each; empty where no claim quotes it.
async fn quoted_texts(
    task: &Task,
    dossier: &Dossier,
    ledger: &Ledger,
) -> Result<(Vec<Source>, Vec<String>), TaskError> {
    let (mut sources, mut texts) = (Vec::new(), Vec::new());
    for stored in &dossier.sources {
        let mut quotes = ledger.findings.iter().flat_map(|finding| &finding.claim.evidence);
        let is_quoted = stored.source.our_company || quotes.any(|q| q.source == stored.source.id);
        let text = if is_quoted { task.load_bytes(&stored.text).await? } else { Vec::new() };
        texts.push(String::from_utf8_lossy(&text).into_owned());
        sources.push(stored.source.clone());
    }
    Ok((sources, texts))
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
