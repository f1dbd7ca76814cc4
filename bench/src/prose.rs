//! Sentences of a company's filings and releases, put into the third person.

use std::collections::BTreeSet;

use briefwire_domain::{BlockKind, SourceType, Span};
use briefwire_evidence::Library;

use crate::case::Case;

/// Every whole sentence that has an amount, a percentage or a denial by the company.
pub fn cases(library: &Library) -> Vec<Case<'_>> {
    let checkable =
        pattern!(r"\$[0-9]|[0-9](?:%| percent| [mb]illion)|^We (?:do|did|have|are) not ");
    let is_whole = pattern!(r"^[A-Z][^|\n]{{40,300}}[a-z0-9%)]\.$");
    let mut seen = BTreeSet::new();
    let mut cases = Vec::new();
    for entry in library.entries() {
        if !matches!(entry.source.source_type, SourceType::Filing | SourceType::PressRelease) {
            continue;
        }
        let text = &entry.document.text;
        let blocks = entry.document.blocks.iter().filter(|b| b.kind == BlockKind::Paragraph);
        for span in blocks.flat_map(|block| sentences(text, block.span)) {
            let sentence = span.of(text);
            if checkable.is_match(sentence) && is_whole.is_match(sentence) && seen.insert(sentence)
            {
                let text = third_person(sentence, &library.target().name);
                cases.push(Case { entry, quotes: vec![span], text, corruptions: Vec::new() });
            }
        }
    }
    cases
}

pub fn sentences(text: &str, paragraph: Span) -> Vec<Span> {
    let stops = pattern!(r#"(?:[a-z]{{3}}|[0-9%)”"]|[A-Z]{{2}}s?)(\.(?:\[[0-9]+\])* )[A-Z]"#);
    let mut start = paragraph.0;
    let mut spans = Vec::new();
    for stop in stops.captures_iter(paragraph.of(text)).filter_map(|found| found.get(1)) {
        spans.push(Span(start, paragraph.0 + stop.start() + 1));
        start = paragraph.0 + stop.end();
    }
    spans.push(Span(start, paragraph.1));
    spans
}

fn third_person(sentence: &str, name: &str) -> String {
    let mut is_named = false;
    let pronouns = pattern!(r"\b(?:([Oo]ur)|[Ww]e(?: (have|are|do|were|expect|believe))?|(us))\b");
    let reworded = pronouns.replace_all(sentence, |found: &regex::Captures| {
        let again = std::mem::replace(&mut is_named, true);
        let who = if again { "it" } else { name };
        match found.get(2).map(|verb| verb.as_str()) {
            _ if found.get(1).is_some() && again => "its".to_owned(),
            _ if found.get(1).is_some() => format!("{name}'s"),
            Some("have") => format!("{who} has"),
            Some("are") => format!("{who} is"),
            Some("do") => format!("{who} does"),
            Some("were") => format!("{who} was"),
            Some(verb) => format!("{who} {verb}s"),
            None => who.to_owned(),
        }
    });
    if reworded.contains(name) { reworded.into_owned() } else { format!("At {name}: {reworded}") }
}
