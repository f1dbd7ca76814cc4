//! One page of the site: its text and its links.

use briefwire_domain::{Limits, SourceType};
use briefwire_evidence::Entry;
use briefwire_gather::RawSource;
use briefwire_providers::web::{BROWSER_VARIABLE, FetchedPage, PageFetcher};
use briefwire_providers::{ErrorKind, ServiceError};
use briefwire_runtime::{Task, TaskError, blocking};
use briefwire_text::pattern;
use url::Url;

use super::outline::PageLinks;

/// A page with scripts and less text than this is a shell that they fill.
const SHELL_BYTES: usize = 300;

/// A page that answered, and its text or why it has none.
pub struct Visit {
    pub url: Url,
    pub outline: PageLinks,
    pub entry: Result<Entry, String>,
}

/// The outer error is the worker's own trouble.
pub async fn visit(
    task: &Task,
    pages: &PageFetcher,
    url: &Url,
) -> Result<Result<Option<Visit>, ServiceError>, TaskError> {
    let page = match pages.fetch(url).await {
        Ok(Some(page)) => page,
        other => return Ok(other.map(|_| None)),
    };
    // The reader and the browser have their own time limits.
    let _excused = task.deadline.excuse();
    take_in(pages, page, task.limits()).await.map(Ok)
}

/// None if it only says that there is no such page.
pub async fn take_in(
    pages: &PageFetcher,
    page: FetchedPage,
    limits: Limits,
) -> Result<Option<Visit>, TaskError> {
    let mut visit = read(limits, page.clone()).await?;
    let is_bare = !visit.entry.as_ref().is_ok_and(|it| it.document.text.len() >= SHELL_BYTES);
    if is_bare && visit.outline.has_scripts && visit.outline.instead.is_none() {
        match pages.render(&page).await {
            Ok(Some(rendered)) => visit = read(limits, rendered).await?,
            Ok(None) => {
                let remedy = format!("scripts fill it in; set {BROWSER_VARIABLE} to run them");
                visit.entry = visit.entry.map_err(|_| remedy);
            }
            Err(error) if error.kind == ErrorKind::Store => return Err(error.into()),
            Err(error) => visit.entry = visit.entry.map_err(|_| error.message),
        }
    }
    let not_found = pattern!(r"(?i)(?:^|[|–—:-] )(?:(?:error )?404\b|(?:page )?not found\b)");
    // Many servers send their "not found" page as a success.
    let is_absent = visit.entry.as_ref().is_ok_and(|entry| not_found.is_match(&entry.source.title));
    Ok((!is_absent).then_some(visit))
}

async fn read(limits: Limits, page: FetchedPage) -> Result<Visit, TaskError> {
    let (outline, page) = blocking(move || (PageLinks::of(&page.url, &page.bytes), page)).await?;
    let url = page.url.clone();
    let source =
        RawSource { source_type: Some(SourceType::CompanySite), ..RawSource::of_page(page) };
    Ok(Visit { url, outline, entry: source.read_within(limits).await? })
}
