//! Where the company is based.

use briefwire_schemas::{ContextRole, Field, SourceType, Span, Topic};

use crate::draft::{Draft, Value, tidy, title_case};
use crate::origin::about_target;
use crate::pattern::{pattern, within};
use crate::reading::{Corpus, Reading, Sentence};
use crate::records::{self, Labelled};
use crate::tree;

/// From a filing's cover, or else a sentence or label, or else the registry's address.
pub(crate) fn draft(corpus: &Corpus, labelled: &[Labelled]) -> Option<Draft> {
    let draft = |place: &str, evidence, date| {
        let place = title_case(&tidy(place));
        Draft::new(
            Topic::CompanyProfile,
            format!("{} is headquartered in {place}.", corpus.name()),
            evidence,
        )
        .fact(Value::text(Field::Headquarters, &place))
        .dated(date)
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
        r"(?:(?P<ours>^Our (?:corporate |global |world )?(?:headquarters",
        r"|principal executive offices?) (?:is|are)(?: located)?)",
        r"|\b[Hh]eadquartered|\b[Bb]ased) in ",
        r"(?P<place>(?:St\. )?[A-ZÀ-Þ][a-zà-ž]+(?:[ -][A-ZÀ-Þ][a-zà-ž]+){0,2}",
        r"(?:, (?:[A-Z]{2}\b|[A-Z][a-z]+(?: [A-Z][a-z]+)?))?)"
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
        r"(?i)^(?:[^,]+ (?:st\.|center|plaza|place)|[^,]*\b(?:street|avenue",
        r"|ave\.?|way|road|rd\.?|drive|boulevard|blvd\.?|parkway|expressway|",
        r"floor|fl|lane|tower|circle))(?: (?:north|south|east|west))? "
    );
    street.find(place).and_then(|street| place.get(street.end()..)).unwrap_or(place)
}

/// "City, State" on a filing's cover, its span, and the words that call it the principal office.
fn cover_address(document: &Reading) -> Option<(String, Span, Option<Span>)> {
    let cover = document.opening(6000);
    let label = pattern!(
        r"(?i)address(?:es)?[a-z ,]* of ",
        r"(?:registrant.s )?principal\s+executive\s+offices?"
    )
    .find(cover);
    let place = pattern!(
        r"(?P<city>(?:[A-Z][A-Za-z.]+ ){0,3}[A-Z][A-Za-z]+) ?,[ |]*(?P<state>",
        r"(?i:Alabama|Alaska|Arizona|Arkansas|California|Colorado|Connecticut",
        r"|Delaware|Florida|Georgia|Hawaii|Idaho|",
        r"Illinois|Indiana|Iowa|Kansas|Kentucky|Louisiana|Maine|Maryland",
        r"|Massachusetts|Michigan|Minnesota|Mississippi|Missouri|Montana",
        r"|Nebraska|Nevada|",
        r"New Hampshire|New Jersey|New Mexico|New York|(?:North|South) ",
        r"(?:Carolina|Dakota)|Ohio|Oklahoma|Oregon|Pennsylvania|Rhode Island",
        r"|Tennessee|Texas|Utah|",
        r"Vermont|(?:West )?Virginia|Washington|Wisconsin|Wyoming)|[A-Z]{2})\b",
        r"(?P<zip>[ ,|]+\d{5}\b)?"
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
