//! The company's legal name, short names and ticker.

use briefwire_evidence::{Entry, Fit, fit, is_target, issuers, mentions, opening_names};
use briefwire_schemas::{SourceType, Target};
use briefwire_text::names::{self, without_legal_form};
use briefwire_text::pattern;
use briefwire_text::prose::{after, before, is_among};

use crate::places::is_region;

/// How much of a document is searched for the terms that it defines.
const SAMPLE_BYTES: usize = 300_000;
/// Words that a document may define as the company, and that name no company outside it.
const GENERIC: &str = "the company corporation group bank trust reit firm fund parent registrant \
    issuer utility partnership we us our first new national general united american";

/// Takes the names under which the company files. "Acme Wholesale Corporation" is Acme's, unless
/// the documents know an Acme that is another company.
pub(super) fn learn_legal_names(target: &mut Target, entries: &[&Entry]) {
    let named: Vec<(&Entry, &str)> = entries
        .iter()
        .flat_map(|&entry| authors(target, entry).map(move |name| (entry, name)))
        .collect();
    let typed = target.ticker.clone().unwrap_or(target.name.clone());
    for &(entry, name) in &named {
        let is_listed = || {
            ticker(entry).is_some_and(|ticker| ticker.eq_ignore_ascii_case(&typed))
                && declared(entry).first() == Some(&name)
        };
        if is_target(target, name) || is_listed() || goes_by(target, entry, name) {
            add(target, name);
        }
    }
    for (entry, name) in named {
        let is_settled = target.aliases.iter().any(|alias| without_legal_form(alias) != alias);
        let knows_another = |other: &&Entry| {
            let longer = Target { name: name.to_owned(), ..Target::default() };
            is_target(target, other.source.title.rsplit(" | ").next().unwrap_or_default())
                && mentions(&longer, after(&other.document.text, 0, SAMPLE_BYTES)).is_empty()
        };
        let is_ours = match fit(target, name) {
            _ if is_settled || entry.source.fetched.is_some() => false,
            Fit::Related => without_legal_form(name) != name || is_initials(target, name),
            Fit::Namesake => possessives(&entry.document.text, &target.name) > 1,
            _ => false,
        };
        if is_ours && !entries.iter().any(knows_another) {
            add(target, name);
        }
    }
}

/// Who wrote the document, by its own account.
fn authors<'a>(target: &Target, entry: &'a Entry) -> std::vec::IntoIter<&'a str> {
    let Entry { source, document } = entry;
    let mut names = declared(entry);
    let has_author = matches!(
        source.source_type,
        SourceType::Filing | SourceType::PressRelease | SourceType::Transcript
    );
    if names.is_empty() && has_author {
        names = opening_names(&source.title, &document.text);
    }
    if source.source_type == SourceType::Encyclopedia {
        let lead = pattern!(
            r"(?m)^(\p{{Lu}}[^\n(|]{{2,60}}?)(?: \(|, (?:commonly |also )?(?:known|doing business|trading) as )([^,;()]{{2,40}})[,;)][^\n.]{{0,60}} an? "
        );
        let both = lead.captures(after(&document.text, 0, 8_000)).map(|parts| parts.extract().1);
        names.extend(both.filter(|[_, short]| is_target(target, short)).map(|[full, _]| full));
    }
    names.into_iter()
}

fn declared(entry: &Entry) -> Vec<&str> {
    let text = &entry.document.text;
    let opening = after(text, 0, 8_000);
    match (tagged(entry, "dei:EntityRegistrantName"), entry.source.source_type) {
        (Some(name), _) => vec![name],
        (_, SourceType::Api) => {
            json_text(opening, "entityName").or(json_text(opening, "name")).into_iter().collect()
        }
        (_, SourceType::News) => issuers(SourceType::Filing, text),
        (_, kind) => issuers(kind, text),
    }
}

/// Whether the document says that `name` is the target: Acme Corporation (“Anvils”, “we” or “us”).
fn goes_by(target: &Target, entry: &Entry, name: &str) -> bool {
    let text = after(&entry.document.text, 0, SAMPLE_BYTES);
    match entry.source.source_type {
        SourceType::Encyclopedia => true,
        SourceType::Filing => {
            let filer = Target { name: name.to_owned(), ..Target::default() };
            defined_terms(&filer, text).any(|term| is_target(target, term))
        }
        _ => false,
    }
}

/// The terms in the brackets after the target's name, where they also say "we" or "the Company".
fn defined_terms<'a>(target: &Target, text: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
    let terms = |end: usize| {
        let (between, rest) = after(text, end, 260).split_once('(')?;
        let is_next = between.split_whitespace().all(|word| {
            names::is_legal_form(word) || is_among(word, "and its subsidiaries") || word == ","
        });
        let terms =
            rest.split_once(')')?.0.split([',', '“', '”', '"']).flat_map(|t| t.split(" or "));
        let terms: Vec<&str> = terms.map(str::trim).collect();
        let is_self = |term: &&str| is_among(term.trim_start_matches("the "), "we company group");
        (is_next && terms.iter().any(is_self)).then_some(terms)
    };
    let found: Vec<_> = mentions(target, text).iter().filter_map(|name| terms(name.1)).collect();
    found.into_iter().flatten().filter(|term| {
        term.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit())
            && !term.split(' ').all(|word| is_among(word, GENERIC))
            && !term.contains(':')
    })
}

/// From one of the company's own documents: its ticker, its initials, and what it calls itself.
pub(super) fn learn_short_names(target: &mut Target, entry: &Entry) {
    if target.ticker.is_none()
        && declared(entry).first().is_some_and(|name| is_target(target, name))
    {
        target.ticker = ticker(entry).map(str::to_owned);
    }
    let text = after(&entry.document.text, 0, SAMPLE_BYTES);
    let mut found: Vec<String> = defined_terms(target, text).map(str::to_owned).collect();
    for name in target.aliases.iter().chain([&target.name]) {
        let words: Vec<&str> = without_legal_form(name).split(' ').collect();
        let initials = initials(name).to_uppercase();
        let uses = || text.split(|c: char| !c.is_alphanumeric()).filter(|word| *word == initials);
        if initials.len() > 2 && uses().nth(2).is_some() {
            found.push(initials);
        }
        let starts = (1..words.len()).map(|count| words[..count].join(" "));
        let is_used = |short: &String| is_short_name(target, text, short);
        found.extend(
            starts.filter(|short| !is_region(short) && !is_among(short, GENERIC)).filter(is_used),
        );
    }
    for name in found {
        if !is_target(target, &name) {
            add(target, &name);
        }
    }
}

/// By its definition if it has one, since the first word of a name may be a predecessor's name.
fn is_short_name(target: &Target, text: &str, short: &str) -> bool {
    let quoted = [format!("“{short}”"), format!("\"{short}\"")];
    let Some(at) = quoted.iter().filter_map(|quoted| text.find(quoted)).min() else {
        return possessives(text, short) > 1;
    };
    match before(text, at, 90).strip_suffix(" (") {
        Some(left) => mentions(target, left).last().is_some_and(|name| left.len() - name.1 < 14),
        None => !mentions(target, after(text, at + short.len(), 80)).is_empty(),
    }
}

fn initials(name: &str) -> String {
    let words = names::words(without_legal_form(name));
    words.iter().filter(|word| *word != "of").filter_map(|word| word.chars().next()).collect()
}

fn is_initials(target: &Target, name: &str) -> bool {
    initials(name) == names::key(&target.name)
}

/// How often `text` has "Acme’s", with no other word of a name before it.
fn possessives(text: &str, name: &str) -> usize {
    let stands_alone = |&(at, _): &(usize, &str)| {
        let left = before(text, at, 30).rsplit([' ', '\n']).nth(1).unwrap_or_default();
        let right = after(text, at + name.len(), 4);
        (right.starts_with("’s") || right.starts_with("'s"))
            && (!left.starts_with(char::is_uppercase) || left.ends_with('.'))
    };
    text.match_indices(name).filter(stands_alone).count()
}

fn ticker(entry: &Entry) -> Option<&str> {
    let written = pattern!(
        r#""tickers": ?\[\s*"([A-Z.-]{{1,6}})"|\((?i:NYSE|Nasdaq)\w*: ?([A-Z.]{{1,6}})[);,]"#
    );
    tagged(entry, "dei:TradingSymbol").or_else(|| {
        let parts = written.captures(after(&entry.document.text, 0, 8_000))?;
        Some(parts.get(1).or(parts.get(2))?.as_str())
    })
}

fn tagged<'a>(entry: &'a Entry, concept: &str) -> Option<&'a str> {
    let fact = entry.document.tagged.iter().find(|fact| fact.concept == concept)?;
    Some(&fact.text)
}

/// The first text under `key` in JSON that may be cut short.
pub(super) fn json_text<'a>(json: &'a str, key: &str) -> Option<&'a str> {
    let value = json.split_once(&format!("\"{key}\":"))?.1;
    value.trim_start().strip_prefix('"')?.split('"').next()
}

fn add(target: &mut Target, name: &str) {
    let name = name.trim();
    let is_known =
        target.aliases.iter().chain([&target.name]).any(|own| own.eq_ignore_ascii_case(name));
    if !is_known && !name.contains(char::REPLACEMENT_CHARACTER) {
        target.aliases.push(name.to_owned());
    }
}
