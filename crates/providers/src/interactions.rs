//! Gemini's research agents, by the Interactions API. A start costs dollars and cannot be looked up
//! without its id, so one of unknown outcome is never repeated. It polls, as streams drop.

mod report;
#[cfg(test)]
mod tests;

use briefwire_domain::sha256;
pub use report::{Report, Segment, Standing};
use serde::Deserialize;
use serde_json::json;

use crate::exchange::{CallFailure, Reply, Request};
use crate::{Caller, Endpoint, EndpointError, ErrorKind, Service, ServiceError};

const REVISION: &str = "2026-05-20";
/// The outcome of a start that surely had no effect. No id is empty.
const REFUSED: &[u8] = b"";

#[derive(Clone)]
pub struct Interactions {
    caller: Caller,
    endpoint: Endpoint,
}

#[derive(Deserialize)]
struct Started {
    id: String,
}

impl Interactions {
    pub fn new(caller: &Caller) -> Result<Self, EndpointError> {
        Ok(Self { caller: caller.clone(), endpoint: caller.endpoint(Service::Gemini)? })
    }

    /// The id of the task's research, from the journal if it has been started before.
    /// [`ErrorKind::Unknown`] if a start may have taken effect and its id was not stored.
    pub async fn start(&self, agent: &str, input: &str) -> Result<String, ServiceError> {
        let body = json!({
            "agent": agent,
            "input": input,
            "background": true,
            "store": true,
            "agent_config": {"type": "deep-research", "thinking_summaries": "auto", "visualization": "off"},
        });
        let mut request = signed(self.endpoint.post("interactions", &body));
        request.is_repeatable = false;
        let journal = &self.caller.stores.journal;
        let key = |record: &str, round: u32| sha256(format!("{record} {round} of a research"));
        // The intent is written as a result is, so that exactly one worker wins the right to start.
        let (claim, mut round) = (fastrand::u64(..).to_string().into_bytes(), 0);
        while journal.finish(&key("intent", round), claim.clone()).await? != claim {
            match journal.result(&key("outcome", round)).await?.as_deref() {
                Some(REFUSED) => round += 1,
                Some(id) => return Ok(String::from_utf8_lossy(id).into_owned()),
                None => return Err(request.error(ErrorKind::Unknown, "a start got no answer")),
            }
        }
        let outcome = self.caller.send(&request, read_start).await;
        let record = match &outcome {
            Ok(id) => id.as_bytes(),
            Err(error) if matches!(error.kind, ErrorKind::Unknown | ErrorKind::Store) => {
                return outcome;
            }
            Err(_) => REFUSED,
        };
        journal.finish(&key("outcome", round), record.to_vec()).await?;
        outcome
    }

    /// The research as it now stands. It is not journaled, as it changes.
    pub async fn poll(&self, id: &str) -> Result<Report, ServiceError> {
        let request = signed(self.endpoint.get(&format!("interactions/{id}"), &[]));
        let read = |reply: &Reply| match reply.is_success() {
            true => reply.json::<report::Resource>().map(Report::from),
            false => Err(failure_in(reply)),
        };
        self.caller.send(&request, read).await
    }

    pub async fn cancel(&self, id: &str) -> Result<(), ServiceError> {
        let request = signed(self.endpoint.post(&format!("interactions/{id}/cancel"), &json!({})));
        let read = |reply: &Reply| if reply.is_success() { Ok(()) } else { Err(failure_in(reply)) };
        self.caller.send(&request, read).await
    }
}

fn signed(request: Request) -> Request {
    request.keyed("x-goog-api-key", "").header("api-revision", REVISION)
}

fn read_start(reply: &Reply) -> Result<String, CallFailure> {
    let unknown = || CallFailure::Final(ErrorKind::Unknown, reply.detail());
    // The id goes into later addresses.
    let is_plain = |id: &String| !id.is_empty() && !id.contains(['/', '?', '#', ' ']);
    match reply.status {
        200..300 => {
            let started = serde_json::from_slice::<Started>(&reply.body).ok();
            started.map(|it| it.id).filter(is_plain).ok_or_else(unknown)
        }
        // A gateway may fail after the research has begun. Only "unavailable" says that it has not.
        408 | 500..=502 | 504.. => Err(unknown()),
        _ => Err(failure_in(reply)),
    }
}

fn failure_in(reply: &Reply) -> CallFailure {
    match reply.text() {
        text if text.contains("quota_exceeded") => {
            CallFailure::Final(ErrorKind::Quota, reply.detail())
        }
        text if text.contains("API_KEY_INVALID") => {
            CallFailure::Final(ErrorKind::Unauthorised, reply.detail())
        }
        _ => reply.failure_in(),
    }
}
