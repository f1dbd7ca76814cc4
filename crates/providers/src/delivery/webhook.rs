//! Standard Webhooks. A receiver drops repeats by their id, so a call of unknown outcome is repeated.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chrono::Utc;
use ring::hmac;
use secrecy::ExposeSecret;

use super::{MAX_REPLY_BYTES, SetupError, chosen};
use crate::exchange::Reply;
use crate::{Caller, Endpoint, ErrorKind, Service, ServiceError};

const TIMEOUT: Duration = Duration::from_secs(20);

pub struct Webhook {
    caller: Caller,
    endpoint: Endpoint,
    /// Several while a key is being replaced.
    keys: Vec<hmac::Key>,
}

impl Webhook {
    pub fn new(caller: &Caller) -> Result<Self, SetupError> {
        Self::signing(caller, caller.endpoint(Service::Webhook)?)
    }

    /// At an address that a user has chosen.
    pub fn at(caller: &Caller, address: &str, secret: Option<&str>) -> Result<Self, SetupError> {
        Self::signing(caller, chosen::endpoint(caller, Service::Webhook, address, secret)?)
    }

    fn signing(caller: &Caller, endpoint: Endpoint) -> Result<Self, SetupError> {
        let secrets = endpoint.key.as_ref().ok_or(SetupError::Secret)?.expose_secret();
        let keys = secrets.split_whitespace().map(key).collect::<Option<_>>();
        Ok(Self { caller: caller.clone(), keys: keys.ok_or(SetupError::Secret)?, endpoint })
    }

    /// `id` has no dot, and is the same whenever this message is sent.
    pub async fn post(&self, id: &str, body: &str) -> Result<(), ServiceError> {
        let timestamp = Utc::now().timestamp();
        let mut request = (self.endpoint.at_base().with_body("application/json", body))
            .header("webhook-id", id)
            .header("webhook-timestamp", &timestamp.to_string())
            .header("webhook-signature", &self.signatures(id, timestamp, body));
        (request.timeout, request.patience) = (TIMEOUT, TIMEOUT);
        request.max_bytes = MAX_REPLY_BYTES;
        let read = |reply: &Reply| match reply.status {
            410 => Err(reply.refusal(ErrorKind::Gone)),
            _ => reply.success(),
        };
        self.caller.send(&request, read).await
    }

    pub(super) fn signatures(&self, id: &str, timestamp: i64, body: &str) -> String {
        let signed = format!("{id}.{timestamp}.{body}");
        let sign = |key| format!("v1,{}", STANDARD.encode(hmac::sign(key, signed.as_bytes())));
        self.keys.iter().map(sign).collect::<Vec<_>>().join(" ")
    }
}

fn key(secret: &str) -> Option<hmac::Key> {
    let bytes = STANDARD.decode(secret.strip_prefix("whsec_").unwrap_or(secret)).ok()?;
    (24..=64).contains(&bytes.len()).then(|| hmac::Key::new(hmac::HMAC_SHA256, &bytes))
}
