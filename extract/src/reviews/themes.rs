//! The phrases that recur in what reviewers like, or in what they dislike.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{is_function_word, sentences, stems};

const MIN_MENTIONS: usize = 3;
/// A theme is in at least one review of this many.
const RAREST: usize = 20;
const THEMES_SHOWN: usize = 5;

/// The words of any review, whatever it is of.
const EMPTY_WORDS: Phrases = "like|love|dislike|best|good|great|bad|nice|really|lot|lots|bit|\
    little|thing|things|way|ways|time|times|sometimes|often|especially|one|get|gets|make|makes|\
    feel|feels|become|becomes|well|even|still|able|biggest|main|downside|downsides|drawback|issue|\
    issues|problem|problems|product|app|tool|tools|platform|feature|features|experience|overall|\
    user|users|company|same|different|multiple|need|ability|fact|day|people|helps|keep|keeps|\
    using|used|occasionally|quite|always|everything|work|past|future|volume|amount|number|kind|\
    part|rest|end|place";
/// A word that stands after one of these and before no other noun is a noun.
const DETERMINERS: Phrases = "the|its|their|my|our|many|of|much";
/// With one of these a sentence makes no point for its side.
const NO_POINT: Phrases = "nothing|no complaints|no issues|no problems|yet to find";

/// For each review that has a phrase, its index and its first sentence with it.
type Mentions<'t> = Vec<(usize, &'t str)>;

/// The commonest phrases of `texts`, one a review, that are rarer in the `opposite` ones.
pub(super) fn count<'t>(
    texts: &[&'t str],
    opposite: &[&str],
    product: &str,
) -> Vec<(String, Mentions<'t>)> {
    let nouns = nouns(texts);
    let others = mentions(opposite, product, &nouns);
    let mut themes: Vec<_> = mentions(texts, product, &nouns).into_iter().collect();
    let fewest = MIN_MENTIONS.max(texts.len() / RAREST);
    themes.retain(|(name, all)| {
        all.len() >= fewest.max(2 * others.get(name).map_or(0, Vec::len) + 1)
    });
    // A pair says more than either of its words.
    themes.sort_by_key(|(name, all)| Reverse(all.len() * name.word_count().min(2)));
    let mut used = BTreeSet::new();
    themes.retain(|(name, _)| stems(name).into_iter().all(|stem| used.insert(stem)));
    themes.truncate(THEMES_SHOWN);
    themes.sort_by_key(|(_, all)| Reverse(all.len()));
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
        && !word.is(EMPTY_WORDS)
}

fn nouns(texts: &[&str]) -> BTreeSet<String> {
    let mut nouns = BTreeSet::new();
    for words in texts.iter().flat_map(|text| clauses(text)) {
        for (index, word) in words.iter().enumerate().skip(1) {
            let is_determined = words.get(index - 1).is_some_and(|before| before.is(DETERMINERS));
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
) -> BTreeMap<String, Mentions<'t>> {
    let product = product.to_lowercase();
    let counts = |word: &String| is_content(word) && !product.split(' ').any(|own| own == word);
    let mut found: BTreeMap<String, Mentions> = BTreeMap::new();
    for (review, text) in texts.iter().enumerate() {
        let sentences = sentences(text).into_iter().map(|span| span.of(text));
        for sentence in sentences.filter(|sentence| !sentence.has(NO_POINT)) {
            // "While the search is good, …" concedes a point; it does not make it.
            let concedes = sentence.opens_with("while|although|though");
            for words in clauses(sentence).skip(usize::from(concedes)) {
                let pairs = words.windows(2).filter(|pair| pair.iter().all(counts));
                let is_linked =
                    |run: &&[String]| run[1].is("to|of|for") && counts(&run[0]) && counts(&run[2]);
                let linked = words.windows(3).filter(is_linked);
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
