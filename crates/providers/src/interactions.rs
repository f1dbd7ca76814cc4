//! Gemini's research agents, by the Interactions API. A start costs dollars and cannot be looked up
//! without its id, so one of unknown outcome is never repeated. It polls, as streams drop.

mod report;
#[cfg(test)]
mod tests;

pub use report::{ResearchReport, ResearchStatus, Segment};
use serde_json::json;

use crate::exchange::{CallFailure, Reply, Request, part};
use crate::{ErrorKind, Service, ServiceError};

const REVISION: &str = "2026-05-20";

client!(Interactions for Service::Gemini);

impl Interactions {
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
        let request = signed(self.endpoint.post("interactions", &body));
        let unsure = [ErrorKind::Unknown, ErrorKind::Store];
        self.caller.send_once("a research", "a start", &unsure, request, read_start).await
    }

    /// The research as it now stands. It is not journaled, as it changes.
    pub async fn poll(&self, id: &str) -> Result<ResearchReport, ServiceError> {
        let request = signed(self.endpoint.get(&format!("interactions/{id}"), &[]));
        let read = |reply: &Reply| match reply.is_success() {
            true => reply.json::<report::Resource>().map(ResearchReport::from),
            false => Err(failure(reply)),
        };
        self.caller.send(&request, read).await
    }

    pub async fn cancel(&self, id: &str) -> Result<(), ServiceError> {
        let request = signed(self.endpoint.post(&format!("interactions/{id}/cancel"), &json!({})));
        let read = |reply: &Reply| if reply.is_success() { Ok(()) } else { Err(failure(reply)) };
        self.caller.send(&request, read).await
    }
}

fn signed(request: Request) -> Request {
    request.keyed("x-goog-api-key", "").header("api-revision", REVISION)
}

fn read_start(reply: &Reply) -> Result<String, CallFailure> {
    let unknown = || reply.refusal(ErrorKind::Unknown);
    // The id goes into later addresses.
    let is_plain = |id: &String| !id.is_empty() && !id.contains(['/', '?', '#', ' ']);
    match reply.status {
        200..300 => {
            reply.json().and_then(|it| part(&it, "/id")).ok().filter(is_plain).ok_or_else(unknown)
        }
        // A gateway may fail after the research has begun. Only "unavailable" says that it has not.
        408 | 500..=502 | 504.. => Err(unknown()),
        _ => Err(failure(reply)),
    }
}

fn failure(reply: &Reply) -> CallFailure {
    if reply.says(&["quota_exceeded"]) {
        reply.refusal(ErrorKind::Quota)
    } else if reply.says(&["API_KEY_INVALID"]) {
        reply.refusal(ErrorKind::Unauthorised)
    } else {
        reply.failure()
    }
}
