//! What earlier tasks have left.

use std::collections::BTreeMap;

use briefwire_domain::Claim;
use briefwire_evidence::Entry;
use briefwire_protocol::{Agent, Dossier, TaskId};
use briefwire_runtime::{Task, TaskError};

use crate::types::{Case, Notes};

pub struct EarlierWork {
    pub dossier: Dossier,
    pub notes: BTreeMap<TaskId, Notes>,
    /// The dossier's, and all that tasks have added.
    pub entries: Vec<Entry>,
    /// What opens each prompt.
    pub heading: String,
}

impl EarlierWork {
    pub async fn load(task: &Task, case: &Case) -> Result<Self, TaskError> {
        let mut dossier: Dossier = task.load(&case.dossier).await?;
        let mut notes = BTreeMap::new();
        for (id, blob) in &case.notes {
            let loaded: Notes = task.load(blob).await?;
            dossier.add_sources(&loaded.sources);
            notes.insert(id.clone(), loaded);
        }
        let entries = briefwire_gather::load(task, &dossier.sources).await?;
        Ok(Self { heading: case.heading(&dossier.target), dossier, notes, entries })
    }

    pub fn of(&self, agent: &Agent) -> Option<&Notes> {
        self.notes.get(&TaskId::of(agent))
    }

    pub fn claims_of(&self, agent: &Agent) -> Vec<&Claim> {
        self.of(agent).into_iter().flat_map(|notes| &notes.findings).map(|it| &it.claim).collect()
    }

    pub fn claims(&self) -> Vec<Claim> {
        self.notes.values().flat_map(|notes| &notes.findings).map(|it| it.claim.clone()).collect()
    }
}
