//! Verdicts that buyers' guides give under a heading that names the company.

use briefwire_schemas::{BlockKind, ContextRole, SourceType, Span, Topic};

use crate::draft::{Draft, month, tidy};
use crate::pattern::{pattern, span_of};
use crate::quotes::addresses_a_model;
use crate::reading::{Corpus, Reading};

const SHOWN_FOR_A_TOPIC: usize = 3;

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = Vec::new();
    let guides = corpus.documents.iter().filter(|document| {
        !document.own && matches!(document.kind, SourceType::News | SourceType::Reviews)
    });
    for guide in guides {
        let mut heading = None;
        for block in &guide.entry.document.blocks {
            match block.kind {
                BlockKind::Heading { .. } => {
                    heading = Some(block.span).filter(|span| corpus.names(span.of(guide.text)))
                }
                BlockKind::Paragraph | BlockKind::ListItem => {
                    let found = heading.map(|heading| verdicts(corpus, guide, heading, block.span));
                    for draft in found.into_iter().flatten() {
                        let same_topic = drafts
                            .iter()
                            .filter(|known| known.claim().topic == draft.claim().topic);
                        drafts.extend((same_topic.count() < SHOWN_FOR_A_TOPIC).then_some(draft));
                    }
                }
                _ => {}
            }
        }
    }
    drafts
}

fn verdicts(corpus: &Corpus, guide: &Reading, heading: Span, block: Span) -> Vec<Draft> {
    let title = heading.of(guide.text);
    let body = block.of(guide.text);
    let when = guide.date.map(|date| format!("{} ", month(date))).unwrap_or_default();
    let draft = |topic, says: String, words: &str| {
        let fits = (3..=32).contains(&words.split(' ').count())
            && !addresses_a_model(words)
            && !words.contains(['“', '{']);
        let evidence =
            guide.evidence_with(span_of(words, guide.text), &[(ContextRole::Heading, heading)]);
        let text = format!("In one {when}guide, {says} “{}”.", tidy(words).trim_end_matches('.'));
        fits.then(|| Draft::new(topic, text, evidence).dated(guide.date))
    };
    if pattern!(r"(?i)limitations|drawbacks|falls short|\bcons\b").is_match(title) {
        let point =
            body.split_once(": ").filter(|(label, _)| label.len() < 40).map(|(_, point)| point);
        let first = point
            .and_then(|point| Some(briefwire_text::prose::sentences(point).first()?.of(point)));
        let complaint = first.filter(|words| {
            pattern!(
                r"(?i)\b(?:lag|slow|lacks?|limited|basic|expensive|steep|difficult",
                r"|complex|overwhelming)\b"
            )
            .is_match(words)
        });
        let says = format!("a drawback of {} is", corpus.name());
        return complaint
            .and_then(|words| draft(Topic::ProductGaps, says, words))
            .into_iter()
            .collect();
    }
    // The heading is the product's own entry, not a comparison with it.
    let product = pattern!(r"^#?\d{1,2}[.):] ?").replace(title, "");
    let is_entry = product.split(' ').count() <= 4
        && product.to_lowercase().starts_with(&corpus.name().to_lowercase())
        && !pattern!(r"(?i)\bvs\b|alternative|competitor").is_match(&product);
    let labels: Vec<_> = pattern!(r"\b(?:Pros|Cons|Best for|Pricing): ")
        .find_iter(body)
        .filter(|_| is_entry)
        .collect();
    let verdict = |(index, label): (usize, &regex::Match)| {
        let end = labels.get(index + 1).map_or(body.len(), regex::Match::start);
        let (topic, says) = match label.as_str() {
            "Pros: " => (Topic::Differentiators, format!("the strengths of {product} are")),
            "Cons: " => (Topic::ProductGaps, format!("the drawbacks of {product} are")),
            "Best for: " => (Topic::IcpDescription, format!("{product} is best for")),
            _ => (Topic::PricingTiers, format!("the pricing of {product} is given as")),
        };
        draft(topic, says, body.get(label.end()..end)?.trim())
    };
    labels.iter().enumerate().filter_map(verdict).collect()
}
