//! Acquisitions: who is bought, and whether an announced deal has closed since.

use briefwire_schemas::{Field, Topic};

use crate::draft::{Draft, Value, month};
use crate::pattern::pattern;
use crate::reading::{Corpus, Reading, Sentence};
use crate::{dates, names};

/// The company that a sentence on acquisitions says is bought.
pub(super) fn bought(topic: Topic, text: &str) -> Option<String> {
    let verb = pattern!(
        r"\b(?:acquired?|acquisition of|buy)(?: [A-Z][a-z]+(?:an|ish|ese|-based) [a-z]+)?",
        r"(?: [a-z-]+){0,8} "
    );
    let verb = verb.find(text).filter(|_| topic == Topic::Acquisitions)?;
    let rest = text.get(verb.end()..)?;
    // A filing gives the legal name, then the one that people know: Ink and Quill LLC (“Quill”).
    let known =
        pattern!(r#"^((?:[A-Z][^ ]* |and |& |d/b/a )+)\([“"]([A-Z][^“”" ]*)([^“”"]{0,30})[”"]\)"#)
            .captures(rest)
            .map(|parts| parts.extract().1)
            .filter(|[legal, first, _]| legal.contains(first))
            .map(|[_, first, more]| format!("{first}{more}"));
    known.or_else(|| names::leading_names(rest).into_iter().next())
}

/// An announcement, with the later words of the company that count the purchase as its own.
pub(super) fn brought_up_to_date(
    corpus: &Corpus,
    document: &Reading,
    sentence: &Sentence,
    told: Draft,
) -> Draft {
    let closed = || {
        pattern!(r"announced|agree").find(sentence.text)?;
        let name = bought(told.claim().topic, sentence.text)?;
        let announced = dates::stated(sentence.text).or(document.date)?;
        let owns = pattern!(
            r"(?:acquired|(?:completed|closed) (?:the|our) acquisition of|inclusive of|contribution from) $"
        );
        let (later, words) = corpus.sentences().find(|(later, words)| {
            words.own
                && later.date > Some(announced)
                && !pattern!(r"(?i)\b(?:pending|proposed|expect\w*|will|would)\b")
                    .is_match(words.text)
                && words
                    .text
                    .split_once(name.as_str())
                    .is_some_and(|(before, _)| owns.is_match(before))
        })?;
        let text = format!(
            "{} By {}, {name} was part of {}.",
            told.claim().text,
            month(later.date?),
            corpus.name()
        );
        let evidence = told.claim().evidence.iter().cloned().chain([later.evidence(words.span)]);
        let draft = Draft::citing(Topic::Acquisitions, text, evidence.collect());
        Some(draft.fact(Value::text(Field::Acquisition, &name)).dated(later.date))
    };
    closed().unwrap_or(told)
}
