//! W3C trace context.

use briefwire_domain::sha256;
use serde::{Deserialize, Serialize};

/// One span of one trace, as the `traceparent` header names it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpanContext {
    pub trace_id: String,
    pub span_id: String,
}

impl SpanContext {
    pub const HEADER: &str = "traceparent";

    /// Ids come from `seed`, so that any process can name a span without having made it.
    pub fn root(seed: &str) -> Self {
        let hash = sha256(seed);
        Self { trace_id: hash[..32].to_owned(), span_id: hash[32..48].to_owned() }
    }

    pub fn child(&self, seed: &str) -> Self {
        Self { trace_id: self.trace_id.clone(), ..Self::root(&format!("{}{seed}", self.span_id)) }
    }

    /// None for a malformed header, which the standard says to ignore.
    pub fn from_header(header: &str) -> Option<Self> {
        let is_id = |id: &str, length| {
            let is_digit = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
            id.len() == length && id.bytes().all(is_digit) && id.bytes().any(|byte| byte != b'0')
        };
        match header.trim().split('-').collect::<Vec<_>>()[..] {
            [_, trace, span, _, ..] if is_id(trace, 32) && is_id(span, 16) => {
                Some(Self { trace_id: trace.to_owned(), span_id: span.to_owned() })
            }
            _ => None,
        }
    }

    pub fn header(&self) -> String {
        format!("00-{}-{}-01", self.trace_id, self.span_id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_reads_back_and_a_malformed_one_is_ignored() {
        let span = SpanContext::root("run").child("task");
        assert_eq!(SpanContext::from_header(&span.header()), Some(span.clone()));
        let zeros = span.header().replace(&span.trace_id, &"0".repeat(32));
        for bad in ["", "00-abc-def-01", &zeros, &span.header().to_uppercase()] {
            assert_eq!(SpanContext::from_header(bad), None, "{bad}");
        }
    }
}
