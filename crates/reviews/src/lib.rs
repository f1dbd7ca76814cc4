//! Counts customers' reviews in a source's stored text. [`ReviewSet`] chooses what is worth
//! counting, and [`audit`] counts again by a claim's rule. It needs the text alone, so that a
//! bundle can be checked on its own, and it knows no company.
//!
//! Published bundles are verified by `records`, `review` and `wording`, so what those count must
//! not change. `set` and `themes` only choose, and may.

mod audit;
mod records;
mod review;
mod set;
mod themes;
mod wording;

pub use audit::audit;
pub use set::{Counted, Example, ReviewSet};

#[cfg(test)]
mod tests;
