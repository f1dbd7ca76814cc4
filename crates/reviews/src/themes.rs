//! The phrases that recur in what reviewers like, or in what they dislike.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{is_function_word, stems};

use crate::wording::{clauses, points, sentences};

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

/// Whether `mentions` in so many `reviews` make a theme, with `opposite` ones on the other side.
pub fn stands(mentions: usize, opposite: usize, reviews: usize) -> bool {
    mentions >= MIN_MENTIONS.max(reviews / RAREST).max(2 * opposite + 1)
}

/// The commonest phrases of `texts`, one a review, that are rarer in the `opposite` ones. All are in lower case.
pub fn choose(texts: &[String], opposite: &[String], product: &str) -> Vec<String> {
    let nouns = nouns(texts);
    let others = mentions(opposite, product, &nouns);
    let mut themes = Vec::from_iter(mentions(texts, product, &nouns));
    themes.retain(|(name, all)| stands(*all, others.get(name).map_or(0, |it| *it), texts.len()));
    // A pair says more than either of its words.
    themes.sort_by_key(|(name, all)| Reverse(all * name.word_count().min(2)));
    let mut used = BTreeSet::new();
    let is_new = |name: &String| stems(name).into_iter().all(|stem| used.insert(stem));
    themes.into_iter().map(|(name, _)| name).filter(is_new).take(THEMES_SHOWN).collect()
}

fn is_content(word: &str) -> bool {
    word.len() > 2
        && word.chars().all(|c| c.is_alphabetic() || c == '-')
        && !is_function_word(word)
        && !word.is(EMPTY_WORDS)
}

fn nouns(texts: &[String]) -> BTreeSet<&str> {
    let mut nouns = BTreeSet::new();
    for words in texts.iter().flat_map(|text| clauses(text)) {
        for (index, &word) in words.iter().enumerate().skip(1) {
            let is_last = words.get(index + 1).is_none_or(|next| is_function_word(next));
            nouns.extend(
                (is_last && words[index - 1].is(DETERMINERS) && word != "use").then_some(word),
            );
        }
    }
    nouns
}

/// Each noun and pair of words, with the number of reviews that have it.
fn mentions(texts: &[String], product: &str, nouns: &BTreeSet<&str>) -> BTreeMap<String, usize> {
    let product = product.to_lowercase();
    let (mut found, mut known) = (BTreeMap::new(), BTreeMap::new());
    for text in texts {
        let mut phrases = BTreeSet::new();
        for words in sentences(text).flat_map(points) {
            let counts = Vec::from_iter(words.iter().map(|&word| {
                let is_telling = || is_content(word) && !product.split(' ').any(|own| own == word);
                *known.entry(word).or_insert_with(is_telling)
            }));
            for at in (0..words.len()).filter(|at| counts[*at]) {
                let reaches = |further| counts.get(at + further) == Some(&true);
                let is_linked = reaches(2) && matches!(words[at + 1], "to" | "of" | "for");
                let lengths = [(1, nouns.contains(words[at])), (2, reaches(1)), (3, is_linked)];
                let runs = lengths.into_iter().filter(|(_, is_phrase)| *is_phrase);
                phrases.extend(runs.map(|(length, _)| words[at..at + length].join(" ")));
            }
        }
        phrases.into_iter().for_each(|phrase| *found.entry(phrase).or_default() += 1);
    }
    found
}
