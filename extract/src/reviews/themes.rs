//! The phrases that recur in what reviewers like, or in what they dislike.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use briefwire_text::prose::{is_function_word, sentences};

use crate::phrases::{self, Phrases};

const MIN_MENTIONS: usize = 3;
/// A theme is in at least one review of this many.
const RAREST: usize = 20;
const THEMES_SHOWN: usize = 5;

/// The words of any review, whatever it is of.
#[rustfmt::skip]
const EMPTY_WORDS: Phrases = &[
    "like", "love", "dislike", "best", "good", "great", "bad", "nice", "really", "lot", "lots", "bit",
    "little", "thing", "things", "way", "ways", "time", "times", "sometimes", "often", "especially", "one",
    "get", "gets", "make", "makes", "feel", "feels", "become", "becomes", "well", "even", "still", "able",
    "biggest", "main", "downside", "downsides", "drawback", "issue", "issues", "problem", "problems",
    "product", "app", "tool", "tools", "platform", "feature", "features", "experience", "overall",
    "user", "users", "company", "same", "different", "multiple", "need", "ability", "fact", "day", "people",
    "helps", "keep", "keeps", "using", "used", "occasionally", "quite", "always", "everything", "work",
    "past", "future", "volume", "amount", "number", "kind", "part", "rest", "end", "place",
];
/// A word that stands after one of these and before no other noun is a noun.
const DETERMINERS: Phrases = &["the", "its", "their", "my", "our", "many", "of", "much"];
/// With one of these a sentence makes no point for its side.
const NO_POINT: Phrases = &["nothing", "no complaints", "no issues", "no problems", "yet to find"];

pub(super) struct Theme<'t> {
    pub name: String,
    /// For each review that has it, its index and its first sentence with it.
    pub mentions: Vec<(usize, &'t str)>,
}

/// The commonest phrases of `texts`, one a review, that are rarer in the `opposite` ones.
pub(super) fn count<'t>(texts: &[&'t str], opposite: &[&str], product: &str) -> Vec<Theme<'t>> {
    let nouns = nouns(texts);
    let others = mentions(opposite, product, &nouns);
    let mut themes: Vec<Theme> = mentions(texts, product, &nouns)
        .into_iter()
        .map(|(name, mentions)| Theme { name, mentions })
        .collect();
    themes.retain(|theme| {
        theme.mentions.len() >= MIN_MENTIONS.max(texts.len() / RAREST)
            && theme.mentions.len() > 2 * others.get(&theme.name).map_or(0, Vec::len)
    });
    // A pair says more than either of its words.
    themes.sort_by_key(|theme| {
        Reverse(theme.mentions.len() * if theme.name.contains(' ') { 2 } else { 1 })
    });
    let mut used = BTreeSet::new();
    themes.retain(|theme| {
        let stems = briefwire_text::prose::stems(&theme.name);
        let is_new = stems.iter().all(|stem| !used.contains(stem));
        used.extend(stems.into_iter().filter(|_| is_new));
        is_new
    });
    themes.truncate(THEMES_SHOWN);
    themes.sort_by_key(|theme| Reverse(theme.mentions.len()));
    themes
}

/// The words of each clause, in lower case.
fn clauses(sentence: &str) -> impl Iterator<Item = Vec<String>> {
    let clauses = sentence.split([',', ';', ':', '.', '!', '?', '(', ')', '/', '"', '—']);
    clauses.map(|clause| clause.split_whitespace().map(str::to_lowercase).collect())
}

fn is_content(word: &str) -> bool {
    word.len() > 2
        && word.chars().all(|c| c.is_alphabetic() || c == '-')
        && !is_function_word(word)
        && !phrases::is(word, EMPTY_WORDS)
}

fn nouns(texts: &[&str]) -> BTreeSet<String> {
    let mut nouns = BTreeSet::new();
    for words in texts.iter().flat_map(|text| clauses(text)) {
        for (index, word) in words.iter().enumerate().skip(1) {
            let is_determined =
                words.get(index - 1).is_some_and(|before| phrases::is(before, DETERMINERS));
            let is_last = words.get(index + 1).is_none_or(|next| is_function_word(next));
            nouns.extend((is_determined && is_last && word != "use").then(|| word.clone()));
        }
    }
    nouns
}

/// Each noun and pair of words, with the reviews that have it.
fn mentions<'t>(
    texts: &[&'t str],
    product: &str,
    nouns: &BTreeSet<String>,
) -> BTreeMap<String, Vec<(usize, &'t str)>> {
    let product = product.to_lowercase();
    let counts = |word: &String| is_content(word) && !product.split(' ').any(|own| own == word);
    let mut found: BTreeMap<String, Vec<(usize, &str)>> = BTreeMap::new();
    for (review, text) in texts.iter().enumerate() {
        let sentences = sentences(text).into_iter().map(|span| span.of(text));
        for sentence in sentences.filter(|sentence| !phrases::has(sentence, NO_POINT)) {
            // "While the search is good, …" concedes a point; it does not make it.
            let concedes = phrases::starts(sentence, &["while", "although", "though"]);
            for words in clauses(sentence).skip(usize::from(concedes)) {
                let pairs = words.windows(2).filter(|pair| pair.iter().all(counts));
                let linked = words.windows(3).filter(|run| matches!(run, [a, link, b] if counts(a) && counts(b) && matches!(link.as_str(), "to" | "of" | "for")));
                let single = words.iter().filter(|word| counts(word) && nouns.contains(*word));
                for phrase in pairs.chain(linked).map(|run| run.join(" ")).chain(single.cloned()) {
                    let reviews = found.entry(phrase).or_default();
                    if reviews.last().is_none_or(|(last, _)| *last != review) {
                        reviews.push((review, sentence));
                    }
                }
            }
        }
    }
    found
}
