//! Reads the site in rounds, from its home page, and says what it could not read.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::time::Duration;

use briefwire_domain::SourceType;
use briefwire_evidence::Entry;
use briefwire_gather::{Harvest, Material, parallel_readers};
use briefwire_protocol::Tool;
use briefwire_providers::jobs::Board;
use briefwire_providers::web::{Page, Pages};
use briefwire_providers::{ErrorKind, ServiceError};
use briefwire_runtime::{Task, TaskError, blocking};
use futures::{StreamExt, stream};
use regex::Regex;
use url::Url;

use super::bounds::{Bounds, host, start};
use super::frontier::Frontier;
use super::kind::Kind;
use super::outline::Outline;
use super::{pattern, series, sitemap};

/// What a Crawl-delay may cost in all. A site that asks for long pauses has fewer pages read.
const TIME_FOR_DELAYS: Duration = Duration::from_secs(100);
/// A site that fails so often would hold up the run for nothing.
const MAX_FAILURES: usize = 4;

static NOT_FOUND: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)(?:^|[|–—:-] )(?:(?:error )?404\b|(?:page )?not found\b)"));

/// A page that answered, and its text or why it has none.
struct Visit {
    url: Url,
    outline: Outline,
    entry: Result<Entry, String>,
}

struct Crawl<'a> {
    task: &'a Task,
    harvest: &'a mut Harvest,
    frontier: Frontier,
    boards: BTreeSet<Board>,
    /// Kinds whose absence a gap already explains.
    explained: BTreeSet<Kind>,
    failures: usize,
}

/// Gives the job boards that the home and careers pages name.
pub async fn crawl(
    task: &Task,
    pages: &Pages,
    website: &Url,
    harvest: &mut Harvest,
) -> Result<BTreeSet<Board>, TaskError> {
    let Some(home) = home(task, pages, website, harvest).await? else { return Ok(BTreeSet::new()) };
    let robots = pages.robots(&home.url).await?;
    let affordable = TIME_FOR_DELAYS.as_millis() / robots.delay().as_millis().max(1);
    let budget = task.source_settings().max_site_pages.min(affordable as usize).saturating_sub(1);
    let listed = sitemap::addresses(pages, &home.url, robots.sitemaps(), harvest).await?;
    let mut frontier = Frontier::new(Bounds::new(website, &home.url), budget);
    let frontier = blocking(move || {
        listed.into_iter().for_each(|url| frontier.offer(url, None));
        frontier
    })
    .await?;

    let (boards, explained) = Default::default();
    let mut crawl = Crawl { task, harvest, frontier, boards, explained, failures: 0 };
    crawl.take(None, home);
    while crawl.failures < MAX_FAILURES {
        let round = crawl.frontier.next_round();
        if round.is_empty() {
            break;
        }
        let mut visits = stream::iter(round)
            .map(|(kind, url)| async move { (kind, visit(task, pages, &url).await, url) })
            .buffered(parallel_readers() * 2);
        while let Some((kind, outcome, url)) = visits.next().await {
            let was_read = crawl.settle(kind, &url, outcome?)?;
            crawl.frontier.count(kind, was_read);
        }
        task.progress(format!("read {} pages of {}", crawl.harvest.entries.len(), host(website)))
            .await;
    }
    crawl.state_what_is_missing(host(website));
    Ok(crawl.boards)
}

async fn home(
    task: &Task,
    pages: &Pages,
    website: &Url,
    harvest: &mut Harvest,
) -> Result<Option<Visit>, TaskError> {
    let website = &start(website);
    let outcome = visit(task, pages, website).await?;
    if outcome.as_ref().is_err_and(|error| error.kind != ErrorKind::Forbidden) {
        harvest.down.push(Tool::Site);
    }
    let Some(found) = harvest.answer("The company's website", outcome)? else { return Ok(None) };
    let Some(home) = found else {
        let (host, path) = (host(website), website.path());
        harvest
            .note(format!("The company's website has no page at {host}{path}; check its address"));
        return Ok(None);
    };
    let Some(instead) = &home.outline.instead else { return Ok(Some(home)) };
    let other = visit(task, pages, instead).await?;
    Ok(harvest.answer(instead.as_str(), other)?.flatten().or(Some(home)))
}

/// The outer error is the worker's own trouble.
async fn visit(
    task: &Task,
    pages: &Pages,
    url: &Url,
) -> Result<Result<Option<Visit>, ServiceError>, TaskError> {
    let page: Page = match pages.fetch(url).await {
        Ok(Some(page)) => page,
        other => return Ok(other.map(|_| None)),
    };
    let (outline, page) = blocking(move || (Outline::of(&page.url, &page.bytes), page)).await?;
    let url = page.url.clone();
    let material =
        Material { source_type: Some(SourceType::CompanySite), ..Material::of_page(page) };
    let entry = material.read(task).await?;
    // Many servers send their "not found" page as a success.
    let is_absent = entry.as_ref().is_ok_and(|entry| NOT_FOUND.is_match(&entry.source.title));
    Ok(Ok((!is_absent).then_some(Visit { url, outline, entry })))
}

impl Crawl<'_> {
    /// Whether the page became a source.
    fn settle(
        &mut self,
        kind: Kind,
        url: &Url,
        outcome: Result<Option<Visit>, ServiceError>,
    ) -> Result<bool, TaskError> {
        use ErrorKind::{Throttled, TimedOut, Unavailable};
        if let Err(error) = &outcome {
            self.explained.insert(kind);
            self.failures += usize::from(matches!(error.kind, Throttled | TimedOut | Unavailable));
        }
        let visit = self.harvest.answer(url.as_str(), outcome)?.flatten();
        Ok(visit.is_some_and(|visit| self.take(Some(kind), visit)))
    }

    /// Follows the page's links, and tells whether it became a source. The home page has no kind.
    fn take(&mut self, kind: Option<Kind>, Visit { url, outline, entry }: Visit) -> bool {
        if kind.is_none_or(|kind| kind == Kind::Careers) {
            self.boards.extend(outline.boards);
        }
        if self.frontier.bounds.locate(&url).is_none() {
            return false;
        }
        self.frontier.strike(&url);
        for (link, text) in outline.links {
            self.frontier.offer(link, Some(&text));
        }
        let scope = &self.task.assignment.binding.scope;
        let reason = match entry {
            Ok(mut entry) if scope.allows_date(entry.source.published) => {
                // What it offers its staff must not be read as what it offers its customers.
                if kind == Some(Kind::Careers) {
                    entry.source.source_type = SourceType::Jobs;
                }
                let before = self.harvest.entries.len();
                self.harvest.push(entry);
                return self.harvest.entries.len() > before;
            }
            Ok(_) => "was left out, as its date is outside --since and --until".to_owned(),
            Err(cause) => format!("could not be read: {cause}"),
        };
        self.harvest.note(format!("{url} {reason}"));
        self.explained.extend(kind);
        false
    }

    fn state_what_is_missing(&mut self, site: &str) {
        if !self.boards.is_empty() {
            self.explained.insert(Kind::Careers);
        }
        let missing = Kind::ALL.into_iter().filter(|kind| !self.frontier.has_read(*kind));
        let (unread, absent): (Vec<_>, Vec<_>) = missing
            .filter(|kind| !self.explained.contains(kind))
            .partition(|kind| self.frontier.has_waiting(*kind));
        let cause = if self.failures < MAX_FAILURES {
            "--max-site-pages or its Crawl-delay allowed no more"
        } else {
            self.harvest.down.push(Tool::Site);
            "it failed too often"
        };
        if let Some(kinds) = either(&unread) {
            self.harvest.note(format!("No {kinds} page of {site} was read, as {cause}"));
        }
        if let Some(kinds) = either(&absent) {
            self.harvest.note(format!("No {kinds} page was found on {site}"));
        }
    }
}

/// "pricing, team or investor".
fn either(kinds: &[Kind]) -> Option<String> {
    let labels: Vec<&str> = kinds.iter().filter_map(|kind| kind.label()).collect();
    series(&labels, "or")
}
