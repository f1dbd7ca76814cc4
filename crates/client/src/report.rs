//! A run's result, whatever its workflow.

use std::collections::BTreeMap;

use briefwire_bus::Bus;
use briefwire_domain::SourceId;
use briefwire_domain::comparison::CompanyClaims;
use briefwire_engine::Run;
use briefwire_protocol::{Artifact, BlobRef, Report, RunId};
use briefwire_runtime::Registry;
use serde::Deserialize;

use crate::{ClientError, read_run};

pub struct StoredReport {
    pub brief: Report,
    /// Those of a landscape.
    pub companies: Vec<CompanyClaims>,
    /// Its JSON file.
    pub blob: BlobRef,
    /// In the order of its sources.
    texts: Vec<Artifact>,
}

#[derive(Deserialize)]
struct Stored {
    #[serde(flatten)]
    brief: Report,
    #[serde(default)]
    companies: Vec<CompanyClaims>,
}

impl StoredReport {
    pub async fn read(bus: &Bus, workflows: Registry, id: &RunId) -> Result<Self, ClientError> {
        Self::of(
            bus,
            &read_run(bus, workflows, id).await?.ok_or_else(|| ClientError::NoRun(id.clone()))?,
        )
        .await
    }

    pub async fn of(bus: &Bus, run: &Run) -> Result<Self, ClientError> {
        let (id, workflow) = (&run.spec().run_id, run.spec().parameters.workflow.clone());
        let artifacts = run.tracking().done.map(|done| done.artifacts).unwrap_or_default();
        let file = artifacts.into_iter().find(|it| it.name == workflow.file("json"));
        let (Some(Artifact { blob, .. }), Some(texts)) = (file, run.bundle_sources()) else {
            return Err(ClientError::Refused(format!(
                "run {id} has delivered no {}; see `briefwire status {id}`",
                run.noun()
            )));
        };
        let Stored { brief, companies } = bus.get_json(id, &blob).await?;
        let brief = Report { description: run.flow.description(), ..brief };
        Ok(Self { brief, companies, blob, texts: bus.get_json(id, texts).await? })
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
