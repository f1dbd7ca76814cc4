//! The appendix: sources, confidence, conflicts, gaps and method. Only code writes it.

use briefwire_domain::{
    ConflictKind, Draft, Fetched, Gap, Paragraph, Part, Resolution, SectionId, Sentence, Source,
    not_found,
};

use crate::wording::{SEARCHED, capitalised, counted, day, stopped};

/// A run may hold thousands of documents. `brief.json` lists them all.
const MOST_UNCITED: usize = 30;
pub const NOT_CITED: &str = "; not cited";

pub fn note(text: impl Into<String>) -> Part {
    Part::paragraph(vec![Sentence::note(text)])
}

fn list(ordered: bool, items: impl Iterator<Item = Vec<Sentence>>, if_none: &str) -> Part {
    let items: Vec<_> = items.map(|sentences| Paragraph { sentences }).collect();
    if items.is_empty() { note(if_none) } else { Part::List { ordered, items } }
}

pub fn sources(draft: &Draft, cited: usize, workflow: &str) -> Vec<Part> {
    let shown = draft.sources.iter().take(cited + MOST_UNCITED).enumerate();
    let items = shown.map(|(at, source)| vec![Sentence::note(reference(source, at < cited))]);
    let mut parts = vec![list(true, items, "There were none.")];
    if let Some(rest @ 1..) = draft.sources.len().checked_sub(cited + MOST_UNCITED) {
        let rest = counted(rest, "further source");
        parts.push(note(format!("{workflow}.json lists {rest}, searched and not cited.")));
    }
    parts
}

fn reference(source: &Source, is_cited: bool) -> String {
    let place = source.url.as_deref().unwrap_or(&source.name);
    format!("{} {}: {place}", stopped(&source.title), describe(source, is_cited))
}

/// Such as "Press release, 3 March 2025".
pub fn describe(source: &Source, is_cited: bool) -> String {
    let kind = if source.our_company { "our own profile" } else { source.source_type.label() };
    let date = source.published.map_or("undated".to_owned(), day);
    let fetched = source.fetched.map_or(String::new(), |Fetched { at, snippet }| {
        let part = if snippet { "search snippet only, " } else { "" };
        format!("; {part}retrieved {}", day(at.date_naive()))
    });
    let read = match source.percent_read {
        None => String::new(),
        Some(0) => "; searched, and none of it read by the model".to_owned(),
        Some(percent) => format!("; {percent}% read by the model"),
    };
    format!("{}, {date}{fetched}{read}{}", capitalised(kind), if is_cited { "" } else { NOT_CITED })
}

pub fn conflicts(draft: &Draft) -> Part {
    let items = draft.conflicts.iter().map(|conflict| {
        let outcome = match (conflict.resolution, conflict.kind) {
            (Resolution::Contested, _) => "Contested — requires validation.",
            (Resolution::Resolved, _) => "Resolved.",
            (Resolution::BothValid, ConflictKind::Temporal) => "Changed over time.",
            (Resolution::BothValid, _) => "Both valid.",
        };
        let positions =
            Sentence { claims: conflict.claims.clone(), ..Sentence::note(&conflict.note) };
        vec![Sentence::note(outcome).strong(), positions]
    });
    list(false, items, "No conflict between the sources' figures or names is open.")
}

pub fn gaps(draft: &Draft) -> Part {
    let mut gaps: Vec<_> = draft.gaps.iter().collect();
    gaps.retain(|gap| match draft.evidence_only {
        true => !closes_section(gap) && not_found::things(&gap.reason).is_empty(),
        // The queries themselves are among the gaps here.
        false => !gap.reason.starts_with(SEARCHED),
    });
    gaps.sort_by_key(|gap| gap.section);
    let items = gaps.into_iter().map(|gap| {
        let section = match gap.section {
            SectionId::Appendix => "Sources",
            other => title(draft, other),
        };
        vec![Sentence::note(format!("{section}.")).strong(), Sentence::note(stopped(&gap.reason))]
    });
    let if_none =
        if draft.gaps.is_empty() { "None was recorded." } else { "All are stated above." };
    list(false, items, if_none)
}

pub fn title(draft: &Draft, id: SectionId) -> &str {
    draft.section(id).map_or(id.title(), |section| &section.title)
}

/// Whether an evidence-only brief prints this gap at the end of its section.
pub fn closes_section(gap: &Gap) -> bool {
    gap.section != SectionId::Appendix
        && !gap.reason.starts_with(SEARCHED)
        && not_found::things(&gap.reason).is_empty()
}
