//! A printed label, reduced to the words that say which line it is.

use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::{currency, names, quantity};

/// Words that filers use for one another. The first stands for the rest.
#[rustfmt::skip]
const SYNONYMS: &[&[&str]] = &[
    &["income", "earnings", "profit", "profits", "loss", "losses", "result", "results", "deficit", "surplus"],
    &["revenue", "revenues", "turnover"],
    &["tax", "taxes", "taxation"],
    &["year", "period", "quarter"],
    &["owners", "shareholders", "stockholders", "shareowners", "holders", "equityholders", "unitholders", "members"],
    &["noncontrolling", "minority", "minorities"],
    &["attributable", "applicable", "available", "attributed", "pertaining"],
    &["expense", "expenses", "costs", "cost"],
    &["premiums", "premium"],
    &["flow", "flows"],
];
const FILLERS: [&str; 12] = [
    "total",
    "consolidated",
    "group",
    "the",
    "for",
    "of",
    "to",
    "fiscal",
    "less",
    "gaap",
    "reported",
    "statutory",
];
const ENUMERATORS: [&str; 13] =
    ["ii", "iii", "iv", "vi", "vii", "viii", "ix", "xi", "xii", "xiii", "xiv", "xv", "xvi"];
/// In brackets, these make a line another measure. Whatever else is there is a note or a sign.
const NARROWING: Phrases = "controlling|noncontrolling|adjusted|underlying|excluding|excl|ex|non|\
    per|basic|diluted|continuing|forma|growth";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Label {
    words: Vec<String>,
    pub is_total: bool,
    /// It names a loss or an outflow and nothing else, so its numbers need no sign.
    pub is_negative: bool,
}

impl Label {
    pub fn new(printed: &str) -> Self {
        let plain = printed.to_lowercase().replace('%', " percent ").replace('&', " and ");
        let plain = ["controlling", "interest"].into_iter().fold(plain, joined_to_non);
        let plain = plain.replace("’s", "").replace("'s", "");
        // Initials such as "U.K." are a word, unless they only say whose GAAP it is.
        let is_initials = |word: &str| word.split('.').all(|part| part.len() < 2);
        let joined =
            |word: &str| if is_initials(word) { word.replace('.', "") } else { word.to_owned() };
        let plain = Vec::from_iter(plain.split(' ').map(joined)).join(" ").replace("us gaap", "");
        let plain = plain.replace("financial year", "year").replace("financial period", "year");
        let untaxed = plain.replace("income tax", "tax");
        let all = tokens(&untaxed);
        let has = |words: &[&str]| all.iter().any(|word| words.contains(word));
        let mut words: Vec<String> = Vec::new();
        for (index, piece) in plain.split(['(', ')', '[', ']']).enumerate() {
            let piece = tokens(piece);
            let is_kept = index % 2 == 0
                || piece.iter().any(|word| word.is(NARROWING))
                || matches!(piece.as_slice(), [only] if stem(only) == "income");
            words.extend(piece.into_iter().filter(|_| is_kept).map(|word| stem(word).to_owned()));
        }
        // A column of a data file may be called "revenue_usd_m".
        let is_unit =
            |word: &str| quantity::scale_of(word).is_some() || currency::code(word, None).is_some();
        words.retain(|word| {
            !FILLERS.contains(&word.as_str()) && (!printed.contains('_') || !is_unit(word))
        });
        words.pop_if(|word| word == "note" || word == "notes");
        words.dedup();
        let gains = ["income", "earnings", "profit", "result", "provided", "generated", "from"];
        Self {
            words,
            is_total: has(&["total", "consolidated", "group"]),
            is_negative: (has(&["loss", "losses"]) && !has(&gains[..4]))
                || (has(&["used", "outflow"]) && !has(&gains[4..]) && !has(&["inflow"])),
        }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn has(&self, word: &str) -> bool {
        self.words().any(|own| own == word)
    }

    pub fn has_any(&self, words: &[&str]) -> bool {
        self.words().any(|own| words.contains(&own))
    }

    pub fn has_words_of(&self, other: &Self) -> bool {
        self.words == other.words
    }

    pub fn without(mut self, word: &str) -> Self {
        self.words.retain(|own| own != word);
        self
    }

    /// What stands before `word`, and what after it.
    pub fn split_at(&self, word: &str) -> Option<(Self, Self)> {
        let mut parts = self.words.splitn(2, |own| own == word);
        let part = |words: &[String]| Self { words: words.to_vec(), ..self.clone() };
        Some((part(parts.next()?), part(parts.next()?)))
    }
}

/// "Non-controlling" is one word, whatever dash or space parts it.
fn joined_to_non(text: String, word: &str) -> String {
    let mut joined = String::new();
    for piece in text.split_inclusive(word) {
        let before =
            piece.strip_suffix(word).map(|it| it.trim_end_matches(|c: char| !c.is_alphabetic()));
        match before.filter(|it| it.ends_with("non")) {
            Some(before) => joined.extend([before, word]),
            None => joined.push_str(piece),
        }
    }
    joined
}

/// Without footnote marks and the numbers and letters that count lines.
fn tokens(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_alphabetic());
    words.filter(|word| word.chars().count() > 1 && !ENUMERATORS.contains(word)).collect()
}

fn stem(word: &str) -> &str {
    SYNONYMS.iter().find(|words| words.contains(&word)).map_or(word, |words| words[0])
}

/// A label as a reader is shown it: without its line number, footnote marks and colon.
pub fn shown(printed: &str) -> String {
    let mut label = printed.trim();
    let is_mark = |inside: &str| {
        let inside = inside.to_lowercase();
        let note = inside.trim_start_matches("see ").trim_start_matches("notes");
        tokens(note.trim_start_matches("note")).iter().all(|word| *word == "and")
    };
    loop {
        label = label.trim_end_matches([':', '*', '†', '¹', '²', '³', '⁴', ',', ' ']);
        match label.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
            Some((rest, inside)) if is_mark(inside) => label = rest,
            _ => break,
        }
    }
    let numbered = label.split_once(' ').filter(|(first, _)| {
        (first.ends_with([')', '.']) && first.len() < 5 && !first.contains("U.") && is_mark(first))
            || matches!(*first, "-" | "–" | "•")
    });
    let label = numbered.map_or(label, |(_, rest)| rest);
    label.replace(['®', '™'], "").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether a short line is nothing but a company's name, as over a statement.
pub fn company_named(line: &str) -> Option<&str> {
    let lower = line.to_ascii_lowercase();
    let tail = [" and subsidiar", " and its subsidiar", " & subsidiar", " and consolidated"];
    let end = tail.iter().find_map(|tail| lower.find(tail));
    let name = line.get(..end.unwrap_or(line.len()))?.trim();
    let is_name = end.is_some() || names::without_legal_form(name) != name;
    (is_name && name.len() < 70 && name.starts_with(|c: char| !c.is_lowercase())).then_some(name)
}
