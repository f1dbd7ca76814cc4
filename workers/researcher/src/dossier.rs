//! From a request to stored sources.

use std::collections::BTreeSet;

use briefwire_evidence::Entry;
use briefwire_gather::Material;
use briefwire_runtime::{Task, TaskError, blocking};
use briefwire_schemas::{
    BriefRequest, Delivery, DeliveryStatus, Dossier, FailureClass, Gap, Output, RequestDocument,
    SectionId, Source, SourceId, SourceType, Target,
};
use futures::{StreamExt, stream};

use crate::inputs;

/// More than this would crowd a message; the brief's gaps list them all.
const MAX_NAMED_IN_NOTES: usize = 10;

pub async fn gather(task: &Task, request: BriefRequest) -> Result<Delivery, TaskError> {
    let documents = inputs::documents(task, &request).await?;
    let given = documents.len();
    let (mut entries, mut typed_by_user, mut unread) = (Vec::new(), BTreeSet::new(), Vec::new());
    let mut readings = stream::iter(documents.into_iter().zip(1..))
        .map(|(document, number)| async move { (read(task, &document, number).await, document) })
        .buffered(briefwire_gather::parallel_readers() * 2);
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
    let site = match target(request.clone()).website_url.and_then(|url| url.parse().ok()) {
        Some(url) => crate::site::gather(task, &url, &request.company_name).await?,
        None => briefwire_gather::Harvest::default(),
    };
    let site_gaps = site.stated_gaps();
    entries.extend(site.entries);
    if entries.is_empty() {
        unread.extend(site_gaps.into_iter().map(|gap| gap.reason));
        return Err(nothing_to_read(&request, &unread));
    }
    let notes = notes(entries.len(), &unread);
    let mut gaps: Vec<Gap> =
        unread.iter().cloned().chain(entries.iter().flat_map(partly_read)).map(gap).collect();
    gaps.extend(site_gaps);
    gaps.push(gap("The web and public registries were not searched".to_owned()));

    let own = read_profile(task, &request, given + 1).await?;
    let (target, profile, entries) = blocking(move || {
        let target = briefwire_extract::identify(target(request), &mut entries, &typed_by_user);
        let profile = own.as_ref().map(briefwire_extract::profile);
        entries.extend(own);
        (target, profile, entries)
    })
    .await?;
    let sources = briefwire_gather::store(task, &entries).await?;
    let dossier = Dossier { target, sources, gaps, profile, down: site.down, ..Dossier::default() };
    let dossier = task.store(&dossier).await?;
    let status = if unread.is_empty() { DeliveryStatus::Complete } else { DeliveryStatus::Partial };
    Ok(Delivery { status, ..Delivery::complete(Output::Dossier { dossier }, notes) })
}

async fn read(
    task: &Task,
    given: &RequestDocument,
    number: usize,
) -> Result<Result<Entry, String>, TaskError> {
    let bytes = match inputs::bytes(task, given).await? {
        Ok(bytes) => bytes,
        Err(cause) => return Ok(Err(cause)),
    };
    let material = Material {
        name: given.name.clone(),
        bytes,
        url: given.url.clone(),
        source_type: given.source_type,
        published: given.published,
        ..Material::default()
    };
    let numbered = |Entry { source, document }| Entry {
        source: Source { id: SourceId::new(number), ..source },
        document,
    };
    Ok(material.read(task).await?.map(numbered))
}

/// Implications for the wrong reader would mislead, so an unreadable profile stops the run.
async fn read_profile(
    task: &Task,
    request: &BriefRequest,
    number: usize,
) -> Result<Option<Entry>, TaskError> {
    let Some(given) = inputs::profile(request) else { return Ok(None) };
    let mut entry = read(task, &given, number).await?.map_err(|cause| {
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
