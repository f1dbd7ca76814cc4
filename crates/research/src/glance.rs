//! Whether anything that a watch knows has changed. It makes conditional requests, writes no brief and
//! stores nothing.

mod history;

use std::collections::BTreeSet;
use std::time::Duration;

use briefwire_bus::Bus;
use briefwire_changes::{Earlier, in_version, unsteady_places};
use briefwire_domain::{Limits, sha256};
use briefwire_evidence::Entry;
use briefwire_protocol::{
    Agent, Glance, Glanced, KnownPage, Lookout, RESEARCHER, RunId, Scope, Seen, Tool, Unchecked,
};
use briefwire_providers::Caller;
use briefwire_providers::jobs::{Board, JobBoards};
use briefwire_providers::news::Gdelt;
use briefwire_providers::registries::sec::Sec;
use briefwire_providers::search::Query;
use briefwire_providers::web::{PageFetcher, Revisit};
use briefwire_runtime::{Worker, blocking};
use chrono::Utc;
use tokio::time::{Instant, timeout_at};
use url::Url;

use crate::registries::filings;
use crate::site::boards;
use crate::site::visit::{Visit, take_in};

/// What is left of the time is for the reply.
const MARGIN: Duration = Duration::from_secs(20);
/// The news service has a slow rate, which all companies share.
const TIME_FOR_NEWS: Duration = Duration::from_secs(20);
const MOST_ARTICLES: usize = 75;
const MOST_ROTATING: usize = 20;
const UNREADABLE: &str = "it showed a notice or a nearly empty page";

/// Whether it has changed, or why that is not known.
type Finding = Result<bool, String>;

struct Look<'a> {
    bus: &'a Bus,
    caller: Caller,
    scope: &'a Scope,
    limits: Limits,
    /// What its documents are stored under.
    store: RunId,
    company: String,
    ours: Vec<String>,
}

fn text(error: impl ToString) -> String {
    error.to_string()
}

pub async fn glance(worker: &Worker, asked: Glance) -> Glanced {
    let Glance { watch, scope, offline, mut lookout, wants_history } = asked;
    let agent =
        Agent { tools: &[Tool::Site, Tool::JobBoards, Tool::Registries, Tool::News], ..RESEARCHER };
    let (caller, limits) =
        (worker.passing_caller(&agent, offline), worker.settings.limits.limits());
    let look = Look {
        bus: &worker.bus,
        caller,
        scope: &scope,
        limits,
        store: watch.uploads_id(),
        company: lookout.company.clone(),
        ours: lookout.ours.clone(),
    };
    let (end, mut findings) = (Instant::now() + Bus::GLANCE_TIME - MARGIN, Vec::new());
    let late = |_| "there was no time left for it".to_owned();
    let filings =
        timeout_at(end, look.filings(&mut lookout)).await.unwrap_or_else(|it| Some(Err(late(it))));
    findings.extend(filings.map(|it| ("SEC filings".to_owned(), it)));
    let news =
        timeout_at(end.min(Instant::now() + TIME_FOR_NEWS), look.news(&mut lookout.articles)).await;
    findings
        .extend(news.unwrap_or_else(|it| Some(Err(late(it)))).map(|it| ("News".to_owned(), it)));
    let fetcher = PageFetcher::new(&look.caller, &scope).map_err(text);
    for page in &mut lookout.pages {
        let finding =
            timeout_at(end, look.page(fetcher.as_ref(), page)).await.map_err(late).flatten();
        page.failing_since = finding.is_err().then(|| page.failing_since.unwrap_or_else(Utc::now));
        findings.push((page.address().to_owned(), finding));
    }
    let archive = match wants_history {
        true => timeout_at(end, history::read(&look, &lookout.pages)).await.ok().flatten(),
        false => None,
    };
    let (has_news, checked) = (
        findings.iter().any(|it| it.1 == Ok(true)),
        findings.iter().filter(|it| it.1.is_ok()).count(),
    );
    let unchecked = findings
        .into_iter()
        .filter_map(|(source, it)| Some(Unchecked { source, cause: it.err()? }));
    Glanced { lookout, has_news, checked, unchecked: unchecked.collect(), archive }
}

fn short_hash(text: impl AsRef<[u8]>) -> String {
    sha256(text)[..12].to_owned()
}

impl Look<'_> {
    /// None if there is nothing to ask.
    async fn filings(&self, known: &mut Lookout) -> Option<Finding> {
        let (cik, sec) = known.cik.zip(Sec::new(&self.caller).ok())?;
        let listed = match sec.submissions(cik).await {
            Ok(listed) => listed?.filings,
            Err(error) => return Some(Err(text(error))),
        };
        // Its days are New York's.
        let since = known.gathered_at.date_naive().pred_opt()?;
        let recent = filings::select(&listed).0.into_iter().filter(|it| it.filed >= since);
        let mut new = Vec::from_iter(recent.map(|it| it.accession.replace('-', "")));
        new.retain(|accession| !known.filings.iter().any(|it| it.contains(accession)));
        // One that no brief can read must not count as new each time.
        known.filings.splice(..0, new.clone());
        Some(Ok(!new.is_empty()))
    }

    async fn news(&self, seen: &mut Vec<String>) -> Option<Finding> {
        let query = Query { text: &self.company, scope: self.scope, wanted: MOST_ARTICLES };
        Some(Gdelt::new(&self.caller).ok()?.articles(query).await.map_err(text).map(|hits| {
            let about_it = hits
                .iter()
                .filter(|it| it.title.to_lowercase().contains(&self.company.to_lowercase()));
            let new = Vec::from_iter(
                about_it.map(|it| short_hash(it.url.as_str())).filter(|it| !seen.contains(it)),
            );
            *seen = Vec::from_iter(new.iter().chain(&*seen).take(2 * MOST_ARTICLES).cloned());
            !new.is_empty()
        }))
    }

    async fn earlier(&self, known: &KnownPage) -> Result<Earlier, String> {
        let document =
            self.bus.get_json(&self.store, &known.stored.document).await.map_err(text)?;
        Ok(Earlier {
            entry: Entry { source: known.stored.source.clone(), document },
            rotating: known.rotating.clone(),
        })
    }

    async fn differs(&self, known: &KnownPage, mut entry: Entry) -> Finding {
        if entry.source.sha256 == known.stored.source.sha256 {
            return Ok(false);
        }
        // Without its last version, a brief must give it a new one.
        let Ok(earlier) = self.earlier(known).await else { return Ok(true) };
        entry.source.source_type = earlier.entry.source.source_type;
        let ours = self.ours.clone();
        let changes =
            blocking(move || in_version("", &earlier, &entry, &ours)).await.map_err(text)?;
        Ok(!changes.ok_or(UNREADABLE)?.is_empty())
    }

    async fn board(&self, board: &Board, known: &KnownPage) -> Finding {
        let listing = JobBoards::new(&self.caller, board.vendor)
            .map_err(text)?
            .listing(&board.name)
            .await
            .map_err(text)?;
        let listing = listing.filter(|it| !it.openings.is_empty()).ok_or("it lists no role")?;
        let source = boards::raw_source(board, &self.company, &listing);
        self.differs(known, source.read_within(self.limits).await.map_err(text)??).await
    }

    /// None if it is as it was. The version's name comes with it.
    async fn visit(
        &self,
        pages: &PageFetcher,
        known: &KnownPage,
        seen: &Seen,
    ) -> Result<(Option<Visit>, Seen), String> {
        const GONE: &str = "it is no longer there";
        match pages
            .revisit(&Url::parse(known.address()).map_err(text)?, seen)
            .await
            .map_err(text)?
        {
            Revisit::Unchanged => Ok((None, seen.clone())),
            Revisit::Gone => Err(GONE.to_owned()),
            Revisit::Page(page, version) => {
                let (links, bytes) =
                    (Some(site_links(&page.url, &page.bytes)), sha256(&page.bytes));
                if bytes == known.stored.source.original_sha256 {
                    return Ok((None, Seen { links, ..version }));
                }
                let visit = take_in(pages, page, self.limits).await.map_err(text)?.ok_or(GONE)?;
                // A shell stays the same, whatever its scripts fill it with.
                let is_a_shell =
                    visit.entry.as_ref().is_ok_and(|it| it.source.original_sha256 != bytes);
                Ok((
                    Some(visit),
                    Seen { links, ..if is_a_shell { Seen::default() } else { version } },
                ))
            }
        }
    }

    async fn page(&self, pages: Result<&PageFetcher, &String>, known: &mut KnownPage) -> Finding {
        if let Some(board) = Board::named_in(known.address()).first() {
            return self.board(board, known).await;
        }
        let pages = pages?;
        let (visit, seen) = self.visit(pages, known, &known.seen).await?;
        let entry = visit.map(|it| it.entry.map_err(|_| UNREADABLE)).transpose()?;
        let mut differs = false;
        if let Some(entry) = entry
            && self.differs(known, entry.clone()).await?
        {
            // What is new again a moment later takes turns. The known version may only be a stale copy.
            if let Ok((Some(Visit { entry: Ok(again), .. }), _)) =
                self.visit(pages, known, &Seen::default()).await
                && self.differs(known, again.clone()).await == Ok(true)
            {
                let first = entry.clone();
                let places =
                    blocking(move || unsteady_places(&first, &again)).await.map_err(text)?;
                let places = BTreeSet::from_iter(known.rotating.drain(..).chain(places));
                known.rotating = places.into_iter().take(MOST_ROTATING).collect();
            }
            differs = self.differs(known, entry).await?;
        }
        let has_new_links = known.seen.links.is_some() && known.seen.links != seen.links;
        // Until a brief has read this version, the next glance must not take it for the known one.
        known.seen = if differs { Seen { links: seen.links, ..Seen::default() } } else { seen };
        Ok(differs || has_new_links)
    }
}

/// A new page of a site shows as a new link. Those deep in it are articles, which come and go.
fn site_links(url: &Url, bytes: &[u8]) -> String {
    let links = crate::site::outline::PageLinks::of(url, bytes).links;
    let own = links
        .iter()
        .filter(|it| it.0.host() == url.host())
        .map(|it| it.0.path().trim_end_matches('/'));
    short_hash(
        Vec::from_iter(BTreeSet::from_iter(own.filter(|it| it.matches('/').count() == 1))).concat(),
    )
}
