//! Findings that say the same thing become one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{Claim, ClaimId, ClaimKind, Detail, Finding, Source, Topic};
use briefwire_text::{prose, quantity};

use super::point::{self, DataPoint, is_fixed, is_many_valued, strongest};
use crate::trust;

/// The most quotes that a claim has after gaining those of its duplicates.
const MOST_QUOTES: usize = 3;
/// With fewer content words of its own, a text only says the same in other words.
const FURTHER_WORDS: usize = 3;

pub(super) fn merge(mut findings: Vec<Finding>, sources: &[Source]) -> Vec<Finding> {
    let keepers = keepers(&findings, sources);
    let mut renamed: BTreeMap<ClaimId, ClaimId> = BTreeMap::new();
    for (&duplicate, &keeper) in &keepers {
        if let Ok([duplicate, keeper]) = findings.get_disjoint_mut([duplicate, keeper]) {
            renamed.insert(duplicate.claim.id.clone(), keeper.claim.id.clone());
            corroborate(keeper, &duplicate.claim, sources);
        }
    }
    let kept = findings.into_iter().enumerate().filter(|(index, _)| !keepers.contains_key(index));
    let mut kept: Vec<Finding> = kept.map(|(_, finding)| finding).collect();
    for finding in &mut kept {
        let (bases, mut seen) = (&mut finding.claim.based_on, BTreeSet::new());
        bases.iter_mut().for_each(|base| *base = renamed.get(base).unwrap_or(base).clone());
        bases.retain(|base| seen.insert(base.clone()));
    }
    kept
}

/// For the index of each duplicate, that of the finding which stands for it.
fn keepers(findings: &[Finding], sources: &[Source]) -> BTreeMap<usize, usize> {
    let points = point::all(findings, sources);
    let facts = findings.iter().enumerate().filter(|(_, it)| it.claim.kind == ClaimKind::Fact);
    let mut candidates = Vec::from_iter(facts.map(|(index, finding)| Candidate {
        index,
        finding,
        words: prose::words(&finding.claim.text).collect(),
        content: prose::stems(&finding.claim.text).into_iter().collect(),
        facts: points.iter().filter(|point| point.place.0 == index).collect(),
        is_base: findings.iter().any(|other| other.claim.based_on.contains(&finding.claim.id)),
    }));
    candidates.sort_by_cached_key(
        |Candidate { finding: Finding { claim, detail, .. }, facts, content, is_base, .. }| {
            let source = strongest(claim, sources).map(|(rank, source)| (rank, source.published));
            // Two analysts report the newest headcount, and it belongs in the team's section.
            let is_headcount = claim.topic == Topic::HeadcountEstimate;
            let richness =
                claim.verdict.as_ref().map(|_| (claim.figure.is_some(), content.len(), *is_base));
            Reverse((source, facts.len(), detail.is_some(), is_headcount, richness))
        },
    );
    let mut kept: Vec<&Candidate> = Vec::new();
    let mut keepers = BTreeMap::new();
    for candidate in &candidates {
        match kept.iter().find(|keeper| keeper.covers(candidate)) {
            Some(keeper) => drop(keepers.insert(candidate.index, keeper.index)),
            None => kept.push(candidate),
        }
    }
    keepers
}

struct Candidate<'a> {
    index: usize,
    finding: &'a Finding,
    words: Vec<String>,
    /// The stems of its content words.
    content: BTreeSet<String>,
    facts: Vec<&'a DataPoint<'a>>,
    /// Whether an inference rests on it, and so perhaps on its very words.
    is_base: bool,
}

impl Candidate<'_> {
    /// Whether nothing is lost if `other` goes.
    fn covers(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.finding.claim, &other.finding.claim);
        let repeats = |fact: &&DataPoint| {
            self.facts.iter().any(|own| {
                let is_timeless = is_fixed(own.fact.field)
                    || is_many_valued(own.fact.field) && own.fact.value.text().is_some();
                let same_time = is_timeless
                    || own.period == fact.period
                        && (own.period.is_some() || own.is_contemporary(fact))
                    || own.date == fact.date;
                own.series == fact.series && same_time && own.agrees(fact)
            })
        };
        let keeps_detail = match (&self.finding.detail, &other.finding.detail) {
            (_, None) => true,
            (Some(Detail::Officer(ours)), Some(Detail::Officer(theirs))) => {
                !ours.prior_roles.is_empty() || theirs.prior_roles.is_empty()
            }
            (Some(Detail::Theme(ours)), Some(Detail::Theme(theirs))) => ours == theirs,
            (ours, _) => ours.is_some(),
        };
        let same_words = self.words == other.words
            && ours.topic.area().is_some() == theirs.topic.area().is_some();
        let same_facts = !other.facts.is_empty()
            && ours.topic == theirs.topic
            && !other.is_base
            && !other.is_richer_than(self);
        // A verdict on an inference is bound to the quotes under it.
        let keeps_quotes =
            !other.is_base || theirs.evidence.iter().all(|it| ours.evidence.contains(it));
        keeps_detail
            && keeps_quotes
            && other.facts.iter().all(repeats)
            && (same_words || same_facts)
    }

    /// Whether it says more than the value that both state, such as a cause or a comparison. Without a
    /// judge all texts are code's, and differ only in how they name their source.
    fn is_richer_than(&self, other: &Self) -> bool {
        let figures = |it: &Self| quantity::find(&it.finding.claim.text).len();
        let says_more = self.content.len() > other.content.len() + 1
            && self.content.difference(&other.content).count() >= FURTHER_WORDS;
        self.finding.claim.verdict.is_some() && (says_more || figures(self) > figures(other))
    }
}

fn corroborate(keeper: &mut Finding, duplicate: &Claim, sources: &[Source]) {
    // A theme's quotes are its count, and a list of rivals may quote what no other claim could.
    if matches!(keeper.detail, Some(Detail::Theme(_))) || keeper.claim.topic != duplicate.topic {
        return;
    }
    let claim = &mut keeper.claim;
    let denies =
        |quote: &str| pattern!(r"(?i)\b(?:not|no|never|without)\b|n['’]t\b").is_match(quote);
    for evidence in &duplicate.evidence {
        let is_new = claim.evidence.iter().all(|own| own.source != evidence.source);
        // Only a quote that names what the duplicate's text did is sure to pass under this text.
        let stands_alone = duplicate.evidence.len() == 1 && !denies(&evidence.quote);
        if is_new && stands_alone && claim.evidence.len() < MOST_QUOTES {
            claim.evidence.push(evidence.clone());
            let confidence =
                trust::confidence(claim, |id| sources.iter().find(|source| source.id == *id), &[]);
            claim.confidence = claim.confidence.max(confidence);
        }
    }
}
