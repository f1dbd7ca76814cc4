//! A run's sources, ready to be searched and checked against.

use briefwire_schemas::{SourceId, Span, Target};

use crate::Entry;

pub struct Library {
    target: Target,
    entries: Vec<Entry>,
}

/// A stretch of one source that makes sense by itself.
#[derive(Debug, Clone, PartialEq)]
pub struct Passage {
    pub source: SourceId,
    pub span: Span,
    /// As shown to a model: the spanned text under its heading, table header and scale.
    pub text: String,
}

impl Library {
    pub fn new(target: Target, entries: Vec<Entry>) -> Self {
        Self { target, entries }
    }

    pub fn target(&self) -> &Target {
        &self.target
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn entry(&self, id: &SourceId) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.source.id == *id)
    }
}
