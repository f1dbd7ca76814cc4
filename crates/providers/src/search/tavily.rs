//! Tavily, which has one page of results. Each search costs a credit.

use briefwire_protocol::Domain;
use chrono::NaiveDate;
use serde::Serialize;

use super::answer::{self, Item};
use super::{Listing, Query};
use crate::exchange::{CallFailure, Reply, Request, part};
use crate::{Endpoint, ErrorKind};

const MAX_RESULTS: usize = 20;
const PLAN_LIMIT: u16 = 432;
const SPENDING_LIMIT: u16 = 433;

#[derive(Serialize)]
struct Search<'a> {
    query: String,
    search_depth: &'static str,
    max_results: usize,
    #[serde(skip_serializing_if = "<[Domain]>::is_empty")]
    include_domains: &'a [Domain],
    #[serde(skip_serializing_if = "<[Domain]>::is_empty")]
    exclude_domains: &'a [Domain],
    #[serde(skip_serializing_if = "Option::is_none")]
    start_date: Option<NaiveDate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end_date: Option<NaiveDate>,
}

pub fn request(endpoint: &Endpoint, query: Query) -> Request {
    let search = Search {
        query: query.short_text(),
        search_depth: "basic",
        max_results: query.wanted.min(MAX_RESULTS),
        include_domains: &query.scope.allow_domains,
        exclude_domains: &query.scope.deny_domains,
        start_date: query.scope.since,
        end_date: query.scope.until,
    };
    answer::bounded(endpoint.post("search", &search).keyed("authorization", "Bearer "))
}

pub fn listing(reply: &Reply) -> Result<Listing, CallFailure> {
    if matches!(reply.status, PLAN_LIMIT | SPENDING_LIMIT) {
        return Err(reply.refusal(ErrorKind::Quota));
    }
    let results: Option<Vec<Item>> = part(&answer::results(reply)?, "/results")?;
    Ok(Listing { hits: answer::hits(results.unwrap_or_default(), reply), has_more: false })
}
