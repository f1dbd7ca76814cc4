//! The private nats-server: finding the program ([`find_server`]) and running it on a data folder
//! ([`Broker`]). Knows nothing of streams, subjects or runs. For Linux and macOS.

mod broker;
mod error;
mod find;
mod folder;
mod lock;
mod reserve;
mod server;
mod token_file;

pub use broker::Broker;
pub use error::BrokerError;
pub use find::find_server;
pub use folder::{Access, default_data_dir};
pub use server::Flush;
pub use token_file::TokenFile;
