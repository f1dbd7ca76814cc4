//! Where the company is based.

use briefwire_schemas::{ContextRole, Field, SourceType, Span, Topic};

use crate::draft::{Draft, Value, tidy, title_case};
use crate::origin::about_target;
use crate::pattern::{pattern, span_of, within};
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
        let covers: Vec<_> = filings
            .filter_map(|document| {
                Some((document, foreign_address(document).or_else(|| cover_address(document))?))
            })
            .collect();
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
            .map(|part| without_street(part.trim()))
            .filter(|part| !part.contains(|c: char| c.is_ascii_digit()))
            .collect();
        // Elsewhere, the part before the country may be the city or its region.
        let has_state = parts.len() > 2
            && parts
                .pop_if(|last| matches!(*last, "U.S." | "US" | "USA" | "United States" | "Canada"))
                .is_some();
        let place =
            parts.get(parts.len().saturating_sub(if has_state { 2 } else { 3 })..)?.join(", ");
        let place = place.as_str();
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
    let prefixed = pattern!(r"^(?P<place>[A-Z][a-zà-ž]+(?: [A-Z][a-z]+)?)-based (?:[A-Za-z]+ ){0,3}?(?P<name>[A-Z][A-Za-z\d]+(?: [A-Z][a-z]+)*) [a-z]")
        .captures(sentence.text)
        .or_else(|| pattern!(r"^(?P<name>[^,]{2,40}), (?:an?|the) (?P<place>[A-Z][a-zà-ž]+(?: [A-Z][a-z]+)?)-based ").captures(sentence.text))
        .filter(|parts| parts.name("name").is_some_and(|name| corpus.is(name.as_str())));
    if let Some(place) = prefixed.and_then(|parts| parts.name("place")) {
        return Some(place.as_str())
            .filter(|place| !pattern!(r"Cloud|Web|Subscription|Browser").is_match(place));
    }
    let parts = pattern!(
        r"(?:(?P<ours>^(?:Our|Its|The Company['’]s) (?:corporate |global |world )?(?:headquarters",
        r"|head office|principal executive offices?) (?:is|are)(?: located)?)",
        r"|\b[Hh]eadquartered|\b[Bb]ased) (?:in|at \d[^,]{3,40},(?: Suite \d+,)?) ",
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

/// As [`cover_address`], for an address that ends with its country.
fn foreign_address(document: &Reading) -> Option<(String, Span, Option<Span>)> {
    let parts = pattern!(
        r"(?P<address>(?:[^\n()]{3,120}\s+){0,2}[^\n()]{0,120}?)[,\s]+(?P<country>Netherlands",
        r"|Germany|France|Switzerland|Sweden|Denmark|Norway|Finland|Ireland|Belgium|Spain|Italy|Israel",
        r"|Japan|India|Brazil|United Kingdom|England)[\s\d-]*\s(?P<label>\((?i:address of principal executive))"
    )
    .captures(document.opening(6000))?;
    let (address, country) = (parts.name("address")?, parts.name("country")?);
    let region = pattern!(r"Prefecture|Province|Canton|County|shire\b|^ ?[Tt]he$");
    let last = address
        .as_str()
        .rsplit([',', '\n'])
        .find(|part| pattern!(r"[a-z]{2}").is_match(part) && !region.is_match(part))?;
    let city = tidy(&pattern!(r"\S*\d\S*|\b[A-Z]{1,2}\b").replace_all(last, ""));
    let span = Span(span_of(last.trim(), document.text).0, country.end());
    let label = parts.name("label").map(|label| within(Span(0, 0), label));
    (!city.is_empty())
        .then(|| (format!("{}, {}", without_street(&city), country.as_str()), span, label))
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
