//! Reading the reply of a search or news service, where a refusal must never pass for "no results".

use std::time::Duration;

use chrono::{DateTime, NaiveDate};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use url::Url;

use super::Hit;
use crate::ErrorKind;
use crate::exchange::{CallFailure, Reply, Request};

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_BYTES: u64 = 10 * 1024 * 1024;
const THROTTLE_WORDS: [&str; 9] = [
    "rate limit",
    "ratelimit",
    "too many requests",
    "limit requests",
    "excessive requests",
    "slow down",
    "throttl",
    "retry after",
    "try again later",
];

/// The keys under which these services put an error.
#[derive(Deserialize)]
struct Complaint {
    error: Option<IgnoredAny>,
    detail: Option<IgnoredAny>,
}

/// Another service may answer instead, so one that hangs is given up sooner than usual.
pub(crate) fn bounded(mut request: Request) -> Request {
    (request.timeout, request.patience, request.max_bytes) = (TIMEOUT, TIMEOUT, MAX_BYTES);
    request
}

/// The body as a `T`. Results are optional in every reply, so a complaint would parse as one too.
pub(crate) fn results<T: DeserializeOwned>(reply: &Reply) -> Result<T, CallFailure> {
    reply.success()?;
    let complaint = serde_json::from_slice::<Complaint>(&reply.body).ok();
    let complains = complaint.map(|body| body.error.is_some() || body.detail.is_some());
    if reply.status == 202 || (complains != Some(false) && speaks_of_throttling(&reply.text())) {
        return Err(reply.throttle());
    }
    match complains {
        Some(true) => Err(reply.refusal(ErrorKind::Refused)),
        Some(false) => reply.json(),
        None => Err(reply.refusal(ErrorKind::Malformed)),
    }
}

fn speaks_of_throttling(text: &str) -> bool {
    let words = text.to_lowercase().replace(['_', '-'], " ");
    THROTTLE_WORDS.iter().any(|sign| words.contains(sign))
}

/// A result under any of the services' names for its parts.
#[derive(Deserialize)]
pub(crate) struct Item {
    url: Option<String>,
    title: Option<String>,
    #[serde(alias = "description")]
    content: Option<String>,
    extra_snippets: Option<Vec<String>>,
    #[serde(alias = "page_age", alias = "publishedDate")]
    published_date: Option<String>,
}

/// The items that have a web address.
pub(crate) fn hits(items: Vec<Item>, reply: &Reply) -> Vec<Hit> {
    let hit = |item: Item| {
        let parts = item.content.into_iter().chain(item.extra_snippets.unwrap_or_default());
        Some(Hit {
            url: web_address(&item.url?)?,
            title: item.title.unwrap_or_default(),
            snippet: parts.collect::<Vec<_>>().join("\n"),
            published: item.published_date.as_deref().and_then(day),
            retrieved: reply.at,
        })
    };
    items.into_iter().filter_map(hit).collect()
}

pub(crate) fn web_address(text: &str) -> Option<Url> {
    let mut url = Url::parse(text.trim()).ok()?;
    url.set_fragment(None);
    let is_plain = url.username().is_empty() && url.password().is_none();
    (matches!(url.scheme(), "http" | "https") && is_plain).then_some(url)
}

/// From ISO 8601, with or without a time and zone, or from RFC 2822.
fn day(text: &str) -> Option<NaiveDate> {
    let iso = text.trim().get(..10).and_then(|day| day.parse().ok());
    iso.or_else(|| Some(DateTime::parse_from_rfc2822(text.trim()).ok()?.date_naive()))
}
