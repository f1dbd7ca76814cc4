//! Brave Search.

use std::time::Duration;

use briefwire_protocol::Scope;

use super::answer::{self, Item};
use super::{Listing, Query};
use crate::exchange::{CallFailure, Reply, Request, part};
use crate::{Endpoint, ErrorKind};

const MAX_RESULTS: usize = 20;
/// Brave wants both ends of a window. Today's date would make each day's request a new one.
const FIRST_DAY: &str = "1990-01-01";
const LAST_DAY: &str = "2099-12-31";

pub fn request(endpoint: &Endpoint, query: Query, page: usize) -> Request {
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
    let request = endpoint.get("res/v1/web/search", &parameters);
    answer::bounded(request.header("accept", "application/json")).keyed("x-subscription-token", "")
}

fn window(scope: &Scope) -> Option<String> {
    scope.since.or(scope.until)?;
    let since = scope.since.map_or(FIRST_DAY.to_owned(), |day| day.to_string());
    let until = scope.until.map_or(LAST_DAY.to_owned(), |day| day.to_string());
    Some(format!("{since}to{until}"))
}

pub fn listing(reply: &Reply) -> Result<Listing, CallFailure> {
    if reply.status == 429 {
        return Err(limited(reply));
    } else if !reply.is_success() && reply.text().contains("SUBSCRIPTION_TOKEN_INVALID") {
        return Err(reply.refusal(ErrorKind::Unauthorised));
    }
    let json = answer::results(reply)?;
    let items: Option<Vec<Item>> = part(&json, "/web/results")?;
    let has_more = json["query"]["more_results_available"] == true;
    Ok(Listing { hits: answer::hits(items.unwrap_or_default(), reply), has_more })
}

/// Each rate header has a value for the second and one for the month, where a limit of 0 is none.
fn limited(reply: &Reply) -> CallFailure {
    let value =
        |name: &str, at: usize| reply.header(name)?.split(',').nth(at)?.trim().parse::<u64>().ok();
    let has_monthly_limit = value("x-ratelimit-limit", 1).is_some_and(|limit| limit > 0);
    if (has_monthly_limit && value("x-ratelimit-remaining", 1) == Some(0))
        || reply.text().contains("QUOTA_LIMITED")
    {
        return reply.refusal(ErrorKind::Quota);
    }
    let reset = value("x-ratelimit-reset", 0).map(Duration::from_secs);
    CallFailure::Throttled(reply.wait_hint().or(reset), reply.detail())
}
