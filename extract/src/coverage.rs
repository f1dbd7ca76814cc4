//! Press and community headlines that name the company.

use briefwire_schemas::{BlockKind, SourceType, Topic};
use briefwire_text::prose::span_in;
use briefwire_text::{Span, pattern};

use crate::draft::{Draft, month};
use crate::phrases::{Phrases, Words};
use crate::quotes::{addresses_a_model, quoted};
use crate::reading::{Corpus, Reading};
use crate::stated;

const HEADLINES_SHOWN: usize = 5;

const INCIDENTS: Phrases = "breach|breached|hacked|lawsuit|sued|class action|fined|outage|layoffs|\
    lays off|antitrust|probe|recall|recalls|fraud|vulnerability";

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = Vec::new();
    for document in corpus.documents.iter().filter(|document| !document.own && !document.about) {
        let is_community = document.kind == SourceType::Community;
        for (headline, span) in headlines(document) {
            // A shopping guide is no news.
            let is_guide = headline.has("alternatives|comparison|guide");
            let (topic, what) = match is_community {
                true => (Topic::CommunityMentions, "A community post"),
                false => (Topic::NotableCoverage, "An article"),
            };
            let topic = if headline.has(INCIDENTS) { Topic::RedFlags } else { topic };
            if (4..=24).contains(&headline.word_count())
                && corpus.names(headline)
                && !is_guide
                && !addresses_a_model(headline)
                && drafts.iter().filter(|draft| draft.claim().topic == topic).count()
                    < HEADLINES_SHOWN
            {
                let stamp = Span(span.0, span_in(document.text, headline).0).of(document.text);
                let date = stated::period(stamp).and_then(stated::day).or(document.date);
                let when =
                    date.map_or(" (undated)".to_owned(), |date| format!(" in {}", month(date)));
                let stop = if headline.ends_with(['.', '?', '!']) { "" } else { "." };
                let text = format!("{what}{when} was headlined {}{stop}", quoted(headline));
                drafts.push(Draft::new(topic, text, document.evidence(span)).dated(date));
            }
        }
    }
    drafts
}

/// A page's own headline, or each line of a page that lists links.
fn headlines<'a>(document: &Reading<'a>) -> Vec<(&'a str, Span)> {
    let (blocks, text) = (&document.entry.document.blocks, document.text);
    let link = |block: &briefwire_schemas::Block| {
        let line = pattern!(
            r"^\[?[0-9]{{4}}-[0-9-]{{5}}[^ ]* (?:[0-9:]+ )?- (.+)$|^(.+?) \([a-z0-9.-]+\.[a-z]+\)$"
        );
        let parts = line.captures(block.span.of(text))?;
        Some((parts.get(1).or(parts.get(2))?.as_str(), block.span))
    };
    let links: Vec<_> = match document.kind {
        SourceType::Community => blocks.iter().filter_map(link).collect(),
        SourceType::News => Vec::new(),
        _ => return Vec::new(),
    };
    if links.len() > 2 {
        return links;
    }
    let first = blocks.iter().find(|block| block.kind == BlockKind::Heading { level: 1 });
    let titled = text.lines().next().filter(|line| *line == document.entry.source.title);
    let line = first.map(|block| block.span.of(text)).or(titled);
    line.map(|line| (line, span_in(text, line))).into_iter().collect()
}
