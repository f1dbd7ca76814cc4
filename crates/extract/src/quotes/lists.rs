//! Lists under a lead-in, quoted by the heads of their items.

use briefwire_domain::Topic;
use briefwire_text::Span;
use briefwire_text::phrases::Words;
use briefwire_text::prose::{is_function_word, span_in};

use super::{listing, prose, quoted};
use crate::draft::Draft;
use crate::outline::Passage;
use crate::reading::Sentence;

const MAX_HEAD_WORDS: usize = 24;
/// A paragraph's first sentence is its run-in heading only if it is as short as this.
const MAX_RUN_IN_WORDS: usize = 14;

/// The heads of the items that follow the first of `passages`: each bullet's first words, or the
/// run-in headings of the paragraphs of its section.
pub(crate) fn items(passages: &[Passage]) -> Vec<Span> {
    let section = passages.iter().skip(1).take(20).take_while(|passage| !passage.opens_section);
    let run_in = |passage: &Passage| {
        let word = passage.text().split(' ').next()?.to_lowercase();
        head(passage, MAX_RUN_IN_WORDS)
            .filter(|_| passage.sentences.len() > 1 && !is_function_word(&word))
    };
    match passages.get(1) {
        Some(first) if first.is_item() => {
            let bullets = section.take_while(|passage| passage.is_item());
            // A list with an item left out would misstate it.
            let heads: Option<_> = bullets.map(|bullet| head(bullet, MAX_HEAD_WORDS)).collect();
            heads.unwrap_or_default()
        }
        Some(first) if run_in(first).is_some() => section.filter_map(run_in).collect(),
        _ => Vec::new(),
    }
}

fn head(passage: &Passage, max_words: usize) -> Option<Span> {
    let first = passage.sentences.iter().find(|sentence| sentence.text.len() > 3)?.text;
    let head = first.until("– |— |: |, which").split(" - ").next()?.short_of(".|;|,|and|or");
    ((1..=max_words).contains(&head.word_count()) && prose::is_clean(head))
        .then(|| span_in(passage.document.text, head))
}

pub(super) fn draft(topic: Topic, lead_in: &Sentence, passages: &[Passage]) -> Option<Draft> {
    let (passage, heads) = (passages.first()?, items(passages));
    // Only priorities are set as paragraphs; any other list is one of bullets.
    (topic == Topic::BusinessStrategy || passages.get(1)?.is_item()).then_some(())?;
    let says = match prose::is_clean(lead_in.text) && !lead_in.text.has("this|these|it|below") {
        true => format!("says: {}", quoted(lead_in.text)),
        false => format!("lists under {}:", quoted(passage.title())),
    };
    (heads.len() > 1).then(|| listing(topic, passage.document, &says, Some(lead_in.span), &heads))
}
