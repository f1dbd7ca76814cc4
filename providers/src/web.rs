//! Fetching pages from any site, safely.

/// The operator's rules for pages.
#[derive(Debug, Clone, Default)]
pub struct PageSettings {}
