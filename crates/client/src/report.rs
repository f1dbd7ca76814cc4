//! A run's result, whatever its workflow.

use std::collections::BTreeMap;

use briefwire_bus::{Bus, BusError};
use briefwire_domain::comparison::{Battlecard, CompanyClaims};
use briefwire_domain::{Source, SourceId};
use briefwire_engine::Run;
use briefwire_protocol::{Artifact, BlobRef, Dossier, ErrorCode, Report, RunId, StoredSource};
use briefwire_runtime::Registry;
use serde::Deserialize;

use crate::{ClientError, read_run};

pub struct StoredReport {
    pub brief: Report,
    /// Those of a landscape.
    pub companies: Vec<CompanyClaims>,
    pub battlecards: Vec<Battlecard>,
    /// Its JSON file.
    pub blob: BlobRef,
    /// In the order of its sources.
    texts: Vec<Artifact>,
    dossier: Option<BlobRef>,
}

#[derive(Deserialize)]
struct Stored {
    #[serde(flatten)]
    brief: Report,
    #[serde(default)]
    companies: Vec<CompanyClaims>,
    #[serde(default)]
    battlecards: Vec<Battlecard>,
}

impl StoredReport {
    pub async fn read(bus: &Bus, workflows: Registry, id: &RunId) -> Result<Self, ClientError> {
        let run = read_run(bus, workflows, id).await?;
        Self::of(bus, &run.ok_or_else(|| ClientError::no_run(id))?).await
    }

    pub async fn of(bus: &Bus, run: &Run) -> Result<Self, ClientError> {
        let (id, workflow) = (&run.spec().run_id, run.flow.description());
        let artifacts = run.tracking().done.map(|done| done.artifacts).unwrap_or_default();
        let file = artifacts.into_iter().find(|it| it.name == workflow.file("json"));
        let (Some(Artifact { blob, .. }), Some(texts)) = (file, run.bundle_sources()) else {
            let cause = format!("run {id} has delivered no {}", run.noun());
            let hint = format!("`briefwire status {id}`");
            let remedy = "look at its status";
            return Err(ClientError::refused(ErrorCode::Conflict, cause, remedy, hint));
        };
        let Stored { brief, companies, battlecards } = bus.get_json(id, &blob).await?;
        let brief = Report { description: run.flow.description(), ..brief };
        let (texts, dossier) = (bus.get_json(id, texts).await?, run.best_dossier().cloned());
        Ok(Self { brief, companies, battlecards, blob, texts, dossier })
    }

    /// The stored form of each of its sources that its run still has.
    pub async fn stored_sources(&self, bus: &Bus) -> Result<Vec<StoredSource>, BusError> {
        let Some(dossier) = &self.dossier else { return Ok(Vec::new()) };
        let dossier: Dossier = bus.get_json(&self.brief.run_id, dossier).await?;
        // The draft has numbered its sources anew.
        let stored = |source: &Source| {
            let found = dossier.sources.iter().find(|it| it.source.sha256 == source.sha256)?;
            Some(StoredSource { source: source.clone(), ..found.clone() })
        };
        Ok(self.brief.draft.sources.iter().filter_map(stored).collect())
    }

    /// The names of the reader's firm and its products.
    pub async fn own_names(&self, bus: &Bus) -> Result<Vec<String>, ClientError> {
        let draft = &self.brief.draft;
        let profile =
            self.texts(bus, |id| draft.source(id).is_some_and(|it| it.our_company)).await?;
        Ok(briefwire_changes::own_names(
            draft.prepared_for.as_deref(),
            &String::from_iter(profile.into_values()),
        ))
    }

    /// The stored text of each source that is wanted.
    pub async fn texts(
        &self,
        bus: &Bus,
        is_wanted: impl Fn(&SourceId) -> bool,
    ) -> Result<BTreeMap<SourceId, String>, ClientError> {
        let mut texts = BTreeMap::new();
        for (source, text) in self.brief.draft.sources.iter().zip(&self.texts) {
            if is_wanted(&source.id) {
                let bytes = bus.get_bytes(&self.brief.run_id, &text.blob).await?;
                texts.insert(source.id.clone(), String::from_utf8_lossy(&bytes).into_owned());
            }
        }
        Ok(texts)
    }
}
