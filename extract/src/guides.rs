//! Verdicts that buyers' guides give under a heading that names the company.

use briefwire_schemas::{SourceType, Topic};

use crate::draft::Draft;
use crate::outline::Passage;
use crate::pattern::span_of;
use crate::phrases::{self, Phrases};
use crate::quotes::{is_clean, quoted, source};
use crate::reading::Corpus;

const SHOWN_FOR_A_TOPIC: usize = 2;

const LABELS: Phrases = &["pros:", "cons:", "best for:", "pricing:"];
const FAULTS: Phrases = &["limitations", "drawbacks", "falls short", "cons"];

pub(crate) fn drafts(corpus: &Corpus, outlines: &[Vec<Passage>]) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = Vec::new();
    let passages = outlines.iter().flatten().filter(|passage| {
        let guide = passage.document;
        !guide.own && matches!(guide.kind, SourceType::News | SourceType::Reviews)
    });
    for passage in passages.filter(|passage| corpus.names(passage.title())) {
        let guide = passage.document;
        for (topic, says, words) in verdicts(corpus, passage) {
            let same_topic = drafts.iter().filter(|known| known.claim().topic == topic).count();
            if same_topic < SHOWN_FOR_A_TOPIC
                && (3..=32).contains(&words.split(' ').count())
                && is_clean(words)
            {
                let text =
                    format!("{} {says}: {}.", source(guide), quoted(words.trim_end_matches('.')));
                drafts.push(
                    Draft::new(topic, text, guide.evidence(span_of(words, guide.text)))
                        .dated(guide.date),
                );
            }
        }
    }
    drafts
}

/// The entry of a numbered heading: "Acme" of "#3. Acme".
pub(crate) fn without_rank(heading: &str) -> Option<&str> {
    let rank = heading.trim_start_matches('#');
    let rest = rank.trim_start_matches(|c: char| c.is_ascii_digit());
    let entry =
        rest.strip_prefix(['.', ')', ':']).filter(|_| (1..=2).contains(&(rank.len() - rest.len())));
    entry.map(str::trim)
}

fn verdicts<'c>(corpus: &Corpus, passage: &Passage<'c>) -> Vec<(Topic, String, &'c str)> {
    let (title, body) = (passage.title(), passage.text());
    if phrases::has(title, FAULTS) && !phrases::has(title, &["pros"]) {
        let point = passage.sentences.first().filter(|first| first.text.contains(": "));
        let says = format!("lists under {}", quoted(title));
        return point.map(|point| (Topic::ProductGaps, says, point.text)).into_iter().collect();
    }
    // The heading is the product's own entry, not a comparison with it.
    let is_entry = title.split(' ').count() <= 4
        && title.to_lowercase().starts_with(&corpus.name().to_lowercase())
        && !phrases::has(title, &["vs", "alternative", "alternatives", "competitors"]);
    let verdict = |label: briefwire_text::Span| {
        let (topic, says) = match label.of(body).to_lowercase().as_str() {
            "pros:" => (Topic::Differentiators, format!("gives as strengths of {title}")),
            "cons:" => (Topic::ProductGaps, format!("gives as drawbacks of {title}")),
            "best for:" => (Topic::IcpDescription, format!("calls {title} best for")),
            _ => (Topic::PricingTiers, format!("gives the pricing of {title} as")),
        };
        (topic, says, phrases::until(phrases::around(body, label).1, LABELS))
    };
    phrases::find(body, LABELS).filter(|_| is_entry).map(verdict).collect()
}
