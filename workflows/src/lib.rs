//! Workflows as pure state machines: no I/O, no clock, no randomness. A state and an event go in, and
//! a log entry with commands comes out. Start with [`engine::Run`] and [`engine::Entry`].

mod brief;
mod decision;
pub mod engine;
mod landscape;
pub mod plan;
pub mod recovery;
mod strategy;

pub use decision::workings;
