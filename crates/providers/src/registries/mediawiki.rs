//! The action API that Wikidata and Wikipedia share.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::exchange::{CallFailure, Reply, Request};
use crate::{Caller, Endpoint, ErrorKind, ServiceError};

pub(super) fn request(endpoint: &Endpoint, query: &[(&str, &str)]) -> Request {
    endpoint.get("w/api.php", &[&[("format", "json")], query].concat())
}

/// The API sends its errors as HTTP 200.
pub(super) fn read<T: DeserializeOwned>(reply: &Reply) -> Result<T, CallFailure> {
    #[derive(Deserialize)]
    struct Outcome {
        error: Option<Fault>,
    }
    #[derive(Deserialize)]
    struct Fault {
        code: String,
    }
    match reply.json::<Outcome>()?.error.as_ref().map(|fault| fault.code.as_str()) {
        None | Some("no-such-entity") => reply.json(),
        Some("ratelimited" | "maxlag") => {
            Err(CallFailure::Throttled(reply.wait_hint(), reply.detail()))
        }
        Some(code) if code.starts_with("internal_api_error") => {
            Err(CallFailure::Passing(reply.detail()))
        }
        Some(_) => Err(CallFailure::Final(ErrorKind::Refused, reply.detail())),
    }
}

pub(super) async fn probe(caller: &Caller, endpoint: &Endpoint) -> Result<(), ServiceError> {
    let request = request(endpoint, &[("action", "query"), ("meta", "siteinfo")]);
    caller.send(&request, read::<IgnoredAny>).await.map(drop)
}
