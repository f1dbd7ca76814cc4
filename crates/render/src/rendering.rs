//! What each format is given, and what it gives.

use std::collections::BTreeMap;

use briefwire_domain::SourceId;

/// The stored text of each source. A quote whose text is not here is shown without its context.
pub type SourceTexts = BTreeMap<SourceId, String>;

pub struct Rendering {
    pub bytes: Vec<u8>,
    pub note: Option<String>,
}

impl Rendering {
    pub fn of(content: Result<impl Into<Vec<u8>>, impl ToString>) -> Result<Self, String> {
        content.map(|bytes| Self { bytes: bytes.into(), note: None }).map_err(|e| e.to_string())
    }
}
