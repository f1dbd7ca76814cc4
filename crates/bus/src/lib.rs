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
mod glances;
mod index;
mod journal;
mod library;
mod listing;
mod log;
mod logins;
mod memos;
mod notices;
mod objects;
mod patience;
mod permissions;
mod queue;
mod rate_limits;
mod records;
mod removal;
mod results;
mod room;
mod shared;
mod streams;
pub mod subjects;
mod tidy;
mod timers;
mod transit;
mod watches;
mod worker;

pub use bus::Bus;
pub use connection::{Connection, Tls};
pub use error::BusError;
pub use index::{IndexExtent, Indexed, NameKey};
pub use journal::Call;
pub use log::{Appended, Position, log_lines};
pub use permissions::permissions;
pub use queue::{Depth, Queue};
pub use records::{Record, RecordKind};
pub use shared::{Form, Sharing};
pub use streams::STORE_FORMAT;
pub use transit::InTransit;
pub use worker::{Handler, Incoming, Refusal, Shutdown, consume};
