//! What documents say, and whether a claim says the same: search, the check
//! and conflicts. No I/O, clock or model. Start with [`Library`].

#[macro_use]
extern crate briefwire_text;

pub mod changes;
mod check;
mod entry;
mod library;
mod outlook;
mod passages;
mod reconcile;
mod search;
mod speaker;
mod structured;
mod target;
mod trust;
pub mod workings;
mod written;

pub use check::{Checker, Panel};
pub use entry::Entry;
pub use library::{Library, Passage};
pub use reconcile::{compare, reconcile, subject};
pub use target::{names_target, speaks_for_target};
