//! Where the target's claims and the reader's profile speak of the same things.

use std::collections::BTreeSet;

use briefwire_schemas::{Claim, ClaimId, Detail, Fact, Field, Topic};
use briefwire_text::prose::stems;

use super::voice::quotation;
use crate::figures::Figure;
use crate::material::Material;
use crate::wording::{has_word, list};

/// The topics that say what the target sells, and to whom.
pub const OFFER: [Topic; 7] = [
    Topic::TargetMarket,
    Topic::ProductOverview,
    Topic::KeyFeatures,
    Topic::Differentiators,
    Topic::PositioningStatement,
    Topic::IcpDescription,
    Topic::CompanyProfile,
];

/// Words that any two companies share.
const COMMONPLACE: &str = "about access across ai also annual based best billion business charge \
    company compete cost customer describe employee fictional founded fully global help high \
    include large lead list make market million month monthly more most need new next offer one \
    paid pay per people platform price priority product profile provide revenue say sell \
    serve service small software solution state team technology tool united use used user work \
    world year";

/// Which statements of the profile to compare with.
#[derive(Clone, Copy, PartialEq)]
pub enum Ours {
    /// What we sell, and to whom.
    Offered,
    /// What we say that we do not sell.
    Lacking,
}

pub struct Overlap<'a> {
    pub theirs: &'a Claim,
    pub ours: &'a Claim,
    /// The shared terms, as the profile writes them.
    pub terms: String,
}

impl Overlap<'_> {
    pub fn claims(&self) -> Vec<ClaimId> {
        vec![self.theirs.id.clone(), self.ours.id.clone()]
    }
}

/// The fact in which a source lists the reader among the target's competitors.
pub fn named_rival<'a>(material: &Material<'a>) -> Option<&'a Fact> {
    let us = material.profile?.name.as_deref()?;
    let rivals = material.facts(Field::Competitor);
    rivals.into_iter().find(|fact| fact.value.text().is_some_and(|n| n.eq_ignore_ascii_case(us)))
}

/// The claim under these topics that has most in common with a statement of the profile.
pub fn closest<'a>(material: &Material<'a>, topics: &[Topic], side: Ours) -> Option<Overlap<'a>> {
    let brand = material.profile?.name.as_deref().and_then(|name| name.split(' ').next());
    let ignored: BTreeSet<_> =
        [material.name(), COMMONPLACE].into_iter().chain(brand).flat_map(stems).collect();
    let is_on_side = |claim: &&Claim| {
        // "With no setup fee" is part of an offer; "we do not sell" is the lack of one.
        let lacks =
            has_word(&claim.text, "not don lack lacks never") || claim.text.contains("have no ");
        lacks == (side == Ours::Lacking)
    };
    let mut best: Option<(usize, Overlap)> = None;
    for theirs in topics.iter().flat_map(|topic| material.topic(*topic)).map(|f| &f.claim) {
        let words = quotation(&theirs.text).map_or(theirs.text.as_str(), |(_, words)| words);
        let wanted = &stems(words).into_iter().collect::<BTreeSet<_>>() - &ignored;
        for ours in material.ours().iter().map(|finding| &finding.claim).filter(is_on_side) {
            let (weight, terms) = shared_terms(&ours.text, &wanted);
            if weight > best.as_ref().map_or(1, |(weight, _)| *weight) {
                best = Some((weight, Overlap { theirs, ours, terms }));
            }
        }
    }
    best.map(|(_, overlap)| overlap)
}

/// The cheapest plan that lists all that our price includes and its plans also list, with the
/// words for what takes that plan. A feature counts from the first plan that lists it.
pub fn like_for_like<'a>(
    material: &Material<'a>,
    ours: &Claim,
    plans: &[Figure<'a>],
) -> Option<(Figure<'a>, String)> {
    let ignored: BTreeSet<_> = stems(COMMONPLACE).into_iter().collect();
    let (mut seen, mut best) = (BTreeSet::new(), None);
    for price in plans {
        let finding = material.ledger.findings.iter().find(|f| f.claim.id == price.fact.claim);
        let Some(Detail::Plan(plan)) = finding.and_then(|f| f.detail.as_ref()) else { continue };
        let features = plan.includes.iter().filter(|text| !has_word(text, "no not without"));
        let shared = features.filter_map(|feature| {
            let wanted = &stems(feature).into_iter().collect::<BTreeSet<_>>() - &ignored;
            let (weight, terms) = shared_terms(&ours.text, &wanted);
            (weight > 1 && seen.insert(terms.clone())).then_some(terms)
        });
        let shared: Vec<_> = shared.collect();
        if !shared.is_empty() {
            best = Some((*price, list(&shared)));
        }
    }
    best
}

/// Runs of words whose stems are wanted, and their weight. One word may be chance, unless it is
/// an acronym, which names a kind of product.
fn shared_terms(text: &str, wanted: &BTreeSet<String>) -> (usize, String) {
    let mut seen = BTreeSet::new();
    let mut terms: Vec<String> = Vec::new();
    let (mut weight, mut continues) = (0, false);
    for token in text.split_whitespace() {
        let word = token.trim_matches(|c: char| !c.is_alphanumeric());
        let own = stems(word);
        let is_shared = !own.is_empty()
            && !word.contains(char::is_numeric)
            && own.iter().all(|stem| wanted.contains(stem));
        if is_shared {
            let worth = if word.len() > 2 && word.chars().all(char::is_uppercase) { 2 } else { 1 };
            weight += if seen.insert(own) { worth } else { 0 };
            match terms.last_mut().filter(|_| continues) {
                Some(term) => *term = format!("{term} {word}"),
                None => terms.push(word.to_owned()),
            }
        }
        continues = is_shared && token.ends_with(word);
    }
    let mut longest: Vec<&String> = Vec::new();
    for term in &terms {
        let is_part = terms.iter().any(|other| other != term && other.contains(term));
        if !is_part && !longest.contains(&term) && longest.len() < 3 {
            longest.push(term);
        }
    }
    (weight, list(&longest))
}
