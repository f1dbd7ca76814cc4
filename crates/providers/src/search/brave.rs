use std::time::Duration;

use briefwire_protocol::Scope;
use serde::Deserialize;

use super::answer::{self, Item};
use super::{Hit, Listing, PROBE_QUERY, Query};
use crate::exchange::{CallFailure, Reply, Request};
use crate::{Caller, Endpoint, EndpointError, ErrorKind, Service, ServiceError};

const MAX_RESULTS: usize = 20;
/// Brave wants both ends of a window. Today's date would make each day's request a new one.
const FIRST_DAY: &str = "1990-01-01";
const LAST_DAY: &str = "2099-12-31";

pub struct Brave {
    caller: Caller,
    endpoint: Endpoint,
}

#[derive(Deserialize)]
struct Results {
    web: Option<Web>,
    query: Option<Progress>,
}

#[derive(Deserialize)]
struct Web {
    #[serde(default)]
    results: Vec<Item>,
}

#[derive(Deserialize)]
struct Progress {
    #[serde(default)]
    more_results_available: bool,
}

impl Brave {
    pub fn new(caller: &Caller) -> Result<Self, EndpointError> {
        Ok(Self { endpoint: caller.endpoint(Service::Brave)?, caller: caller.clone() })
    }

    pub async fn search(&self, query: Query<'_>) -> Result<Vec<Hit>, ServiceError> {
        let page =
            |page| async move { self.caller.fetch(&self.request(query, page), listing).await };
        query.collect(page).await
    }

    /// It counts as one search.
    pub async fn probe(&self) -> Result<(), ServiceError> {
        let query = Query { text: PROBE_QUERY, scope: &Scope::default(), wanted: 1 };
        self.caller.send(&self.request(query, 0), listing).await.map(drop)
    }

    fn request(&self, query: Query, page: usize) -> Request {
        let (text, offset) = (query.with_operators(), page.to_string());
        let (count, window) = (query.wanted.clamp(1, MAX_RESULTS).to_string(), window(query.scope));
        let mut parameters = vec![
            ("q", text.as_str()),
            ("count", &count),
            ("offset", &offset),
            ("text_decorations", "false"),
            ("spellcheck", "false"),
        ];
        parameters.extend(window.as_deref().map(|window| ("freshness", window)));
        let request = self.endpoint.get("res/v1/web/search", &parameters);
        answer::bounded(request.header("accept", "application/json"))
            .keyed("x-subscription-token", "")
    }
}

fn window(scope: &Scope) -> Option<String> {
    scope.since.or(scope.until)?;
    let since = scope.since.map_or(FIRST_DAY.to_owned(), |day| day.to_string());
    let until = scope.until.map_or(LAST_DAY.to_owned(), |day| day.to_string());
    Some(format!("{since}to{until}"))
}

fn listing(reply: &Reply) -> Result<Listing, CallFailure> {
    if reply.status == 429 {
        return Err(limited(reply));
    } else if !reply.is_success() && reply.text().contains("SUBSCRIPTION_TOKEN_INVALID") {
        return Err(CallFailure::Final(ErrorKind::Unauthorised, reply.detail()));
    }
    let Results { web, query } = answer::results(reply)?;
    Ok(Listing {
        hits: answer::hits(web.map(|web| web.results).unwrap_or_default(), reply),
        has_more: query.is_some_and(|query| query.more_results_available),
    })
}

/// Each rate header has a value for the second and one for the month, where a limit of 0 is none.
fn limited(reply: &Reply) -> CallFailure {
    let value = |name: &str, at: usize| {
        reply.headers.get(name)?.to_str().ok()?.split(',').nth(at)?.trim().parse::<u64>().ok()
    };
    let has_monthly_limit = value("x-ratelimit-limit", 1).is_some_and(|limit| limit > 0);
    if (has_monthly_limit && value("x-ratelimit-remaining", 1) == Some(0))
        || reply.text().contains("QUOTA_LIMITED")
    {
        return CallFailure::Final(ErrorKind::Quota, reply.detail());
    }
    let reset = value("x-ratelimit-reset", 0).map(Duration::from_secs);
    CallFailure::Throttled(reply.wait_hint().or(reset), reply.detail())
}
