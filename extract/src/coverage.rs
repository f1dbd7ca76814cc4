//! Press and community headlines that name the company.

use briefwire_schemas::{BlockKind, SourceType, Span, Topic};

use crate::dates;
use crate::draft::{Draft, month, tidy};
use crate::pattern::{pattern, span_of};
use crate::quotes::addresses_a_model;
use crate::reading::{Corpus, Reading};

const HEADLINES_SHOWN: usize = 5;

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = Vec::new();
    for document in corpus.documents.iter().filter(|document| !document.own && !document.about) {
        for (headline, span) in headlines(document) {
            let words = headline.split(' ').count();
            if !(4..=24).contains(&words) || !corpus.names(headline) || addresses_a_model(headline)
            {
                continue;
            }
            let is_community = document.kind == SourceType::Community;
            // A shopping guide is no news, and undated it says nothing of how the company is seen now.
            if pattern!(r"(?i)alternatives|comparison|\bguide\b").is_match(headline)
                && (is_community || document.date.is_none())
            {
                continue;
            }
            let topic = match is_community {
                _ if is_incident(headline) => Topic::RedFlags,
                true => Topic::CommunityMentions,
                false => Topic::NotableCoverage,
            };
            let date =
                dates::stated(span.of(document.text)).filter(|_| is_community).or(document.date);
            let when = date.map(|date| format!(" in {}", month(date))).unwrap_or_default();
            let what = if is_community { "A community post" } else { "An article" };
            let headline = tidy(headline).replace('“', "‘").replace('”', "’");
            let stop = if headline.ends_with(['.', '?', '!']) { "" } else { "." };
            if drafts.iter().filter(|draft| draft.claim().topic == topic).count() < HEADLINES_SHOWN
            {
                drafts.push(
                    Draft::new(
                        topic,
                        format!("{what}{when} was headlined “{headline}”{stop}"),
                        document.evidence(span),
                    )
                    .dated(date),
                );
            }
        }
    }
    drafts
}

fn is_incident(headline: &str) -> bool {
    pattern!(
        r"(?i)\b(?:breach\w*|hacked|lawsuit|sue[sd]|class action|fined|outage",
        r"|layoffs|lays off|antitrust|probe|recalls?|fraud|vulnerabilit\w+)\b"
    )
    .is_match(headline)
}

/// A page's own headline, or each line of a page that lists links.
fn headlines<'a>(document: &Reading<'a>) -> Vec<(&'a str, Span)> {
    let blocks = &document.entry.document.blocks;
    let text = document.text;
    let link = pattern!(
        r"^\[?\d{4}-\d\d-\d\d[^ ]* (?:[\d:]+ )?- (.+)$|^",
        r"(.+?) \([a-z\d.-]+\.[a-z]+\)$"
    );
    match document.kind {
        SourceType::Community | SourceType::News => {
            let links: Vec<_> = blocks
                .iter()
                .filter(|_| document.kind == SourceType::Community)
                .filter_map(|block| {
                    Some((
                        link.captures(block.span.of(text))?
                            .iter()
                            .skip(1)
                            .flatten()
                            .next()?
                            .as_str(),
                        block.span,
                    ))
                })
                .collect();
            if links.len() > 2 {
                return links;
            }
            let first = blocks.iter().find(|block| block.kind == BlockKind::Heading { level: 1 });
            let line = first.map(|block| block.span.of(text)).or_else(|| {
                text.lines().next().filter(|line| *line == document.entry.source.title)
            });
            line.map(|line| (line, span_of(line, text))).into_iter().collect()
        }
        _ => Vec::new(),
    }
}
