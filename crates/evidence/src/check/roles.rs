//! Who did what to whom: a buyer must not become the one that was bought.

use std::collections::BTreeSet;

use briefwire_domain::Target;
use briefwire_text::prose::{self, after, before};

use super::vocabulary::may_be_name;
use super::{Cited, Verdict};
use crate::target::mentions;

pub(super) fn check(text: &str, cited: &Cited) -> Verdict {
    let deeds = [
        pattern!(
            r"\b(?:acquir(?:e|es|ed|ing)|buy(?:s|ing)?|bought|purchased|took over|taken over|(?:acquisition|purchase|takeover) (?:of|by)|paid [^,;]{{1,40}}? for)\b"
        ),
        pattern!(r"\b(?:sue[sd]|suing|(?:lawsuit|suit) (?:against|by))\b"),
        pattern!(r"\b(?:invest(?:s|ed|ment)(?: [^,;]{{1,30}}?illion)? (?:in|by)|backed)\b"),
    ];
    let target = cited.checker.target;
    for deed in deeds.into_iter().filter(|deed| deed.is_match(text)) {
        let ours = Parties::of(text, deed, target);
        let theirs = Parties::of(&cited.sentences.join("\n"), deed, target);
        let (doers, objects) = (&theirs.doers - &theirs.objects, &theirs.objects - &theirs.doers);
        let mut swapped =
            ours.objects.intersection(&doers).chain(ours.doers.intersection(&objects));
        if let Some(name) = swapped.next() {
            return Err(fault!(Subject, "in {cited}, {name} is on the other side of this"));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Parties {
    doers: BTreeSet<String>,
    objects: BTreeSet<String>,
}

impl Parties {
    fn of(text: &str, deed: &regex::Regex, target: &Target) -> Self {
        let mut parties = Self::default();
        for sentence in prose::sentences(text).into_iter().map(|span| span.of(text)) {
            for verb in deed.find_iter(sentence) {
                let (left, right) =
                    (before(sentence, verb.start(), 120), after(sentence, verb.end(), 120));
                // "An acquired company" names no party.
                if pattern!(r"\b(?:an?|the|newly|recently) $").is_match(left)
                    && verb.as_str().ends_with("ed")
                {
                    continue;
                }
                let agent = pattern!(r"^(?: in [A-Za-z0-9 ]{{4,16}}?)? by ").find(right);
                let is_passive = agent.is_some()
                    || verb.as_str().ends_with(" by")
                    || pattern!(r"\b(?:was|were|is|be|been|being) $").is_match(left)
                        && !verb.as_str().ends_with("ing");
                let right = right.get(agent.map_or(0, |by| by.end())..).unwrap_or_default();
                let ends =
                    pattern!(r"[,;:(]|\b(?:from|for|in|to|by|with|on|and|as|that|which)\b|['’]s ");
                let phrase = ends.split(right).next().unwrap_or_default();
                // "Acme's shares" are not Acme.
                let is_possession = after(right, phrase.len(), 4).starts_with(['\'', '’'])
                    || pattern!(r"\b(?:shares|stock|products?|licen[cs]es?|our)\b")
                        .is_match(phrase);
                if is_possession && !phrase.contains("shares of") {
                    continue;
                }
                // "It" may be either party.
                let subject = pattern!(r"\b[Ii]ts?\b").split(left).last().unwrap_or_default();
                let (first, second) = (names(subject, target).pop(), names(phrase, target).pop());
                let (doer, object) = if is_passive { (second, first) } else { (first, second) };
                // "Relay, acquired in 2020" and "Relay, bought for $5 million" are passive too.
                if doer.is_some() && object.is_some() || !left.ends_with(", ") {
                    parties.doers.extend(doer);
                    parties.objects.extend(object);
                }
            }
        }
        parties
    }
}

/// The parties in `words`, in order: the target by its name, and others by their first word.
fn names(words: &str, target: &Target) -> Vec<String> {
    let own = mentions(target, words);
    let runs = pattern!(
        r"\b(?:[Ww]e|[Oo]ur|[Tt]he [Cc]ompany)\b|\p{{Lu}}[\pL0-9]+(?: \p{{Lu}}[\pL0-9]+)*"
    );
    let party = |run: regex::Match| {
        let is_own = own.iter().any(|name| prose::overlap(*name, prose::span_of(run)))
            || pattern!(r"(?i)^(?:we|our|the company)$").is_match(run.as_str());
        let other = || run.as_str().split(' ').find(|word| may_be_name(word));
        Some(if is_own { &target.name } else { other()? }.to_owned())
    };
    runs.find_iter(words).filter_map(party).collect()
}
