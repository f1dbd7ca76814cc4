//! What a watch remembers of its sources from one brief to the next.

use briefwire_bus::{Bus, BusError};
use briefwire_client::{ClientError, StoredReport, companies};
use briefwire_domain::{SourceType, sha256};
use briefwire_protocol::{KnownPage, LastCheck, Lookout, StoredSource, Unchecked, Watched};
use chrono::{DateTime, TimeDelta, Utc};

/// A page that cannot be read for so long is forgotten.
const LONGEST_FAILURE: TimeDelta = TimeDelta::days(30);
/// These bound the records, each of which is one message.
const MOST_PAGES: usize = 200;
const MOST_UNCHECKED: usize = 10;
const MAX_CAUSE_BYTES: usize = 200;

/// It changes with anything that a brief would be given.
pub async fn request_hash(bus: &Bus, watch: &Watched) -> Result<String, BusError> {
    let file = companies::file(bus, watch.owner.as_deref(), watch.company()).await?;
    Ok(sha256(serde_json::json!([&watch.request, file.documents]).to_string()))
}

/// With what could not be checked in its outcome, and cut to size.
pub fn noted(mut last: LastCheck) -> LastCheck {
    if last.checked > 0 && !last.unchecked.is_empty() {
        last.outcome += &format!(
            "; could not check {} of {}",
            last.unchecked.len(),
            last.checked + last.unchecked.len()
        );
    }
    last.unchecked.truncate(MOST_UNCHECKED);
    last.unchecked
        .iter_mut()
        .for_each(|it| it.cause.truncate(it.cause.floor_char_boundary(MAX_CAUSE_BYTES)));
    last
}

/// A report or an article does not change once it is out.
fn is_a_page(stored: &StoredSource) -> bool {
    let source = &stored.source;
    source.fetched.is_some_and(|it| !it.snippet)
        && matches!(source.source_type, SourceType::CompanySite | SourceType::Jobs)
        && source.url.as_ref().is_some_and(|it| !it.to_lowercase().ends_with(".pdf"))
}

/// Takes in what a brief has read, but for the `unreadable`. Gives the known pages that it could not check.
pub async fn remember(
    bus: &Bus,
    watch: &Watched,
    (known, unreadable): (Lookout, &[String]),
    (report, now): (&StoredReport, DateTime<Utc>),
) -> Result<Vec<Unchecked>, ClientError> {
    let (store, brief, mut earlier) = (watch.id.uploads_id(), &report.brief, known.pages.clone());
    let (mut pages, mut unchecked) = (Vec::new(), Vec::new());
    let read = report.stored_sources(bus).await?.into_iter().filter(is_a_page);
    for stored in read
        .filter(|it| it.source.url.as_ref().is_none_or(|it| !unreadable.contains(it)))
        .take(MOST_PAGES)
    {
        if !bus.has_blob(&store, &stored.document).await? {
            bus.copy_blob(&brief.run_id, &store, &stored.document.sha256).await?;
        }
        let last = earlier.extract_if(.., |it| it.stored.source.url == stored.source.url).next();
        let (seen, rotating) = last.map(|it| (it.seen, it.rotating)).unwrap_or_default();
        pages.push(KnownPage { stored, seen, rotating, failing_since: None, was_missed: false });
    }
    // Each keeps its last version, so that a change is still found once it is back.
    for page in earlier {
        let is_failing =
            page.failing_since.is_some() || unreadable.iter().any(|it| it == page.address());
        if page
            .failing_since
            .map_or(is_failing || !page.was_missed, |since| now - since < LONGEST_FAILURE)
        {
            let cause =
                if is_failing { "it could not be read" } else { "the brief did not come by it" };
            unchecked
                .push(Unchecked { source: page.address().to_owned(), cause: cause.to_owned() });
            pages.push(KnownPage { was_missed: !is_failing, ..page });
        }
    }
    let is_kept =
        |old: &&KnownPage| pages.iter().any(|it| it.stored.document == old.stored.document);
    let outdated = Vec::from_iter(known.pages.iter().filter(|it| !is_kept(it)));
    let filings = brief.draft.sources.iter().filter(|it| it.source_type.has_issuer());
    let lookout = Lookout {
        request: watch.checking.as_ref().map(|it| it.request.clone()).unwrap_or_default(),
        ours: report.own_names(bus).await?,
        gathered_at: now,
        company: brief.draft.target.name.clone(),
        cik: brief.draft.target.identity.as_ref().and_then(|it| it.cik),
        filings: filings
            .filter_map(|it| it.url.clone())
            .chain(known.filings.into_iter().filter(|it| !it.contains('/')))
            .take(MOST_PAGES)
            .collect(),
        articles: known.articles,
        pages,
    };
    bus.put_library_record(watch.id.as_str(), lookout).await?;
    for page in outdated {
        bus.remove_blob(&store, &page.stored.document.sha256).await?;
    }
    Ok(unchecked)
}
