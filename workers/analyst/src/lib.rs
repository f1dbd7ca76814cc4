//! The five analysts. Each turns a run's sources into checked claims in its own field: by rule, and
//! then by a model if the run has one. Nothing unchecked leaves this crate.

mod coverage;
mod estimate;
mod model;
mod output;
mod record;
mod rules;
mod shelf;

use briefwire_runtime::{BusError, Task, TaskError, Work, Worker, blocking};
use briefwire_schemas::{
    AnalystReport, Area, Delivery, DeliveryStatus, Dossier, FailureClass, Output, Payload,
};

use record::Record;

pub async fn serve(worker: Worker) -> Result<(), BusError> {
    worker.serve(&Area::ALL.map(Area::agent), Analyst::default()).await
}

#[derive(Default)]
struct Analyst {
    shelf: shelf::Shelf,
}

impl Work for Analyst {
    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        let Payload::Analyse(analysis) = &task.assignment.payload else {
            return Err(TaskError::wrong_payload());
        };
        let (area, model) = (analysis.area, task.model()?);
        let dossier: Dossier = task.load(&analysis.dossier).await?;
        let loan = self.shelf.borrow(task, &analysis.dossier, &dossier).await?;
        let library = loan.library.clone();
        let previous = match &analysis.previous {
            Some(report) => Some(task.load::<AnalystReport>(report).await?.findings),
            None => None,
        };
        task.progress(format!("reading {} sources", library.entries().len())).await;
        let instructions = task.assignment.revision_instructions.clone();
        let mut record = blocking(move || match previous {
            Some(findings) => Record::revising(library, area, findings, &instructions),
            None => Record::by_rule(library, area),
        })
        .await?;

        let caveat = match model {
            None => None,
            Some(model) => match model::investigate(
                task,
                &model,
                analysis,
                dossier.profile.as_ref(),
                &mut record,
            )
            .await
            {
                Ok(caveat) => caveat,
                Err(TaskError::Failed(failure))
                    if failure.class == FailureClass::InvalidOutput
                        && !record.findings.is_empty() =>
                {
                    Some(format!(
                        "The {} analysis rests on extracted facts alone: {}.",
                        area.agent().slug,
                        failure.message
                    ))
                }
                Err(error) => return Err(error),
            },
        };
        deliver(task, record, caveat).await
    }
}

async fn deliver(
    task: &Task,
    mut record: Record,
    caveat: Option<String>,
) -> Result<Delivery, TaskError> {
    estimate::revenue_from_headcount(&mut record);
    record.rank();
    let coverage = coverage::assess(&record);
    let output = output::assemble(&record, coverage.confidence);
    let Record { area, findings, rejected, .. } = record;
    let claims = findings.len();
    let status = if claims == 0 || caveat.is_some() {
        DeliveryStatus::Partial
    } else {
        DeliveryStatus::Complete
    };
    let notes =
        format!("claims: {claims}, rejected: {}, gaps: {}", rejected.len(), coverage.gaps.len());
    let report = task
        .store(&AnalystReport { area, output, findings, gaps: coverage.gaps, sources: Vec::new() })
        .await?;
    let delivery = Delivery::complete(Output::Report { report, claims }, notes);
    Ok(Delivery { status, confidence: Some(coverage.confidence), caveat, rejected, ..delivery })
}
