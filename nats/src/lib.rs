//! Everything that touches JetStream: subjects, streams, the run log, blobs, the call journal, the
//! cache, rate limits, timers, the watchlist and the worker loop.
//! It knows message types but no workflow. Start with [`Bus`] and [`consume`].

mod attempts;
mod blobs;
mod bus;
mod cache;
mod connection;
mod dead;
mod error;
mod escalations;
mod journal;
mod lanes;
mod log;
mod logins;
mod memos;
mod patience;
#[cfg(test)]
mod permissions;
mod queue;
mod records;
mod removal;
mod room;
mod streams;
pub mod subjects;
mod timers;
mod watches;
mod worker;

pub use bus::Bus;
pub use connection::{Connection, Tls};
pub use error::BusError;
pub use journal::Call;
pub use log::{Appended, Position};
pub use queue::{Depth, Queue};
pub use records::{Record, Shelf};
pub use worker::{Handler, Incoming, Refusal, Shutdown, consume};
