//! Lists of documents and of their headings.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use briefwire_domain::Span;
use briefwire_evidence::{Entry, Library};
use briefwire_text::phrases::Words;
use briefwire_text::prose::estimate_tokens;

use super::part::STATEMENTS;
use crate::passages::describe;
use crate::prompt::{fit, tagged};
use crate::tools::Outcome;

/// A shorter document is found by a search, and needs no outline.
const OUTLINED_BYTES: usize = 8_000;
/// A heading that comes more often stands at the top of every page.
const MAX_REPEATS: usize = 4;
const ATTACHMENT_DISCOUNT: usize = 20;

/// A line for each document that fits, the newest first. The long ones share the rest for their headings.
pub(super) fn documents(library: &Library, tokens: usize) -> Vec<String> {
    let entries = library.entries().iter().enumerate().filter(|it| !it.1.source.our_company);
    let mut entries = Vec::from_iter(entries);
    let is_long = |entry: &Entry| entry.document.text.len() >= OUTLINED_BYTES;
    entries.sort_by_key(|(_, entry)| (!is_long(entry), Reverse(entry.source.published)));
    let count = entries.len();
    let lines = entries.into_iter().map(|(at, entry)| (entry, title(library, at, entry)));
    let listed = fit(lines, tokens * 2 / 3, |it| &it.1);
    let left = tokens
        .saturating_sub(listed.iter().map(|it| estimate_tokens(&it.1) + 1).sum::<usize>() + 20);
    let weight = |entry: &Entry| if is_long(entry) { entry.document.text.len().isqrt() } else { 0 };
    let all: usize = listed.iter().map(|it| weight(it.0)).sum();
    let unlisted = (count > listed.len())
        .then(|| format!("{} more, which a search also covers", count - listed.len()));
    let with_headings = |(entry, title): (&Entry, String)| {
        let whole = Span(0, entry.document.text.len());
        [title].into_iter().chain(headings(
            library,
            entry,
            whole,
            left * weight(entry) / all.max(1),
        ))
    };
    listed.into_iter().flat_map(with_headings).chain(unlisted).collect()
}

fn title(library: &Library, at: usize, entry: &Entry) -> String {
    let pages = entry.document.blocks.last().and_then(|block| block.page);
    let size = pages
        .map_or(format!("{} words", entry.document.text.len() / 6), |it| format!("{it} pages"));
    let statements = library.outline(&entry.source.id).into_iter().flat_map(|it| &it.statements);
    let has = STATEMENTS.iter().filter(|(kind, _)| statements.clone().any(|it| it.kind == *kind));
    let has = String::from_iter(has.map(|(_, name)| format!("; has the {name}")));
    format!("{} ({size}{has})", describe(at, &entry.source))
}

pub(super) fn outline(
    library: &Library,
    entry: &Entry,
    section: Option<usize>,
    tokens: usize,
) -> Outcome {
    let within = match section {
        Some(number) => super::part::section(number, entry, library)?,
        None => Span(0, entry.document.text.len()),
    };
    let lines = headings(library, entry, within, tokens);
    Ok(if lines.is_empty() {
        "It has no headings. Read it, or search it.".to_owned()
    } else {
        tagged("outline", lines)
    })
}

/// Those of the longest sections that fit, in the document's order.
fn headings(library: &Library, entry: &Entry, within: Span, tokens: usize) -> Vec<String> {
    let (text, mut times) = (&entry.document.text, BTreeMap::<_, usize>::new());
    let sections = library.outline(&entry.source.id).map_or(&[][..], |it| &it.sections);
    sections.iter().for_each(|it| *times.entry(it.heading.of(text)).or_default() += 1);
    let wanted = sections
        .iter()
        .zip(1..)
        .filter(|(it, _)| within.holds(it.heading) && times[it.heading.of(text)] <= MAX_REPEATS);
    let mut wanted = Vec::from_iter(wanted);
    // Contracts and plans that are attached to a filing can be longer than the filing.
    let statements = library.outline(&entry.source.id).and_then(|it| it.statements.first());
    let after_statements =
        sections.iter().filter(|it| statements.is_some_and(|first| it.span.0 > first.span.1));
    let exhibit = after_statements
        .map(|it| it.heading)
        .find(|it| it.of(text).trim_start_matches(['#', ' ']).opens_with("exhibit"));
    let is_attached = |span: Span| exhibit.is_some_and(|it| span.0 >= it.0);
    wanted.sort_by_key(|(it, _)| {
        Reverse(it.span.len() / if is_attached(it.span) { ATTACHMENT_DISCOUNT } else { 1 })
    });
    let lines = wanted.into_iter().take(tokens / 4).map(|(section, number): (_, usize)| {
        let heading = String::from_iter(
            section.heading.of(text).trim_start_matches(['#', ' ']).chars().take(70),
        );
        let page = section.page.map(|page| format!(", p. {page}")).unwrap_or_default();
        (number, format!(" {number}: {heading}{page}"))
    });
    let mut lines = fit(lines, tokens, |it| &it.1);
    lines.sort();
    lines.into_iter().map(|(_, line)| line).collect()
}
