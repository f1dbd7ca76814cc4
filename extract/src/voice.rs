//! Whose document it is, and whom it is about.

pub(crate) use briefwire_evidence::is_target;
use briefwire_evidence::{Entry, is_sheet_of_figures, speaks_for_target};
use briefwire_schemas::{SourceType, Target};
use briefwire_text::prose::is_among;

pub(crate) fn is_own(target: &Target, entry: &Entry) -> bool {
    speaks_for_target(target, &entry.source, &entry.document.text)
}

/// A profile or encyclopedia page has the company's name, and no other, as its title.
pub(crate) fn is_about(target: &Target, entry: &Entry) -> bool {
    let Entry { source, document } = entry;
    let up_to = |text: &str, ends: &[&str]| {
        let end = ends.iter().filter_map(|end| text.find(end)).min();
        text[..end.unwrap_or(text.len())].to_owned()
    };
    let title = document.title.as_deref().unwrap_or(&source.title);
    let subject = up_to(title, &[" | ", " – ", " — ", " - ", ": ", " (", "?"]);
    let name: Vec<&str> = subject
        .split(' ')
        .filter(|word| !is_among(word, "what is about profile overview"))
        .collect();
    let defined = up_to(document.text.lines().next().unwrap_or_default(), &[" (", " is a"]);
    is_target(target, &name.join(" "))
        || (source.source_type == SourceType::Encyclopedia && is_target(target, &defined))
        || is_sheet_of_figures(target, source, &document.text)
}
