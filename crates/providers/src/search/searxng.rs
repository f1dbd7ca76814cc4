//! A SearXNG instance.

use serde::Deserialize;

use super::answer::{self, Item};
use super::{Listing, Query};
use crate::exchange::{CallFailure, Reply, Request};
use crate::{Endpoint, ErrorKind};

/// It tells no total, so a page with fewer results than one engine gives is taken as the last.
const FULL_PAGE: usize = 10;
const JSON_IS_OFF: &str = "HTTP 403: add json to search.formats in its settings.yml";

#[derive(Deserialize)]
struct Results {
    results: Vec<Item>,
    /// Each is a name and a reason.
    #[serde(default)]
    unresponsive_engines: Vec<Vec<String>>,
}

/// Its only window is counted back from now, so none is sent.
pub fn request(endpoint: &Endpoint, query: Query, page: usize) -> Request {
    let (text, number) = (query.with_operators(), (page + 1).to_string());
    let parameters = [("q", text.as_str()), ("format", "json"), ("pageno", &number)];
    answer::bounded(endpoint.get("search", &parameters))
}

pub fn listing(reply: &Reply) -> Result<Listing, CallFailure> {
    if reply.status == 403 {
        return Err(CallFailure::Final(ErrorKind::Unauthorised, JSON_IS_OFF.to_owned()));
    }
    let Results { results, unresponsive_engines } = answer::results(reply)?;
    if results.is_empty() && !unresponsive_engines.is_empty() {
        let engines = unresponsive_engines.iter().take(5).map(|engine| engine.join(": "));
        let engines = engines.collect::<Vec<_>>().join(", ");
        return Err(CallFailure::Transient(format!("its engines gave nothing; {engines}")));
    }
    Ok(Listing { has_more: results.len() >= FULL_PAGE, hits: answer::hits(results, reply) })
}
