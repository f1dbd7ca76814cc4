//! Fetching pages from any site, safely. Start with [`PageFetcher`].

mod answer;
mod browser;
mod client;
mod feed;
mod guard;
mod robots;
mod settings;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use briefwire_protocol::{Scope, Seen};
pub use browser::BROWSER_VARIABLE;
use chrono::{DateTime, Utc};
pub(crate) use client::{PageClient, Proxies};
pub use feed::FeedItem;
pub(crate) use guard::Guard;
pub use robots::Robots;
pub use settings::{PageProxy, PageSettings, PrivateNetwork};
use tokio::sync::OnceCell;
use url::Url;

use crate::endpoint::Route;
use crate::exchange::{Reply, Request};
use crate::{Caller, EndpointError, ErrorKind, Service, ServiceError, address};

/// One page is worth less waiting than a service's answer.
const PATIENCE: Duration = Duration::from_secs(10);
/// The standard's number, whatever the limit for pages.
const ROBOTS_REDIRECTS: u8 = 5;
const MAX_VALIDATOR_BYTES: usize = 200;

#[derive(Debug, Clone)]
pub struct FetchedPage {
    /// After redirects.
    pub url: Url,
    pub bytes: Vec<u8>,
    pub retrieved: DateTime<Utc>,
}

/// What a request gives that names the version which the asker has.
pub enum Revisit {
    Unchanged,
    Gone,
    /// With what names this version.
    Page(FetchedPage, Seen),
}

/// Fetches pages for one attempt. Each address on the way is checked before it is contacted.
pub struct PageFetcher {
    caller: Caller,
    scope: Scope,
    client: Arc<PageClient>,
    robots: ByUrl<OnceCell<Result<Arc<Robots>, ServiceError>>>,
    /// Two links that lead to one page at once must not fetch it twice.
    turns: ByUrl<tokio::sync::Mutex<()>>,
}

impl PageFetcher {
    pub fn new(caller: &Caller, scope: &Scope) -> Result<Self, EndpointError> {
        caller.may_use(Service::Pages)?;
        Ok(Self {
            caller: caller.clone(),
            scope: scope.clone(),
            client: caller.network.page_client(caller.is_offline())?.into(),
            robots: ByUrl::default(),
            turns: ByUrl::default(),
        })
    }

    /// None if there is no such page. [`ErrorKind::Forbidden`] stands for robots.txt, the run's
    /// scope, a private address, an offline run and LinkedIn.
    pub async fn fetch(&self, url: &Url) -> Result<Option<FetchedPage>, ServiceError> {
        let page = self.follow(url, self.settings().max_bytes, None).await;
        page.map(Revisit::page).map_err(|error| with_remedy(error, "--max-page-bytes"))
    }

    /// A conditional request, which passes by the journal and the cache.
    pub async fn revisit(&self, url: &Url, seen: &Seen) -> Result<Revisit, ServiceError> {
        self.follow(url, self.settings().max_bytes, Some(seen)).await
    }

    /// The same for a report, which may be as large as any document.
    pub async fn fetch_document(
        &self,
        url: &Url,
        max_bytes: u64,
    ) -> Result<Option<FetchedPage>, ServiceError> {
        self.follow(url, max_bytes, None)
            .await
            .map(Revisit::page)
            .map_err(|error| with_remedy(error, "--max-document-bytes"))
    }

    async fn follow(
        &self,
        url: &Url,
        max_bytes: u64,
        seen: Option<&Seen>,
    ) -> Result<Revisit, ServiceError> {
        let max_redirects = self.settings().max_redirects;
        let mut url = bare(url);
        for _ in 0..=max_redirects {
            let robots = self.robots(&url).await?;
            if !robots.allows(&url) {
                let detail = format!("its robots.txt forbids {}", url.path());
                return Err(error(&url, ErrorKind::Forbidden, &detail));
            }
            let reply = self.get(&url, max_bytes, robots.delay(), seen).await?;
            if let Some(next) = redirect(&url, &reply) {
                url = next;
                continue;
            } else if matches!(reply.status, 404 | 410) {
                return Ok(Revisit::Gone);
            } else if reply.status == 304 && seen.is_some() {
                return Ok(Revisit::Unchanged);
            }
            let [etag, modified] = ["etag", "last-modified"].map(|name| {
                reply.header(name).filter(|it| it.len() <= MAX_VALIDATOR_BYTES).map(str::to_owned)
            });
            let retrieved = reply.at;
            let bytes = answer::content(reply, max_bytes)
                .map_err(|(kind, detail)| error(&url, kind, &detail))?;
            return Ok(Revisit::Page(
                FetchedPage { url, bytes, retrieved },
                Seen { etag, modified, links: None },
            ));
        }
        let detail = format!("more than {max_redirects} redirects, the limit of --max-redirects");
        Err(error(&url, ErrorKind::Refused, &detail))
    }

    /// The rules of the site that `url` is on. While they cannot be had, none of its pages may be.
    pub async fn robots(&self, url: &Url) -> Result<Arc<Robots>, ServiceError> {
        self.check(url)?;
        let mut file = bare(url);
        file.set_path("/robots.txt");
        file.set_query(None);
        let known = self.robots.at(&file);
        let fetch = || async { self.fetch_robots(file).await.map(Arc::new) };
        known.get_or_init(fetch).await.clone()
    }

    async fn fetch_robots(&self, mut url: Url) -> Result<Robots, ServiceError> {
        let unread = |error: ServiceError| match error.kind {
            ErrorKind::Store | ErrorKind::Forbidden => error,
            kind => {
                let message = format!("{error}; while its robots.txt is unknown, no page is read");
                ServiceError { kind, message }
            }
        };
        let max_bytes = self.settings().max_bytes.max(robots::MAX_BYTES as u64);
        for _ in 0..=ROBOTS_REDIRECTS {
            let reply = self.get(&url, max_bytes, Duration::ZERO, None).await.map_err(unread)?;
            match redirect(&url, &reply) {
                Some(next) => url = next,
                None if reply.is_success() => {
                    let detail = "its robots.txt has a rule that cannot be applied";
                    return Robots::parse(&reply.body)
                        .ok_or_else(|| error(&url, ErrorKind::Forbidden, detail));
                }
                None => break,
            }
        }
        Ok(Robots::default())
    }

    /// One request, of which no redirect is followed.
    async fn get(
        &self,
        url: &Url,
        max_bytes: u64,
        spacing: Duration,
        seen: Option<&Seen>,
    ) -> Result<Reply, ServiceError> {
        self.check(url)?;
        let mut request =
            Request::get(Service::Pages, Route::Guarded(self.client.clone()), url.clone())
                .header("accept", "text/html,application/xhtml+xml,*/*;q=0.8")
                .header("accept-language", "en,*;q=0.5");
        request.timeout = self.settings().timeout;
        request.max_bytes = max_bytes;
        request.patience = PATIENCE;
        request.spacing = spacing;
        // The cache must not hand out a page that this process's guard would refuse.
        request.partition = format!("pages {:?} {:?} ", self.client.guard, self.settings().proxy);
        if let Some(Seen { etag, modified, .. }) = seen {
            for (name, value) in [("if-none-match", etag), ("if-modified-since", modified)] {
                request = value.iter().fold(request, |request, it| request.header(name, it));
            }
            return self.caller.send(&request, answer::settled).await;
        }
        let turn = self.turns.at(url);
        let _turn = turn.lock().await;
        self.caller.fetch(&request, answer::settled).await
    }

    fn check(&self, url: &Url) -> Result<(), ServiceError> {
        let checked = self.client.guard.check(url, &self.scope, self.caller.is_offline());
        checked.map_err(|reason| error(url, ErrorKind::Forbidden, &reason.0))
    }

    fn settings(&self) -> &PageSettings {
        &self.caller.network.settings.pages
    }
}

impl Revisit {
    fn page(self) -> Option<FetchedPage> {
        if let Self::Page(page, _) = self { Some(page) } else { None }
    }
}

#[derive(Default)]
struct ByUrl<T>(Mutex<BTreeMap<Url, Arc<T>>>);

impl<T: Default> ByUrl<T> {
    fn at(&self, url: &Url) -> Arc<T> {
        let mut values = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        values.entry(url.clone()).or_default().clone()
    }
}

/// Without a fragment, and without a login, which would be sent and then printed in the brief.
fn bare(url: &Url) -> Url {
    let mut url = address::without_login(url);
    url.set_fragment(None);
    url
}

fn redirect(from: &Url, reply: &Reply) -> Option<Url> {
    let location = reply.location.as_deref().filter(|_| (300..400).contains(&reply.status))?;
    from.join(location).ok().as_ref().map(bare)
}

fn error(url: &Url, kind: ErrorKind, detail: &str) -> ServiceError {
    let host = if url.has_host() { address::host(url) } else { "the address" };
    ServiceError::new(kind, Service::Pages, host, detail)
}

fn with_remedy(error: ServiceError, size_flag: &str) -> ServiceError {
    let flag = match error.kind {
        ErrorKind::TooLarge => size_flag,
        ErrorKind::TimedOut => "--max-page-seconds",
        _ => return error,
    };
    ServiceError { message: format!("{error}; raise {flag}"), ..error }
}

#[cfg(test)]
mod tests;
