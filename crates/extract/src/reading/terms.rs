//! The terms by which a document calls the whole group, as against one of its subsidiaries.

use briefwire_domain::Target;
use briefwire_evidence::mentions;
use briefwire_text::names::is_legal_form;
use briefwire_text::phrases::Words;
use briefwire_text::prose::{after, has_word, is_among};

pub(crate) const NOUNS: [&str; 8] =
    ["Bank", "Utility", "Trust", "REIT", "Partnership", "Fund", "Society", "Association"];

/// The terms in each pair of brackets after the target's name: Acme, Inc. (“Anvils” or “we”).
pub(crate) fn defined_terms<'a>(target: &Target, text: &'a str) -> Vec<Vec<&'a str>> {
    let terms = |end: usize| {
        let (between, rest) = after(text, end, 260).split_once('(')?;
        let is_next = between.split_whitespace().all(|word| {
            is_legal_form(word) || is_among(word, "and its subsidiaries") || word == ","
        });
        let terms = rest.split_once(')')?.0.split([',', '“', '”', '"']);
        is_next.then(|| terms.flat_map(|it| it.split(" or ")).map(str::trim).collect())
    };
    mentions(target, text).iter().filter_map(|name| terms(name.1)).collect()
}

/// "The Bank" is the group if it is defined after the group's name, or if that name says "Bank" and
/// the document defines no other.
pub(super) fn of_the_group(target: &Target, text: &str) -> Vec<&'static str> {
    let defined = defined_terms(target, text.head(300_000)).concat();
    let is_group = |noun: &&str| {
        let is_quoted = || ['”', '"'].iter().any(|mark| text.contains(&format!("{noun}{mark}")));
        let is_named = target.aliases.iter().chain([&target.name]).any(|it| has_word(it, noun));
        defined.iter().any(|term| term.past("the") == *noun) || (is_named && !is_quoted())
    };
    NOUNS.into_iter().filter(is_group).collect()
}
