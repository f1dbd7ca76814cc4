//! What has changed between two versions of a company's sources. No I/O, clock or model, and no rule
//! knows any site.
//!
//! [`facts`] compares two results' values, [`in_sources`] their sources, and [`merged`] makes one list of
//! both. For a page, `units` cuts it up, `key` and `noise` say what counts as the same, `plans` and
//! `align` find the edits, `weight` says which matter, and `page` words them.

mod align;
mod category;
pub mod facts;
mod jobs;
mod key;
mod news;
mod noise;
mod ours;
mod page;
mod plans;
mod records;
mod risks;
mod sources;
mod stated;
mod units;
mod volatile;
mod weight;

pub use ours::own_names;
pub use page::{in_page, unsteady_places};
pub use sources::{Earlier, SourceChanges, in_sources, in_version, merged};
