//! The documents that a request gives, as sources.

use std::collections::BTreeSet;

use briefwire_domain::{Source, SourceId, SourceType};
use briefwire_evidence::Entry;
use briefwire_gather::RawSource;
use briefwire_protocol::{BriefRequest, FailureClass, RequestDocument};
use briefwire_runtime::{Task, TaskError};
use futures::{StreamExt, stream};

use crate::inputs;

#[derive(Default)]
pub struct Documents {
    pub entries: Vec<Entry>,
    pub typed_by_user: BTreeSet<SourceId>,
    /// Why each of the others could not be read.
    pub unread: Vec<String>,
}

pub async fn read_all(task: &Task, given: Vec<RequestDocument>) -> Result<Documents, TaskError> {
    let (count, mut all) = (given.len(), Documents::default());
    let mut readings = stream::iter(given.into_iter().zip(1..))
        .map(|(document, number)| async move { (read(task, &document, number).await, document) })
        .buffered(briefwire_gather::parallel_readers() * 2);
    while let Some((reading, document)) = readings.next().await {
        match reading? {
            Ok(entry) => {
                all.typed_by_user.extend(document.source_type.map(|_| entry.source.id.clone()));
                all.entries.push(entry);
            }
            Err(cause) => all.unread.push(format!("{} could not be read: {cause}", document.name)),
        }
        let done = all.entries.len() + all.unread.len();
        task.progress(format!("read {done} of {count} documents")).await;
    }
    Ok(all)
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
    let raw_source = RawSource {
        name: given.name.clone(),
        bytes,
        url: given.url.clone(),
        source_type: given.source_type,
        published: given.published,
        ..RawSource::default()
    };
    let numbered = |Entry { source, document }| Entry {
        source: Source { id: SourceId::new(number), ..source },
        document,
    };
    Ok(raw_source.read(task).await?.map(numbered))
}

/// A board deck does not say that it is one, and would be cited as a press article. So a file with
/// no address counts as public only if its form shows it, or its sender says so.
pub fn mark_internal(entries: &mut [Entry], typed_by_user: &BTreeSet<SourceId>) {
    use SourceType::*;
    for Entry { source, .. } in entries {
        let is_public = source.fetched.is_some()
            || source.url.is_some()
            || matches!(
                source.source_type,
                Filing | Api | PressRelease | Transcript | Encyclopedia
            );
        if !is_public && !typed_by_user.contains(&source.id) {
            source.source_type = Internal;
        }
    }
}

/// Implications for the wrong reader would mislead, so an unreadable profile stops the run.
pub async fn read_profile(
    task: &Task,
    request: &BriefRequest,
    number: usize,
) -> Result<Option<Entry>, TaskError> {
    let Some(given) = inputs::profile(request) else { return Ok(None) };
    let mut entry = read(task, &given, number).await?.map_err(|cause| {
        let problem = format!("our_company: {} could not be read: {cause}", given.name);
        TaskError::new(FailureClass::Input, problem)
    })?;
    entry.source = Source { our_company: true, source_type: SourceType::Internal, ..entry.source };
    Ok(Some(entry))
}
