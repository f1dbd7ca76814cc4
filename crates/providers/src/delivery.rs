//! Taking results and escalations to where people are. Unlike a search, these calls have effects,
//! so each client says what it does when it cannot tell whether one arrived.

mod chosen;
mod drive;
mod google_token;
mod slack;
mod teams;
mod webhook;

pub use chosen::check_address;
pub use drive::{Drive, Upload};
pub use slack::Slack;
pub use teams::Teams;
pub use webhook::Webhook;

use crate::EndpointError;

/// Why a destination cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    #[error(transparent)]
    Endpoint(#[from] EndpointError),
    #[error(
        "BRIEFWIRE_WEBHOOK_SECRET must be `whsec_` and the base64 of 24 to 64 random bytes; make one with \
         `echo whsec_$(openssl rand -base64 32)`"
    )]
    Secret,
    #[error(
        "GOOGLE_APPLICATION_CREDENTIALS {0}; set it to the path of a service account's JSON key"
    )]
    Credentials(String),
    #[error(
        "it must be a public http or https address, or one in a network that the operator opens with --allow-private"
    )]
    Address,
}

/// A receiver has little to say, and a user's could say it without end.
const MAX_REPLY_BYTES: u64 = 1 << 20;

#[cfg(test)]
mod tests;
