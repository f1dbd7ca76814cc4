//! The risks that the company itself puts first, by their own headings.

use briefwire_schemas::{BlockKind, Topic};
use briefwire_text::Span;

use super::{Chosen, prose, quotation, quoted, source};
use crate::draft::{Draft, list};
use crate::outline::{Passage, Subject};
use crate::pattern::span_of;
use crate::phrases::{self, Phrases};
use crate::reading::Corpus;

const RISKS_SHOWN: usize = 5;
const NAMES_SHOWN: usize = 8;
const MAX_WORDS: usize = 55;
const MAX_RUN_IN_BYTES: usize = 220;
/// A report with this many headings on lines of their own has no others.
const SET_APART: usize = 10;

#[rustfmt::skip]
const DANGERS: Phrases = &[
    "may", "could", "might", "risk", "risks", "adversely", "subject to", "depend", "depends",
    "dependent", "rely", "relies", "exposed", "face", "faces", "failure", "harm", "substantial doubt",
];
/// An introduction to the risks, or an account of how they are managed.
#[rustfmt::skip]
const FRAMING: Phrases = &[
    "risk factors", "risks and uncertainties", "principal risks", "carefully", "you", "material changes",
    "board", "committee", "framework", "risk management", "appetite", "register", "mitigation", "would",
];
/// What nearly every company warns of.
#[rustfmt::skip]
const COMMONPLACES: Phrases = &[
    "stock", "shares", "stockholders", "shareholders", "dividends", "bylaws", "tax", "taxes", "economic",
    "macroeconomic", "economy", "pandemic", "covid-19", "personnel", "employees", "talent", "cyber",
    "cybersecurity", "security", "information technology", "privacy", "internal control", "accounting",
    "goodwill", "currency", "exchange rates", "litigation", "legal proceedings", "laws", "reputation",
    "intellectual property", "catastrophic events", "natural disasters", "climate", "esg",
    "acquisitions", "credit ratings", "pension", "geopolitical", "fluctuate",
];

pub(super) fn choose(chosen: &mut Chosen, outlines: &[Vec<Passage>]) {
    let corpus = chosen.corpus;
    for outline in outlines {
        let is_risks = |p: &&Passage| p.document.own && p.chapter == Some(Subject::Risks);
        let passages: Vec<&Passage> = outline.iter().filter(is_risks).collect();
        let Some(document) = passages.first().map(|passage| passage.document) else { continue };
        let mut risks = headings(corpus, &passages, false);
        if risks.len() < SET_APART {
            risks = headings(corpus, &passages, true);
        }
        let quote = |span| quotation(Topic::RiskFactors, document, &[span], None);
        let mut taken = chosen.take(RISKS_SHOWN, risks.into_iter().map(quote));
        if taken < RISKS_SHOWN {
            taken += chosen.take(1, names(&passages).into_iter());
        }
        if taken > 0 {
            return;
        }
    }
}

/// The risks' headings, the company's own first. They may be `run_in` to their paragraphs.
fn headings(corpus: &Corpus, passages: &[&Passage], run_in: bool) -> Vec<Span> {
    let mut risks: Vec<(isize, Span)> = Vec::new();
    for (index, passage) in passages.iter().enumerate() {
        for span in statements(passage, passages.get(index + 1).copied(), run_in) {
            let text = span.of(passage.document.text);
            let is_risk = phrases::has(text, DANGERS) && !phrases::has(text, FRAMING);
            if is_risk
                && prose::stands_alone(&format!("{}.", text.trim_end_matches('.')), MAX_WORDS)
            {
                // Companies put their gravest risks first.
                risks.push((commonness(corpus, passage, text) + risks.len() as isize, span));
            }
        }
    }
    risks.sort();
    risks.into_iter().map(|(_, span)| span).collect()
}

/// The sentences that `passage` sets as a risk's heading.
fn statements(passage: &Passage, next: Option<&Passage>, run_in: bool) -> Vec<Span> {
    let is_explained = next.is_some_and(|next| {
        !next.is_item()
            && next.text().len() > passage.text().len()
            && next.text().starts_with(char::is_uppercase)
    });
    match (&passage.block.kind, passage.sentences) {
        (BlockKind::Table(_), _) => {
            column(passage).filter(|span| span.of(passage.document.text).ends_with('.')).collect()
        }
        (BlockKind::Heading { .. }, _) if is_explained => vec![passage.block.span],
        (BlockKind::Paragraph, [only]) if is_explained && only.text.ends_with('.') => {
            vec![only.span]
        }
        (BlockKind::Paragraph, [first, _, ..]) if run_in && first.text.len() < MAX_RUN_IN_BYTES => {
            vec![first.span]
        }
        _ => Vec::new(),
    }
}

/// The first sentence of each cell under a table's "Risk" heading.
fn column<'p>(passage: &'p Passage) -> impl Iterator<Item = Span> + 'p {
    const HEADS: Phrases =
        &["risk", "risks", "principal risk", "key risk", "risk description", "risk area"];
    let text = passage.document.text;
    let rows = match &passage.block.kind {
        BlockKind::Table(table) => table.rows.as_slice(),
        _ => &[],
    };
    let head = rows
        .first()
        .and_then(|row| row.cells.iter().find(|cell| phrases::is(cell.span.of(text), HEADS)));
    rows.iter().skip(1).filter_map(move |row| {
        let column = head?.column;
        let cell = row.cells.iter().find(|cell| cell.column == column)?.span.of(text);
        Some(span_of(briefwire_text::prose::sentences(cell).first()?.of(cell), text))
    })
}

/// By how many places a risk falls for being everyone's, or rises for naming something.
fn commonness(corpus: &Corpus, passage: &Passage, text: &str) -> isize {
    let is_name = |word: &str| {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        word.starts_with(char::is_uppercase)
            && !phrases::starts(word, &["company", "group", "corporation", "u.s", "united states"])
            && !corpus.name().contains(word.split(['’', '\'']).next().unwrap_or(word))
    };
    let is_common =
        phrases::starts(passage.title(), &["general"]) || phrases::has(text, COMMONPLACES);
    match (is_common, text.split(' ').skip(1).any(is_name)) {
        (true, _) => 40,
        (false, true) => -15,
        (false, false) => 0,
    }
}

/// Risks that a report only names: "Liquidity risk" as a heading, or the first column of a table.
fn names(passages: &[&Passage]) -> Option<Draft> {
    let document = passages.first()?.document;
    let mut spans: Vec<Span> = Vec::new();
    for passage in passages {
        let title = Some(passage.title()).filter(|title| {
            passage.opens_section
                && phrases::before(title, &["risk"]).is_some_and(|kind| !kind.is_empty())
        });
        for span in
            title.map(|title| span_of(title, document.text)).into_iter().chain(column(passage))
        {
            let name = span.of(document.text);
            let is_name = name.split(' ').count() <= 8
                && name.starts_with(char::is_uppercase)
                && prose::is_clean(name);
            if is_name
                && spans.len() < NAMES_SHOWN
                && spans.iter().all(|known| known.of(document.text) != name)
            {
                spans.push(span);
            }
        }
    }
    let names: Vec<String> = spans.iter().map(|span| quoted(span.of(document.text))).collect();
    let text = format!("{} names among its risks {}.", source(document), list(&names));
    let evidence = spans.iter().map(|span| document.evidence(*span)).collect();
    (names.len() > 2)
        .then(|| Draft::citing(Topic::RiskFactors, text, evidence).dated(document.date))
}
