//! Every company in these tests is fictional, except in those that need a network.

mod crunchbase;
mod sec;
mod wikimedia;

use std::sync::Arc;

use crate::{Caller, Network, NetworkSettings};

/// Reaches the real services, with the keys and `BRIEFWIRE_CONTACT` of the environment.
fn live_caller() -> Caller {
    let contact = std::env::var("BRIEFWIRE_CONTACT").ok();
    let settings = NetworkSettings { contact, ..NetworkSettings::default() };
    Caller::alone(Arc::new(Network::from_environment(settings)))
}
