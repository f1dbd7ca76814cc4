//! Where the company is based.

use briefwire_domain::{Evidence, Field, SourceType, Span, Topic};
use briefwire_text::pattern;
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{before, span_in, span_of};
use chrono::NaiveDate;

use crate::draft::{Draft, Value, as_of, tidy};
use crate::places::{self, Place, is_region, place};
use crate::reading::{Corpus, Reading, Sentence};
use crate::records::{Labelled, covering};
use crate::registration;

/// Places where companies are registered without working there.
const OFFSHORE: Phrases = "jersey|guernsey|cayman|bermuda|virgin|delaware|wilmington";
const KEYS: Phrases =
    "headquarters|headoffice|hq|hqlocation|headquarterslocation|location|address|city";
/// Before "our headquarters", these put it in the past or the future.
const MOVES: Phrases = "sold|sale|sell|move|moved|moving|relocate|relocated|relocation|closed|\
    vacated|previously|formerly|open|build|occupy";

struct Office {
    place: Place,
    /// It is only the registered office.
    is_legal: bool,
    evidence: Evidence,
    date: Option<NaiveDate>,
}

fn office(document: &Reading, place: Place, span: Span) -> Office {
    Office { place, is_legal: false, evidence: document.evidence(span), date: document.date }
}

/// From the company's newest document that says; or else from an infobox, an article or a registry.
pub(crate) fn draft(corpus: &Corpus, labelled: &[Labelled]) -> Option<Draft> {
    let said = |document: &Reading| -> Vec<Office> {
        document.sentences.iter().flat_map(|it| in_sentence(corpus, document, it)).collect()
    };
    let own = corpus.own().flat_map(|document| match on_cover(corpus, document) {
        Some(office) => vec![office],
        None => said(document).into_iter().chain(under_label(corpus, document)).collect(),
    });
    let in_infobox = labelled.iter().filter(|value| value.is(KEYS)).filter_map(|value| {
        let place = place(&tidy(&value.item.value)).filter(|place| place.name.len() < 60)?;
        Some(Office { place, is_legal: false, evidence: value.evidence(), date: value.date })
    });
    let outside = corpus.documents.iter().filter(|document| !document.own).flat_map(said);
    let on_record = registration::address(corpus).map(|(it, place, span)| office(it, place, span));
    let offices = own.chain(in_infobox).chain(outside).chain(on_record);
    let Office { place, is_legal, evidence, date } =
        offices.filter(|office| !office.is_legal || !office.place.name.has(OFFSHORE)).min_by_key(
            |office| (office.is_legal, is_region(&office.place.name) && !office.place.has_region),
        )?;
    let verb = if is_legal { "has its registered office" } else { "is headquartered" };
    let comma = if date.is_some() { "," } else { "" };
    let text = format!("{} {verb} in {}{comma}{}.", corpus.name(), place.name, as_of(date));
    let fact = Value::text(Field::Headquarters, &place.name);
    Some(Draft::new(Topic::CompanyProfile, text, evidence).fact(fact).dated(date))
}

/// The address over "(Address of principal executive offices)", the one beside the company's name
/// in a table of registrants, or a cover's only address.
fn on_cover(corpus: &Corpus, document: &Reading) -> Option<Office> {
    let cover = document.opening(if document.kind == SourceType::Filing { 14_000 } else { 0 });
    let label = pattern!(r"(?i)address(?:es)?\b[a-z ,'’]{{0,110}}principal\s+executive\s+offices?");
    let label = label.find(cover);
    let with_zip = pattern!(r"(?m)([^\n:|]+, [A-Za-z ]+ [0-9]{{5}}(?:-[0-9]{{4}})?)(?:$| \|)");
    let lines =
        with_zip.captures_iter(cover.head(2_500)).map(|parts| parts.extract::<1>().1[0].trim());
    let mut lines =
        lines.filter(|line| !line.ends_with("20549") && cover.has("exchange commission"));
    if let Some(line) = lines.find(|line| label.is_none() || corpus.after_name(line).is_some()) {
        return Some(office(document, place(line)?, span_in(cover, line)));
    }
    let label = label?;
    // The address is on the lines above, back to the label of another field.
    let above = before(cover, label.start(), 400).trim_end_matches(['(', ' ', '\n']);
    let lines = above.lines().rev().filter(|line| !line.is_empty());
    let lines =
        lines.skip_while(|line| line.ends_with([')', '|']) && line.has("state|jurisdiction"));
    let lines: Vec<&str> = lines
        .take(4)
        .take_while(|line| !line.has("state or|identification|charter|jurisdiction"))
        .collect();
    let span = covering(cover, lines.last()?, lines.first()?);
    let place = place(span.of(cover)).filter(|place| place.has_region)?;
    let evidence = document.evidence_under(span, Some(span_of(label)));
    Some(Office { evidence, ..office(document, place, span) })
}

/// "Acme is headquartered in Oslo", "Our head office is at 1 Quay Street, Cork", "Oslo-based Acme".
fn in_sentence(corpus: &Corpus, document: &Reading, sentence: &Sentence) -> Vec<Office> {
    let text = sentence.text;
    let forms = pattern!(
        r"(?x)\b(?<verb>[Hh]eadquartered|[Bb]ased|with\x20headquarters)\x20(?:in|at)\x20
        | (?<town>\p{{Lu}}\p{{Ll}}+(?:\x20\p{{Lu}}\p{{Ll}}+)?)-(?:based|headquartered)\x20
        | (?<owner>\b[Oo]ur|\b[Ii]ts|\b[Tt]he|['’]s)\x20(?:(?:corporate|global|world|worldwide|principal|main|group|(?:registered|head)\x20and)\x20)*
          (?<office>headquarters|(?:head|executive|corporate|principal|registered)\x20offices?|principal\x20place\x20of\x20business)
          (?:\x20(?:is|are|address|of\x20the\x20[CG]\w+|located|situated|based|in|at)\b)+:?\x20"
    );
    let is_company = |subject: &str| corpus.is_subject(document, sentence, subject);
    let office = |parts: regex::Captures| {
        let part = |name| parts.name(name).map_or("", |part| part.as_str());
        let at = parts.get_match().start();
        let (left, right) = text.around(span_of(parts.get_match()));
        let is_ours = match (part("town"), part("owner")) {
            ("", "") => corpus.is_described(document, sentence, at),
            ("", "The" | "the") => sentence.own && left.short_of("the address of").is_empty(),
            ("", owner) => {
                !left.has(MOVES) && corpus.is_owner(document, sentence, text.head(at + owner.len()))
            }
            (town, _) if town.is("cloud|web|subscription|browser|software|app|blockchain") => false,
            _ if left.is_empty() => corpus.after_name(text).is_some(),
            _ => left.before(", the|, a|, an|is a|is an").is_some_and(is_company),
        };
        let words = if part("town").is_empty() { right } else { part("town") };
        let place = is_ours.then(|| address(corpus, words))??;
        let is_legal = part("office").starts_with("registered");
        Some(Office { is_legal, ..office(document, place, sentence.span) })
    };
    forms.captures_iter(text).take(3).filter_map(office).collect()
}

/// The place in the capitalised words that open `text`.
fn address(corpus: &Corpus, text: &str) -> Option<Place> {
    let words = places::address_at(
        corpus.after_name(text).filter(|rest| rest.starts_with([',', '\n'])).unwrap_or(text),
    );
    let place = place(&tidy(&words.replace('\n', ", ")))?;
    // In "Based in Oslo, Acme makes anvils" the second name is no region.
    let is_address = place.has_region || words.contains(|c: char| c.is_ascii_digit());
    let town = place.name.split(", ").next().filter(|_| !is_address).unwrap_or(&place.name);
    Some(Place { name: town.to_owned(), ..place })
}

/// "Registered office: 1 Quay Street, Cork", on a letterhead or among a report's addresses.
fn under_label(corpus: &Corpus, document: &Reading) -> Vec<Office> {
    // An address ends with the line of its postcode.
    let labelled = pattern!(
        r"(?x)\b(?<label>Headquarters | (?:Head|Registered|Corporate|Regd\.)\x20(?i:(?:(?:and|&)\x20\w+\x20)?office
            (?:\x20(?:and|&)\x20(?:\w+\x20office|principal\x20place\x20of\x20business))?))
        (?<gap>\s*[:|\n]\s*|\x20+)
        (?<address>(?:Level\x20[^\n|]+\p{{Ll}}\n+)?(?:[^\n|]{{3,50}}\n+){{0,4}}?[^\n|]*[A-Za-z][^\n|]*[0-9]{{2}}[^\n|]*|[^\n|]+)"
    );
    let office = |parts: regex::Captures| {
        let [label, gap, words] = parts.extract().1;
        let is_set_off = gap != " " || label.has("and") || words.starts_with(char::is_numeric);
        let place =
            (is_set_off && words.contains(char::is_numeric)).then(|| address(corpus, words))??;
        let is_legal = label.starts_with('R') && !label.has("head|corporate|principal");
        Some(Office { is_legal, ..office(document, place, span_of(parts.get_match())) })
    };
    let reach = if document.is_site() { 0 } else { 6 };
    labelled.captures_iter(document.text).filter_map(office).take(reach).collect()
}
