//! Who is bought in a deal, and whether an announced one has closed since.

use briefwire_schemas::{Field, Topic};
use chrono::NaiveDate;

use crate::draft::{Draft, Value, month};
use crate::firms;
use crate::phrases::{self, Phrases};
use crate::reading::Corpus;

/// The company that follows the verb of `told`, if all of it is bought.
pub(super) fn bought(told: &str) -> Option<String> {
    #[rustfmt::skip]
    const WHOLE: Phrases = &[
        "all", "of", "the", "entire", "issued", "and", "outstanding", "common", "share", "shares", "stock",
        "capital", "equity", "interests", "100%",
    ];
    let (_, rest) =
        phrases::split(told, &["acquired", "acquire", "acquisition of", "bought", "buy"])?;
    let rest = phrases::trim_start(rest, WHOLE);
    // A filing gives the legal name, then the one that people know: Ink and Quill LLC (“Quill”).
    let known = rest.split_once(" (“").and_then(|(legal, rest)| {
        let (known, _) = rest.split_once('”')?;
        (legal.starts_with(char::is_uppercase)
            && legal.len() < 50
            && legal.contains(known.split(' ').next()?))
        .then(|| known.to_owned())
    });
    known.or_else(|| firms::leading(rest).into_iter().next())
}

/// An `announcement`, with the later words of the company that count the purchase as its own.
pub(super) fn closed_since(
    corpus: &Corpus,
    name: &str,
    announced: Option<NaiveDate>,
    announcement: &Draft,
) -> Option<Draft> {
    const OWNING: Phrases = &[
        "inclusive of",
        "contribution from",
        "completed the acquisition of",
        "closed the acquisition of",
    ];
    const NOT_YET: Phrases = &["pending", "proposed", "expect", "expected", "will", "would"];
    let (later, words) = corpus.sentences().find(|(later, words)| {
        words.own
            && later.date > announced
            && words.text.split_once(name).is_some_and(|(before, _)| phrases::ends(before, OWNING))
            && !phrases::has(words.text, NOT_YET)
    })?;
    let told = announcement.claim();
    let text =
        format!("{} By {}, {name} was part of {}.", told.text, month(later.date?), corpus.name());
    let evidence = told.evidence.iter().cloned().chain([later.evidence(words.span)]).collect();
    Some(
        Draft::citing(Topic::Acquisitions, text, evidence)
            .fact(Value::text(Field::Acquisition, name))
            .dated(told.as_of),
    )
}
