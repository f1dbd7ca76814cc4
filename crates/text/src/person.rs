//! People's names.

use crate::Span;
use crate::names::{is_legal_form, plain_letter};
use crate::prose::{is_among, is_function_word, span_in};

const HONORIFICS: &str = "mr ms mrs miss dr prof professor sir dame lord shri smt late";
const PARTICLES: &str = "van von der den de da del della di du dos la le ter ten af bin al el";
const SUFFIXES: &str = "jr sr ii iii iv";
/// Function words that are also names.
const ALSO_NAMES: &str = "will may per an he so do can";
/// Capitalised words that stand next to names, and are none.
const NOT_NAMES: &str = "chief officer officers president director directors executive executives \
    vice chair chairman chairwoman ceo cfo cto coo evp svp vp founder founders co-founder cofounder \
    secretary treasurer controller counsel member members independent non-executive interim acting \
    deputy managing principal senior general head lead manager management former analyst group \
    holdings capital ventures partners bank board committee conference call participants relations \
    investor investors financial finance global corporate sales marketing product business cloud \
    services research markets securities university united new annual report review statement \
    letter message operator moderator transcript summary takeaways read view thank thanks good \
    earnings team prepared remarks question questions session industry presentation labs software \
    systems technology technologies meet contact name title date signature position age said says \
    today yesterday commenting joining sincerely yours regards appointed born responsibility audit \
    remuneration nomination governance leadership strategy overview highlights results operations \
    international exhibit registrant office january february march july september october november \
    december risk owner performance change security salary pay \
    obe cbe mbe kbe dbe phd cpa fca mba ao";

/// Whether the whole of `text` reads as a person's name.
pub fn is_person(text: &str) -> bool {
    name_at_start(text) == Some(text)
}

/// The name that `text` opens with, without "Dr" and the like.
pub fn name_at_start(text: &str) -> Option<&str> {
    let mut words: Vec<&str> = Vec::new();
    for word in text.split(' ').skip_while(|word| is_among(word, HONORIFICS)).take(7) {
        let bare = bare(word);
        let is_closed =
            words.last().is_some_and(|last| !text[span_in(text, last).1..].starts_with(' '));
        if !is_name_word(bare) || (is_closed && !is_among(bare, SUFFIXES)) {
            break;
        }
        words.push(bare);
    }
    joined(text, &words)
}

/// The name that `text` ends with.
pub fn name_at_end(text: &str) -> Option<&str> {
    let mut words: Vec<&str> = Vec::new();
    for word in text.rsplit(' ').take(7) {
        let has_suffix = matches!(words.as_slice(), [last] if is_among(last, SUFFIXES));
        let word = if has_suffix { word.trim_end_matches(',') } else { word };
        let bare = word.trim_start_matches(['(', '“', '"']);
        if !is_name_word(bare) {
            break;
        }
        words.insert(0, bare);
        if bare != word {
            break;
        }
    }
    let start = words.iter().position(|word| word.starts_with(char::is_uppercase))?;
    joined(text, &words[start..])
}

/// A word without the marks after it. The stop of an initial stays.
fn bare(word: &str) -> &str {
    let word = word.split([':', ',', ';', '(', ')', '*', '\n', '—', '?']).next().unwrap_or(word);
    let is_short = is_initials(word) || is_among(word, "jr sr");
    if is_short { word } else { word.trim_end_matches(['.', '”', '"', '!']) }
}

fn is_initials(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
        && word.split(['.', '-']).all(|part| part.chars().nth(1).is_none())
}

fn is_name_word(word: &str) -> bool {
    let is_letters = word.chars().all(|c| c.is_alphabetic() || matches!(c, '\'' | '’' | '-'));
    if word.starts_with(char::is_lowercase) {
        return is_letters && is_among(word, PARTICLES);
    }
    is_initials(word)
        || matches!(word, "Jr." | "Sr." | "JR." | "St.")
        || (is_letters
            && word.starts_with(char::is_uppercase)
            && !word.ends_with("’s")
            && !word.ends_with("'s")
            && !is_among(word, HONORIFICS)
            && !is_among(word, NOT_NAMES)
            && !is_legal_form(word)
            && (!is_function_word(&word.to_lowercase()) || is_among(word, ALSO_NAMES)))
}

fn joined<'a>(text: &'a str, words: &[&str]) -> Option<&'a str> {
    let end = words
        .iter()
        .rposition(|word| word.starts_with(char::is_uppercase) && !is_initials(word))?;
    let proper = words[..=end].iter().filter(|word| !is_among(word, SUFFIXES)).count();
    let span = Span(span_in(text, words.first()?).0, span_in(text, words[end]).1);
    Some(span.of(text))
        .filter(|name| (2..=5).contains(&proper) && !name.starts_with(char::is_lowercase))
}

/// What two spellings of one person's name share.
pub fn surname(name: &str) -> String {
    let last = name.split([' ', ',']).rfind(|word| !word.is_empty() && !is_among(word, SUFFIXES));
    last.unwrap_or_default().chars().map(plain_letter).collect()
}
