//! The web console, the HTTP API and the MCP server. It is a client of the bus and keeps only caches,
//! so any replica can answer any request. All three go through an `Access`, which alone decides what a
//! user may reach. Start there, and with `guard`. Every error response is made in `problem`.

mod access;
mod api;
mod console;
mod events;
mod files;
mod guard;
mod listener;
mod mcp;
mod middleware;
mod problem;
mod settings;
mod sign_in;
mod viewer;

pub use listener::Listener;
pub use mcp::serve_mcp;
pub use settings::HttpSettings;
