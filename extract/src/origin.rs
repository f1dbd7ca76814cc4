//! When the company was founded, and by whom.

use briefwire_schemas::{Field, SourceType, Topic};

use crate::draft::{Draft, Value, list};
use crate::pattern::pattern;
use crate::reading::{Corpus, Reading, Sentence};
use crate::records::{self, Labelled};
use crate::{dates, headquarters, names, registration};

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let labelled = records::labelled(corpus);
    let mut drafts = founded(corpus, &labelled);
    drafts.extend(headquarters::draft(corpus, &labelled));
    drafts.extend(registration::industry(corpus));
    drafts
}

/// Whether the words up to `at`, or with none the main clause, have the target as their subject.
pub(crate) fn about_target(
    corpus: &Corpus,
    document: &Reading,
    sentence: &Sentence,
    at: usize,
) -> bool {
    let before = sentence.text.get(..at).unwrap_or_default();
    if !before.is_empty() {
        let subject = pattern!(r"(?:,? (?:which )?(?:was|were|is|are|has been)\b.*| ?,? )$")
            .replace(before, "");
        // In "Acme was bought by Bolt, founded in 1990" the words have moved on to Bolt.
        let between = before.get(subject.len()..).unwrap_or_default();
        let moves_on = pattern!(r"\b(?:by|with|to|from|of|against|[a-z]+ing) [A-Z]|[a-z], an? ")
            .is_match(between)
            && !pattern!(r"\band (?:is |was )?$").is_match(between);
        return !moves_on && corpus.is_subject(document, sentence, &subject);
    }
    let is_lead =
        document.about && document.kind == SourceType::Encyclopedia && sentence.span.0 < 1500;
    sentence.text.split(", ").skip(1).any(|clause| {
        let words: Vec<&str> = clause.split(' ').take(4).collect();
        (is_lead && clause.starts_with("it "))
            || (1..=words.len()).any(|count| {
                words
                    .get(..count)
                    .is_some_and(|words| corpus.is_subject(document, sentence, &words.join(" ")))
            })
    })
}

/// One claim for each year that sources give; a date of incorporation only where none gives a founding.
fn founded(corpus: &Corpus, labelled: &[Labelled]) -> Vec<Draft> {
    let phrase = pattern!(
        r"\b(?P<verb>[Ff]ounded|[Ee]stablished|[Ii]ncorporated|organized",
        r"|formed)(?: (?:in|as|by|on|under) [^;\d]{0,110}?)?? (?:in|on) ",
        r"(?:\d{1,2} )?(?:<MONTH> )?(?:\d{1,2}, )?(?P<year>(?:1[6-9]|20)\d\d)\b"
    );
    let began = pattern!(
        r"^(?P<subject>.{2,120}?)(?: (?:began|commenced) operations|['’]s? (?:history|roots) (?:dates?|go(?:es)?) back to [^\d]{0,80}?",
        r"| (?:started|founded) (?P<company>[A-Z][^,]{1,30}?)) (?:in )?(?:<MONTH> )?(?P<year>(?:1[6-9]|20)\d\d)\b"
    );
    let mut found = Vec::new();
    for (document, sentence) in corpus.sentences() {
        let beginning =
            pattern!(r"operations|back to|started|founded").find(sentence.text).and_then(|_| {
                let parts = began.captures(sentence.text)?;
                let is_ours = match parts.name("company") {
                    Some(company) => corpus.is(company.as_str()),
                    None => corpus.is_subject(document, sentence, parts.name("subject")?.as_str()),
                };
                // Operations may begin in a new country at any time, so they rank with incorporation.
                let is_weak = parts.name("company").is_none();
                let year = dates::year(parts.name("year")?.as_str()).filter(|_| is_ours)?;
                Some((is_weak, !document.own, year, document.evidence(sentence.span)))
            });
        found.extend(beginning);
        if sentence.text.contains("successor") {
            continue;
        }
        let Some(parts) = phrase.captures(sentence.text) else { continue };
        let year = parts.name("year").and_then(|year| dates::year(year.as_str()));
        let verb = parts.name("verb").map(|verb| verb.as_str().to_lowercase()).unwrap_or_default();
        let is_passive = parts.get_match().start() == 0
            || !pattern!(r"(?i)\b(?:we|the company) $")
                .is_match(sentence.text.get(..parts.get_match().start()).unwrap_or_default());
        if let Some(year) = year.filter(|_| {
            is_passive && about_target(corpus, document, sentence, parts.get_match().start())
        }) {
            found.push((
                !matches!(verb.as_str(), "founded" | "established"),
                !document.own,
                year,
                document.evidence(sentence.span),
            ));
        }
    }
    for value in labelled.iter().filter(|value| {
        value.is(&["founded", "yearfounded", "foundedyear", "foundingdate", "foundedon"])
    }) {
        found.extend(
            dates::year(&value.item.value)
                .map(|year| (false, !value.document.own, year, value.evidence())),
        );
    }
    let founding_years: Vec<i32> =
        found.iter().filter(|found| !found.0).map(|found| found.2).collect();
    let first_incorporated = found.iter().map(|found| found.2).min();
    found.retain(|(incorporated, _, year, _)| {
        !incorporated
            || founding_years.contains(year)
            || (founding_years.is_empty() && Some(*year) == first_incorporated)
    });
    found.sort_by_key(|(incorporated, outside, ..)| (*outside, *incorporated));
    let mut years = std::collections::BTreeSet::new();
    found.retain(|(_, _, year, _)| years.insert(*year));
    let draft = |(is_weak, _, year, evidence): (bool, _, _, briefwire_schemas::Evidence)| {
        let verb = match is_weak {
            true if pattern!(r"ncorporated|organized|formed").is_match(&evidence.quote) => {
                "was incorporated in"
            }
            true if evidence.quote.contains("operations") => "began operations in",
            true => "dates back to",
            false => "was founded in",
        };
        Draft::new(Topic::CompanyProfile, format!("{} {verb} {year}.", corpus.name()), evidence)
            .fact(Value::number(Field::Founded, f64::from(year)))
    };
    found.into_iter().map(draft).collect()
}

pub(crate) fn founders(corpus: &Corpus) -> Vec<Draft> {
    let mut found = Vec::new();
    for value in records::labelled(corpus)
        .iter()
        .filter(|value| value.is(&["founder", "founders", "cofounders", "foundedby"]))
    {
        found.push((names::people(&value.item.value), value.evidence()));
    }
    for (document, sentence) in corpus.sentences().filter(|(_, sentence)| {
        sentence.text.contains("ounde") || sentence.text.contains("started")
    }) {
        let by = pattern!(
            r"\b(?:[Cc]o-?)?[Ff]ounded (?:(?:in|on) [^;]{4,40}? )?by ",
            r"(?:[a-z-]+ ){0,3}(?P<names><PERSON>(?:(?:, |,? and )<PERSON>)*)"
        );
        let of = pattern!(
            r"(?P<names><PERSON>(?:(?:, |,? and )<PERSON>)*), (?:the )?",
            r"(?:co-?)?founders? of (?P<company>[A-Z][^,.;]*)"
        );
        let active = pattern!(
            r"(?P<names><PERSON>(?:(?:, |,? and )<PERSON>)*) (?:(?:co-?)?founded|started) ",
            r"(?P<company>[A-Z][^,.;]*?)(?: in | on |[,.])"
        );
        let parts = by
            .captures(sentence.text)
            .filter(|parts| about_target(corpus, document, sentence, parts.get_match().start()))
            .or_else(|| {
                let parts =
                    of.captures(sentence.text).or_else(|| active.captures(sentence.text))?;
                corpus.is(parts.name("company")?.as_str()).then_some(parts)
            });
        if let Some(listed) = parts.and_then(|parts| parts.name("names")) {
            found.push((names::people(listed.as_str()), document.evidence(sentence.span)));
        }
    }
    found.retain(|(people, _)| !people.is_empty());
    if found.is_empty() {
        found.extend(crate::people::founder_by_title(corpus));
    }
    found.sort_by_key(|(people, _)| std::cmp::Reverse(people.len()));
    let draft = |(people, evidence): (Vec<String>, _)| {
        let text = match people.as_slice() {
            [only] => format!("{only} is a founder of {}.", corpus.name()),
            _ => format!("{}’s founders include {}.", corpus.name(), list(&people)),
        };
        Draft::new(Topic::Founders, text, evidence)
            .facts(people.iter().map(|name| Value::text(Field::Founder, name)))
    };
    found
        .into_iter()
        .map(draft)
        .find(|draft| draft.is_admitted(corpus.library))
        .into_iter()
        .collect()
}
