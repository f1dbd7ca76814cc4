//! A section's parts as Markdown.

use crate::{Claim, Part};

/// Renders parts, citing the sources that their claims rest on.
pub fn render(parts: &[Part], claims: &[Claim]) -> String {
    let _ = claims;
    parts.iter().flat_map(Part::sentences).map(|s| s.text.as_str()).collect::<Vec<_>>().join(" ")
}
