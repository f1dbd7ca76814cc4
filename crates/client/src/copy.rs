//! A run gets its own name for what it takes from another, so that either can be deleted.

use briefwire_bus::{Bus, BusError};
use briefwire_domain::{Source, records};
use briefwire_engine::Run;
use briefwire_protocol::{BlobRef, BriefRequest, OurCompany, RequestDocument, RunId};
use briefwire_runtime::NewRun;

use crate::{ClientError, StoredReport, read_run, sharing};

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
    let mut sources = report.stored_sources(bus).await?;
    sources.retain(|stored| is_wanted(&stored.source));
    for stored in &sources {
        blob(bus, id, to, &stored.document).await?;
        blob(bus, id, to, &stored.text).await?;
        // A citation of a PDF opens its page.
        if stored.source.name.to_lowercase().ends_with(".pdf") {
            if_there(bus.copy_blob(id, to, &stored.source.original_sha256).await)?;
        }
    }
    blob(bus, id, to, &report.blob).await?;
    Ok(CopiedReport {
        run_id: id.clone(),
        paper: report.blob.clone(),
        sources: bus.put_json(to, &sources).await?,
    })
}

/// A run that a new one may draw on: its owner's, or one that is shared with them.
pub async fn readable(new: &mut NewRun<'_>, id: &RunId) -> Result<Run, ClientError> {
    let missing = || ClientError::no_run(id);
    let run = read_run(new.bus, new.settings.workflows, id).await?.ok_or_else(missing)?;
    if let Some(user) = new.binding.owner.as_deref() {
        let user = user.parse().map_err(|_| missing())?;
        sharing::right_of(new.bus, &user, run.spec()).await?.ok_or_else(missing)?;
        let is_anothers = run.spec().binding.owner != new.binding.owner;
        new.binding.borrowed.extend(is_anothers.then(|| id.clone()));
        new.binding.borrowed.extend(run.spec().binding.borrowed.clone());
    }
    Ok(run)
}

/// Gives a new run its copy of a [`readable`] one's report and sources, but for the reader's profile.
pub async fn delivered(
    new: &mut NewRun<'_>,
    id: &RunId,
) -> Result<(CopiedReport, Run), ClientError> {
    let run = readable(new, id).await?;
    let stored = StoredReport::of(new.bus, &run).await?;
    Ok((report(new.bus, (&run, &stored), new.id, |source| !source.our_company).await?, run))
}

/// Copies the files that a request refers to. The researcher reports any that is missing.
pub async fn uploads(
    bus: &Bus,
    request: &BriefRequest,
    from: &RunId,
    to: &RunId,
) -> Result<(), BusError> {
    let mut documents = [&request.documents[..], &request.styles].concat();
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
