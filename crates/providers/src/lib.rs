//! Clients of outside services. It knows HTTP and nothing of NATS: a worker supplies the [`Stores`].
//! Start with [`Caller`], through which every client makes its calls, and [`Service`].

mod caller;
pub mod delivery;
pub mod embeddings;
mod endpoint;
mod error;
mod exchange;
pub mod images;
pub mod interactions;
pub mod jobs;
mod limiter;
pub mod models;
mod network;
pub mod news;
pub mod registries;
pub mod search;
mod service;
mod stores;
pub mod traces;
pub mod web;

pub use caller::Caller;
pub use endpoint::{Endpoint, EndpointError};
pub use error::{ErrorKind, ServiceError};
pub use limiter::{Rate, RateSetting, breaker_is_open};
pub use network::{Network, NetworkSettings, Recovery};
pub use service::Service;
pub use stores::{Cache, Journal, Lanes, StoreError, Stores, Try};

#[cfg(test)]
mod testing;
