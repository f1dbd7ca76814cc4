//! What the writers of all workflows share: a ledger of checked claims, the figures, tables and notes
//! that code draws from it, and the appendix. It searches no source and asks no model.
//! Start with [`material::Material`] and [`pages::Pages`].

pub mod appendix;
pub mod compose;
pub mod derived;
pub mod figures;
pub mod ledger;
pub mod material;
pub mod measures;
pub mod notes;
pub mod numbering;
pub mod pages;
mod rulings;
mod supplied;
pub mod tables;
pub mod unknowns;
pub mod wording;
pub mod workings;

use std::collections::BTreeMap;

use briefwire_domain::{Ledger, Part, SectionId, Source};
use briefwire_evidence::Entry;
use briefwire_protocol::{Delivery, Dossier, LoggedDecision, Output, StoredSource};
use briefwire_runtime::{Task, TaskError};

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

/// Every source, and the text of each; empty where no claim quotes it.
pub async fn quoted_texts(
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
