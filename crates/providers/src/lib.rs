//! Clients of outside services. It knows HTTP and nothing of NATS: a worker supplies the [`Stores`].
//! Start with [`Caller`], through which every client makes its calls, and [`Service`].

/// Declares the client of one service: a [`Caller`] with that service's [`Endpoint`].
macro_rules! client {
    ($name:ident for $service:expr) => {
        #[derive(Clone)]
        pub struct $name {
            caller: $crate::Caller,
            endpoint: $crate::Endpoint,
        }

        impl $name {
            pub fn new(caller: &$crate::Caller) -> Result<Self, $crate::EndpointError> {
                Ok(Self { caller: caller.clone(), endpoint: caller.endpoint($service)? })
            }
        }
    };
}

mod address;
mod caller;
mod cloud;
pub mod delivery;
pub mod embeddings;
mod endpoint;
mod error;
mod exchange;
mod generated;
pub mod images;
pub mod interactions;
pub mod jobs;
mod limiter;
pub mod mail;
pub mod models;
mod network;
pub mod news;
pub mod openid;
pub mod registries;
pub mod search;
mod service;
mod stores;
pub mod traces;
mod variables;
pub mod wayback;
pub mod web;

pub use address::EndpointError;
pub use caller::Caller;
pub use endpoint::Endpoint;
pub use error::{ErrorKind, ServiceError};
pub use limiter::{RateSetting, Recovery, breaker_is_open};
pub use network::{Network, NetworkSettings};
pub use service::{Rate, Service};
pub use stores::{Cache, CallOutcome, Journal, RateLimits, StoreError, Stores};

#[cfg(test)]
mod testing;

#[cfg(test)]
mod recorded_tests;
