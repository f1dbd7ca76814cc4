//! Whose document it is, and whom it is about.

pub(crate) use briefwire_evidence::is_target;
use briefwire_evidence::{Entry, is_sheet_of_figures, speaks_for_target};
use briefwire_schemas::{SourceType, Target};
use briefwire_text::phrases::Words;

pub(crate) fn is_own(target: &Target, entry: &Entry) -> bool {
    speaks_for_target(target, &entry.source, &entry.document.text)
}

/// A profile or encyclopedia page has the company's name, and no other, as its title.
pub(crate) fn is_about(target: &Target, entry: &Entry) -> bool {
    let Entry { source, document } = entry;
    let title = document.title.as_deref().unwrap_or(&source.title);
    let ends = [" | ", " – ", " — ", " - ", ": ", " (", "?"].map(|end| title.find(end));
    let subject = title.head(ends.into_iter().flatten().min().unwrap_or(title.len()));
    let name = subject.past("what|is|about").short_of("profile|overview");
    let defined = document.text.head(200).lines().next().unwrap_or_default().until("(|is a|is an");
    is_target(target, name)
        || (source.source_type == SourceType::Encyclopedia && is_target(target, defined))
        || is_sheet_of_figures(target, source, &document.text)
}
