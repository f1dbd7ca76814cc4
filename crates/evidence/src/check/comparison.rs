//! The check for a paper on several companies. Each claim is held to its own company and sources.

use std::collections::BTreeMap;
use std::iter::repeat;

use briefwire_domain::comparison::CompanyClaims;
use briefwire_domain::{Claim, ClaimId, Finding, RejectedClaim, Sentence, Source, Target};

use super::Checker;

pub struct ComparisonChecker<'a> {
    /// For what is about several companies; or about the one, where there are no members.
    pub whole: Checker<'a>,
    members: Vec<Checker<'a>>,
    owners: BTreeMap<&'a ClaimId, usize>,
}

impl<'a> ComparisonChecker<'a> {
    pub fn new(
        target: &'a Target,
        members: impl IntoIterator<Item = &'a CompanyClaims>,
        sources: impl IntoIterator<Item = (&'a Source, &'a str)>,
    ) -> Self {
        let (members, sources) = (Vec::from_iter(members), Vec::from_iter(sources));
        let own = |member: &'a CompanyClaims| {
            let its = sources.iter().copied().filter(|(it, _)| member.sources.contains(&it.id));
            Checker::new(&member.target, its)
        };
        let owners = members.iter().zip(0..).flat_map(|(it, at)| it.claims.iter().zip(repeat(at)));
        let (owners, checkers) = (owners.collect(), members.iter().copied().map(own).collect());
        Self {
            members: checkers,
            owners,
            whole: Checker { members, ..Checker::new(target, sources) },
        }
    }

    pub fn finding(&self, finding: &Finding, accepted: &[Claim]) -> Result<(), RejectedClaim> {
        let Claim { id, based_on, text, .. } = &finding.claim;
        match self.checker([id].into_iter().chain(based_on)) {
            Some(checker) => checker.finding(finding, accepted),
            None => Err(fault!(Subject, "it does not belong to one company").of(text)),
        }
    }

    /// In a sentence on several companies, whose each figure is is left to the judge.
    pub fn sentence(&self, sentence: &Sentence, claims: &[Claim]) -> Result<(), RejectedClaim> {
        self.checker(sentence.claims.iter()).unwrap_or(&self.whole).sentence(sentence, claims)
    }

    /// None unless the claims are all one company's.
    fn checker<'b>(&self, mut ids: impl Iterator<Item = &'b ClaimId>) -> Option<&Checker<'a>> {
        let Some(first) = ids.next().filter(|_| !self.members.is_empty()) else {
            return Some(&self.whole);
        };
        let owner = self.owners.get(first)?;
        ids.all(|id| self.owners.get(id) == Some(owner)).then(|| self.members.get(*owner))?
    }
}
