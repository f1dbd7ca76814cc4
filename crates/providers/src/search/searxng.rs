use briefwire_protocol::Scope;
use serde::Deserialize;

use super::answer::{self, Item};
use super::{Hit, Listing, PROBE_QUERY, Query};
use crate::exchange::{CallFailure, Reply, Request};
use crate::{Caller, Endpoint, EndpointError, ErrorKind, Service, ServiceError};

/// It tells no total, so a page with fewer results than one engine gives is taken as the last.
const FULL_PAGE: usize = 10;
const JSON_IS_OFF: &str = "HTTP 403: add json to search.formats in its settings.yml";

pub struct Searxng {
    caller: Caller,
    endpoint: Endpoint,
}

#[derive(Deserialize)]
struct Results {
    results: Vec<Item>,
    /// Each is a name and a reason.
    #[serde(default)]
    unresponsive_engines: Vec<Vec<String>>,
}

impl Searxng {
    pub fn new(caller: &Caller) -> Result<Self, EndpointError> {
        Ok(Self { endpoint: caller.endpoint(Service::Searxng)?, caller: caller.clone() })
    }

    pub async fn search(&self, query: Query<'_>) -> Result<Vec<Hit>, ServiceError> {
        let page =
            |page| async move { self.caller.fetch(&self.request(query, page), listing).await };
        query.collect(page).await
    }

    /// Only a search shows that JSON is switched on.
    pub async fn probe(&self) -> Result<(), ServiceError> {
        let query = Query { text: PROBE_QUERY, scope: &Scope::default(), wanted: 1 };
        self.caller.send(&self.request(query, 0), listing).await.map(drop)
    }

    /// Its only window is counted back from now, so none is sent.
    fn request(&self, query: Query, page: usize) -> Request {
        let (text, number) = (query.with_operators(), (page + 1).to_string());
        let parameters = [("q", text.as_str()), ("format", "json"), ("pageno", &number)];
        answer::bounded(self.endpoint.get("search", &parameters))
    }
}

fn listing(reply: &Reply) -> Result<Listing, CallFailure> {
    if reply.status == 403 {
        return Err(CallFailure::Final(ErrorKind::Unauthorised, JSON_IS_OFF.to_owned()));
    }
    let Results { results, unresponsive_engines } = answer::results(reply)?;
    if results.is_empty() && !unresponsive_engines.is_empty() {
        let engines = unresponsive_engines.iter().take(5).map(|engine| engine.join(": "));
        let engines = engines.collect::<Vec<_>>().join(", ");
        return Err(CallFailure::Passing(format!("its engines gave nothing; {engines}")));
    }
    Ok(Listing { has_more: results.len() >= FULL_PAGE, hits: answer::hits(results, reply) })
}
