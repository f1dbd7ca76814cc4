//! What the writers of several workflows share: a ledger of checked claims, the figures that code draws
//! from it, sections, source numbers and the appendix. It searches no source and asks no model.
//! Start with [`Inputs`], [`fact_base::FactBase`] and [`section::SectionBuilder`].

pub mod appendix;
pub mod compose;
pub mod derived;
pub mod draft;
pub mod fact_base;
pub mod figures;
pub mod gaps;
mod inputs;
pub mod measures;
mod rulings;
pub mod section;
mod supplied;
pub mod unknowns;
pub mod wording;
pub mod workings;

use std::collections::BTreeMap;

use briefwire_domain::{Ledger, Part, SectionId};
use briefwire_evidence::Entry;
use briefwire_protocol::{Delivery, Dossier, LoggedDecision, Output, StoredSource};
use briefwire_runtime::{Task, TaskError};

pub use crate::inputs::Inputs;
use crate::wording::counted;

/// The paragraphs and lists of each section but the appendix.
pub type Prose = BTreeMap<SectionId, Vec<Part>>;

/// `has_grown` tells that the dossier has sources that the stored one lacks.
pub async fn deliver_ledger(
    task: &Task,
    mut ledger: Ledger,
    mut dossier: Dossier,
    rulings: &[LoggedDecision],
    mut has_grown: bool,
) -> Result<Delivery, TaskError> {
    for Entry { source, document } in rulings::apply(rulings, &mut ledger, &dossier) {
        let text = task.store_bytes(document.text.as_bytes()).await?;
        dossier.sources.push(StoredSource { source, document: task.store(&document).await?, text });
        has_grown = true;
    }
    let full_dossier = if has_grown { Some(task.store(&dossier).await?) } else { None };

    let notes = counts(&ledger);
    let output = Output::Ledger {
        ledger: task.store(&ledger).await?,
        disputes: rulings::disputes(&ledger, &dossier),
        conflicts: ledger.conflicts,
        dossier: full_dossier,
    };
    Ok(Delivery::complete(output, notes))
}

/// For a ledger on whose conflicts a person has had their say already, in the run that it comes from.
pub async fn deliver_settled_ledger(
    task: &Task,
    ledger: &Ledger,
    dossier: &Dossier,
) -> Result<Delivery, TaskError> {
    let notes = counts(ledger);
    let (ledger, dossier) = (task.store(ledger).await?, Some(task.store(dossier).await?));
    let (conflicts, disputes) = Default::default();
    Ok(Delivery::complete(Output::Ledger { ledger, dossier, conflicts, disputes }, notes))
}

fn counts(Ledger { findings, conflicts, .. }: &Ledger) -> String {
    format!("{}, {}", counted(findings.len(), "claim"), counted(conflicts.len(), "conflict"))
}
