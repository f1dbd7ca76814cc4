//! Clients of outside services. It knows HTTP and nothing of NATS: a worker supplies the [`Journal`].
//! Start with [`models::Model`].

mod http;
mod journal;
pub mod models;

pub use http::{Endpoint, EndpointError};
pub use journal::{Journal, JournalError};
