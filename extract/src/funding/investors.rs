//! Who has invested in the company.

use briefwire_schemas::{Evidence, Field, Topic};

use crate::draft::{Draft, Value, list};
use crate::names;
use crate::pattern::pattern;
use crate::reading::Corpus;

/// The investors in a sentence about the company's own funding.
pub(crate) fn named(text: &str) -> Option<Vec<String>> {
    if !pattern!(r"(?i)\b(?:raised|raises|funding|round|investors|backers|backed by)\b")
        .is_match(text)
    {
        return None;
    }
    let cue = pattern!(
        r"\b(?:led by|backed by|joined by|from(?: the likes of)?|(?:investors|backers)",
        r"(?: includ(?:e|ing)| such as| like| are)?) "
    );
    let names: Vec<String> = cue
        .find_iter(text)
        .flat_map(|cue| names::leading_names(text.get(cue.end()..).unwrap_or_default()))
        .filter(|name| !pattern!(r"^(?:<MONTH>(?: |$)\d*$|Series\b|CEO\b|US\b)").is_match(name))
        .collect();
    (!names.is_empty()).then_some(names)
}

/// A claim for each list that adds a name.
pub(crate) fn drafts(corpus: &Corpus, lists: Vec<(Vec<String>, Evidence)>) -> Vec<Draft> {
    let mut seen = std::collections::BTreeSet::new();
    let mut drafts = Vec::new();
    for (mut names, evidence) in lists {
        names.retain(|name| !corpus.names(name) && seen.insert(name.to_lowercase()));
        names.truncate(8);
        if !names.is_empty() && drafts.len() < 3 {
            let which = if drafts.is_empty() { "investors" } else { "other investors" };
            let text = format!("{}’s {which} include {}.", corpus.name(), list(&names));
            drafts.push(
                Draft::new(Topic::KeyInvestors, text, evidence)
                    .facts(names.iter().map(|name| Value::text(Field::Investor, name))),
            );
        }
    }
    drafts
}
