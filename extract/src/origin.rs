//! When the company was founded, by whom, and where it is based.

use briefwire_schemas::{ContextRole, Field, SourceType, Span, Topic};

use crate::draft::{Draft, Value, list, tidy, title_case};
use crate::pattern::{pattern, within};
use crate::reading::{Corpus, Reading, Sentence};
use crate::records::{self, Labelled};
use crate::{dates, names, tree};

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let labelled = records::labelled(corpus);
    let mut drafts = founded(corpus, &labelled);
    drafts.extend(headquarters(corpus, &labelled));
    drafts
}

/// Whether the sentence's opening, up to `at`, or else the clause after an opening participle, is about the target.
fn about_target(corpus: &Corpus, document: &Reading, sentence: &Sentence, at: usize) -> bool {
    let before = sentence.text.get(..at).unwrap_or_default();
    if !before.is_empty() {
        let subject = pattern!(r"(?:,? (?:which )?(?:was|were|is|are|has been)\b.*| ?,? )$")
            .replace(before, "");
        return corpus.is_subject(document, sentence, &subject);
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
        r"\b(?P<verb>[Ff]ounded|[Ee]stablished|[Ii]ncorporated|organized|formed)(?: (?:in|as|by|on|under) [^;\d]{0,110}?)?? (?:in|on) (?:\d{1,2} )?(?:<MONTH> )?(?:\d{1,2}, )?(?P<year>(?:1[6-9]|20)\d\d)\b"
    );
    let mut found = Vec::new();
    for (document, sentence) in corpus.sentences() {
        let Some(parts) = phrase.captures(sentence.text) else { continue };
        let year = parts.name("year").and_then(|year| dates::year(year.as_str()));
        let verb = parts.name("verb").map(|verb| verb.as_str().to_lowercase()).unwrap_or_default();
        let is_passive = parts.get_match().start() == 0
            || !pattern!(r"(?i)\b(?:we|company) $")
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
    let draft = |(incorporated, _, year, evidence)| {
        let verb = if incorporated { "incorporated" } else { "founded" };
        Draft::new(
            Topic::CompanyProfile,
            format!("{} was {verb} in {year}.", corpus.name()),
            evidence,
        )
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
    for (document, sentence) in
        corpus.sentences().filter(|(_, sentence)| sentence.text.contains("ounde"))
    {
        let by = pattern!(
            r"\b(?:[Cc]o-?)?[Ff]ounded (?:(?:in|on) [^;]{4,40}? )?by (?:[a-z-]+ ){0,3}(?P<names><PERSON>(?:(?:, |,? and )<PERSON>)*)"
        );
        let of = pattern!(
            r"(?P<names><PERSON>(?:(?:, |,? and )<PERSON>)*), (?:the )?(?:co-?)?founders? of (?P<company>[A-Z][^,.;]*)"
        );
        let active = pattern!(
            r"(?P<names><PERSON>(?:(?:, |,? and )<PERSON>)*) (?:co-?)?founded (?P<company>[A-Z][^,.;]*?)(?: in | on |[,.])"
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
    let fullest = found.into_iter().min_by_key(|(people, _)| std::cmp::Reverse(people.len()));
    let draft = |(people, evidence): (Vec<String>, _)| {
        let text = match people.as_slice() {
            [only] => format!("{only} is a founder of {}.", corpus.name()),
            _ => format!("{}’s founders include {}.", corpus.name(), list(&people)),
        };
        Draft::new(Topic::Founders, text, evidence)
            .facts(people.iter().map(|name| Value::text(Field::Founder, name)))
    };
    fullest.map(draft).into_iter().collect()
}

/// The strongest source's word: a filing's cover, then a sentence or label, then the registry's address.
fn headquarters(corpus: &Corpus, labelled: &[Labelled]) -> Option<Draft> {
    let draft = |place: &str, evidence, date| {
        let place = title_case(&tidy(place));
        Draft::new(
            Topic::CompanyProfile,
            format!("{} is headquartered in {place}.", corpus.name()),
            evidence,
        )
        .fact(Value::text(Field::Headquarters, &place))
        .as_of(date)
    };
    let in_sentence = |own: bool| {
        corpus.sentences().filter(|(document, _)| document.own == own).find_map(
            |(document, sentence)| {
                let place = said_place(corpus, document, sentence)?;
                Some(draft(place, document.evidence(sentence.span), document.date))
            },
        )
    };
    let on_cover = || {
        let filings = corpus.own().filter(|document| document.kind == SourceType::Filing);
        let covers: Vec<_> =
            filings.filter_map(|document| Some((document, cover_address(document)?))).collect();
        let city = covers.first()?.1.0.split(',').next()?;
        // "California" reads better than a later cover's "CA".
        let (document, (place, span, label)) = covers
            .iter()
            .filter(|(_, (place, ..))| place.starts_with(city))
            .min_by_key(|(_, (place, ..))| place.len() <= city.len() + 4)?;
        let context = label.map(|span| (ContextRole::Heading, span));
        Some(draft(place, document.evidence_with(*span, context.as_slice()), document.date))
    };
    let in_label = || {
        let value = labelled.iter().find(|value| {
            value.is(&[
                "headquarters",
                "hq",
                "hqlocation",
                "headquarterslocation",
                "location",
                "address",
                "city",
            ])
        })?;
        let tidied = tidy(&value.item.value);
        let mut parts: Vec<&str> = tidied
            .split([',', ';'])
            .map(str::trim)
            .filter(|part| !part.contains(|c: char| c.is_ascii_digit()))
            .collect();
        if parts.len() > 2 {
            parts.pop_if(|last| {
                matches!(*last, "U.S." | "US" | "USA" | "United States" | "UK" | "Canada")
            });
        }
        let place = parts.get(parts.len().saturating_sub(2)..)?.join(", ");
 let place = without_street(&place);
        (!place.is_empty() && place.len() < 60).then(|| draft(place, value.evidence(), value.date))
    };
    let in_registry = || {
        corpus
            .documents
            .iter()
            .filter(|document| {
                records::is_registry(document) && document.opening(3000).contains("\"addresses\"")
            })
            .find_map(|document| {
                let root = tree::trees(&document.entry.document).into_iter().next()?;
                root.scalar(&["name"]).filter(|name| corpus.is(&name.value))?;
                let address = root.child(&["addresses"])?.child(&["business"])?;
                let place = format!(
                    "{}, {}",
                    title_case(&address.scalar(&["city"])?.value),
                    address.scalar(&["stateorcountrydescription"])?.value
                );
                Some(draft(&place, document.evidence(address.span), document.date))
            })
    };
    on_cover()
        .or_else(|| in_sentence(true))
        .or_else(in_label)
        .or_else(|| in_sentence(false))
        .or_else(in_registry)
}

fn said_place<'a>(corpus: &Corpus, document: &Reading, sentence: &Sentence<'a>) -> Option<&'a str> {
    let parts = pattern!(
        r"(?:(?P<ours>^Our (?:corporate |global |world )?(?:headquarters|principal executive offices?) (?:is|are)(?: located)?)|\b[Hh]eadquartered|\b[Bb]ased) in ",
        r"(?P<place>(?:St\. )?[A-ZÀ-Þ][a-zà-ž]+(?:[ -][A-ZÀ-Þ][a-zà-ž]+){0,2}(?:, (?:[A-Z]{2}\b|[A-Z][a-z]+(?: [A-Z][a-z]+)?))?)"
    )
    .captures(sentence.text)?;
    let start = parts.get_match().start();
    let is_ours = if parts.name("ours").is_some() {
        sentence.own
    } else {
        about_target(corpus, document, sentence, start)
    };
    let place = parts.name("place")?.as_str();
    // In "Based in Oslo, Acme makes anvils" the second name is no region.
    let place = place
        .split_once(", ")
        .filter(|(_, region)| corpus.names(region))
        .map_or(place, |(city, _)| city);
    is_ours.then_some(place)
}

/// An address that lost its line break: "Mill Road Boise".
fn without_street(place: &str) -> &str {
    let street = pattern!(
        r"(?i)^(?:[^,]+ (?:st\.|center|plaza|place)|[^,]*\b(?:street|avenue|ave\.?|way|road|rd\.?|drive|boulevard|blvd\.?|parkway|expressway|",
        r"floor|fl|lane|tower|circle))(?: (?:north|south|east|west))? "
    );
    street.find(place).and_then(|street| place.get(street.end()..)).unwrap_or(place)
}

/// "City, State" on a filing's cover, its span, and the words that call it the principal office.
fn cover_address(document: &Reading) -> Option<(String, Span, Option<Span>)> {
    let cover = document.opening(6000);
    let label = pattern!(
        r"(?i)address(?:es)?[a-z ,]* of (?:registrant.s )?principal\s+executive\s+offices?"
    )
    .find(cover);
    let place = pattern!(
        r"(?P<city>(?:[A-Z][A-Za-z.]+ ){0,3}[A-Z][A-Za-z]+) ?,[ |]*(?P<state>(?i:Alabama|Alaska|Arizona|Arkansas|California|Colorado|Connecticut|Delaware|Florida|Georgia|Hawaii|Idaho|",
        r"Illinois|Indiana|Iowa|Kansas|Kentucky|Louisiana|Maine|Maryland|Massachusetts|Michigan|Minnesota|Mississippi|Missouri|Montana|Nebraska|Nevada|",
        r"New Hampshire|New Jersey|New Mexico|New York|(?:North|South) (?:Carolina|Dakota)|Ohio|Oklahoma|Oregon|Pennsylvania|Rhode Island|Tennessee|Texas|Utah|",
        r"Vermont|(?:West )?Virginia|Washington|Wisconsin|Wyoming)|[A-Z]{2})\b(?P<zip>[ ,|]+\d{5}\b)?"
    );
    let parts = match label {
        Some(label) => place
            .captures_iter(cover.get(..label.start())?)
            .last()
            .filter(|parts| label.start() - parts.get_match().end() < 200),
        None => place.captures_iter(cover).find(|parts| parts.name("zip").is_some()),
    }?;
    let city = without_street(parts.name("city")?.as_str());
    let state = parts.name("state")?.as_str();
    let state = if state.len() == 2 { state.to_owned() } else { title_case(state) };
    let whole = Span(0, 0);
    (!city.eq_ignore_ascii_case("washington") || state != "DC").then(|| {
        (
            format!("{}, {state}", title_case(city)),
            within(whole, parts.get_match()),
            label.map(|label| within(whole, label)),
        )
    })
}
