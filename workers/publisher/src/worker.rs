use briefwire_runtime::{BusError, Task, TaskError, Work, Worker, blocking};
use briefwire_schemas::decision::{DecisionDraft, DecisionPaper};
use briefwire_schemas::landscape::{Landscape, LandscapeDraft};
use briefwire_schemas::strategy::{Strategy, StrategyDraft};
use briefwire_schemas::{
    AnalystReport, Artifact, Brief, Delivery, DeliveryStatus, Dossier, Draft, EXPORTER,
    FailureClass, Output, PUBLISHER, Payload, PublishTask, Role, RunStatus, SCHEMA_VERSION, Source,
    StoredSource, Workflow,
};

use crate::export::Exporter;
use crate::outline::text_path;
use crate::{SourceTexts, courier, decisions};

/// Publishes bundles, and delivers them and escalations, until shutdown.
pub async fn serve(worker: Worker) -> Result<(), BusError> {
    let (publisher, exporter) = ([&PUBLISHER], [&EXPORTER]);
    tokio::try_join!(
        worker.serve(&publisher, Publisher),
        worker.serve(&exporter, Exporter { bus: worker.bus.clone() }),
        courier::serve(&worker),
    )
    .map(drop)
}

/// What this role does with a task to publish.
pub fn work() -> impl Work {
    Publisher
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
        let quoted = quoted_texts(task, &brief.draft, &texts).await?;

        let bundle = match &order.strategy {
            None if order.workflow == Workflow::Landscape => {
                let LandscapeDraft { study, .. } = task.load(&order.draft).await?;
                // Its work grows with its companies, and waits for nothing.
                let _excused = task.deadline.excuse();
                let paper = Brief { workflow: Workflow::Landscape, ..brief };
                blocking(move || crate::render_landscape(&Landscape { paper, study }, &quoted))
                    .await?
            }
            None if order.workflow == Workflow::Decision => {
                let DecisionDraft { question, deliberation, .. } = task.load(&order.draft).await?;
                let company = deliberation
                    .from_run
                    .as_ref()
                    .map(|_| brief.company.clone())
                    .unwrap_or_default();
                let paper = Brief {
                    workflow: Workflow::Decision,
                    question: Some(question),
                    company,
                    ..brief
                };
                blocking(move || {
                    crate::render_decision(&DecisionPaper { paper, deliberation }, &quoted)
                })
                .await?
            }
            None => blocking(move || crate::render(&brief, &quoted)).await?,
            Some(extras) => {
                let (strategy, mut pictures) = (strategy(task, order, brief).await?, Vec::new());
                for (scene, blob) in &extras.pictures {
                    pictures.push((*scene, task.load_bytes(blob).await?));
                }
                blocking(move || crate::render_strategy(strategy, &quoted, pictures)).await?
            }
        };
        let mut artifacts = Vec::new();
        for (name, content) in bundle.files {
            artifacts.push(Artifact { name, blob: task.store_bytes(&content).await? });
        }
        // Progress shows a partial task's notes in full, and each of these asks something of the user.
        let whole = bundle.notes.is_empty();
        let mut notes = bundle.notes;
        notes.insert(0, format!("{} files", artifacts.len() + texts.len()));
        let sources = task.store(&texts).await?;
        let mut delivery =
            Delivery::complete(Output::Bundle { artifacts, sources }, notes.join("; "));
        if !whole {
            delivery.status = DeliveryStatus::Partial;
        }
        Ok(delivery)
    }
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

async fn assemble(task: &Task, order: &PublishTask) -> Result<Brief, TaskError> {
    let mut draft: Draft = task.load(&order.draft).await?;
    decisions::add_to_appendix(&mut draft, &order.rulings);
    let mut analysts = Vec::new();
    for report in order.reports.values() {
        analysts.push(task.load::<AnalystReport>(report).await?.output);
    }
    let binding = &task.assignment.binding;
    let writer = Some(binding.model_of(Role::Synthesis)).filter(|model| model.provider().is_some());
    Ok(Brief {
        schema_version: SCHEMA_VERSION,
        run_id: task.attempt.run.clone(),
        workflow: Workflow::Brief,
        question: None,
        company: draft.target.name.clone(),
        status: RunStatus::delivered(&order.caveats),
        engine: writer.unwrap_or(&binding.model).to_string(),
        requested_at: binding.requested_at,
        caveats: order.caveats.clone(),
        draft,
        analysts,
        quality: order.evaluation.clone(),
        usage: order.usage,
        usage_by_agent: order.usage_by_agent.clone(),
        decisions: order.rulings.clone(),
        seal: Default::default(),
    })
}

async fn strategy(task: &Task, order: &PublishTask, paper: Brief) -> Result<Strategy, TaskError> {
    let StrategyDraft { analysis, .. } = task.load(&order.draft).await?;
    let question = Some(analysis.foundation_context.strategic_question.clone());
    let paper = Brief { workflow: Workflow::Strategy, question, ..paper };
    Ok(Strategy { paper, analysis, presentation_structure: None, slide_visuals: Vec::new() })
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
