//! Press and community headlines that name the company.

use briefwire_domain::{Block, BlockKind, SourceType, Topic};
use briefwire_text::pattern;
use briefwire_text::period::Period;
use briefwire_text::phrases::{Phrases, Words};

use crate::draft::{Draft, month};
use crate::quotes::{addresses_a_model, quoted};
use crate::reading::{Corpus, Reading};
use crate::stated;

const HEADLINES_SHOWN: usize = 10;

const INCIDENTS: Phrases = "breach|breached|hacked|lawsuit|sued|class action|fined|outage|layoffs|\
    lays off|antitrust|probe|recall|recalls|fraud|vulnerability";

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let others = corpus.documents.iter().filter(|document| !document.about);
    others.flat_map(|document| headlines(corpus, document)).take(HEADLINES_SHOWN).collect()
}

/// A page's own headline, or each line of a page that lists links.
fn headlines(corpus: &Corpus, document: &Reading) -> Vec<Draft> {
    let (topic, what) = match document.kind {
        SourceType::Community => (Topic::CommunityMentions, "A community post"),
        SourceType::News => (Topic::NotableCoverage, "An article"),
        _ => return Vec::new(),
    };
    let blocks = &document.entry.document.blocks;
    let line = |block: &Block| block.span.of(document.text);
    let link = pattern!(
        r"^\[?[0-9]{{4}}-[0-9-]{{5}}[^ ]* (?:[0-9:]+ )?- (.+)$|^(.+?) \([a-z0-9.-]+\.[a-z]+\)$"
    );
    let links = blocks.iter().filter(|_| document.kind == SourceType::Community);
    let links = links.filter_map(|block| Some((block, link.captures(line(block))?.extract().1)));
    let mut found: Vec<(&Block, [&str; 1])> = links.collect();
    if found.len() < 3 {
        let titled = blocks.first().filter(|block| line(block) == document.entry.source.title);
        let first = blocks.iter().find(|block| block.kind == BlockKind::Heading { level: 1 });
        found = Vec::from_iter(first.or(titled).map(|block| (block, [line(block)])));
    }
    let draft = |(block, [headline]): (&Block, [&str; 1])| {
        // A shopping guide is no news.
        let is_news =
            !headline.has("alternatives|comparison|guide") && !addresses_a_model(headline);
        (is_news && (4..=24).contains(&headline.word_count()) && corpus.names(headline))
            .then_some(())?;
        let stamp =
            line(block).strip_suffix(headline).and_then(|it| stated::period(it, document.order));
        let date = stamp.and_then(Period::day).or(document.date);
        let when = date.map_or(" (undated)".to_owned(), |date| format!(" in {}", month(date)));
        let stop = if headline.ends_with(['.', '?', '!']) { "" } else { "." };
        let text = format!("{what}{when} was headlined {}{stop}", quoted(headline));
        let topic = if headline.has(INCIDENTS) { Topic::RedFlags } else { topic };
        Some(Draft::new(topic, text, document.evidence(block.span)).dated(date))
    };
    found.into_iter().filter_map(draft).collect()
}
