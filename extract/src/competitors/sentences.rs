//! Rivals that sentences name.

use briefwire_schemas::{ContextRole, SourceType};

use super::Rival;
use crate::firms;
use crate::outline::{Passage, Subject};
use crate::phrases::{self, Phrases};
use crate::reading::{Corpus, Sentence};

const VERBS: Phrases = &["compete", "competes", "face", "faces"];
const NOUNS: Phrases = &["competitors", "competitor", "rivals", "competition"];
/// What stands before a list of names.
#[rustfmt::skip]
const CUES: Phrases = &[
    "such as", "include", "includes", "including", "like", "are", "is", "from", "with", "against",
    "namely", "but not limited to", "among others", ":",
];
/// Examples of these are no firms.
#[rustfmt::skip]
const OTHER_THINGS: Phrases = &[
    "markets", "regions", "countries", "areas", "states", "cities", "locations", "jurisdictions",
    "destinations", "products", "services", "offerings", "technologies", "systems", "standards",
    "factors", "categories", "customers", "partners", "drugs", "therapies", "treatments",
];
const OTHER_MATTERS: Phrases = &[
    "anti-competitive",
    "anticompetitive",
    "commission",
    "authority",
    "lawsuit",
    "alleged",
    "alleges",
    "peer group",
    "talent",
    "employees",
];

pub(super) fn rivals(corpus: &Corpus, outline: &[Passage]) -> Vec<Rival> {
    let mut found = Vec::new();
    let mut lead_in: Option<&Sentence> = None;
    for passage in outline.iter().filter(|passage| passage.document.kind != SourceType::Community) {
        let document = passage.document;
        lead_in =
            lead_in.filter(|_| passage.is_item() || passage.text().starts_with(char::is_lowercase));
        for sentence in passage.sentences {
            let context = lead_in.map(|lead| (ContextRole::Heading, lead.span));
            let names = match lead_in {
                Some(_) => bulleted(passage, sentence),
                None => {
                    let rest = on_rivals(corpus, passage, sentence);
                    let opens_list = rest.is_some_and(|rest| {
                        rest.ends_with(':')
                            && !phrases::has(
                                sentence.text,
                                &["factors", "basis", "based", "elements", "ability"],
                            )
                    });
                    lead_in = opens_list.then_some(sentence);
                    rest.map(after_cues)
                        .or_else(|| as_alternative(corpus, passage, sentence))
                        .unwrap_or_default()
                }
            };
            found.extend(
                names
                    .into_iter()
                    .map(|name| (name, document.evidence_with(sentence.span, context.as_slice()))),
            );
        }
    }
    found
}

/// A bullet gives examples of a kind of rival, or is nothing but a firm's legal name.
fn bulleted(passage: &Passage, sentence: &Sentence) -> Vec<String> {
    let text = phrases::trim_end(sentence.text, &[";", ",", "and", "."]);
    let is_legal_name = text.rsplit(' ').next().is_some_and(briefwire_text::names::is_legal_form);
    match firms::leading(text) {
        names if is_legal_name && !names.is_empty() => names,
        _ if sentence.span.0 == passage.block.span.0 => after_cues(sentence.text),
        _ => Vec::new(),
    }
}

fn after_cues(text: &str) -> Vec<String> {
    // Open-source projects are rivals, but not firms.
    let text = phrases::until(text, &["open source", "open-source"]);
    let named =
        phrases::find(text, CUES).map(|cue| phrases::around(text, cue)).filter(|(before, _)| {
            let before = before.trim_end_matches(',');
            !phrases::ends(before, OTHER_THINGS)
                && !phrases::ends(
                    before,
                    &[
                        "partnership",
                        "partner",
                        "venture",
                        "agreement",
                        "merged",
                        "along",
                        "together",
                        "collaboration",
                        "compatible",
                        "integrated",
                    ],
                )
        });
    named.flat_map(|(_, rest)| firms::leading(rest)).collect()
}

/// The rest of a sentence that says with whom the company competes.
fn on_rivals<'s>(corpus: &Corpus, passage: &Passage, sentence: &Sentence<'s>) -> Option<&'s str> {
    let (document, text) = (passage.document, sentence.text);
    if !["ompet", "ival", "lternative"].iter().any(|stem| text.contains(stem))
        || phrases::has(text, OTHER_MATTERS)
    {
        return None;
    }
    let denies = phrases::find(text, &["not"])
        .any(|not| !phrases::starts(phrases::around(text, not).1, &["limited"]));
    // In the company's own section on competition, any of its products may be the subject.
    let is_in_place = sentence.own && passage.subject == Some(Subject::Competition);
    let by_verb = || {
        let (subject, rest) = phrases::split(text, VERBS)?;
        let subject = phrases::trim_end(
            subject,
            &["also", "primarily", "mainly", "directly", "currently", "generally"],
        );
        let is_part = (is_in_place || (sentence.own && phrases::starts(subject, &["our"])))
            && !phrases::has(subject, &["these", "they", "customers", "partners", "tenants"]);
        let is_competing =
            phrases::has(text, &["compete", "competes"]) || phrases::has(rest, NOUNS);
        (is_competing && (is_part || corpus.is_subject(document, sentence, subject)))
            .then_some(rest)
    };
    let by_noun = || {
        let (owner, rest) = phrases::split(text, NOUNS)?;
        let possessor = phrases::split(owner, &["’s", "'s"]).map(|(name, _)| name);
        let is_ours = is_in_place
            || (sentence.own && phrases::has(owner, &["our"]) && owner.len() < 40)
            || (document.about && phrases::starts(owner, &["its"]))
            || possessor.is_some_and(|name| corpus.is_subject(document, sentence, name));
        (is_ours
            && phrases::has(rest, &["include", "includes", "including", "are", "is", "such as"]))
        .then_some(rest)
    };
    let by_others = || {
        let (before, rest) = phrases::split(text, &["alternative", "alternatives", "competitors"])?;
        let ranked =
            phrases::split(before, &["best", "top", "popular", "main"]).map(|(_, name)| name);
        let (between, _) = phrases::split(rest, &["is", "are", "include"])?;
        let name =
            phrases::after(between, &["to", "of"]).or(ranked.filter(|_| between.is_empty()))?;
        corpus.is(name).then_some(rest)
    };
    if denies { None } else { by_verb().or_else(by_noun).or_else(by_others) }
}

/// "Acme is an alternative to Bolt", "Acme — the open Bolt alternative".
fn as_alternative(corpus: &Corpus, passage: &Passage, sentence: &Sentence) -> Option<Vec<String>> {
    const QUALITIES: Phrases = &[
        "a",
        "an",
        "the",
        "open",
        "source",
        "open-source",
        "free",
        "best",
        "modern",
        "simple",
        "leading",
        "european",
        "self-hosted",
        "privacy-friendly",
        "privacy-first",
        "affordable",
        "#1",
    ];
    sentence.text.contains("lternative").then_some(())?;
    let (before, after) = phrases::split(sentence.text, &["alternative"])?;
    let (subject, kind) = phrases::split(before, &["is", "are", "—", "–", ":", ",", "|", "- "])?;
    (corpus.is_subject(passage.document, sentence, subject) && !phrases::has(kind, &["not", "no"]))
        .then_some(())?;
    let kind = phrases::trim_start(kind, QUALITIES);
    let is_last =
        after.trim_end_matches(['.', '!']).is_empty() || phrases::starts(after, &["for", "that"]);
    let named = Some(firms::leading(kind)).filter(|names| is_last && *names == [kind]);
    phrases::after(after, &["to"]).map(firms::leading).or(named)
}
