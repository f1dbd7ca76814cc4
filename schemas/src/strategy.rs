//! The types of a strategy analysis, phase by phase. Start with [`Inquiry`] and [`Strategy`].
//!
//! A model fills in the types that have `claims`, and is shown the doc comments of their fields.

mod agents;
mod context;
mod deck;
mod inquiry;
mod lenses;
mod paper;
mod questions;
mod research;
mod summary;
mod tasks;

pub use agents::*;
pub use context::*;
pub use deck::*;
pub use inquiry::*;
pub use lenses::*;
pub use paper::*;
pub use questions::*;
pub use research::*;
pub use summary::*;
pub use tasks::*;

/// A value of a scale as a reader is shown it, such as "very hard".
pub fn spoken(value: &impl serde::Serialize) -> String {
    crate::word(value).replace('_', " ")
}
