//! From the words for a part of a document to where it stands.

use briefwire_domain::Span;
use briefwire_evidence::{Entry, Library, Passage, StatementKind};

use crate::passages::label;

pub(super) const STATEMENTS: [(StatementKind, &str); 3] = [
    (StatementKind::Income, "income statement"),
    (StatementKind::BalanceSheet, "balance sheet"),
    (StatementKind::CashFlows, "cash flow statement"),
];
const PARTS: &str = "give \"section N\", \"page N\", \"income statement\", \"balance sheet\", \"cash flow statement\", \"start\" or a passage's id";

pub(super) fn spans(
    part: &str,
    entry: &Entry,
    library: &Library,
    shown: &[Passage],
) -> Result<Vec<Span>, String> {
    let (part, end) = (part.trim().to_lowercase(), entry.document.text.len());
    let number =
        |kind| part.strip_prefix(kind).and_then(|it: &str| it.trim().parse::<usize>().ok());
    if let Some((kind, name)) = STATEMENTS.iter().find(|(_, name)| part.ends_with(name)) {
        let all = library.outline(&entry.source.id).into_iter().flat_map(|it| &it.statements);
        let spans = Vec::from_iter(all.filter(|it| it.kind == *kind).map(|it| it.span));
        return Some(spans)
            .filter(|it| !it.is_empty())
            .ok_or(format!("no {name} was recognised in it; search for one of its lines"));
    }
    let passage = shown.iter().enumerate().find(|(at, _)| label(*at).eq_ignore_ascii_case(&part));
    let span = match (number("section"), number("page"), passage) {
        (Some(number), ..) => section(number, entry, library)?,
        (_, Some(number), _) => page(number, entry)?,
        (.., Some((_, passage))) if passage.source == entry.source.id => Span(passage.span.1, end),
        (.., Some(_)) => return Err("that passage is of another document".to_owned()),
        _ if part == "start" => Span(0, end),
        _ => return Err(format!("{part:?} names no part; {PARTS}")),
    };
    Ok(vec![span])
}

/// A heading with nothing of its own under it leads into the next.
pub(super) fn section(number: usize, entry: &Entry, library: &Library) -> Result<Span, String> {
    let sections = library.outline(&entry.source.id).map_or(&[][..], |it| &it.sections);
    let from = number.checked_sub(1).and_then(|at| sections.get(at..)).unwrap_or_default();
    let filled = from.iter().find(|it| it.span.len() > it.heading.len() + 80).or(from.last());
    let found = from.first().zip(filled).map(|(first, last)| Span(first.span.0, last.span.1));
    found.ok_or_else(|| format!("it has {} sections; see its outline", sections.len()))
}

fn page(number: usize, entry: &Entry) -> Result<Span, String> {
    let blocks = &entry.document.blocks;
    let mut on_it = blocks.iter().filter(|it| it.page.is_some_and(|page| page as usize == number));
    let found =
        on_it.next().map(|first| Span(first.span.0, on_it.next_back().unwrap_or(first).span.1));
    found.ok_or_else(|| match blocks.last().and_then(|it| it.page) {
        Some(last) => format!("page {number} has no text; its pages are 1 to {last}"),
        None => "it has no pages; read a section".to_owned(),
    })
}
