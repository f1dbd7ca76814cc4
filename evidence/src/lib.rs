//! What documents say, and whether a claim says the same: search, quantities, periods, the check
//! and conflicts. No I/O, clock or model. Start with [`Library`].

/// A pattern that is compiled once. Word boundaries are ASCII, which keeps matching fast on text
/// with typographic marks.
macro_rules! pattern {
    ($($text:tt)+) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            let source = format!($($text)+).replace(r"\b", r"(?-u:\b)");
            regex::Regex::new(&source).expect("patterns are constant and tested")
        });
        &*PATTERN
    }};
}

pub mod changes;
mod check;
mod entry;
mod library;
mod outlook;
mod passages;
pub mod period;
pub mod quantity;
mod reconcile;
mod search;
mod speaker;
mod structured;
mod target;
pub mod text;
mod trust;
pub mod workings;
mod written;

pub use check::{Checker, Panel};
pub use entry::Entry;
pub use library::{Library, Passage};
pub use reconcile::{compare, reconcile, subject};
pub use target::{names_target, speaks_for_target};
