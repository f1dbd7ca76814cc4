//! What a draft is written from.

use briefwire_domain::{Ledger, Source};
use briefwire_evidence::Checker;
use briefwire_protocol::{BlobRef, Dossier};
use briefwire_runtime::{Task, TaskError};

use crate::fact_base::FactBase;

pub struct Inputs {
    pub dossier: Dossier,
    pub ledger: Ledger,
    pub sources: Vec<Source>,
    /// One for each source; empty where no claim quotes it.
    pub texts: Vec<String>,
}

impl Inputs {
    pub async fn load(task: &Task, dossier: &BlobRef, ledger: &BlobRef) -> Result<Self, TaskError> {
        let (dossier, ledger) = (task.load(dossier).await?, task.load(ledger).await?);
        let mut inputs = Self { dossier, ledger, sources: Vec::new(), texts: Vec::new() };
        inputs.load_quoted(task).await?;
        Ok(inputs)
    }

    /// Brings `sources` and `texts` up to the dossier and the ledger.
    pub async fn load_quoted(&mut self, task: &Task) -> Result<(), TaskError> {
        self.sources = self.dossier.sources.iter().map(|stored| stored.source.clone()).collect();
        self.texts.resize(self.sources.len(), String::new());
        for (stored, text) in self.dossier.sources.iter().zip(&mut self.texts) {
            let mut quotes =
                self.ledger.findings.iter().flat_map(|finding| &finding.claim.evidence);
            let is_quoted =
                stored.source.our_company || quotes.any(|q| q.source == stored.source.id);
            if is_quoted && text.is_empty() {
                *text = String::from_utf8_lossy(&task.load_bytes(&stored.text).await?).into_owned();
            }
        }
        Ok(())
    }

    pub fn fact_base(&self) -> FactBase<'_> {
        let Dossier { target, profile, .. } = &self.dossier;
        FactBase::new(target, &self.sources, &self.ledger, profile.as_ref())
    }

    pub fn checker(&self) -> Checker<'_> {
        let texts = self.texts.iter().map(String::as_str);
        Checker::new(&self.dossier.target, self.sources.iter().zip(texts))
    }
}
