//! The sentences of one document that belong under a topic, the best placed first.

use briefwire_domain::{SourceType, Topic};
use briefwire_text::phrases::{Phrases, Words};

use super::topics::{Form, Rule};
use super::{lists, prose, quotation};
use crate::draft::Draft;
use crate::outline::{Passage, Subject};
use crate::reading::{Corpus, Sentence};
use crate::stated;

const MAX_WORDS: usize = 60;
/// A section says what matters in its first paragraphs, and a sentence in its first words.
const OPENING_PASSAGES: usize = 8;
const OPENING_BYTES: usize = 100;
const MAX_AGE_DAYS: i64 = 800;

const IS: Phrases = "is a|is an|is the|is one of|is now a|is where|are a|are an|are the|are one of";
const DOES: Phrases = "is engaged in|are engaged in|provide|provides|offer|offers|develop|\
    develops|design|designs|manufacture|manufactures|make|makes|produce|produces|sell|sells|own|\
    owns|operates|operate|build|builds|supplies|supply|delivers|serves|helps|enables|connects|\
    generates|invests in|specializes in|specialises in|consists of|comprises|includes";
/// What a company is in law, as an owner or as an employer, and not in trade.
const FORMALITIES: Phrases = "incorporated in|incorporated under|organized|organised|formed|\
    domiciled|resident|registered|limited company|limited liability|delaware|party|defendant|\
    filer|employer|employees|member of|signatory|participant|lessee|lessor|sponsor|estimates|\
    guarantor|going concern|segments|general partner|website|investments|approximately|%";
/// A sentence on segments or rivals that has none of these is about a part of the company.
const THE_WHOLE: Phrases = "we|our|us|company|group|industry|market|markets|reportable";

pub(super) fn quotes<'c>(
    corpus: &'c Corpus,
    rule: &'c Rule,
    outline: &'c [Passage],
) -> impl Iterator<Item = Draft> + 'c {
    let Rule(topic, _, _, form) = *rule;
    let mut found = Vec::new();
    for (index, passage) in outline.iter().enumerate().filter(|(_, it)| is_read(rule, it)) {
        let fitting = passage.sentences.iter().filter(|sentence| {
            fits(corpus, rule, passage, sentence) && is_on(corpus, topic, passage, sentence)
        });
        found.extend(fitting.map(|sentence| (!is_placed(rule, passage), index, sentence)));
    }
    found.sort_by_key(|(is_elsewhere, ..)| *is_elsewhere);
    found.into_iter().filter_map(move |(_, index, sentence)| match form {
        Form::Lists(_) if sentence.text.ends_with(':') => {
            lists::draft(topic, sentence, outline.get(index..)?)
        }
        _ => {
            let draft = quotation(topic, outline.get(index)?.document, &[sentence]);
            (prose::stands_alone(sentence.text, MAX_WORDS) && !sentence.text.has("also"))
                .then_some(draft)
        }
    })
}

fn is_read(Rule(topic, _, _, form): &Rule, passage: &Passage) -> bool {
    let document = passage.document;
    // Others are quoted on what the company is; the rest is its own to say.
    (document.own || (document.about && matches!(form, Form::Describes)))
        && (document.is_annual_report || document.age <= MAX_AGE_DAYS)
        && !matches!(passage.chapter, Some(Subject::Risks | Subject::Aside))
        && (passage.chapter != Some(Subject::Accounts) || *topic == Topic::ProductOverview)
        && (passage.subject != Some(Subject::Aside) || document.kind != SourceType::Filing)
}

/// Whether it opens one of the rule's sections.
fn is_placed(Rule(_, _, under, _): &Rule, passage: &Passage) -> bool {
    passage.place < OPENING_PASSAGES && passage.subject.is_some_and(|it| under.contains(&it))
}

fn fits(corpus: &Corpus, rule: &Rule, passage: &Passage, sentence: &Sentence) -> bool {
    let (text, is_placed) = (sentence.text, is_placed(rule, passage));
    let in_business = passage.chapter == Some(Subject::Business);
    match rule.3 {
        Form::Has(words) => is_placed && text.head(OPENING_BYTES).has(words),
        // Deep in the chapter on the business, "our" is that of the unit being described.
        Form::Announces(words) => {
            (!in_business || passage.place < OPENING_PASSAGES) && text.has(words)
        }
        Form::Lists(words) => text.cut(words).filter(|_| is_placed).is_some_and(|(lead, rest)| {
            let names = rest.past(":|are|—|–|, which are|, namely");
            let is_whole = lead.has(THE_WHOLE) || corpus.names(lead) || rest.has(THE_WHOLE);
            is_whole && (rest.ends_with(':') || names.starts_with(char::is_uppercase))
        }),
        Form::Describes if is_placed => {
            describes(corpus, passage, sentence, IS)
                || (passage.chapter != Some(Subject::Accounts)
                    && describes(corpus, passage, sentence, DOES))
        }
        // A release ends, and a page begins, by naming the company and saying what it is.
        Form::Describes => {
            let is_early = passage.sentences.iter().take(2).any(|it| it.span == sentence.span);
            is_early
                && sentence.speaker.is_none()
                && describes(corpus, passage, sentence, IS)
                && corpus.names(text.until(IS))
        }
        Form::Introduces => {
            in_business && passage.opens_section && sentence.span.0 == passage.block.span.0 && {
                let title = passage.title().short_of("segment|division|business");
                let subject = text.until(DOES).until("is a|is an");
                title.len() > 2
                    && subject.contains(title)
                    && subject.len() < title.len() + 30
                    && !corpus.is(title)
            }
        }
    }
}

/// Whether the company is the subject, and one of `verbs` goes on to tell its trade.
fn describes(corpus: &Corpus, passage: &Passage, sentence: &Sentence, verbs: Phrases) -> bool {
    let is_possessive =
        |(_, rest): &(&str, &str)| rest.split(' ').next().is_some_and(|it| it.ends_with("’s"));
    // "Acme is India’s largest …" has no article.
    let found = sentence.text.cut("is").filter(is_possessive).or(sentence.text.cut(verbs));
    let Some((subject, rest)) = found else { return false };
    // The name may stand beside asides: "Acme, founded in 1950," or "Today, Acme (“we”)".
    let named = subject.until("(");
    let has_aside =
        subject.ends_with([',', ')']) && named.split(',').any(|name| corpus.is(name.trim()));
    let is_plain = !named.contains(',')
        || named.opens_with("founded|established|headquartered|based|today|through");
    (has_aside || (is_plain && corpus.is_subject(passage.document, sentence, subject)))
        && !rest.head(70).has(FORMALITIES)
}

/// Whether it says what is so, of the company, and keeps to the topic.
fn is_on(corpus: &Corpus, topic: Topic, passage: &Passage, sentence: &Sentence) -> bool {
    let text = sentence.text;
    let keeps_to_it = match topic {
        // Forecasts are figures, which are read as such.
        Topic::RoadmapSignals => !text.contains('%') && stated::amounts(text, None).is_empty(),
        Topic::Competitors | Topic::Differentiators => {
            passage.title().has("competition|competitive|competitors|strengths")
                && (text.has(THE_WHOLE) || corpus.names(text))
        }
        _ => true,
    };
    keeps_to_it
        && !prose::supposes(text)
        && (sentence.own || (!passage.document.own && corpus.names(text)))
}
