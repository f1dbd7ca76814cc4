//! The nouns by which a document calls the whole group, as against one of its subsidiaries.

use briefwire_evidence::mentions;
use briefwire_schemas::Target;
use briefwire_text::names::is_legal_form;
use briefwire_text::prose::{before, has_word, is_among};

pub(crate) const NOUNS: [&str; 8] =
    ["Bank", "Utility", "Trust", "REIT", "Partnership", "Fund", "Society", "Association"];

/// "The Bank" is the group if it is defined after the group's name, or if that name says "Bank" and
/// the document defines no other.
pub(super) fn of_the_group(target: &Target, text: &str) -> Vec<&'static str> {
    let is_group = |noun: &&str| {
        let quoted = ['“', '"'].into_iter().flat_map(|mark| {
            [format!("{mark}{noun}"), format!("{mark}the {noun}")].map(|term| {
                let is_whole =
                    |&(at, _): &(usize, &str)| text[at + term.len()..].starts_with(['”', '"', ',']);
                text.match_indices(&term).find(is_whole).map(|(at, _)| at)
            })
        });
        let Some(at) = quoted.flatten().min() else {
            return target.aliases.iter().chain([&target.name]).any(|name| has_word(name, noun));
        };
        let name = before(text, at, 200).rsplit_once('(').map_or("", |(name, _)| name);
        mentions(target, name).last().is_some_and(|own| {
            let mut rest = name[own.1..].split([' ', ',']).filter(|word| !word.is_empty());
            rest.all(|word| is_legal_form(word) || is_among(word, "and its subsidiaries"))
        })
    };
    NOUNS.into_iter().filter(is_group).collect()
}
