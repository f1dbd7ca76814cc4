//! The five analysts. Each searches for its own field, and turns what it finds and the run's
//! sources into checked claims: by rule, and then by a model if the run has one. Nothing unchecked
//! leaves them.

mod area_findings;
mod coverage;
mod estimate;
mod first_findings;
mod follow_up;
mod language;
mod library_cache;
mod mention;
mod model;
mod output;
mod rules;
mod search;
mod searched;

use std::sync::{Arc, LazyLock};

use area_findings::AreaFindings;
use briefwire_agent::Findings;
use briefwire_domain::{Area, Finding};
use briefwire_evidence::Library;
use briefwire_protocol::{AnalystReport, Delivery, DeliveryStatus, Dossier, FailureClass, Output};
use briefwire_runtime::{Task, TaskError, blocking};
use coverage::Coverage;
use search::Search;

use crate::types::{Analysed, AnalysisTask};

/// In less text than this, the rules find all sooner than it is looked up.
const REMEMBERED_FROM_BYTES: usize = 256 * 1024;

static LIBRARIES: LazyLock<library_cache::LibraryCache> = LazyLock::new(Default::default);

pub async fn analyse(task: &Task, analysis: &AnalysisTask) -> Result<Delivery, TaskError> {
    let (area, model) = (analysis.area, task.model()?);
    let dossier: Dossier = task.load(&analysis.dossier).await?;
    let shared = LIBRARIES.borrow(task, &analysis.dossier, &dossier).await?;
    let previous: Option<AnalystReport> = match &analysis.previous {
        Some(report) => Some(task.load(report).await?),
        None => None,
    };
    let earlier = previous.as_ref().map(|report| report.sources.as_slice()).unwrap_or_default();
    let mut search = Search::new(task, &dossier, shared.library.clone(), earlier).await?;
    let read_before = previous.as_ref().map(|report| report.read.clone()).unwrap_or_default();
    let revised = previous.map(|report| (report.findings, search.library()));
    let plan = match &model {
        Some(model) => {
            model::plan(task, model, analysis, &dossier, &shared.library, search.can_search())
                .await?
        }
        None => model::Plan::default(),
    };
    search.begin(analysis, &plan.web_searches).await?;
    let mut record = read_by_rule(task, area, search.library(), revised).await?;
    record.read = read_before;

    let caveat = match &model {
        Some(model) => {
            first_findings::show(task, &record).await;
            let briefing = model::Briefing::new(task, analysis, plan, dossier.profile.as_ref());
            let outcome = model::investigate(task, model, briefing, &mut search, &mut record).await;
            outcome.or_else(|error| without_the_model(error, &mut record))?
        }
        None => None,
    };
    // Whatever searches a model has left unused.
    follow_up::search(&mut search, &mut record).await?;
    if let Some(model) = model.filter(|_| !record.budget_reached) {
        let outcome = model::judge_the_rest(&model, &mut search, &mut record).await.map(|()| None);
        outcome.or_else(|error| without_the_model(error, &mut record))?;
        first_findings::show(task, &record).await;
    }
    deliver(task, &dossier, &search, record, caveat).await
}

/// `revised` has the findings to start from, and the library that they were made from.
async fn read_by_rule(
    task: &Task,
    area: Area,
    library: Arc<Library>,
    revised: Option<(Vec<Finding>, Arc<Library>)>,
) -> Result<AreaFindings, TaskError> {
    task.progress(format!("reading {} sources", library.entries().len())).await;
    let Some((findings, earlier)) = revised else {
        let findings = found_by_rule(task, area, library.clone()).await?;
        return blocking(move || AreaFindings::found_by_rule(library, area, findings)).await;
    };
    let instructions = task.assignment.revision_instructions.clone();
    blocking(move || {
        let has_grown = library.entries().len() > earlier.entries().len();
        let mut record = AreaFindings::revising(earlier, area, findings, &instructions);
        if has_grown {
            record.widen(library);
        }
        record
    })
    .await
}

/// Unchecked. An earlier run's serve, if that had the same sources.
async fn found_by_rule(
    task: &Task,
    area: Area,
    library: Arc<Library>,
) -> Result<Vec<Finding>, TaskError> {
    let size: usize = library.entries().iter().map(|it| it.document.text.len()).sum();
    let sources = Vec::from_iter(library.entries().iter().map(|it| &it.source));
    let inputs = ("findings", area, library.target(), sources);
    let memo = (size >= REMEMBERED_FROM_BYTES).then(|| task.computed_from(&inputs));
    if let Some(memo) = &memo
        && let Some(findings) = memo.get().await?
    {
        return Ok(findings);
    }
    let findings = blocking(move || briefwire_extract::findings(&library, area)).await?;
    if let Some(memo) = memo {
        memo.keep(&findings).await?;
    }
    Ok(findings)
}

/// The caveat under which the rules' findings are delivered, if this error leaves them worth it.
fn without_the_model(
    error: TaskError,
    record: &mut AreaFindings,
) -> Result<Option<String>, TaskError> {
    match error {
        // The run tells the reader, once for all its agents.
        TaskError::Failed(failure) if failure.class == FailureClass::Budget => {
            record.budget_reached = true;
            Ok(None)
        }
        TaskError::Failed(failure)
            if failure.class == FailureClass::InvalidOutput && !record.findings.is_empty() =>
        {
            let (slug, cause) = (record.area.slug(), failure.message);
            Ok(Some(format!("The {slug} analysis rests on extracted facts alone: {cause}.")))
        }
        error => Err(error),
    }
}

async fn deliver(
    task: &Task,
    dossier: &Dossier,
    search: &Search<'_>,
    mut record: AreaFindings,
    caveat: Option<String>,
) -> Result<Delivery, TaskError> {
    let mut record = blocking(move || {
        estimate::revenue_from_headcount(&mut record);
        mention::if_nothing_else(&mut record);
        record
    })
    .await?;
    record.rank();
    let Coverage { confidence, mut gaps } = coverage::assess(&record, &search.harvest.down);
    let lacks = !gaps.is_empty();
    gaps.extend(language::gaps(&record));
    let output = output::assemble(&record, confidence);
    let AreaFindings {
        area,
        budget_reached,
        checked: Findings { findings, rejected, read, .. },
        ..
    } = record;
    let (claims, sources) = (findings.len(), search.store().await?);
    let status = if claims == 0 || caveat.is_some() || budget_reached {
        DeliveryStatus::Partial
    } else {
        DeliveryStatus::Complete
    };
    let mut notes = format!("claims: {claims}, rejected: {}, gaps: {}", rejected.len(), gaps.len());
    if search.can_search() || !sources.is_empty() {
        notes += &format!(", searches: {}, sources found: {}", search.asked.len(), sources.len());
    }
    gaps.extend(searched::gaps(search, dossier, area, lacks));
    let report = task.store(&AnalystReport { area, output, findings, gaps, sources, read }).await?;
    let delivery = Delivery::complete(Output::own(&Analysed { report, claims }), notes);
    let confidence = Some(confidence);
    Ok(Delivery { status, confidence, caveat, rejected, budget_reached, ..delivery })
}
