//! Where the target's claims and the reader's profile speak of the same things.

use std::collections::BTreeSet;

use briefwire_evidence::text::stems;
use briefwire_schemas::{Claim, ClaimId, Topic};

use crate::material::Material;

/// The topics that say what the target sells, and to whom.
pub const OFFER: [Topic; 7] = [
    Topic::ProductOverview,
    Topic::KeyFeatures,
    Topic::Differentiators,
    Topic::PositioningStatement,
    Topic::TargetMarket,
    Topic::IcpDescription,
    Topic::CompanyProfile,
];

/// Words that any two companies share.
const COMMONPLACE: &str = "about ai also annual based best billion business company compete cost \
    customer describe employee fictional founded global help high include large lead list make \
    market million month monthly more most need new offer one paid per people plan platform price \
    product profile provide revenue say sell serve service small software solution state team \
    technology tool use used user work world year";

pub struct Overlap<'a> {
    pub theirs: &'a Claim,
    pub ours: &'a Claim,
    /// The shared terms, as the profile writes them.
    pub terms: Vec<String>,
}

impl Overlap<'_> {
    pub fn claims(&self) -> Vec<ClaimId> {
        vec![self.theirs.id.clone(), self.ours.id.clone()]
    }
}

/// The recent claim under these topics that has most in common with a statement of the profile.
pub fn closest<'a>(material: &Material<'a>, topics: &[Topic]) -> Option<Overlap<'a>> {
    let names = [Some(material.name()), material.profile?.name.as_deref()];
    let ignored: BTreeSet<_> =
        names.into_iter().flatten().chain([COMMONPLACE]).flat_map(stems).collect();
    let mut best: Option<(usize, Overlap)> = None;
    for theirs in topics.iter().flat_map(|topic| material.topic(*topic)).map(|f| &f.claim) {
        let wanted: BTreeSet<_> = stems(&theirs.text).into_iter().collect();
        let wanted = &wanted - &ignored;
        for ours in material.ours().iter().map(|finding| &finding.claim) {
            let (weight, terms) = shared_terms(&ours.text, &wanted);
            if weight > best.as_ref().map_or(1, |(weight, _)| *weight) {
                best = Some((weight, Overlap { theirs, ours, terms }));
            }
        }
    }
    best.map(|(_, overlap)| overlap)
}

/// Runs of words whose stems are wanted, and their weight. One word may be chance, unless it is
/// an acronym, which names a kind of product.
fn shared_terms(text: &str, wanted: &BTreeSet<String>) -> (usize, Vec<String>) {
    let mut seen = BTreeSet::new();
    let mut terms: Vec<String> = Vec::new();
    let (mut weight, mut continues) = (0, false);
    for token in text.split_whitespace() {
        let word = token.trim_matches(|c: char| !c.is_alphanumeric());
        let own = stems(word);
        let is_shared = !own.is_empty()
            && !word.contains(char::is_numeric)
            && own.iter().all(|stem| wanted.contains(stem))
            && seen.insert(own);
        if is_shared {
            weight += if word.chars().all(char::is_uppercase) { 2 } else { 1 };
            match terms.last_mut().filter(|_| continues) {
                Some(term) => *term = format!("{term} {word}"),
                None => terms.push(word.to_owned()),
            }
        }
        continues = is_shared && token.ends_with(word);
    }
    terms.truncate(3);
    (weight, terms)
}
