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
        let dossier: Dossier = task.load(dossier).await?;
        let ledger: Ledger = task.load(ledger).await?;
        let (mut sources, mut texts) = (Vec::new(), Vec::new());
        for stored in &dossier.sources {
            let mut quotes = ledger.findings.iter().flat_map(|finding| &finding.claim.evidence);
            let is_quoted =
                stored.source.our_company || quotes.any(|q| q.source == stored.source.id);
            let text = if is_quoted { task.load_bytes(&stored.text).await? } else { Vec::new() };
            texts.push(String::from_utf8_lossy(&text).into_owned());
            sources.push(stored.source.clone());
        }
        Ok(Self { dossier, ledger, sources, texts })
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
