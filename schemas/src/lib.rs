//! Every type that crosses a process boundary or is stored: requests, messages, documents, claims
//! and the brief. No I/O and no clock. Start with [`Envelope`] and [`Claim`].

#[macro_use]
mod records;

mod access;
mod agent;
mod argument;
mod asyncapi;
mod brief;
mod change;
mod claim;
mod count;
pub mod decision;
mod document;
mod engine;
mod escalation;
mod failure;
mod figure;
mod finding;
mod identity;
mod ids;
pub mod json_schema;
pub mod landscape;
mod limits;
pub mod markdown;
mod message;
pub mod not_found;
mod notice;
mod outline;
mod outputs;
mod prose;
mod quality;
mod question;
mod replay;
mod report;
mod request;
mod run;
mod scope;
mod seal;
mod source;
pub mod strategy;
mod task;
mod timeline;
mod top_line;
mod trace;
mod usage;
mod watch;
mod workflow;

pub use access::*;
pub use agent::*;
pub use argument::*;
pub use brief::*;
pub use briefwire_text::{CELL_SEPARATOR, Span};
pub use change::*;
pub use claim::*;
pub use count::{Count, CountTest, Records, ReviewFields};
pub use document::*;
pub use engine::*;
pub use escalation::*;
pub use failure::*;
pub use figure::{Basis, Figure};
pub use finding::*;
pub use identity::*;
pub use ids::*;
pub use limits::*;
pub use message::*;
pub use notice::*;
pub use outline::*;
pub use outputs::*;
pub use prose::*;
pub use quality::*;
pub use question::*;
pub use replay::*;
pub use report::*;
pub use request::*;
pub use run::*;
pub use scope::*;
pub use seal::*;
pub use source::*;
pub use task::*;
pub use timeline::*;
pub use trace::*;
pub use usage::*;
pub use watch::*;
pub use workflow::*;

/// The format of all that is stored: streams, messages, run logs, backups and `brief.json`.
pub const SCHEMA_VERSION: u32 = 1;

/// An enum's value as JSON spells it.
pub fn word(value: &impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}
