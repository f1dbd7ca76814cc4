use briefwire_domain::{Document, Fetched, Limits, Source, SourceType, sha256};
use briefwire_evidence::Entry;
use briefwire_protocol::{FailureClass, StoredSource};
use briefwire_providers::web::FetchedPage;
use briefwire_runtime::{Task, TaskError};
use chrono::{DateTime, NaiveDate, Utc};

use crate::reader::{self, Reading};
use crate::tesseract;

/// A smaller document is read sooner than it is looked up.
const REMEMBERED_FROM_BYTES: usize = 64 * 1024;

/// Bytes, and what is known of them. What is left unset comes from the content.
#[derive(Debug, Clone, Default)]
pub struct RawSource {
    /// A file's name, or a label such as "SEC company facts".
    pub name: String,
    pub bytes: Vec<u8>,
    pub url: Option<String>,
    pub title: Option<String>,
    pub source_type: Option<SourceType>,
    pub published: Option<NaiveDate>,
    pub fetched: Option<Fetched>,
}

impl RawSource {
    /// Its address is the one that it came from, whatever the page says of itself.
    pub fn of_page(page: FetchedPage) -> Self {
        Self::fetched(page.url.into(), page.bytes, page.retrieved)
    }

    pub fn fetched(url: String, bytes: Vec<u8>, at: DateTime<Utc>) -> Self {
        let fetched = Some(Fetched { at, snippet: false });
        Self { name: url.clone(), bytes, url: Some(url), fetched, ..Self::default() }
    }

    /// With a name and a type that its content cannot change.
    pub fn titled(self, title: String, source_type: SourceType) -> Self {
        Self { name: title.clone(), title: Some(title), source_type: Some(source_type), ..self }
    }

    /// The inner error says why this document cannot be read; the run goes on without it.
    pub async fn read(self, task: &Task) -> Result<Result<Entry, String>, TaskError> {
        // A reader has its own time limit.
        let _excused = task.deadline.excuse();
        let (limits, hash) = (task.limits(), sha256(&self.bytes));
        let inputs = ("reading", &self.name, &hash, limits, tesseract::is_installed());
        let memo = (self.bytes.len() >= REMEMBERED_FROM_BYTES).then(|| task.computed_from(&inputs));
        if let Some(memo) = &memo
            && let Some(document) = memo.get().await?
        {
            return Ok(Ok(self.into_entry(document, hash)));
        }
        let reading = self.parse(limits).await?;
        // OCR may have run out of time.
        let is_final = |it: &&Document| it.pages_by_ocr == 0 || it.warnings.is_empty();
        if let Some((memo, document)) = memo.zip(reading.as_ref().ok().filter(is_final)) {
            memo.keep(document).await?;
        }
        Ok(reading.map(|document| self.into_entry(document, hash)))
    }

    /// The same, outside a run.
    pub async fn read_within(self, limits: Limits) -> Result<Result<Entry, String>, TaskError> {
        let hash = sha256(&self.bytes);
        Ok(self.parse(limits).await?.map(|document| self.into_entry(document, hash)))
    }

    async fn parse(&self, limits: Limits) -> Result<Reading, TaskError> {
        reader::read(&self.name, &self.bytes, limits).await.map_err(|error| {
            let problem = format!("cannot start a process to read {}: {error}", self.name);
            TaskError::new(FailureClass::Transient, problem)
        })
    }

    fn into_entry(self, document: Document, original_sha256: String) -> Entry {
        let Self { name, url, title, source_type, published, fetched, .. } = self;
        let Entry { source, document } = Entry::new(&name, document);
        let source = Source {
            url: url.or(source.url),
            title: title.unwrap_or(source.title)
                + if document.pages_by_ocr > 0 { " (read by OCR)" } else { "" },
            source_type: source_type.unwrap_or(source.source_type),
            published: published.or(source.published),
            original_sha256,
            fetched,
            ..source
        };
        Entry { source, document }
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
