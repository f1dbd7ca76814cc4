use briefwire_runtime::{BusError, Task, TaskError, Work, Worker, blocking};
use briefwire_schemas::{
    AnalystReport, Artifact, Brief, Delivery, Dossier, Draft, FailureClass, Output, PUBLISHER,
    Payload, PublishTask, RunStatus, SCHEMA_VERSION, Source, StoredSource,
};

use crate::outline::text_path;

/// Publishes bundles until shutdown.
pub async fn serve(worker: Worker) -> Result<(), BusError> {
    worker.serve(&[&PUBLISHER], Publisher).await
}

struct Publisher;

impl Work for Publisher {
    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        let Payload::Publish(order) = &task.assignment.payload else {
            return Err(TaskError::wrong_payload());
        };
        let brief = assemble(task, order).await?;
        let dossier: Dossier = task.load(&order.dossier).await?;
        let texts = source_texts(&brief.draft.sources, &dossier.sources)?;

        let files = blocking(move || crate::render(&brief))
            .await?
            .map_err(|error| TaskError::new(FailureClass::InvalidOutput, error))?;
        let mut artifacts = Vec::new();
        for (name, content) in files {
            artifacts.push(Artifact { name: name.into(), blob: task.store_bytes(&content).await? });
        }
        let notes = format!("{} files", artifacts.len() + texts.len());
        let sources = task.store(&texts).await?;
        Ok(Delivery::complete(Output::Bundle { artifacts, sources }, notes))
    }
}

async fn assemble(task: &Task, order: &PublishTask) -> Result<Brief, TaskError> {
    let draft: Draft = task.load(&order.draft).await?;
    let mut analysts = Vec::new();
    for report in order.reports.values() {
        analysts.push(task.load::<AnalystReport>(report).await?.output);
    }
    let binding = &task.assignment.binding;
    Ok(Brief {
        schema_version: SCHEMA_VERSION,
        run_id: task.attempt.run.clone(),
        company: draft.target.name.clone(),
        status: RunStatus::delivered(&order.caveats),
        engine: binding.model.to_string(),
        requested_at: binding.requested_at,
        caveats: order.caveats.clone(),
        draft,
        analysts,
        quality: order.evaluation.clone(),
        usage: order.usage,
        seal: Default::default(),
    })
}

/// The draft renumbers its sources, so each stored text is found by its hash.
pub(crate) fn source_texts(
    sources: &[Source],
    stored: &[StoredSource],
) -> Result<Vec<Artifact>, TaskError> {
    let text_of = |source: &Source| {
        let stored = stored.iter().find(|stored| stored.source.sha256 == source.sha256);
        let stored = stored.ok_or_else(|| {
            let cause =
                format!("the draft names {:?}, whose text the run never stored", source.name);
            TaskError::new(FailureClass::Input, format!("{cause}; start the run again"))
        })?;
        Ok(Artifact { name: text_path(source), blob: stored.text.clone() })
    };
    sources.iter().map(text_of).collect()
}
