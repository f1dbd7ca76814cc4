//! Slack's incoming webhooks. They have no id and no look-up, so a post of unknown outcome is never repeated.

use std::time::Duration;

use serde_json::json;

use super::{MAX_REPLY_BYTES, SetupError, chosen};
use crate::exchange::Reply;
use crate::{Caller, ErrorKind, Service, ServiceError};

const TIMEOUT: Duration = Duration::from_secs(20);
const MAX_CHARS: usize = 3_500;

client!(Slack for Service::Slack);

impl Slack {
    /// At an address that a user has chosen.
    pub fn at(caller: &Caller, address: &str) -> Result<Self, SetupError> {
        let endpoint = chosen::endpoint(caller, Service::Slack, address, None)?;
        Ok(Self { caller: caller.clone(), endpoint })
    }

    /// Posts `text` unless the journal shows that a post with this `id` arrived, or may have.
    pub async fn post(&self, id: &str, text: &str) -> Result<(), ServiceError> {
        // Names come from strangers, and must not ping a channel or format its text.
        let message = json!({"text": escaped(text), "mrkdwn": false});
        let mut request = self.endpoint.at_base().with_json(&message);
        (request.timeout, request.max_bytes) = (TIMEOUT, MAX_REPLY_BYTES);
        let read = |reply: &Reply| match reply.status {
            404 | 410 => Err(reply.refusal(ErrorKind::Gone)),
            _ => reply.success().map(|()| "posted".to_owned()),
        };
        let name = format!("post {id}");
        self.caller.send_once(&name, "a post", &[ErrorKind::Unknown], request, read).await.map(drop)
    }
}

fn escaped(text: &str) -> String {
    let mut short: String = text.chars().take(MAX_CHARS).collect();
    if short.len() < text.len() {
        short.push('…');
    }
    short.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
