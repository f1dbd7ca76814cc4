//! The sentences of one document that belong under a topic, the best placed first.

use briefwire_schemas::{SourceType, Topic};
use briefwire_text::prose::after;

use super::topics::{Form, Rule};
use super::{lists, prose, quotation, quoted, source};
use crate::draft::Draft;
use crate::outline::{Passage, Subject};
use crate::phrases::{self, Phrases};
use crate::reading::{Corpus, Sentence};
use crate::stated;

const MAX_WORDS: usize = 60;
/// A section says what matters in its first paragraphs.
const OPENING_PASSAGES: usize = 8;
/// A sentence is about what its first words name.
const OPENING_BYTES: usize = 100;
const MAX_AGE_DAYS: i64 = 800;

const IS: Phrases = &[
    "is a",
    "is an",
    "is the",
    "is one of",
    "is now a",
    "is where",
    "are a",
    "are an",
    "are the",
    "are one of",
];
#[rustfmt::skip]
const DOES: Phrases = &[
    "is engaged in", "are engaged in", "provide", "provides", "offer", "offers", "develop", "develops",
    "design", "designs", "manufacture", "manufactures", "make", "makes", "produce", "produces", "sell",
    "sells", "own", "owns", "operates", "operate", "build", "builds", "supplies", "supply", "delivers",
    "serves", "helps", "enables", "connects", "generates", "invests in", "specializes in",
    "specialises in", "consists of", "comprises", "includes",
];
/// What a company is in law or as an employer, and not in trade.
#[rustfmt::skip]
const FORMALITIES: Phrases = &[
    "incorporated in", "incorporated under", "organized", "organised", "formed", "domiciled",
    "registered", "limited company", "limited liability", "delaware", "party", "defendant", "filer",
    "employer", "employees", "member of", "signatory", "participant", "lessee", "lessor", "sponsor",
    "estimates", "guarantor", "going concern", "segments", "general partner", "website",
];

/// A sentence without any of these is on the rivals of one product.
const THE_WHOLE: Phrases =
    &["we", "our", "us", "company", "group", "industry", "market", "markets"];

pub(super) fn quotes<'c>(
    corpus: &'c Corpus,
    rule: &'c Rule,
    outline: &'c [Passage],
) -> impl Iterator<Item = Draft> + 'c {
    let mut found: Vec<(Place, usize, &Sentence)> = Vec::new();
    for (index, passage) in outline.iter().enumerate().filter(|(_, passage)| is_read(rule, passage))
    {
        let is_placed = is_placed(rule, passage);
        for sentence in passage.sentences {
            if is_placed && fits(corpus, rule, passage, sentence) {
                let place =
                    if sentence.text.ends_with(':') { Place::OverList } else { Place::InSection };
                found.push((place, index, sentence));
            } else if announces(corpus, rule, passage, sentence) {
                found.push((Place::Elsewhere, index, sentence));
            }
        }
    }
    found.sort_by_key(|(place, ..)| *place);
    found
        .into_iter()
        .filter_map(move |(_, index, sentence)| draft(corpus, rule, outline, index, sentence))
}

/// The best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    OverList,
    InSection,
    Elsewhere,
}

fn is_read(rule: &Rule, passage: &Passage) -> bool {
    let document = passage.document;
    // Others are quoted on what the company is and on how it is rated; the rest is its own to say.
    let may_speak = document.own
        || (document.about && matches!(rule.form, Form::Describes))
        || (rule.topic == Topic::AnalystMentions && document.kind == SourceType::News);
    may_speak
        && (document.is_annual_report || document.age <= MAX_AGE_DAYS)
        && !matches!(passage.chapter, Some(Subject::Risks | Subject::Aside))
        && (passage.chapter != Some(Subject::Accounts) || rule.topic == Topic::ProductOverview)
        && (passage.subject != Some(Subject::Aside) || document.kind != SourceType::Filing)
}

fn is_placed(rule: &Rule, passage: &Passage) -> bool {
    let document = passage.document;
    match rule.form {
        _ if document.kind == SourceType::Jobs => false,
        Form::Introduces => passage.opens_section && passage.chapter == Some(Subject::Business),
        _ => {
            passage.place < OPENING_PASSAGES
                && passage.subject.is_some_and(|subject| rule.under.contains(&subject))
        }
    }
}

fn fits(corpus: &Corpus, rule: &Rule, passage: &Passage, sentence: &Sentence) -> bool {
    match rule.form {
        Form::Has(words) => phrases::has(after(sentence.text, 0, OPENING_BYTES), words),
        Form::Lists(words) => phrases::split(sentence.text, words)
            .is_some_and(|(_, rest)| !rest.starts_with(char::is_lowercase)),
        Form::Describes => {
            let in_notes = passage.chapter == Some(Subject::Accounts);
            describes(corpus, passage, sentence, IS).is_some()
                || (!in_notes && describes(corpus, passage, sentence, DOES).is_some())
        }
        Form::Introduces => {
            let title = phrases::trim_end(passage.title(), &["segment", "division", "business"]);
            let verb = [DOES, &["is a", "is an"]]
                .into_iter()
                .filter_map(|verbs| phrases::split(sentence.text, verbs))
                .min_by_key(|(subject, _)| subject.len());
            sentence.span.0 == passage.block.span.0
                && !corpus.is(title)
                && verb.is_some_and(|(subject, _)| {
                    subject.contains(title) && subject.len() < title.len() + 30 && title.len() > 2
                })
        }
    }
}

fn announces(corpus: &Corpus, rule: &Rule, passage: &Passage, sentence: &Sentence) -> bool {
    match rule.form {
        // A release ends, and a page begins, by naming the company and saying what it is.
        Form::Describes => {
            passage.document.kind != SourceType::Transcript
                && passage.sentences.iter().take(2).any(|early| early.span == sentence.span)
                && describes(corpus, passage, sentence, IS)
                    .is_some_and(|subject| corpus.names(subject))
        }
        // Deep in the chapter on the business, "our" is that of the unit being described.
        _ => {
            (passage.chapter != Some(Subject::Business) || passage.place < OPENING_PASSAGES)
                && phrases::has(sentence.text, rule.anywhere)
        }
    }
}

/// The sentence's subject, if it is the company and one of `verbs` goes on to tell its trade.
fn describes<'s>(
    corpus: &Corpus,
    passage: &Passage,
    sentence: &Sentence<'s>,
    verbs: Phrases,
) -> Option<&'s str> {
    let (subject, rest) = phrases::split(sentence.text, verbs)?;
    let is_trade = !phrases::has(after(rest, 0, 70), FORMALITIES);
    // The name stands first or last, beside asides: "Acme, founded in 1950," or "Today, Acme (“we”)".
    let named = subject.split('(').next().unwrap_or(subject);
    let is_aside = subject.ends_with([',', ')'])
        && [named.split(',').next(), named.rsplit(", ").next()]
            .into_iter()
            .flatten()
            .any(|name| corpus.is(name.trim()));
    let is_plain = !named.contains(',')
        || phrases::starts(named, &["founded", "headquartered", "based", "today", "through"])
        || corpus.names(named);
    let is_company =
        is_aside || (is_plain && corpus.is_subject(passage.document, sentence, subject));
    (is_trade && is_company).then_some(subject)
}

fn draft(
    corpus: &Corpus,
    rule: &Rule,
    outline: &[Passage],
    index: usize,
    sentence: &Sentence,
) -> Option<Draft> {
    let passage = outline.get(index)?;
    let (document, text) = (passage.document, sentence.text);
    let is_off_topic = match rule.topic {
        // Forecasts are figures, which are read as such.
        Topic::RoadmapSignals => text.contains('%') || !stated::amounts(text, None).is_empty(),
        Topic::Competitors => !phrases::has(text, THE_WHOLE) && !corpus.names(text),
        _ => false,
    };
    if !(sentence.own || (!document.own && corpus.names(text)))
        || prose::supposes(text)
        || is_off_topic
    {
        return None;
    }
    if text.ends_with(':')
        && (rule.topic == Topic::BusinessStrategy || matches!(rule.form, Form::Lists(_)))
    {
        let lead = match prose::is_clean(text) && !phrases::has(text, &["this", "these", "it"]) {
            true => format!("{} says: {}", source(document), quoted(text)),
            false => format!("{} lists under {}:", source(document), quoted(passage.title())),
        };
        return lists::draft(rule.topic, &lead, sentence, outline.get(index..)?);
    }
    prose::stands_alone(text, MAX_WORDS)
        .then(|| quotation(rule.topic, document, &[sentence.span], sentence.speaker))
}
