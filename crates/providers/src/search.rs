//! Web search services. Start with [`WebSearch`], which is any one of them.

pub(crate) mod answer;
mod brave;
mod searxng;
mod tavily;

pub use brave::Brave;
use briefwire_protocol::{Domain, Scope};
use chrono::{DateTime, NaiveDate, Utc};
pub use searxng::Searxng;
pub use tavily::Tavily;
use url::Url;

use crate::{Caller, EndpointError, ErrorKind, Service, ServiceError};

/// Brave's limits, which suit the engines behind SearXNG too.
const MAX_QUERY_CHARS: usize = 400;
const MAX_QUERY_WORDS: usize = 50;
const MAX_PAGES: usize = 4;
/// What a probe searches for, where a service has no cheaper route.
const PROBE_QUERY: &str = "company news";

/// Nothing in a request depends on the clock, so that the journal and the cache know it again.
#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    pub text: &'a str,
    pub scope: &'a Scope,
    /// The most results to give.
    pub wanted: usize,
}

/// One result, within the query's scope.
#[derive(Debug, Clone, PartialEq)]
pub struct Hit {
    pub url: Url,
    /// This and the snippet may hold HTML.
    pub title: String,
    pub snippet: String,
    pub published: Option<NaiveDate>,
    /// When the service answered.
    pub retrieved: DateTime<Utc>,
}

pub enum WebSearch {
    Tavily(Tavily),
    Brave(Brave),
    Searxng(Searxng),
}

impl WebSearch {
    /// Each service, in the order in which they are asked.
    pub fn all(caller: &Caller) -> [(Service, Result<Self, EndpointError>); 3] {
        [
            (Service::Tavily, Tavily::new(caller).map(Self::Tavily)),
            (Service::Brave, Brave::new(caller).map(Self::Brave)),
            (Service::Searxng, Searxng::new(caller).map(Self::Searxng)),
        ]
    }

    pub async fn search(&self, query: Query<'_>) -> Result<Vec<Hit>, ServiceError> {
        match self {
            Self::Tavily(client) => client.search(query).await,
            Self::Brave(client) => client.search(query).await,
            Self::Searxng(client) => client.search(query).await,
        }
    }

    pub async fn probe(&self) -> Result<(), ServiceError> {
        match self {
            Self::Tavily(client) => client.probe().await,
            Self::Brave(client) => client.probe().await,
            Self::Searxng(client) => client.probe().await,
        }
    }
}

/// One page of results, before the scope is applied.
pub(crate) struct Listing {
    pub hits: Vec<Hit>,
    pub has_more: bool,
}

impl Query<'_> {
    /// Reads pages, counted from 0, until enough results are within the scope. Services return
    /// results outside the domains and days that they were given, so it is applied here too.
    pub(crate) async fn collect<F>(
        &self,
        page: impl Fn(usize) -> F,
    ) -> Result<Vec<Hit>, ServiceError>
    where
        F: Future<Output = Result<Listing, ServiceError>>,
    {
        let (mut hits, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
        for number in 0..MAX_PAGES {
            let listing = match page(number).await {
                Err(error) if !hits.is_empty() && error.kind != ErrorKind::Store => break,
                listing => listing?,
            };
            let before = seen.len();
            let new = listing.hits.into_iter().filter(|hit| seen.insert(hit.url.clone()));
            hits.extend(new.filter(|hit| self.admits(hit)));
            if !listing.has_more || seen.len() == before || hits.len() >= self.wanted {
                break;
            }
        }
        hits.truncate(self.wanted);
        Ok(hits)
    }

    fn admits(&self, hit: &Hit) -> bool {
        hit.url.host_str().is_some_and(|host| self.scope.allows_host(host))
            && self.scope.allows_date(hit.published)
    }

    fn short_text(&self) -> String {
        let words: Vec<&str> = self.text.split_whitespace().take(MAX_QUERY_WORDS).collect();
        words.join(" ").chars().take(MAX_QUERY_CHARS).collect()
    }

    /// The text with the domain lists as `site:` operators, each list only if all of it fits.
    fn with_operators(&self) -> String {
        let list = |domains: &[Domain], operator: &str, between: &str| {
            let terms = domains.iter().map(|domain| format!("{operator}{}", domain.as_str()));
            terms.collect::<Vec<_>>().join(between)
        };
        let allowed = list(&self.scope.allow_domains, "site:", " OR ");
        let denied = list(&self.scope.deny_domains, "-site:", " ");
        [allowed, denied].into_iter().fold(self.short_text(), |text, operators| {
            let longer = format!("{text} {operators}").trim_end().to_owned();
            let fits = longer.chars().count() <= MAX_QUERY_CHARS
                && longer.split(' ').count() <= MAX_QUERY_WORDS;
            if fits { longer } else { text }
        })
    }
}

#[cfg(test)]
mod tests;
