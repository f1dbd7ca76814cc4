//! The action API that Wikidata and Wikipedia share.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::exchange::{CallFailure, Reply, Request};
use crate::{Caller, Endpoint, ErrorKind, ServiceError};

pub(super) fn request(endpoint: &Endpoint, query: &[(&str, &str)]) -> Request {
    endpoint.get("w/api.php", &[&[("format", "json")], query].concat())
}

/// The API sends its errors as HTTP 200.
pub(super) fn read<T: DeserializeOwned>(reply: &Reply) -> Result<T, CallFailure> {
    match reply.json::<Value>()?["error"]["code"].as_str() {
        None | Some("no-such-entity") => reply.json(),
        Some("ratelimited" | "maxlag") => Err(reply.throttle()),
        Some(code) if code.starts_with("internal_api_error") => {
            Err(CallFailure::Transient(reply.detail()))
        }
        Some(_) => Err(reply.refusal(ErrorKind::Refused)),
    }
}

pub(super) async fn probe(caller: &Caller, endpoint: &Endpoint) -> Result<(), ServiceError> {
    let request = request(endpoint, &[("action", "query"), ("meta", "siteinfo")]);
    caller.send(&request, read::<IgnoredAny>).await.map(drop)
}
