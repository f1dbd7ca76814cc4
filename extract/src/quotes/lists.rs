//! Lists under a lead-in, quoted by the heads of their items.

use briefwire_schemas::Topic;
use briefwire_text::Span;
use briefwire_text::prose::is_function_word;

use super::{prose, quoted};
use crate::draft::{Draft, list};
use crate::outline::Passage;
use crate::pattern::span_of;
use crate::phrases;
use crate::reading::Sentence;

const ITEMS_SHOWN: usize = 6;
const MAX_HEAD_WORDS: usize = 24;
/// A paragraph's first sentence is its run-in heading only if it is as short as this.
const MAX_RUN_IN_WORDS: usize = 14;

/// The heads of the items that follow the first of `passages`: a bullet's first words, or the
/// run-in headings of the paragraphs of its section. None for a head that cannot be quoted.
pub(crate) fn items(passages: &[Passage]) -> Vec<Option<Span>> {
    let section = passages.iter().skip(1).take_while(|passage| !passage.opens_section);
    if passages.get(1).is_some_and(Passage::is_item) {
        let bullets = section.take_while(|passage| passage.is_item());
        return bullets.map(|bullet| head(bullet, MAX_HEAD_WORDS)).collect();
    }
    let has_run_in = |passage: &&Passage| {
        let word = passage.text().split(' ').next().unwrap_or_default().to_lowercase();
        passage.sentences.len() > 1 && !is_function_word(&word)
    };
    let mut section = section.take(3 * ITEMS_SHOWN).peekable();
    if section
        .peek()
        .filter(|first| has_run_in(first))
        .and_then(|first| head(first, MAX_RUN_IN_WORDS))
        .is_none()
    {
        return Vec::new();
    }
    section
        .filter(has_run_in)
        .map(|passage| head(passage, MAX_RUN_IN_WORDS))
        .filter(Option::is_some)
        .collect()
}

fn head(passage: &Passage, max_words: usize) -> Option<Span> {
    let first = passage.sentences.first()?.text;
    let cuts = [" - ", " – ", " — ", ": ", ", which "].iter().filter_map(|mark| first.find(mark));
    let head = first.get(..cuts.min().unwrap_or(first.len()))?;
    let head = phrases::trim_end(head, &[".", ";", ",", "and", "or"]);
    ((1..=max_words).contains(&head.split_whitespace().count()) && prose::is_clean(head))
        .then(|| span_of(head, passage.document.text))
}

/// `lead`, which quotes or stands for `sentence`, and then the items' heads.
pub(super) fn draft(
    topic: Topic,
    lead: &str,
    sentence: &Sentence,
    passages: &[Passage],
) -> Option<Draft> {
    let document = passages.first()?.document;
    let items = items(passages);
    let heads: Vec<Span> = items.iter().flatten().copied().take(ITEMS_SHOWN).collect();
    let mut quotes: Vec<String> = heads.iter().map(|head| quoted(head.of(document.text))).collect();
    quotes.extend((heads.len() < items.len()).then(|| "more".to_owned()));
    let evidence = [sentence.span].into_iter().chain(heads.iter().copied());
    let evidence = evidence.map(|span| document.evidence(span)).collect();
    (heads.len() > 1).then(|| {
        Draft::citing(topic, format!("{lead} {}.", list(&quotes)), evidence).dated(document.date)
    })
}
