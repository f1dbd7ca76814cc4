//! The check for a paper on several companies. Each claim is held to its own company and sources.

use std::collections::BTreeMap;
use std::iter::repeat;

use briefwire_domain::comparison::CompanyClaims;
use briefwire_domain::{
    Claim, ClaimId, Finding, RejectedClaim, Sentence, SentenceKind, Source, Target,
};
use briefwire_text::quantity;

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
        let (owners, members) = (owners.collect(), members.into_iter().map(own).collect());
        Self { members, owners, whole: Checker::new(target, sources) }
    }

    pub fn finding(&self, finding: &Finding, accepted: &[Claim]) -> Result<(), RejectedClaim> {
        let Claim { id, based_on, text, .. } = &finding.claim;
        match self.checker([id].into_iter().chain(based_on)) {
            Some(checker) => checker.finding(finding, accepted),
            None => Err(fault!(Subject, "it does not belong to one company").of(text)),
        }
    }

    /// A sentence on several companies may hold no figure, as nothing would show whose it is.
    pub fn sentence(&self, sentence: &Sentence, claims: &[Claim]) -> Result<(), RejectedClaim> {
        let text = &sentence.text;
        if let Some(checker) = self.checker(sentence.claims.iter()) {
            return checker.sentence(sentence, claims);
        }
        let detail = match sentence.kind {
            _ if !quantity::find(text).is_empty() => {
                "it cites several companies and holds a figure; give each company's figure a sentence of its own"
            }
            SentenceKind::Fact => {
                "it cites several companies, so it is an inference; or give each company a sentence of its own"
            }
            _ => return self.whole.sentence(sentence, claims),
        };
        Err(fault!(Subject, "{detail}").of(text))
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
