//! What stands for an answer where no model gives one: the figures and the lines that match.

use briefwire_domain::markdown::one_line;
use briefwire_domain::{Claim, ClaimId, ContextRole, Finding, Paragraph, Part, Sentence, Topic};
use briefwire_evidence::{Library, Passage};
use briefwire_protocol::{CorrectedClaim, Corrections};
use briefwire_text::prose::{sentences, within};
use briefwire_writing::appendix::note;

use super::Matches;
use super::draft::{Content, NO_ANSWER};

const MOST_PASSAGES: usize = 6;
const LINES_OF_A_PASSAGE: usize = 2;

pub fn content(
    question: &str,
    matches: &Matches,
    library: &Library,
    corrections: &Corrections,
) -> Content {
    let struck = Vec::from_iter(corrections.struck());
    // Quoting the words that a struck claim rested on would state it again.
    let is_struck = |line: &Finding| {
        let quotes = CorrectedClaim::of(line).quotes;
        struck.iter().any(|(_, claim)| !claim.quotes.is_disjoint(&quotes))
    };
    let figures = matches
        .figures
        .iter()
        .filter_map(|id| matches.findings.iter().find(|it| it.claim.id == *id));
    let mut findings = Vec::from_iter(figures.cloned());
    let figures = Vec::from_iter(
        findings.iter().map(|it| Paragraph { sentences: vec![it.claim.sentence()] }),
    );
    let mut quotes = Vec::new();
    for (place, passage) in matches.passages.iter().take(MOST_PASSAGES).enumerate() {
        let mut lines = best_lines(question, passage, library, place * LINES_OF_A_PASSAGE);
        lines.retain(|line| {
            !is_struck(line) && findings.iter().all(|known| known.claim.text != line.claim.text)
        });
        let Some(first) = lines.first().and_then(|it| it.claim.evidence.first()) else { continue };
        let context = first.context.iter().filter(|it| it.role != ContextRole::Period);
        let context = Vec::from_iter(context.map(|it| one_line(it.quote.trim_start_matches('#'))));
        // A table's scale often stands in its header too.
        let is_new = |at: &usize| !context[..*at].iter().any(|it| it.contains(&context[*at]));
        let context = (0..context.len()).filter(is_new).map(|at| context[at].clone());
        let place = Vec::from_iter(
            first.page.map(|page| format!("Page {page}")).into_iter().chain(context),
        );
        let place = (!place.is_empty())
            .then(|| Sentence::note(format!("{} –", place.join(" · "))).strong());
        quotes.push(Paragraph {
            sentences: place
                .into_iter()
                .chain(lines.iter().map(|it| it.claim.sentence()))
                .collect(),
        });
        findings.extend(lines);
    }
    let opening = match findings.is_empty() {
        true => NO_ANSWER,
        false => {
            "No language model wrote an answer. This is what in the documents best matches the question, and it may not settle it."
        }
    };
    let lists = [("Figures", figures), ("Passages", quotes)]
        .into_iter()
        .filter(|(_, items)| !items.is_empty());
    let lists = lists.flat_map(|(heading, items)| {
        [Part::Heading { text: heading.to_owned() }, Part::List { ordered: false, items }]
    });
    Content {
        parts: [note(opening)].into_iter().chain(lists).collect(),
        findings,
        ..Content::default()
    }
}

/// Its sentences or rows that match best, as claims that are numbered on from `before`.
fn best_lines(question: &str, passage: &Passage, library: &Library, before: usize) -> Vec<Finding> {
    let Some(entry) = library.entry(&passage.source) else { return Vec::new() };
    let text = &entry.document.text;
    let lines = Vec::from_iter(
        sentences(passage.span.of(text)).into_iter().map(|it| within(passage.span, it)),
    );
    let scores = library.relevance(question, lines.iter().map(|it| it.of(text)));
    let mut lines = Vec::from_iter(scores.into_iter().zip(lines).filter(|(score, _)| *score > 0.0));
    lines.sort_by(|a, b| b.0.total_cmp(&a.0));
    lines.truncate(LINES_OF_A_PASSAGE);
    lines.sort_by_key(|(_, span)| *span);
    let quoted = lines.into_iter().zip(before + 1..).map(|((_, span), number)| {
        let claim = Claim::fact(
            ClaimId::new('q', number),
            Topic::Strategy,
            span.of(text),
            vec![entry.evidence(span)],
        );
        Finding { claim, facts: Vec::new(), detail: None }
    });
    library.checker().admit(quoted.collect()).0
}
