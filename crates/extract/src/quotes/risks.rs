//! The risks that the company itself puts first, by their own headings.

use std::collections::BTreeSet;

use briefwire_domain::{BlockKind, Topic};
use briefwire_text::Span;
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{sentences, span_in};

use super::{Chosen, listing, prose};
use crate::outline::{Passage, Subject};
use crate::reading::Corpus;

const RISKS_SHOWN: usize = 5;
const MAX_WORDS: usize = 55;
const MAX_RUN_IN_BYTES: usize = 220;
/// A report with this many headings on lines of their own has none that run into a paragraph.
const SET_APART: usize = 10;

const DANGERS: Phrases = "may|could|might|risks|risk that|risk of|adversely|subject to|depend|\
    depends|dependent|rely|relies|exposed|face|faces|failure|harm|substantial doubt";
/// Any sentence may say "may"; one that heads a paragraph also says what is at stake.
const HARMS: Phrases = "adverse|adversely|negative|negatively|harm|hurt|risks|loss|losses|not|\
    unable|fail|failure|liability|reduce|significantly|depend|depends|dependent";
/// An introduction to the risks, or an account of how they are managed.
const FRAMING: Phrases = "risk factors|risks and uncertainties|principal risks|carefully|you|\
    material changes|board|committee|framework|risk management|appetite|register|mitigation|\
    mitigate risks|manages|monitors|would|also";
/// What nearly every company warns of.
const COMMONPLACES: Phrases = "stock|shares|stockholders|shareholders|dividends|bylaws|tax|taxes|\
    taxation|insurance coverage|economic|macroeconomic|economy|pandemic|covid-19|personnel|\
    employees|talent|cyber|cybersecurity|security|information technology|privacy|internal control|\
    accounting|goodwill|currency|exchange rates|litigation|legal proceedings|laws|reputation|\
    intellectual property|catastrophic events|natural disasters|climate|esg|acquisitions|\
    credit ratings|pension|geopolitical|fluctuate|international|global|outside";

/// The chapter on risks of one report.
pub struct Risks {
    pub is_annual: bool,
    /// In their order.
    pub headings: Vec<Span>,
    /// All that the chapter says.
    pub blocks: Vec<Span>,
}

/// Those of the library's one document, if it has such a chapter.
pub fn risks(library: &briefwire_evidence::Library) -> Option<Risks> {
    let corpus = Corpus::new(library);
    let outline = crate::outline::of(&corpus).pop()?;
    let passages = Vec::from_iter(outline.iter().filter(|it| it.chapter == Some(Subject::Risks)));
    Some(Risks {
        is_annual: passages.first()?.document.is_annual_report,
        headings: ranked(&corpus, &passages).into_iter().map(|it| it.1).collect(),
        blocks: passages.iter().map(|it| it.block.span).collect(),
    })
}

fn ranked(corpus: &Corpus, passages: &[&Passage]) -> Vec<(usize, Span)> {
    let apart = headings(corpus, passages, false);
    if apart.len() < SET_APART { headings(corpus, passages, true) } else { apart }
}

pub(super) fn choose(chosen: &mut Chosen, outline: &[Passage]) -> usize {
    let passages: Vec<_> =
        outline.iter().filter(|p| p.document.own && p.chapter == Some(Subject::Risks)).collect();
    let Some(document) = passages.first().map(|passage| passage.document) else { return 0 };
    let mut risks = ranked(chosen.corpus, &passages);
    risks.sort();
    let quote = |(_, span)| listing(Topic::RiskFactors, document, "warns:", None, &[span]);
    let taken = chosen.take(RISKS_SHOWN, risks.into_iter().map(quote));
    // Some reports only name their risks: "Liquidity risk" as a heading, or in a table's column.
    let titles = passages.iter().map(|passage| passage.title());
    let titles = titles.filter(|title| title.before("risk").is_some_and(|kind| !kind.is_empty()));
    let mut seen = BTreeSet::new();
    let names = titles.chain(passages.iter().flat_map(|passage| column(passage)));
    let names = names.filter(|it| it.word_count() <= 8 && prose::is_clean(it) && seen.insert(*it));
    let names: Vec<Span> = names.map(|name| span_in(document.text, name)).collect();
    let named = (names.len() > 2 && taken < RISKS_SHOWN)
        .then(|| listing(Topic::RiskFactors, document, "names among its risks", None, &names));
    taken + chosen.take(1, named.into_iter())
}

/// The risks' headings, each with its rank. They may be `run_in` to their paragraphs.
fn headings(corpus: &Corpus, passages: &[&Passage], run_in: bool) -> Vec<(usize, Span)> {
    let mut risks = Vec::new();
    for (index, passage) in passages.iter().enumerate() {
        let is_explained = passages.get(index + 1).is_some_and(|next| {
            !next.is_item()
                && next.text().len() > passage.text().len()
                && next.text().starts_with(char::is_uppercase)
        });
        let found = match (&passage.block.kind, passage.sentences) {
            (BlockKind::Table(_), _) => {
                column(passage).into_iter().filter(|cell| cell.ends_with('.')).collect()
            }
            (BlockKind::Heading { .. }, _) if is_explained => vec![passage.text()],
            (_, [only]) if is_explained && only.text.ends_with('.') => vec![only.text.past("*")],
            (_, [first, _, ..])
                if run_in
                    && !(passage.place == 0 && passage.title().is("risk factors"))
                    && first.text.len() < MAX_RUN_IN_BYTES
                    && first.text.has(HARMS) =>
            {
                vec![first.text]
            }
            _ => Vec::new(),
        };
        for text in found.into_iter().filter(|text| text.has(DANGERS) && !text.has(FRAMING)) {
            let is_name = |word: &str| {
                word.starts_with(char::is_uppercase)
                    && word.contains(char::is_lowercase)
                    && !word.opens_with("company|group|corporation")
                    && !corpus.name().contains(word.until("’|'"))
            };
            // Companies put their gravest risks first. One that names something is their own.
            let is_common = passage.title().opens_with("general") || text.has(COMMONPLACES);
            let is_own = text.split(' ').skip(1).any(is_name);
            let handicap = match (is_common, is_own) {
                (true, _) => 55,
                (_, true) => 0,
                _ => 15,
            };
            if prose::stands_alone(&format!("{}.", text.trim_end_matches('.')), MAX_WORDS) {
                risks.push((risks.len() + handicap, span_in(passage.document.text, text)));
            }
        }
    }
    risks
}

/// The first sentence of each cell under a table's "Risk" heading.
fn column<'c>(passage: &Passage<'c>) -> Vec<&'c str> {
    const HEADS: Phrases = "risk|risks|principal risk|key risk|risk description|risk area";
    let BlockKind::Table(table) = &passage.block.kind else { return Vec::new() };
    let text = passage.document.text;
    let Some((head, rows)) = table.rows.split_first() else { return Vec::new() };
    let at = head.cells.iter().find(|cell| cell.span.of(text).is(HEADS)).map(|cell| cell.column);
    let cells = rows.iter().flat_map(|row| &row.cells).filter(|cell| Some(cell.column) == at);
    let cells =
        cells.map(|cell| cell.span.of(text)).filter(|it| it.starts_with(char::is_uppercase));
    cells.filter_map(|cell| Some(sentences(cell).first()?.of(cell))).collect()
}
