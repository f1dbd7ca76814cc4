//! The publisher's task: from a scored draft to a stored bundle.

use briefwire_domain::{Draft, Source};
use briefwire_protocol::{
    Artifact, Corrections, Delivery, DeliveryStatus, Dossier, Evaluation, FailureClass, Output,
    PublishTask, Report, Role, RunStatus, SCHEMA_VERSION, StoredSource,
};
use briefwire_runtime::{Task, TaskError, blocking};

use crate::outline::text_path;
use crate::{Bundle, Material, SourceTexts, corrections, decisions};

/// Does the publisher's task. `render` makes the files of the report.
pub async fn publish(
    task: &Task,
    order: &PublishTask,
    render: impl FnOnce(Report, &Material) -> Bundle + Send + 'static,
) -> Result<Delivery, TaskError> {
    let brief = assemble(task, order).await?;
    let dossier: Dossier = task.load(&order.dossier).await?;
    let texts = source_texts(&brief.draft.sources, &dossier.sources)?;
    let quoted = quoted_texts(task, &brief.draft, &texts).await?;
    let mut material = Material { texts: quoted, ..Material::default() };
    for style in &task.assignment.binding.styles {
        let added = material.style.add(&task.load_bytes(style).await?);
        added.map_err(|problem| {
            TaskError::new(FailureClass::Input, format!("the house style: {problem}"))
        })?;
    }
    let bundle = blocking(move || render(brief, &material)).await?;
    let mut artifacts = Vec::new();
    for (name, content) in bundle.files {
        artifacts.push(Artifact { name, blob: task.store_bytes(&content).await? });
    }
    // Progress shows a partial task's notes in full, and each of these asks something of the user.
    let whole = bundle.notes.is_empty();
    let mut notes = bundle.notes;
    notes.insert(0, format!("{} files", artifacts.len() + texts.len()));
    let sources = task.store(&texts).await?;
    let mut delivery = Delivery::complete(Output::Bundle { artifacts, sources }, notes.join("; "));
    if !whole {
        delivery.status = DeliveryStatus::Partial;
    }
    Ok(delivery)
}

/// A run may hold thousands of sources, of which a brief quotes few.
async fn quoted_texts(
    task: &Task,
    draft: &Draft,
    texts: &[Artifact],
) -> Result<SourceTexts, TaskError> {
    let mut quoted = SourceTexts::new();
    for (source, text) in draft.sources.iter().zip(texts) {
        if draft.claims.iter().flat_map(|claim| &claim.evidence).any(|e| e.source == source.id) {
            let bytes = task.load_bytes(&text.blob).await?;
            quoted.extend(String::from_utf8(bytes).map(|text| (source.id.clone(), text)));
        }
    }
    Ok(quoted)
}

async fn assemble(task: &Task, order: &PublishTask) -> Result<Report, TaskError> {
    let mut draft: Draft = task.load(&order.draft).await?;
    decisions::add_to_appendix(&mut draft, &order.rulings);
    let binding = &task.assignment.binding;
    corrections::show(&binding.corrections, &mut draft);
    let writer = Some(binding.model_of(Role::Synthesis)).filter(|model| model.provider().is_some());
    Ok(Report {
        schema_version: SCHEMA_VERSION,
        run_id: task.attempt.run.clone(),
        workflow: order.workflow.clone(),
        description: task.workflow()?.description(),
        question: None,
        company: draft.target.name.clone(),
        status: RunStatus::delivered(&order.caveats),
        engine: writer.unwrap_or(&binding.model).to_string(),
        requested_at: binding.requested_at,
        caveats: order.caveats.clone(),
        draft,
        analysts: Vec::new(),
        quality: order.evaluation.clone().map(Evaluation::for_readers),
        usage: order.usage,
        usage_by_agent: order.usage_by_agent.clone(),
        decisions: order.rulings.clone(),
        corrections: Corrections { earlier_draft: None, ..binding.corrections.clone() },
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
