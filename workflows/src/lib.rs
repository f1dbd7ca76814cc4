//! Workflows as pure state machines: no I/O, no clock, no randomness. A state and an event go in, and
//! a log entry with commands comes out. Start with [`brief::Run`] and [`brief::Entry`].

pub mod brief;
pub mod plan;
pub mod recovery;
