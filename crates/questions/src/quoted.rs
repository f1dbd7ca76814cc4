//! The sentences that have a question's words, where no model can answer it.

use std::collections::BTreeSet;

use briefwire_domain::markdown::one_line;
use briefwire_domain::{
    CELL_SEPARATOR, Claim, ClaimId, Finding, Format, SectionId, Sentence, SourceType, Span,
    Topic as ClaimTopic,
};
use briefwire_evidence::{Entry, Library};
use briefwire_protocol::Asked;
use briefwire_text::prose::{has_word, sentences, stems, within, words};

use crate::{Answered, Topic};

const MODALS: &str = "could might shall would";
const SEARCH_TOKENS: usize = 6_000;
const QUOTES_OF_AN_ANSWER: usize = 2;
/// In bytes. A heading answers no question, though it may name a feature.
const ANSWER_LENGTH: std::ops::Range<usize> = 30..450;
const CELL_LENGTH: std::ops::Range<usize> = 2..220;

pub fn queries(asked: &Asked) -> Vec<String> {
    asked.hints.iter().chain([&asked.text]).cloned().collect()
}

pub fn answers(topic: &Topic, library: &Library) -> (Vec<Vec<Sentence>>, Answered) {
    let (mut answers, mut findings) = (Vec::new(), Vec::<Finding>::new());
    let is_row = topic.id == SectionId::Features;
    for asked in &topic.asked {
        let mut answer = Vec::<Sentence>::new();
        for (entry, span) in matching(asked, is_row, library) {
            let text = format!("“{}”", one_line(span.of(&entry.document.text)));
            if answer.len() == if is_row { 1 } else { QUOTES_OF_AN_ANSWER } {
                break;
            } else if answer.iter().all(|it| it.text != text) {
                let id = ClaimId::prefixed(&topic.prefix, findings.len() + 1);
                let claim = Claim {
                    section: topic.id,
                    ..Claim::fact(id, ClaimTopic::Strategy, text, vec![entry.evidence(span)])
                };
                let (admitted, _) = library.checker().admit(vec![Finding {
                    claim,
                    facts: Vec::new(),
                    detail: None,
                }]);
                answer.extend(admitted.iter().map(|it| it.claim.sentence()));
                findings.extend(admitted);
            }
        }
        answers.push(answer);
    }
    (answers, Answered { findings, ..Answered::default() })
}

struct Phrase {
    words: Vec<String>,
    stems: Vec<String>,
}

impl Phrase {
    fn new(text: &str) -> Self {
        let singular = |word: String| word.strip_suffix('s').unwrap_or(&word).to_owned();
        Self { words: words(text).map(singular).collect(), stems: stems(text) }
    }

    /// A single stem would match too much: "we plan to" is not "all plans".
    fn has(&self, other: &Self) -> bool {
        let (all, wanted) = if other.stems.len() > 1 {
            (&self.stems, &other.stems)
        } else {
            (&self.words, &other.words)
        };
        !wanted.is_empty() && all.windows(wanted.len()).any(|it| it == wanted)
    }
}

/// The newest first, and among those the one with most of the wordings.
fn matching<'a>(asked: &Asked, is_row: bool, library: &'a Library) -> Vec<(&'a Entry, Span)> {
    let name = BTreeSet::from_iter(stems(&library.target().name));
    // In "how long", the second word only says what kind of answer is wanted.
    let skipped = if asked.text.to_lowercase().starts_with("how ") { 2 } else { 0 };
    let mut own = stems(&Vec::from_iter(asked.text.split(' ').skip(skipped)).join(" "));
    own.retain(|stem| !name.contains(stem));
    let hints = Vec::from_iter(asked.hints.iter().map(|it| Phrase::new(it)));
    // One word has many senses, so the hints say which is meant.
    let label = Some(Phrase::new(&asked.text)).filter(|it| hints.is_empty() || it.stems.len() > 1);
    let mut found = Vec::new();
    for passage in library.search(&queries(asked), SEARCH_TOKENS) {
        let Some(entry) = library.entry(&passage.source) else { continue };
        let (text, kind) = (&entry.document.text, entry.source.source_type);
        // Their lines are no sentences.
        if matches!(entry.document.format, Format::Yaml | Format::Json) || kind == SourceType::Jobs
        {
            continue;
        }
        // In others' documents a sentence may be about anyone.
        let is_its_own = entry.source.source_type.has_issuer()
            || entry.source.source_type == SourceType::CompanySite;
        for span in sentences(passage.span.of(text)).into_iter().map(|it| within(passage.span, it))
        {
            let (sentence, length) =
                (span.of(text), if is_row { CELL_LENGTH } else { ANSWER_LENGTH });
            // Nearly any single word stands somewhere in a filing, in some other sense.
            let is_telling = |it: &Phrase| it.words.len() > 1 || kind != SourceType::Filing;
            let said = Phrase::new(sentence);
            let words = &said.stems;
            let has_own = if is_row {
                label.as_ref().is_some_and(|it| said.has(it) && is_telling(it))
            } else {
                (hints.is_empty() || own.len() > 2)
                    && !own.is_empty()
                    && own.iter().filter(|it| words.contains(it)).count() * 3 >= own.len() * 2
            };
            let score = hints.iter().filter(|it| said.has(it) && is_telling(it)).count()
                + usize::from(has_own);
            // Filings say much of what might happen, and that is no answer.
            let is_hypothetical =
                entry.source.source_type.has_issuer() && has_word(sentence, MODALS);
            let is_plain = length.contains(&sentence.len())
                && !sentence.contains(CELL_SEPARATOR)
                && !sentence.starts_with('#')
                && !sentence.ends_with('?')
                && !is_hypothetical;
            if score > 0 && is_plain && (is_its_own || name.iter().all(|it| words.contains(it))) {
                found.push((entry, span, score));
            }
        }
    }
    found.sort_by_key(|(entry, _, score)| std::cmp::Reverse((entry.source.published, *score)));
    found.into_iter().map(|(entry, span, _)| (entry, span)).collect()
}
