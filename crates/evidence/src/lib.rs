//! What documents say, and whether a claim says the same: search, the check
//! and conflicts. No I/O, clock or model. Start with [`Library`].

#[macro_use]
extern crate briefwire_text;

mod check;
mod entry;
mod focus;
mod issuer;
mod library;
mod outlook;
mod passages;
mod reconcile;
mod search;
pub mod speaker;
mod structured;
mod target;
mod trust;
mod written;

pub use check::{Checker, Panel, Unclear, is_own_product};
pub use entry::Entry;
pub use focus::is_sheet_of_figures;
pub use issuer::{issuers, opening_names, speaks_for_target};
pub use library::{Library, Passage};
pub use reconcile::{compare, reconcile, subject};
pub use target::{Fit, fit, is_target, mentions, names_target};
