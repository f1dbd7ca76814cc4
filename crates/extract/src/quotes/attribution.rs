//! The wording of a claim that quotes a document, and says which and when.

use briefwire_domain::{SourceType, Topic};
use briefwire_text::Span;
use briefwire_text::phrases::Words;

use crate::draft::{Draft, list, month, tidy};
use crate::reading::{Reading, Sentence};

const ITEMS_SHOWN: usize = 7;

/// "Its annual report of February 2023", "An article of May 2024 on tarn.example".
pub(crate) fn source(document: &Reading) -> String {
    let opens_with = |words| document.opening(3_000).has(words);
    let is_annual = document.is_annual_report && opens_with("annual report|10-k|20-f|40-f");
    let kind = match document.kind {
        SourceType::Encyclopedia => "An encyclopedia page",
        SourceType::Internal => "An internal document",
        SourceType::News if !document.own => "An article",
        _ if !document.own => "A third-party page",
        SourceType::Filing if is_annual => "Its annual report",
        SourceType::Filing if opens_with("10-q|quarterly report") => "Its quarterly report",
        SourceType::Filing => "Its filing",
        SourceType::Transcript => "Its call",
        SourceType::PressRelease => "Its release",
        _ => "Its web page",
    };
    let site = document.outlet().filter(|_| !document.own).map(|site| format!(" on {site}"));
    match (document.date, site.unwrap_or_default()) {
        (Some(date), site) => format!("{kind} of {}{site}", month(date)),
        (None, site) => format!("{kind}{site} (undated)"),
    }
}

/// `text` between quotation marks, with those inside it made single.
pub(crate) fn quoted(text: &str) -> String {
    format!("“{}”", tidy(text).replace('“', "‘").replace('”', "’"))
}

/// A claim that is nothing but `sentences`, and who said them when.
pub(crate) fn quotation(topic: Topic, document: &Reading, sentences: &[&Sentence]) -> Draft {
    let is_cut = sentences.last().is_some_and(|last| last.text.ends_with(char::is_alphanumeric));
    let quotes: Vec<String> = sentences.iter().map(|sentence| quoted(sentence.text)).collect();
    let quotes = quotes.join(" ") + if is_cut { "." } else { "" };
    let speaker = sentences.first().and_then(|sentence| sentence.speaker);
    let text = match (speaker, source(document)) {
        (Some(name), source) => format!("On its {}, {name} said: {quotes}", source.past("its")),
        (None, source) => format!("{source} says: {quotes}"),
    };
    let evidence = sentences.iter().map(|sentence| document.evidence(sentence.span)).collect();
    Draft::citing(topic, text, evidence).speaker(speaker).dated(document.date)
}

/// A claim that the document `says` the words at `items`, which stand under `lead_in`.
pub(crate) fn listing(
    topic: Topic,
    document: &Reading,
    says: &str,
    lead_in: Option<Span>,
    items: &[Span],
) -> Draft {
    let shown = || items.iter().copied().take(ITEMS_SHOWN);
    let mut quotes: Vec<String> = shown().map(|item| quoted(item.of(document.text))).collect();
    quotes.extend((items.len() > ITEMS_SHOWN).then(|| "more".to_owned()));
    let text = format!("{} {says} {}.", source(document), list(&quotes)).replace(".”.", ".”");
    let evidence = lead_in.into_iter().chain(shown()).map(|span| document.evidence(span)).collect();
    Draft::citing(topic, text, evidence).dated(document.date)
}
