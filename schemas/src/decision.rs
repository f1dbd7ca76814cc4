//! The types of a decision analysis. Start with [`Dilemma`] and [`DecisionPaper`].
//!
//! A model fills in the shapes, and is shown the doc comments of their fields.

mod figures;
mod framework;
mod paper;
mod ranking;
mod request;
mod shapes;
mod tasks;

pub use figures::*;
pub use framework::*;
pub use paper::*;
pub use ranking::*;
pub use request::*;
pub use shapes::*;
pub use tasks::*;
