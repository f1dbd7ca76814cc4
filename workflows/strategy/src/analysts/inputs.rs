//! The passages that an analyst starts with.

pub use briefwire_agent::analyst::Inputs;
use briefwire_agent::retrieve;
use briefwire_domain::SourceType;
use briefwire_evidence::{Library, Passage};

/// The most worthwhile first. An interview's answers are shown whole elsewhere.
pub fn ranked(library: &Library, queries: &[String]) -> Vec<Passage> {
    let fit = |source_type| match source_type {
        SourceType::Interview => 0.0,
        SourceType::Internal => 2.0,
        SourceType::Api | SourceType::Jobs | SourceType::Community => 0.5,
        _ => 1.0,
    };
    retrieve::ranked(library, fit, queries)
}
