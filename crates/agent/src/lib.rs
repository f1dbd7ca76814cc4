//! What every agent that asks a model shares: packing a prompt, choosing passages, and turning the
//! model's quotes into evidence. It knows no workflow. Start with [`prompt`] and [`passages`].

pub mod passages;
pub mod prompt;
pub mod quotes;
pub mod retrieve;
pub mod support;
