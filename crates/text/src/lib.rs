//! The one parser each for numbers, currencies, dates and names, and the sentences that
//! they stand in. It knows no document, source or claim. Start with [`quantity::find`] and
//! [`period::find`].
//!
//! ```
//! use briefwire_text::{period, quantity};
//!
//! let sentence = "Revenue was ₹1,842.60 crore in fiscal 2025.";
//! assert_eq!(quantity::find(sentence)[0].value, 18_426_000_000.0);
//! assert_eq!(period::find(sentence)[0].0.to_string(), "FY2025");
//! ```

/// A `&'static Regex` from the arguments of `format!`, compiled at first use. Word boundaries are
/// ASCII, which keeps matching fast on text with typographic marks.
#[macro_export]
macro_rules! pattern {
    ($($text:tt)+) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            let source = format!($($text)+).replace(r"\b", r"(?-u:\b)");
            regex::Regex::new(&source).expect("patterns are constant and tested")
        });
        &*PATTERN
    }};
}

pub mod currency;
pub mod names;
pub mod period;
pub mod person;
pub mod phrases;
pub mod prose;
pub mod quantity;
mod span;
pub mod wording;

pub use span::{CELL_SEPARATOR, Span};
