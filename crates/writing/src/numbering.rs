//! Numbering sources in the order that a text first cites them.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{Claim, Source, SourceId};

pub struct Numbered {
    /// In their new order.
    pub sources: Vec<Source>,
    /// How many of the first are cited.
    pub cited: usize,
}

/// Rewrites the evidence of `claims` to the new ids. `cited` is in reading order.
pub fn renumber(cited: &[&Claim], sources: &[Source], claims: &mut [Claim]) -> Numbered {
    let quoted = cited.iter().flat_map(|claim| &claim.evidence).map(|evidence| &evidence.source);
    let cited = quoted.clone().collect::<BTreeSet<_>>().len();
    let mut numbers = BTreeMap::new();
    for id in quoted.chain(sources.iter().map(|source| &source.id)) {
        let next = numbers.len() + 1;
        numbers.entry(id).or_insert(next);
    }
    let renumber = |id: &SourceId| numbers.get(id).map_or(id.clone(), |n| SourceId::new(*n));
    for evidence in claims.iter_mut().flat_map(|claim| &mut claim.evidence) {
        evidence.source = renumber(&evidence.source);
    }
    let renumbered = |source: &Source| Source { id: renumber(&source.id), ..source.clone() };
    let mut sources: Vec<_> = sources.iter().map(renumbered).collect();
    sources.sort_by_key(|source| source.id.number());
    Numbered { sources, cited }
}
