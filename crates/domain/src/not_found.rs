//! The one wording for what documents do not give. It says nothing of what the company discloses.

/// Follows a document's name in the gap for one in another language.
pub const NOT_ENGLISH: &str = " is not in English";

const OPENINGS: [&str; 2] = ["Not found in this document", "Not found in these "];

/// Such as "Not found in these 3 documents: list prices; its executives."
pub fn sentence(documents: usize, things: &[&str]) -> Option<String> {
    let opening = match documents {
        1 => OPENINGS[0].to_owned(),
        many => format!("{}{many} documents", OPENINGS[1]),
    };
    (!things.is_empty()).then(|| format!("{opening}: {}.", things.join("; ")))
}

/// What a [`sentence`] lists; nothing for any other text.
pub fn things(text: &str) -> Vec<&str> {
    let listed = text.split_once(": ").filter(|_| OPENINGS.iter().any(|it| text.starts_with(it)));
    listed.map_or(Vec::new(), |(_, things)| things.trim_end_matches('.').split("; ").collect())
}
