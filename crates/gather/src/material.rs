use briefwire_domain::{Fetched, Source, SourceId, SourceType, sha256};
use briefwire_evidence::Entry;
use briefwire_protocol::{FailureClass, StoredSource};
use briefwire_providers::web::Page;
use briefwire_runtime::{Task, TaskError};
use chrono::NaiveDate;

use crate::reader;

/// Bytes, and what is known of them. What is left unset comes from the content.
#[derive(Debug, Clone, Default)]
pub struct Material {
    /// A file's name, or a label such as "SEC company facts".
    pub name: String,
    pub bytes: Vec<u8>,
    pub url: Option<String>,
    pub title: Option<String>,
    pub source_type: Option<SourceType>,
    pub published: Option<NaiveDate>,
    pub fetched: Option<Fetched>,
}

impl Material {
    /// Its address is the one that it came from, whatever the page says of itself.
    pub fn of_page(page: Page) -> Self {
        Self {
            name: page.url.to_string(),
            bytes: page.bytes,
            url: Some(page.url.into()),
            fetched: Some(Fetched { at: page.retrieved, snippet: false }),
            ..Self::default()
        }
    }

    /// The inner error says why this document cannot be read; the run goes on without it.
    ///
    /// Its id comes from its text, so agents that find one page apart give it the same id.
    pub async fn read(self, task: &Task) -> Result<Result<Entry, String>, TaskError> {
        let Self { name, bytes, url, title, source_type, published, fetched } = self;
        // A reader has its own time limit.
        let _excused = task.deadline.excuse();
        let reading = reader::read(&name, &bytes, task.limits()).await.map_err(|error| {
            let problem = format!("cannot start a process to read {name}: {error}");
            TaskError::new(FailureClass::Transient, problem)
        })?;
        Ok(reading.map(|document| {
            let digest = sha256(&document.text);
            let source = Source {
                id: SourceId::of_text(&digest),
                url: url.or_else(|| document.url.clone()),
                title: title.or_else(|| document.title.clone()).unwrap_or_else(|| name.clone()),
                name,
                source_type: source_type.unwrap_or(document.source_type),
                published: published.or(document.published),
                sha256: digest,
                original_sha256: sha256(&bytes),
                our_company: false,
                currency: None,
                fetched,
            };
            Entry { source, document }
        }))
    }
}

pub async fn store(task: &Task, entries: &[Entry]) -> Result<Vec<StoredSource>, TaskError> {
    let mut sources = Vec::new();
    for Entry { source, document } in entries {
        let (text, document) =
            tokio::try_join!(task.store_bytes(document.text.as_bytes()), task.store(document))?;
        sources.push(StoredSource { source: source.clone(), document, text });
    }
    Ok(sources)
}

pub async fn load(task: &Task, sources: &[StoredSource]) -> Result<Vec<Entry>, TaskError> {
    let mut entries = Vec::new();
    for stored in sources {
        let document = task.load(&stored.document).await?;
        entries.push(Entry { source: stored.source.clone(), document });
    }
    Ok(entries)
}
