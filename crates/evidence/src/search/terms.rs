//! What an index and a query are made of: the stems of words, and pairs of neighbouring stems.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use briefwire_text::prose::{is_function_word, stems, words};

/// The hash of a stem or of a pair.
pub(super) type Term = u32;

/// Stems each word once.
#[derive(Default)]
pub(super) struct Stemmer(HashMap<String, Option<Term>>);

impl Stemmer {
    /// In order. `FY2022` is its year.
    pub fn terms(&mut self, text: &str) -> Vec<Term> {
        let term = |word: &String| {
            let year =
                word.strip_prefix("fy").filter(|it| it.starts_with(|c: char| c.is_ascii_digit()));
            match year {
                Some(year) if year.len() == 2 => Some(hash(format!("20{year}"))),
                _ => stems(year.unwrap_or(word)).pop().map(hash),
            }
        };
        let content = words(text).filter(|word| !is_function_word(word));
        content.filter_map(|word| *self.0.entry(word).or_insert_with_key(term)).collect()
    }
}

pub(super) fn pairs(terms: &[Term]) -> impl Iterator<Item = Term> {
    terms.iter().zip(terms.iter().skip(1)).map(hash)
}

fn hash(value: impl Hash) -> Term {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value) as Term
}
