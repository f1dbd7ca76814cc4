//! From a request to stored sources.

use std::collections::BTreeSet;

use briefwire_evidence::Entry;
use briefwire_runtime::{Task, TaskError, blocking};
use briefwire_schemas::{
    BriefRequest, Delivery, DeliveryStatus, Dossier, FailureClass, Gap, Output, RequestDocument,
    SectionId, Source, SourceId, SourceType, StoredSource, Target, sha256,
};
use futures::{StreamExt, stream};

use crate::inputs;
use crate::reader::Reader;

/// More than this would crowd a message; the brief's gaps list them all.
const MAX_NAMED_IN_NOTES: usize = 10;

pub async fn gather(
    task: &Task,
    reader: &Reader,
    request: BriefRequest,
) -> Result<Delivery, TaskError> {
    let documents = inputs::documents(task, &request).await?;
    let given = documents.len();
    let (mut entries, mut typed_by_user, mut unread) = (Vec::new(), BTreeSet::new(), Vec::new());
    let mut readings =
        stream::iter(documents.into_iter().zip(1..))
            .map(|(document, number)| async move {
                (read(task, reader, &document, number).await, document)
            })
            .buffered(reader.parallel * 2);
    while let Some((reading, document)) = readings.next().await {
        match reading? {
            Ok(entry) => {
                typed_by_user.extend(document.source_type.map(|_| entry.source.id.clone()));
                entries.push(entry);
            }
            Err(cause) => unread.push(format!("{} could not be read: {cause}", document.name)),
        }
        task.progress(format!("read {} of {given} documents", entries.len() + unread.len())).await;
    }
    if entries.is_empty() {
        return Err(nothing_to_read(&request, &unread));
    }
    let notes = notes(entries.len(), &unread);
    let mut gaps: Vec<Gap> =
        unread.iter().cloned().chain(entries.iter().flat_map(partly_read)).map(gap).collect();
    gaps.push(gap(
        "Only the supplied documents were read; the web and public registries were not searched"
            .to_owned(),
    ));

    let own = read_profile(task, reader, &request, given + 1).await?;
    let (target, profile, entries) = blocking(move || {
        let target = briefwire_extract::identify(target(request), &mut entries, &typed_by_user);
        let profile = own.as_ref().map(briefwire_extract::profile);
        entries.extend(own);
        (target, profile, entries)
    })
    .await?;
    let mut sources = Vec::new();
    for Entry { source, document } in entries {
        let (text, document) =
            tokio::try_join!(task.store_bytes(document.text.as_bytes()), task.store(&document))?;
        sources.push(StoredSource { source, document, text });
    }
    let dossier = task.store(&Dossier { target, sources, gaps, profile }).await?;
    let status = if unread.is_empty() { DeliveryStatus::Complete } else { DeliveryStatus::Partial };
    Ok(Delivery { status, ..Delivery::complete(Output::Dossier { dossier }, notes) })
}

async fn read(
    task: &Task,
    reader: &Reader,
    given: &RequestDocument,
    number: usize,
) -> Result<Result<Entry, String>, TaskError> {
    let bytes = match inputs::bytes(task, given).await? {
        Ok(bytes) => bytes,
        Err(cause) => return Ok(Err(cause)),
    };
    let reading = reader.read(&given.name, &bytes, task.limits()).await.map_err(|error| {
        TaskError::new(
            FailureClass::Transient,
            format!("cannot start a process to read {}: {error}", given.name),
        )
    })?;
    Ok(reading.map(|document| {
        let source = Source {
            id: SourceId::new(number),
            name: given.name.clone(),
            url: given.url.clone().or_else(|| document.url.clone()),
            title: document.title.clone().unwrap_or_else(|| given.name.clone()),
            source_type: given.source_type.unwrap_or(document.source_type),
            published: given.published.or(document.published),
            sha256: sha256(&document.text),
            original_sha256: sha256(&bytes),
            our_company: false,
        };
        Entry { source, document }
    }))
}

/// Implications for the wrong reader would mislead, so an unreadable profile stops the run.
async fn read_profile(
    task: &Task,
    reader: &Reader,
    request: &BriefRequest,
    number: usize,
) -> Result<Option<Entry>, TaskError> {
    let Some(given) = inputs::profile(request) else { return Ok(None) };
    let mut entry = read(task, reader, &given, number).await?.map_err(|cause| {
        TaskError::new(
            FailureClass::Input,
            format!("our_company: {} could not be read: {cause}", given.name),
        )
    })?;
    entry.source = Source { our_company: true, source_type: SourceType::Internal, ..entry.source };
    Ok(Some(entry))
}

fn target(request: BriefRequest) -> Target {
    let with_scheme =
        |site: String| if site.contains("://") { site } else { format!("https://{site}") };
    Target {
        name: request.company_name,
        website_url: request.website_url.map(with_scheme),
        ticker: request.ticker,
        product_name: request.product_name,
        crunchbase_id: request.crunchbase_id,
        linkedin_url: request.linkedin_url,
        ..Target::default()
    }
}

fn gap(reason: String) -> Gap {
    Gap { section: SectionId::Appendix, reason: format!("{}.", reason.trim_end_matches('.')) }
}

fn partly_read(entry: &Entry) -> Option<String> {
    let warnings = &entry.document.warnings;
    (!warnings.is_empty())
        .then(|| format!("{} was read in part: {}", entry.source.name, warnings.join("; ")))
}

fn notes(read: usize, unread: &[String]) -> String {
    let mut notes = vec![format!("read {read} document{}", if read == 1 { "" } else { "s" })];
    notes.extend(unread.iter().take(MAX_NAMED_IN_NOTES).cloned());
    if unread.len() > MAX_NAMED_IN_NOTES {
        notes.push(format!("{} more could not be read", unread.len() - MAX_NAMED_IN_NOTES));
    }
    notes.join("; ")
}

fn nothing_to_read(request: &BriefRequest, unread: &[String]) -> TaskError {
    let tried =
        if unread.is_empty() { "no documents were given".to_owned() } else { notes(0, unread) };
    let message = format!(
        "there is nothing to read about {} ({tried}); Briefwire works from the documents that it is given, so add \
         some with --sources, or as `documents` in the request",
        request.company_name
    );
    TaskError::new(FailureClass::Input, message)
}
