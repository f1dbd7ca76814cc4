//! Places in a document's text.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What stands between the cells of a table row in a document's text.
pub const CELL_SEPARATOR: &str = " | ";

/// Byte offsets into a document's text: start, then end.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct Span(pub usize, pub usize);

impl Span {
    pub fn len(self) -> usize {
        self.1.saturating_sub(self.0)
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether `inner` lies within it.
    pub fn holds(self, inner: Self) -> bool {
        self.0 <= inner.0 && inner.1 <= self.1
    }

    /// The spanned text; empty if the span does not fit `text`.
    pub fn of(self, text: &str) -> &str {
        text.get(self.0..self.1).unwrap_or_default()
    }
}
