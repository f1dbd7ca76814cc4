//! A run gets its own name for what it takes from another, so that either can be deleted.

use briefwire_bus::{Bus, BusError};
use briefwire_domain::{Source, records};
use briefwire_engine::Run;
use briefwire_protocol::{BlobRef, BriefRequest, Description, OurCompany, RequestDocument, RunId};
use briefwire_runtime::Registry;

use crate::{ClientError, StoredReport, read_run};

async fn blob(bus: &Bus, from: &RunId, to: &RunId, blob: &BlobRef) -> Result<(), BusError> {
    if !bus.has_blob(to, blob).await? {
        bus.copy_blob(from, to, &blob.sha256).await?;
    }
    Ok(())
}

records! {
    /// A run's own copy of another's result.
    pub struct CopiedReport {
        pub run_id: RunId,
        /// A `Report`.
        pub paper: BlobRef,
        /// A list of `StoredSource`.
        pub sources: BlobRef,
    }
}

/// Copies a delivered report with its wanted sources.
pub async fn report(
    bus: &Bus,
    (from, report): (&Run, &StoredReport),
    to: &RunId,
    is_wanted: impl Fn(&Source) -> bool,
) -> Result<CopiedReport, ClientError> {
    let id = &from.spec().run_id;
    let mut sources = report.stored_sources(bus, from).await?;
    sources.retain(|stored| is_wanted(&stored.source));
    for stored in &sources {
        blob(bus, id, to, &stored.document).await?;
        blob(bus, id, to, &stored.text).await?;
    }
    blob(bus, id, to, &report.blob).await?;
    Ok(CopiedReport {
        run_id: id.clone(),
        paper: report.blob.clone(),
        sources: bus.put_json(to, &sources).await?,
    })
}

/// Copies the report of run `from` with its sources, but for the reader's profile, and says what kind
/// of run it is. One that `may_read` refuses does not exist.
pub async fn delivered(
    bus: &Bus,
    workflows: Registry,
    (from, to): (&RunId, &RunId),
    may_read: impl FnOnce(&Run) -> bool,
) -> Result<(CopiedReport, Description), ClientError> {
    let run = read_run(bus, workflows, from)
        .await?
        .filter(may_read)
        .ok_or_else(|| ClientError::no_run(from))?;
    let stored = StoredReport::of(bus, &run).await?;
    Ok((
        report(bus, (&run, &stored), to, |source| !source.our_company).await?,
        run.flow.description(),
    ))
}

/// Copies the files that a request refers to. The researcher reports any that is missing.
pub async fn uploads(
    bus: &Bus,
    request: &BriefRequest,
    from: &RunId,
    to: &RunId,
) -> Result<(), BusError> {
    let mut documents = request.documents.clone();
    if let Some(OurCompany::Document(profile)) = &request.our_company {
        documents.push(profile.clone());
    }
    if let Some(list) = &request.document_list {
        documents.extend(
            if_there(bus.get_json::<Vec<RequestDocument>>(from, list).await)?.unwrap_or_default(),
        );
    }
    for upload in documents.iter().filter_map(|it| it.upload.as_ref()).chain(&request.document_list)
    {
        if_there(blob(bus, from, to, upload).await)?;
    }
    Ok(())
}

fn if_there<T>(read: Result<T, BusError>) -> Result<Option<T>, BusError> {
    match read {
        Err(error) if error.is_transient() => Err(error),
        read => Ok(read.ok()),
    }
}
