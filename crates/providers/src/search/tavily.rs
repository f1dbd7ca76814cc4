use briefwire_protocol::{Domain, Scope};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::answer::{self, Item};
use super::{Hit, Listing, PROBE_QUERY, Query};
use crate::exchange::{CallFailure, Reply, Request};
use crate::{Caller, Endpoint, EndpointError, ErrorKind, Service, ServiceError};

const MAX_RESULTS: usize = 20;
const PLAN_LIMIT: u16 = 432;
const SPENDING_LIMIT: u16 = 433;

pub struct Tavily {
    caller: Caller,
    endpoint: Endpoint,
}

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

#[derive(Deserialize)]
struct Results {
    results: Option<Vec<Item>>,
}

impl Tavily {
    pub fn new(caller: &Caller) -> Result<Self, EndpointError> {
        Ok(Self { endpoint: caller.endpoint(Service::Tavily)?, caller: caller.clone() })
    }

    pub async fn search(&self, query: Query<'_>) -> Result<Vec<Hit>, ServiceError> {
        let request = self.request(query);
        query.collect(|_| self.caller.fetch(&request, listing)).await
    }

    /// It costs one credit.
    pub async fn probe(&self) -> Result<(), ServiceError> {
        let query = Query { text: PROBE_QUERY, scope: &Scope::default(), wanted: 1 };
        self.caller.send(&self.request(query), listing).await.map(drop)
    }

    fn request(&self, query: Query) -> Request {
        let search = Search {
            query: query.short_text(),
            search_depth: "basic",
            max_results: query.wanted.min(MAX_RESULTS),
            include_domains: &query.scope.allow_domains,
            exclude_domains: &query.scope.deny_domains,
            start_date: query.scope.since,
            end_date: query.scope.until,
        };
        answer::bounded(self.endpoint.post("search", &search).keyed("authorization", "Bearer "))
    }
}

fn listing(reply: &Reply) -> Result<Listing, CallFailure> {
    if matches!(reply.status, PLAN_LIMIT | SPENDING_LIMIT) {
        return Err(CallFailure::Final(ErrorKind::Quota, reply.detail()));
    }
    let Results { results } = answer::results(reply)?;
    Ok(Listing { hits: answer::hits(results.unwrap_or_default(), reply), has_more: false })
}
