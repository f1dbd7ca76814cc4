//! Where a text names the company that a run is about, however it spells the name.

use std::collections::BTreeSet;

use briefwire_domain::{Span, Target};
use briefwire_text::names::{self, is_legal_form, plain_letter, without_legal_form};
use briefwire_text::prose::{after, before, is_among, is_function_word};

/// Words that people drop from a company's name.
const PADDING: &str = "com labs technologies technology software systems platforms holding \
    holdings group international global stores";
/// After a name, these make it another's: "Acme Capital" is not Acme.
const OTHER_TRADES: &str = "capital venture ventures partners investments equity bank bancorp \
    foundation airlines airways minerals mining therapeutics pharmaceuticals biosciences realty \
    properties insurance records university college hospital hotel hotels street avenue county";

/// How near another name comes to the target's. The weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    None,
    /// "Acme Minerals" for Acme. A name of several words is too rare to have one.
    Namesake,
    /// "Acme Wholesale" or "Walter Acme" for Acme, "Acme" for Acme Tools, and a name for its initials.
    Related,
    /// Only the spelling, the legal form or a word such as "Group" differs.
    Same,
}

pub fn name_match(target: &Target, name: &str) -> Match {
    let theirs = core(name);
    let written = theirs.concat();
    // "Acme REIT" is short for Acme Real Estate Investment Trust, and "AT" for Acme Tools.
    let shortened = |kept: usize| {
        let initials = theirs[kept..].iter().filter_map(|word| word.chars().next());
        theirs[..kept].concat() + &initials.collect::<String>()
    };
    let name_match = |own: &String| {
        let ours = core(own);
        let key = ours.concat();
        let split = (1..theirs.len()).find(|&at| theirs[..at].concat() == key);
        let ends = (1..theirs.len()).any(|at| theirs[at..].concat() == key);
        let is_short = (1..ours.len()).any(|at| ours[..at].concat() == written);
        match split.and_then(|at| theirs.get(at)) {
            _ if key.is_empty() => Match::None,
            _ if key == written => Match::Same,
            Some(next) if ours.len() == 1 && is_among(next, OTHER_TRADES) => Match::Namesake,
            Some(_) => Match::Related,
            None if ends || is_short || (1..theirs.len()).any(|at| shortened(at - 1) == key) => {
                Match::Related
            }
            None => Match::None,
        }
    };
    let own = target.aliases.iter().chain([&target.name]).filter(|_| name.len() <= 120);
    own.map(name_match).max().unwrap_or(Match::None)
}

/// Whether `name` is the company's, with nothing but a legal form or a word such as "Labs" added.
pub fn is_target(target: &Target, name: &str) -> bool {
    name.len() <= 80 && name_match(target, name) == Match::Same
}

fn core(name: &str) -> Vec<String> {
    let mut words = names::words(without_legal_form(name));
    while words.len() > 1 && words.pop_if(|word| is_among(word, PADDING)).is_some() {}
    words
}

/// Whether `text` names the target, by its name, an alias, its product, its site or its ticker.
/// A namesake ("Acme Capital") and the common noun ("an acme of design") do not count.
pub fn names_target(target: &Target, text: &str) -> bool {
    spellings(target, text).any(|span| !is_namesake(text, span)) || !marks(target, text).is_empty()
}

/// Whether `text` names another company whose name begins with the target's.
pub(crate) fn names_namesake(target: &Target, text: &str) -> bool {
    spellings(target, text).any(|span| is_namesake(text, span))
}

/// Where `text` names the target, in order.
pub fn mentions(target: &Target, text: &str) -> Vec<Span> {
    let mut found = marks(target, text);
    found.extend(spellings(target, text).filter(|span| !is_namesake(text, *span)));
    found.sort_by_key(|span| (span.0, std::cmp::Reverse(span.1)));
    found.dedup_by(|later, earlier| later.0 < earlier.1);
    found
}

/// The target's names, each also without its legal form.
pub(crate) fn names(target: &Target) -> Vec<String> {
    let both = given_names(target).flat_map(|name| [name.trim(), without_legal_form(name)]);
    BTreeSet::from_iter(both).into_iter().filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

fn given_names(target: &Target) -> impl Iterator<Item = &String> {
    [&target.name].into_iter().chain(&target.aliases).chain(&target.product_name)
}

/// The longest of the target's names that begins at each word of `text`.
fn spellings<'a>(target: &'a Target, text: &'a str) -> impl Iterator<Item = Span> + 'a {
    let letters = |name: &str| -> Vec<char> {
        let words = name.split(' ').filter(|word| !is_among(word, "the and"));
        words.flat_map(str::chars).filter(|c| c.is_alphanumeric()).map(plain_letter).collect()
    };
    let own = given_names(target).map(|name| without_legal_form(name));
    let own = Vec::from_iter(own.map(|name| (name, letters(name))));
    let (mut in_word, mut taken) = (false, 0);
    text.char_indices().filter_map(move |(at, letter)| {
        let follows_word = std::mem::replace(&mut in_word, joins(letter));
        if at < taken || (follows_word && !text[..at].ends_with("\\n")) {
            return None;
        }
        let written = |(name, letters): &(&str, Vec<char>)| {
            let length = match letters.first() {
                Some(first) if *first != plain_letter(letter) => None,
                Some(_) => spelled(&text[at..], name, letters),
                None => text[at..].starts_with(name).then_some(name.len()),
            };
            length.filter(|length| *length > 0 && is_proper(target, name, after(text, at, *length)))
        };
        taken = at + own.iter().filter_map(written).max()?;
        Some(Span(at, taken))
    })
}

/// Scripts without case have no spaces between words either.
fn joins(letter: char) -> bool {
    letter.is_lowercase() || letter.is_uppercase() || letter.is_ascii_digit()
}

/// How many bytes at the start of `text` spell `letters`, with any spaces, hyphens and "and" between.
fn spelled(text: &str, name: &str, letters: &[char]) -> Option<usize> {
    // A short word could be spelled by chance, as "Atlas" by "At Las".
    let may_part = letters.len() > 7 || !name.chars().all(char::is_alphanumeric);
    let mut rest = text;
    for &wanted in letters {
        if may_part && !rest.starts_with(char::is_alphanumeric) {
            let is_stop = rest.starts_with(". ") && !name.contains(". ");
            let gap = [" and ", " the ", " & ", ". ", ", "].into_iter().find_map(|gap| {
                rest.get(..gap.len()).filter(|start| start.eq_ignore_ascii_case(gap))
            });
            rest = match gap {
                _ if is_stop => return None,
                Some(gap) => &rest[gap.len()..],
                None => rest.strip_prefix(|c| !matches!(c, '\n' | '|'))?.trim_start_matches(|c| {
                    c == ' ' || (!char::is_alphanumeric(c) && name.contains(c))
                }),
            };
        }
        rest = rest.strip_prefix(|letter| plain_letter(letter) == wanted)?;
    }
    (!rest.starts_with(joins)).then_some(text.len() - rest.len())
}

fn is_proper(target: &Target, name: &str, written: &str) -> bool {
    let is_initials =
        name.len() <= 4 && !name.contains(char::is_lowercase) && !target.name.contains(name);
    let capitalised = |word: &str| {
        word.chars().any(char::is_uppercase)
            || !word.chars().any(char::is_lowercase)
            || is_function_word(word)
    };
    written == name || (!is_initials && written.split([' ', '-']).all(capitalised))
}

fn is_namesake(text: &str, span: Span) -> bool {
    let Some(right) = after(text, span.1, 60).strip_prefix(' ') else { return false };
    let words: Vec<&str> = right.lines().next().unwrap_or_default().split(' ').take(3).collect();
    let is_capitalised = |word: &&str| word.starts_with(char::is_uppercase);
    // "Acme Tools Ltd" is another's name; "Acme Group Ltd" and "Acme Co., Ltd." are not.
    let form = words.iter().position(|word| is_legal_form(word) && !is_among(word, "co company"));
    let added = words.get(..form.unwrap_or(0)).unwrap_or_default();
    let is_own = |word: &&str| is_among(word, PADDING) || is_legal_form(word);
    let is_name = |word: &&str| {
        is_capitalised(word) && word.trim_end_matches(',').chars().all(char::is_alphabetic)
    };
    words.first().is_some_and(|next| is_capitalised(next) && is_among(next, OTHER_TRADES))
        || (added.iter().all(is_name)
            && !added.iter().all(is_own)
            && words.get(added.len()).is_some_and(|form| is_capitalised(form) || *form == "plc"))
}

/// Where `text` has the target's site or ticker.
fn marks(target: &Target, text: &str) -> Vec<Span> {
    let places = |wanted: &str, text: &str| -> Vec<Span> {
        let spans = text.match_indices(wanted).map(|(at, _)| Span(at, at + wanted.len()));
        let is_glued = |it: &Span| text[..it.0].ends_with(joins) || text[it.1..].starts_with(joins);
        spans.filter(|span| !span.is_empty() && !is_glued(span)).collect()
    };
    let site = target.website_url.as_deref().and_then(host);
    let mut found = site.map(|site| places(&site, &text.to_ascii_lowercase())).unwrap_or_default();
    // A ticker may be a common abbreviation, so it counts only where it is marked as one.
    let marked = pattern!(r#"(?:(?i:nyse|nasdaq|lse|tsx|asx|ticker|symbol)"?: ?"?|\$)$"#);
    let tickers = target.ticker.iter().flat_map(|ticker| places(&ticker.to_uppercase(), text));
    found.extend(tickers.filter(|span| marked.is_match(before(text, span.0, 12))));
    found
}

/// The host of an address, or of the page that an archive's address holds.
pub(crate) fn host(address: &str) -> Option<String> {
    let inner = address.rfind("://").and_then(|at| address.get(at + 3..)).unwrap_or(address);
    let url = url::Url::parse(&format!("https://{inner}")).ok()?;
    Some(url.host_str()?.trim_start_matches("www.").to_owned())
}
