//! Slack's incoming webhooks. They have no id and no look-up, so a post of unknown outcome is never repeated.

use std::time::Duration;

use briefwire_domain::sha256;
use serde::Serialize;

use super::{MAX_REPLY_BYTES, SetupError, chosen};
use crate::exchange::{CallFailure, Reply};
use crate::{Caller, Endpoint, EndpointError, ErrorKind, Service, ServiceError};

const TIMEOUT: Duration = Duration::from_secs(20);
const MAX_CHARS: usize = 3_500;
const POSTED: &[u8] = b"posted";
const REFUSED: &[u8] = b"refused";

pub struct Slack {
    caller: Caller,
    endpoint: Endpoint,
}

#[derive(Serialize)]
struct Message {
    text: String,
    /// Names come from strangers, and must not ping a channel or format its text.
    mrkdwn: bool,
}

impl Slack {
    pub fn new(caller: &Caller) -> Result<Self, EndpointError> {
        Ok(Self { caller: caller.clone(), endpoint: caller.endpoint(Service::Slack)? })
    }

    /// At an address that a user has chosen.
    pub fn at(caller: &Caller, address: &str) -> Result<Self, SetupError> {
        let endpoint = chosen::endpoint(caller, Service::Slack, address, None)?;
        Ok(Self { caller: caller.clone(), endpoint })
    }

    /// Posts `text` unless the journal shows that a post with this `id` arrived, or may have.
    pub async fn post(&self, id: &str, text: &str) -> Result<(), ServiceError> {
        let message = Message { text: escaped(text), mrkdwn: false };
        let mut request = self.endpoint.at_base().with_json(&message);
        (request.timeout, request.is_repeatable) = (TIMEOUT, false);
        request.max_bytes = MAX_REPLY_BYTES;
        let journal = &self.caller.stores.journal;
        let key = |record: &str, round: u32| sha256(format!("{record} {round} of post {id}"));
        let mut round = 0;
        // The intent is written as a result is, so that exactly one worker wins the right to post.
        let claim = fastrand::u64(..).to_string().into_bytes();
        while journal.finish(&key("intent", round), claim.clone()).await? != claim {
            match journal.result(&key("outcome", round)).await?.as_deref() {
                Some(POSTED) => return Ok(()),
                Some(_) => round += 1,
                None => return Err(request.error(ErrorKind::Unknown, "a post got no answer")),
            }
        }
        let read = |reply: &Reply| match reply.status {
            200..300 => Ok(()),
            404 | 410 => Err(CallFailure::Final(ErrorKind::Gone, reply.detail())),
            _ => Err(reply.failure_in()),
        };
        let outcome = self.caller.send(&request, read).await;
        let record = match &outcome {
            Ok(()) => POSTED,
            Err(error) if error.kind == ErrorKind::Unknown => return outcome,
            Err(_) => REFUSED,
        };
        journal.finish(&key("outcome", round), record.to_vec()).await?;
        outcome
    }
}

fn escaped(text: &str) -> String {
    let mut short: String = text.chars().take(MAX_CHARS).collect();
    if short.len() < text.len() {
        short.push('…');
    }
    short.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
