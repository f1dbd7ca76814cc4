//! The checked claims of a run, and the analyses that rest on them.

use std::collections::BTreeMap;

use briefwire_domain::{Argued, Claim, ClaimId, Ledger, Source, Statement, Target};
use briefwire_evidence::Checker;
use briefwire_protocol::{BlobRef, TaskId};
use briefwire_runtime::{Task, TaskError};
use briefwire_writing::Inputs;

use crate::types::{Case, Lenses, Notes, NotesBody};

pub struct CheckedWork {
    pub case: Case,
    pub target: Target,
    pub ledger: Ledger,
    pub claims: Vec<Claim>,
    pub notes: BTreeMap<TaskId, Notes>,
    pub lenses: Lenses,
    pub sources: Vec<Source>,
    /// One for each source; empty where no claim quotes it.
    texts: Vec<String>,
}

impl CheckedWork {
    pub async fn load(task: &Task, case: &Case, ledger: &BlobRef) -> Result<Self, TaskError> {
        let Inputs { dossier, ledger, sources, texts } =
            Inputs::load(task, &case.dossier, ledger).await?;
        let (mut notes, mut lenses) = (BTreeMap::new(), Lenses::default());
        for (id, blob) in &case.notes {
            let mut loaded: Notes = task.load(blob).await?;
            forget_struck(&mut loaded, &ledger);
            if let NotesBody::Lens { analysis, .. } = &loaded.body {
                lenses.absorb((**analysis).clone());
            }
            notes.insert(id.clone(), loaded);
        }
        // The analysts worked before their claims were compared.
        lenses.retain_statements(&mut |statement| {
            !statement.claims.iter().all(|id| ledger.conflicts.iter().any(|it| it.overrules(id)))
        });
        let claims = ledger.findings.iter().map(|finding| finding.claim.clone()).collect();
        let (case, target) = (case.clone(), dossier.target);
        Ok(Self { case, target, ledger, claims, notes, lenses, sources, texts })
    }

    pub fn checker(&self) -> Checker<'_> {
        Checker::new(&self.target, self.sources.iter().zip(self.texts.iter().map(String::as_str)))
    }

    pub fn claim(&self, id: &ClaimId) -> Option<&Claim> {
        self.claims.iter().find(|claim| claim.id == *id)
    }

    /// Each once, in the order of `ids`.
    pub fn cited(&self, ids: &[ClaimId]) -> Vec<&Claim> {
        briefwire_domain::markdown::support(ids, &self.claims)
    }

    pub fn bodies(&self) -> impl Iterator<Item = &NotesBody> {
        self.notes.values().map(|notes| &notes.body)
    }

    /// The task that made a claim.
    pub fn maker_of(&self, id: &ClaimId) -> Option<&TaskId> {
        let made = |notes: &Notes| notes.findings.iter().any(|finding| finding.claim.id == *id);
        self.notes.iter().find(|(_, notes)| made(notes)).map(|(task, _)| task)
    }
}

/// The analysts worked before people's corrections were applied to the ledger.
fn forget_struck(notes: &mut Notes, ledger: &Ledger) {
    let stands = |id: &ClaimId| ledger.findings.iter().any(|it| it.claim.id == *id);
    notes.findings.retain(|it| stands(&it.claim.id));
    let rests_on_none = &mut |it: Statement| it.claims.iter().all(stands);
    match &mut notes.body {
        NotesBody::Lens { analysis, .. } => _ = analysis.retain_statements(rests_on_none),
        NotesBody::Documents(insights) => _ = insights.retain_statements(rests_on_none),
        NotesBody::Interview(interview) => _ = interview.retain_statements(rests_on_none),
        NotesBody::Study { entry: Some(entry), .. } => entry.claims.retain(stands),
        NotesBody::Study { .. } | NotesBody::Foundation(_) | NotesBody::Swot { .. } => {}
    }
}
