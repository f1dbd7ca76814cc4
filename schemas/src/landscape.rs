//! The types of a competitor landscape. Start with [`Survey`] and [`Landscape`].

mod paper;
mod request;
mod tasks;

pub use paper::*;
pub use request::*;
pub use tasks::*;
