//! Officers that running text names.

use briefwire_schemas::SourceType;
use chrono::{Datelike, NaiveDate};
use regex::Captures;

use super::mentions::{AND, Mention, TITLE};
use crate::dates;
use crate::names::is_person;
use crate::pattern::{pattern, within};
use crate::reading::{Corpus, Reading, Sentence};
use briefwire_evidence::speaker::OPENING_BYTES;

const FIRM_AFTER: &str = r"(?:(?: of| at| for|,) (?P<firm>(?:the |our |its )?[A-Z][A-Za-z\d&]*(?: [A-Z][A-Za-z\d]*){0,2}))?";

pub(super) fn mentions<'c, 'a>(corpus: &Corpus, document: &'c Reading<'a>) -> Vec<Mention<'c, 'a>> {
    let has_office = |s: &&Sentence| pattern!(r"\bC[EFOTMRP]Os?\b|[Cc]hief ").is_match(s.text);
    let mut found = Vec::new();
    for sentence in document.sentences.iter().filter(has_office) {
        match appointed(corpus, document, sentence) {
            Some(mention) => found.push(mention),
            None => found.extend(in_office(corpus, document, sentence)),
        }
    }
    found
}

/// "The board appointed Ann Lee as CEO", from the day on which that takes effect.
fn appointed<'c, 'a>(
    corpus: &Corpus,
    document: &'c Reading<'a>,
    sentence: &Sentence,
) -> Option<Mention<'c, 'a>> {
    let announces = matches!(document.kind, SourceType::Filing | SourceType::PressRelease);
    (sentence.own && announces && !document.is_annual_report).then_some(())?;
    let parts = pattern!(
        r"(?:(?:appointed|named|promoted|appointment of) (?P<name><PERSON>)(?:, [^,]{2,90},)? (?:as|to serve as|to)",
        r"|(?P<first><PERSON>) (?:has been|was) (?:appointed|named)(?: as)?)",
        r" (?:(?:its|our|the Company['’]s|the) )?(?:new |next )?(?P<title>",
        TITLE, "(?:", AND, TITLE, ")*)", FIRM_AFTER
    )
    .captures(sentence.text)?;
    let firm = parts.name("firm").map(|firm| firm.as_str());
    firm.is_none_or(|firm| corpus.is(firm) || firm == "the Company").then_some(())?;
    let published = document.date?;
    let date =
        match pattern!(r"(?i)\beffective\b(.*)").find(sentence.text).map(|rest| rest.as_str()) {
            Some(rest) if !rest.contains("immediately") => dates::stated(rest)?,
            _ => dates::stated(sentence.text).unwrap_or(published),
        };
    let newest = corpus.documents.iter().filter_map(|document| document.date).max()?;
    let name = parts.name("name").or(parts.name("first"))?.as_str();
    let mut mention = Mention::new(document, name, parts.name("title")?.as_str(), sentence.span)?;
    mention.date = Some(date);
    (date <= newest).then_some(mention)
}

/// "Ann Lee, CEO of Acme", "Acme CEO Ann Lee", and in the company's own voice "Ann Lee, our CEO".
fn in_office<'c, 'a>(
    corpus: &Corpus,
    document: &'c Reading<'a>,
    sentence: &Sentence,
) -> Vec<Mention<'c, 'a>> {
    let after = pattern!(
        r"(?P<name><PERSON>)(?:,| is| has served as| has been| serves as) (?:the )?",
        r"(?P<owner>our |company['’]s |[A-Z][A-Za-z\d.&]*(?: [A-Z][A-Za-z.]*)??(?:['’]s)? )??",
        r"(?P<title>",
        TITLE,
        "(?:",
        AND,
        TITLE,
        ")*)",
        FIRM_AFTER
    );
    let before = pattern!(
        r"(?:(?P<firm>\b[Oo]ur|[A-Z][A-Za-z\d.&]*(?: [A-Z][A-Za-z.]*)??)(?:['’]s)?|\bby) (?P<title>",
        TITLE,
        "(?:(?: and | & )",
        TITLE,
        r")*),? (?P<name>[A-Z][a-zà-ž-]+(?: [A-Z]\.)? [A-Z][A-Za-zà-ž-]+)(?: and (?P<second><PERSON>))?"
    );
    let text = sentence.text;
    let is_changing = pattern!(
        r"(?i)\b(?:former(?:ly)?|then|previously|until|will (?:be|become|serve|join|assume|take|remain|continue)",
        r"|effective|incoming|outgoing|step(?:s|ped|ping)? down|succeed\w*|resign\w*|retir\w+)\b"
    );
    let introduces = sentence.own
        && sentence.span.0 < OPENING_BYTES
        && pattern!(r"(?i)\bwith (?:me|us)\b|\bjoin(?:ing|ed) (?:me|us|by)\b|on the call|speaking")
            .is_match(text);
    let Some((date, is_weak)) =
        standing(corpus, document, text).filter(|_| !is_changing.is_match(text))
    else {
        return Vec::new();
    };
    let is_quoted =
        sentence.own && document.kind == SourceType::PressRelease && text.contains("said ");
    let is_ours = |parts: &Captures| {
        let owner = parts.name("firm").or(parts.name("owner")).map(|owner| owner.as_str().trim());
        match owner.map(|owner| owner.trim_end_matches("’s").trim_end_matches("'s")) {
            Some("our" | "Our") => sentence.own,
            Some("Company" | "company" | "the Company" | "The Company") => {
                corpus.is_subject(document, sentence, "the company")
            }
            Some(firm) => {
                corpus.is(firm)
                    || (introduces
                        && is_person(firm)
                        && parts.get_match().as_str().contains(&format!(", {firm}")))
            }
            None => introduces || is_quoted,
        }
    };
    let mut matches: Vec<Captures> = after.captures_iter(text).collect();
    // In "Ann Lee, our CEO, Bo Kim, our CFO" a title belongs to the name before it.
    let taken: Vec<_> =
        matches.iter().filter_map(|parts| Some(parts.name("title")?.range())).collect();
    matches.extend(before.captures_iter(text).filter(|parts| {
        parts
            .name("title")
            .is_some_and(|title| !taken.iter().any(|range| range.contains(&title.start())))
    }));
    let mut found = Vec::new();
    for parts in matches.iter().filter(|parts| is_ours(parts)) {
        let title = parts.name("title").map_or("", |title| title.as_str());
        let second = parts.name("second").filter(|_| title.ends_with('s'));
        let span =
            if text.len() < 500 { sentence.span } else { within(sentence.span, parts.get_match()) };
        for name in parts.name("name").into_iter().chain(second) {
            found.extend(
                Mention::new(document, name.as_str(), title.trim_end_matches('s'), span).map(
                    |mut mention| {
                        mention.date = date;
                        mention.weak(is_weak)
                    },
                ),
            );
        }
    }
    found
}

/// When a sentence's titles held, and whether it is weak evidence of that; none for old history.
fn standing(corpus: &Corpus, document: &Reading, text: &str) -> Option<(Option<NaiveDate>, bool)> {
    let tells_history = matches!(
        document.kind,
        SourceType::Encyclopedia | SourceType::Community | SourceType::Reviews
    );
    let told = dates::year(&dates::without_founding(text));
    let now = document.date.map(|date| date.year()).or(corpus.year);
    let is_old = told.is_some_and(|year| now.is_none_or(|now| year < now - 1));
    match told {
        _ if document.own => Some((document.date, false)),
        _ if is_old => None,
        _ if !tells_history => Some((document.date, false)),
        _ if document.kind != SourceType::Encyclopedia => None,
        Some(_) => Some((Some(dates::stated(text)?), true)),
        None => {
            pattern!(r" (?:is|has been|has served as|serves as) (?:the |its )?(?:[Cc]|[Pp]res)")
                .is_match(text)
                .then_some((None, true))
        }
    }
}
