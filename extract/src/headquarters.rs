//! Where the company is based.

use briefwire_schemas::{ContextRole, Evidence, Field, SourceType, Span, Topic};
use briefwire_text::pattern;
use briefwire_text::prose::{after, before, has_word, is_among, span_in, span_of};
use chrono::NaiveDate;

use crate::draft::{Draft, Value, as_of, tidy, title_case};
use crate::phrases::{Phrases, Words};
use crate::places::{Place, is_region, place};
use crate::reading::{Corpus, Reading, Sentence};
use crate::records::{self, Labelled};
use crate::tree;

const OFFICES: Phrases = "headquarters|head office|executive office|executive offices|\
    corporate office|corporate offices|principal office|principal offices|\
    principal place of business|registered office";
/// Places where companies are registered without working there.
const OFFSHORE: &str = "jersey guernsey cayman bermuda virgin delaware wilmington";

struct Seat {
    place: Place,
    /// It is only the registered office.
    is_legal: bool,
    evidence: Evidence,
    date: Option<NaiveDate>,
}

/// From the company's newest document that says; or else from an infobox, an article or a registry.
pub(crate) fn draft(corpus: &Corpus, labelled: &[Labelled]) -> Option<Draft> {
    let said = |document: &Reading| -> Vec<Seat> {
        let is_near = |sentence: &&Sentence| {
            ["ased", "eadquarter", "ffice", "place of"]
                .iter()
                .any(|part| sentence.text.contains(part))
        };
        let sentences = document.sentences.iter().filter(is_near);
        sentences.filter_map(|sentence| in_sentence(corpus, document, sentence)).collect()
    };
    let own = corpus.own().flat_map(|document| {
        let cover = on_cover(document);
        let rest = cover
            .is_none()
            .then(|| said(document).into_iter().chain(under_label(corpus, document)));
        cover.into_iter().chain(rest.into_iter().flatten())
    });
    let outside = corpus.documents.iter().filter(|document| !document.own);
    let mut seats = own
        .chain(labelled.iter().filter_map(in_infobox))
        .chain(outside.flat_map(said))
        .chain(corpus.documents.iter().filter_map(|document| in_registry(corpus, document)))
        .filter(|seat| !seat.is_legal || !has_word(&seat.place.name, OFFSHORE));
    let mut weak = None;
    let best = seats.find_map(|seat| {
        let is_country = is_region(&seat.place.name);
        if seat.is_legal || is_country {
            weak.get_or_insert(seat);
            return None;
        }
        Some(seat)
    });
    let Seat { place, is_legal, evidence, date } = best.or(weak)?;
    let verb = if is_legal { "has its registered office" } else { "is headquartered" };
    let comma = if date.is_some() { "," } else { "" };
    let text = format!("{} {verb} in {}{comma}{}.", corpus.name(), place.name, as_of(date));
    let fact = Value::text(Field::Headquarters, &place.name);
    Some(Draft::new(Topic::CompanyProfile, text, evidence).fact(fact).dated(date))
}

/// The address over "(Address of principal executive offices)", or a cover's only address.
fn on_cover(document: &Reading) -> Option<Seat> {
    let cover = document.opening(if document.kind == SourceType::Filing { 14_000 } else { 0 });
    let label = pattern!(r"(?i)address(?:es)?\b[a-z ,'’]{{0,110}}principal\s+executive\s+offices?")
        .find(cover);
    let address = match label {
        Some(label) => {
            let above = before(cover, label.start(), 260).trim_end_matches(['(', ' ', '\n']);
            // The address begins after the label of the field before it, which is no telephone's code.
            let ends_label = |(at, _): &(usize, &str)| {
                !before(above, *at, 1).ends_with(|c: char| c.is_ascii_digit())
            };
            let own_line =
                above.rfind('\n').filter(|_| above.ends_with([')', '|'])).unwrap_or(above.len());
            let above = above[..own_line].trim_end();
            let start = above.rmatch_indices(')').find(ends_label).map_or(0, |(at, _)| at + 1);
            above[start..].trim()
        }
        None => {
            let ends_with_zip = |line: &&str| {
                let zip = line
                    .rsplit(' ')
                    .next()
                    .unwrap_or_default()
                    .split('-')
                    .next()
                    .unwrap_or_default();
                zip.len() == 5
                    && zip.parse::<u32>().is_ok_and(|zip| zip != 20549)
                    && place(line).is_some_and(|it| it.has_region)
            };
            let is_form = cover.contains("EXCHANGE COMMISSION");
            let line = cover.head(2_500).lines().filter(|_| is_form).find(ends_with_zip)?;
            line.rsplit(':').next()?.trim()
        }
    };
    let place = place(address).filter(|place| place.has_region)?;
    let context = label.map(|label| (ContextRole::Heading, span_of(label)));
    let evidence = document.evidence_with(span_in(document.text, address), context.as_slice());
    Some(Seat { place, is_legal: false, evidence, date: document.date })
}

/// "Acme is headquartered in Oslo", "Our head office is at 1 Quay Street, Cork", "Oslo-based Acme".
fn in_sentence(corpus: &Corpus, document: &Reading, sentence: &Sentence) -> Option<Seat> {
    let text = sentence.text;
    let seat = |place, is_legal| Seat {
        place,
        is_legal,
        evidence: document.evidence(sentence.span),
        date: document.date,
    };
    if let Some(verb) = text.places("headquartered|based in").next() {
        let rest = text.around(verb).1.past("in|at");
        if corpus.is_described(document, sentence, verb.0) {
            return Some(seat(address(corpus, rest)?, false));
        }
    }
    if let Some((left, _)) = text.split_once("-based ") {
        let (lead, town) =
            left.rsplit_once(" the ").or(left.rsplit_once(" a ")).unwrap_or(("", left));
        let is_ours = match lead {
            "" => corpus.after_name(text).is_some() && !corpus.names(left),
            _ => lead.ends_with(',') && corpus.is_subject(document, sentence, lead),
        };
        let is_town = town.split(' ').count() < 3
            && town.split(' ').all(|word| word.starts_with(char::is_uppercase))
            && !has_word(town, "cloud web subscription browser ai saas software app blockchain");
        if is_ours && is_town {
            return Some(seat(place(town)?, false));
        }
    }
    let office = text.places(OFFICES).next()?;
    let (left, right) = text.around(office);
    let kinds: Phrases = "corporate|global|world|worldwide|principal|main|group|registered and|\
    head and";
    let owner = left.short_of(kinds);
    let is_ours = match (owner.before("its"), owner.before("’s|'s")) {
        (Some(""), _) => corpus.is_subject(document, sentence, "it"),
        (Some(lead), _) => match lead.before("has|have|maintains") {
            Some(subject) => corpus.is_subject(document, sentence, subject),
            None => lead
                .before("with")
                .is_some_and(|lead| corpus.is_described(document, sentence, lead.len())),
        },
        (_, Some(name)) => {
            let mut starts = name.rmatch_indices(' ').map(|(at, _)| at + 1).chain([0]).take(6);
            starts.any(|at| corpus.after_company(document, sentence, &name[at..]) == Some(""))
        }
        _ => sentence.own && owner.is("our|the|the address of the|the address of our"),
    };
    let links: Phrases = "is|are|address|of the company|of the group|located|situated|based|in|\
    at|:";
    let rest = right.past(links);
    let is_legal = office.of(text).opens_with("registered");
    (is_ours && rest.len() < right.len()).then_some(())?;
    Some(seat(address(corpus, corpus.after_name(rest).unwrap_or(rest))?, is_legal))
}

/// The place in the capitalised words that open `text`.
fn address(corpus: &Corpus, text: &str) -> Option<Place> {
    let text = text.past(",|the");
    let is_part = |word: &&str| {
        let is_contact = is_among(word, "tel telephone phone fax email e-mail website cin");
        (word.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit()) && !is_contact)
            || is_among(word, "upon de du des la am on")
            || matches!(*word, "-" | "–")
    };
    let mut end = 0;
    for word in text.split([' ', '\n']).filter(|word| !word.is_empty()).take_while(is_part).take(24)
    {
        end = span_in(text, word).1;
        if word.ends_with(';') || (word.ends_with('.') && word.len() > 5) {
            break;
        }
    }
    let words = tidy(&text[..end].replace("\n\n", ", ").replace('\n', ", "));
    let words = words.short_of(".|,|;|on|am|de");
    let has_street = words.contains(|c: char| c.is_ascii_digit());
    let place = place(words)?;
    // In "Based in Oslo, Acme makes anvils" the second name is no region.
    let name = match place.name.split_once(", ") {
        Some((town, rest)) if !place.has_region && (!has_street || corpus.names(rest)) => {
            town.to_owned()
        }
        _ => place.name,
    };
    Some(Place { name, ..place })
}

/// "Registered office: 1 Quay Street, Cork", on a letterhead or among a report's addresses.
fn under_label(corpus: &Corpus, document: &Reading) -> Vec<Seat> {
    let labels = pattern!(
        r"(?:^|[\n ])((?:Head|Registered|Corporate|Regd\.) [Oo]ffice|Headquarters)(?:\s*[:|]\s*|\n+| +([0-9]))"
    );
    let seat = |parts: regex::Captures| {
        let (label, end) =
            (parts.get(1)?, parts.get(2).map_or(parts.get_match().end(), |digit| digit.start()));
        let rest = after(document.text, end, 200);
        let rest = corpus.after_name(rest).unwrap_or(rest).trim_start_matches([',', '\n', ' ']);
        // An address on one line ends with it, and one on several with its postcode.
        let lines: Vec<&str> = rest.lines().filter(|line| !line.is_empty()).take(5).collect();
        let is_whole = |line: &&str| {
            line.split(' ').count() > 5
                || line
                    .split(' ')
                    .skip(1)
                    .any(|word| word.len() > 2 && word.contains(|c: char| c.is_ascii_digit()))
        };
        let last = lines.iter().find(|line| is_whole(line)).filter(|_| !lines[0].contains('|'))?;
        let span = Span(label.start(), span_in(document.text, last).1);
        let words = Span(span_in(document.text, rest).0, span.1).of(document.text);
        let place = address(corpus, words)
            .filter(|_| !words.contains('|') && words.contains(|c: char| c.is_ascii_digit()))?;
        let is_legal = label.as_str().starts_with('R');
        Some(Seat { place, is_legal, evidence: document.evidence(span), date: document.date })
    };
    let is_report = matches!(
        document.kind,
        SourceType::Filing | SourceType::PressRelease | SourceType::Transcript
    );
    labels
        .captures_iter(document.text)
        .take(if is_report { 6 } else { 0 })
        .filter_map(seat)
        .collect()
}

fn in_infobox(value: &Labelled) -> Option<Seat> {
    let keys = [
        "headquarters",
        "headoffice",
        "hq",
        "hqlocation",
        "headquarterslocation",
        "location",
        "address",
        "city",
    ];
    let place =
        place(&tidy(&value.item.value)).filter(|place| value.is(&keys) && place.name.len() < 60)?;
    Some(Seat { place, is_legal: false, evidence: value.evidence(), date: value.date })
}

fn in_registry(corpus: &Corpus, document: &Reading) -> Option<Seat> {
    let is_record =
        records::is_registry(document) && document.opening(3000).contains("\"addresses\"");
    let root = is_record.then(|| tree::trees(&document.entry.document))?.into_iter().next()?;
    root.scalar(&["name"]).filter(|name| corpus.is(&name.value))?;
    let address = root.child(&["addresses"])?.child(&["business"])?;
    let (town, region) =
        (address.scalar(&["city"])?, address.scalar(&["stateorcountrydescription"])?);
    let place =
        Place { name: format!("{}, {}", title_case(&town.value), region.value), has_region: true };
    Some(Seat {
        place,
        is_legal: false,
        evidence: document.evidence(address.span),
        date: document.date,
    })
}
