//! Places in a document's text.

use briefwire_schemas::Span;

/// Where `part`, which is a slice of `text`, stands in it.
pub(crate) fn span_of(part: &str, text: &str) -> Span {
    briefwire_text::prose::span_in(text, part)
}
