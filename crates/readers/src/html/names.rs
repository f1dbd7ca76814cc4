//! The classes of an element, which often say what it is for.

use scraper::node::Element;

/// In lower case.
pub struct Names(String);

impl Names {
    pub fn of(element: &Element) -> Self {
        Self(element.attr("class").unwrap_or_default().to_ascii_lowercase())
    }

    pub fn with_id(element: &Element) -> Self {
        let id = element.attr("id").unwrap_or_default().to_ascii_lowercase();
        Self(format!("{} {id}", Self::of(element).0))
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.0.split_ascii_whitespace()
    }

    /// Whether one of them is among `names`.
    pub fn has(&self, names: &[&str]) -> bool {
        self.all().any(|name| names.contains(&name))
    }

    /// Whether one of them has a part among `parts`, as `site-nav` has `nav`.
    pub fn has_part(&self, parts: &[&str]) -> bool {
        self.all().flat_map(|name| name.split(['-', '_'])).any(|part| parts.contains(&part))
    }

    /// Whether one of them holds one of `words`, however it is hyphenated.
    pub fn mentions(&self, words: &[&str]) -> bool {
        self.all()
            .map(|name| name.replace(['-', '_'], ""))
            .any(|name| words.iter().any(|word| name.contains(word)))
    }
}
