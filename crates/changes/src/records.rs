//! The changes between two versions of a JSON or YAML file, such as a price list, key by key.

use briefwire_evidence::Entry;
use briefwire_extract::tree::{Node, trees};
use briefwire_protocol::{Category, Change, Matter};
use briefwire_text::phrases::{Phrases, Words};

use crate::stated::{quoted, shortened};
use crate::{category, key};

/// They describe the file or an entry, and are not its terms.
const ABOUT: Phrases = "description|url|version|syntax|type|tag|tags|render|id|expression";
const NAMED: usize = 8;

struct Walk<'a> {
    company: &'a str,
    entries: [&'a Entry; 2],
    category: Category,
    changes: Vec<Change>,
}

/// `fileUploadsLimit` as "file uploads limit".
fn spoken(key: &str) -> String {
    Vec::from_iter(briefwire_text::prose::words(key)).join(" ")
}

pub fn in_records(company: &str, entries: [&Entry; 2]) -> Vec<Change> {
    let category = category::of([entries[1].source.name.as_str()]).unwrap_or(Category::Product);
    let mut walk = Walk { company, entries, category, changes: Vec::new() };
    let [old, new] = entries.map(|it| trees(&it.document));
    old.iter().zip(&new).for_each(|(old, new)| walk.compare([old, new], ""));
    walk.changes
}

impl Walk<'_> {
    fn tell(&mut self, path: &str, summary: String, sides: [Option<&Node>; 2], material: bool) {
        let [before, after] =
            [0, 1].map(|at| sides[at].map(|it| quoted(self.entries[at], it.span)));
        let change =
            Change::new(self.company, (Matter::Wording, self.category), summary, before, after);
        self.changes.push(Change { place: Some(path.to_owned()), material, ..change });
    }

    fn compare(&mut self, [old, new]: [&Node; 2], path: &str) {
        if old.children.is_empty() && new.children.is_empty() {
            if key::of(&old.value) != key::of(&new.value) {
                let [from, to] = [old, new].map(|it| shortened(&it.value, 60));
                let summary = format!("{}: {from} → {to}", path.trim_end_matches(" › value"));
                // A default is nobody's terms until a plan has it.
                self.tell(path, summary, [Some(old), Some(new)], !path.has("default"));
            }
            return;
        }
        let name =
            |node: &Node| match node.scalar(&["name", "title"]).filter(|_| node.key.is_empty()) {
                Some(named) => named.value.clone(),
                None => spoken(if node.key.is_empty() { &node.value } else { &node.key }),
            };
        let [mut gone, mut came] = [old, new].map(|it| {
            let named = it.children.iter().map(|it| (name(it), it));
            let is_about =
                |(name, node): &(String, &Node)| node.children.is_empty() && name.has(ABOUT);
            Vec::from_iter(named.filter(|it| !it.0.is_empty() && !is_about(it)))
        });
        gone.retain(|(name, before)| {
            let Some(at) = came.iter().position(|it| it.0 == *name) else { return true };
            let path = if path.is_empty() { name.clone() } else { format!("{path} › {name}") };
            self.compare([before, came.remove(at).1], &path);
            false
        });
        for (all, is_new) in [(came, true), (gone, false)] {
            let Some((_, first)) = all.first() else { continue };
            let is_a_price_list = path.is_empty() && self.category == Category::Pricing;
            let path = if path.is_empty() { &self.entries[1].source.name } else { path };
            let names = Vec::from_iter(all.iter().take(NAMED).map(|it| {
                match it.1.scalar(&["value", "price"]) {
                    Some(value) if value.value != "true" => format!("{} ({})", it.0, value.value),
                    _ => it.0.clone(),
                }
            }));
            let more = all
                .len()
                .checked_sub(NAMED)
                .filter(|it| *it > 0)
                .map(|it| format!(", and {it} more"));
            let verb = if is_new { "added" } else { "removed" };
            let summary =
                format!("{path}, {verb}: {}{}", names.join(", "), more.unwrap_or_default());
            // Any other key may only have been renamed by whoever keeps the file.
            let material =
                is_a_price_list && !first.children.is_empty() || path.is("plans|tiers|editions");
            self.tell(
                path,
                summary,
                [Some(*first).filter(|_| !is_new), Some(*first).filter(|_| is_new)],
                material,
            );
        }
    }
}
