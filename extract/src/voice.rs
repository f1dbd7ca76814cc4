//! Whose document it is, and whom it is about.

use briefwire_evidence::{Entry, names_target, speaks_for_target};
use briefwire_schemas::{SourceType, Target};

use crate::identify::domain;
use crate::names::without_legal_form;
use crate::pattern::pattern;
use crate::tree::plain;

/// How much of a transcript is its heading.
const HEADING_BYTES: usize = 250;

/// Whether `name` is the company's, with nothing but a legal form or "Labs" added.
pub(crate) fn is_target(target: &Target, name: &str) -> bool {
    let key = |name: &str| {
        let name = without_legal_form(name).to_lowercase();
        let padding = pattern!(r"^the |\.com$| (?:labs|technologies|holdings|group|platforms)$");
        plain(&padding.replace_all(&name, ""))
    };
    if name.len() > 80 {
        return false;
    }
    let wanted = key(name);
    !wanted.is_empty() && target.aliases.iter().chain([&target.name]).any(|own| key(own) == wanted)
}

/// A partner's call or site may name the target early on, so a mention is not enough.
pub(crate) fn is_own(target: &Target, entry: &Entry) -> bool {
    let Entry { source, document } = entry;
    let text = &document.text;
    let in_title = || names_target(target, &source.title);
    speaks_for_target(target, source, text)
        && match (source.source_type, source.url.as_deref().and_then(domain)) {
            (SourceType::Transcript, _) => {
                let heading = text.get(..text.floor_char_boundary(HEADING_BYTES));
                in_title() || heading.is_some_and(|heading| names_target(target, heading))
            }
            (SourceType::CompanySite, Some(page)) => {
                in_title() || target.website_url.as_deref().and_then(domain) == Some(page)
            }
            _ => true,
        }
}

/// A profile or encyclopedia page has the company's name, and no other, as its title.
pub(crate) fn is_about(target: &Target, entry: &Entry) -> bool {
    let title = entry.document.title.as_deref().unwrap_or(&entry.source.title);
    let subject = pattern!(r" [|–—-] |: | \(|\?").split(title).next().unwrap_or(title);
    let padding = pattern!(r"(?i)^(?:what is|about) |(?: company)? (?:profile|overview)$");
    let first_line = entry.document.text.lines().next().unwrap_or_default();
    let defined = pattern!(r" \(| is an? ").split(first_line).next().unwrap_or_default();
    is_target(target, &padding.replace_all(subject, ""))
        || (entry.source.source_type == SourceType::Encyclopedia && is_target(target, defined))
}
