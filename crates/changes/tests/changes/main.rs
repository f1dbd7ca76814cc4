//! Every company and person here is fictional.
#![cfg(test)]

mod kinds;
mod sites;

use briefwire_changes::{Earlier, in_version};
use briefwire_domain::{Limits, SourceType};
use briefwire_evidence::Entry;
use briefwire_protocol::Change;

fn entry(name: &str, text: &str, source_type: SourceType) -> Entry {
    let mut entry =
        Entry::new(name, briefwire_readers::read(name, text.as_bytes(), &Limits::DEFAULT).unwrap());
    let path = name.strip_suffix(".html").map(|it| it.replace("index", ""));
    (entry.source.url, entry.source.source_type) =
        (path.map(|it| format!("https://alder.example/{it}")), source_type);
    entry
}

/// Each quote must stand in its version's text.
fn at_company(company: &str, old: Entry, new: &Entry) -> Option<Vec<Change>> {
    let (earlier, ours) = (
        Earlier { entry: old, rotating: Vec::new() },
        ["Ostrevane", "Quillmere"].map(str::to_owned),
    );
    let changes = in_version(company, &earlier, new, &ours)?;
    for change in &changes {
        for (side, entry) in [(&change.before, &earlier.entry), (&change.after, new)] {
            assert!(
                side.iter().all(|it| entry.document.text.contains(&it.quote)
                    && it.sha256 == entry.source.sha256)
            );
        }
    }
    Some(changes)
}

fn between(old: Entry, new: &Entry) -> Option<Vec<Change>> {
    at_company("Alder", old, new)
}

fn in_page(name: &str, old: &str, new: &str) -> Option<Vec<Change>> {
    between(entry(name, old, SourceType::CompanySite), &entry(name, new, SourceType::CompanySite))
}
