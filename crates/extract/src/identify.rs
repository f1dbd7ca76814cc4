//! Settles what the documents call the company, and which of them are its own.

mod aliases;
mod kinds;
mod site;

use std::collections::BTreeSet;

use briefwire_domain::{SourceId, SourceType, Target};
use briefwire_evidence::Entry;

use crate::figures;

/// Fills in aliases, ticker, website, fiscal calendar and sector, sets each document's currency,
/// and retypes the company's own documents, except those whose type the user gave.
pub fn identify(
    mut target: Target,
    entries: &mut [Entry],
    typed_by_user: &BTreeSet<SourceId>,
) -> Target {
    aliases::learn_legal_names(&mut target, &by_date(entries));
    retype(&target, entries, typed_by_user, kinds::by_form);
    let newest_first = by_date(entries);
    aliases::learn_legal_names(&mut target, &newest_first);
    for entry in &newest_first {
        if entry.speaks_for(&target) {
            aliases::learn_short_names(&mut target, entry);
        }
    }
    if target.website_url.is_none() {
        target.website_url = site::website(&target, &newest_first);
    }
    retype(&target, entries, typed_by_user, |target, entry| {
        site::is_own_page(target, entry).then_some(SourceType::CompanySite)
    });
    figures::settle(&mut target, entries);
    target
}

fn by_date(entries: &[Entry]) -> Vec<&Entry> {
    let mut sorted: Vec<&Entry> = entries.iter().filter(|e| !e.source.our_company).collect();
    sorted.sort_by_key(|entry| std::cmp::Reverse(entry.source.published));
    sorted
}

/// A reader calls news whatever it cannot place without knowing the company.
fn retype(
    target: &Target,
    entries: &mut [Entry],
    typed_by_user: &BTreeSet<SourceId>,
    kind: fn(&Target, &Entry) -> Option<SourceType>,
) {
    for entry in entries {
        let is_open = entry.source.source_type == SourceType::News
            && !entry.source.our_company
            && !typed_by_user.contains(&entry.source.id);
        if is_open && let Some(kind) = kind(target, entry) {
            entry.source.source_type = kind;
        }
    }
}
