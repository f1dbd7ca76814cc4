//! One analyst's findings as they build up. The only way in is through the checks.

use std::collections::BTreeSet;
use std::sync::Arc;

use briefwire_evidence::Library;
use briefwire_schemas::{
    Area, Claim, ClaimId, Finding, RejectedClaim, RevisionInstruction, Source, Topic,
};

use crate::rules;

#[derive(Clone)]
pub struct Record {
    pub library: Arc<Library>,
    pub area: Area,
    pub findings: Vec<Finding>,
    pub rejected: Vec<RejectedClaim>,
    /// What a model looked for and did not find.
    pub not_found: Vec<String>,
    /// The claims that a model made in this attempt.
    pub by_model: BTreeSet<ClaimId>,
    last_number: usize,
}

impl Record {
    pub fn by_rule(library: Arc<Library>, area: Area) -> Self {
        let findings = briefwire_extract::findings(&library, area);
        Self::starting_with(library, area, findings, &[])
    }

    /// Keeps the earlier findings under their ids, but for those that the gate objects to.
    pub fn revising(
        library: Arc<Library>,
        area: Area,
        mut findings: Vec<Finding>,
        instructions: &[RevisionInstruction],
    ) -> Self {
        findings.sort_by_key(|finding| number(&finding.claim.id));
        let withdrawn: Vec<&ClaimId> =
            instructions.iter().filter_map(|wanted| wanted.claim.as_ref()).collect();
        Self::starting_with(library, area, findings, &withdrawn)
    }

    fn starting_with(
        library: Arc<Library>,
        area: Area,
        mut findings: Vec<Finding>,
        withdrawn: &[&ClaimId],
    ) -> Self {
        let last_number =
            findings.iter().map(|finding| number(&finding.claim.id)).max().unwrap_or(0);
        findings.retain(|finding| !withdrawn.contains(&&finding.claim.id));
        let mut record = Self {
            library,
            area,
            findings: Vec::new(),
            rejected: Vec::new(),
            not_found: Vec::new(),
            by_model: BTreeSet::new(),
            last_number,
        };
        record.admit(findings);
        record
    }

    pub fn next_id(&mut self) -> ClaimId {
        self.last_number += 1;
        ClaimId::new(self.area.claim_letter(), self.last_number)
    }

    pub fn admit(&mut self, proposed: Vec<Finding>) {
        let mut candidates = std::mem::take(&mut self.findings);
        for finding in proposed {
            match rules::check(&finding, self) {
                Ok(()) => candidates.push(finding),
                Err(rejection) => self.rejected.push(rejection),
            }
        }
        let (admitted, rejected) = self.library.checker().admit(candidates);
        self.findings = admitted;
        self.rejected.extend(rejected);
    }

    /// Exact values first, then what a model chose, then sentences that a rule picked.
    pub fn rank(&mut self) {
        self.findings.sort_by_key(|finding| {
            let exact = !finding.facts.is_empty() || finding.detail.is_some();
            if self.by_model.contains(&finding.claim.id) {
                1
            } else if exact || self.by_model.is_empty() {
                0
            } else {
                2
            }
        });
    }

    pub fn about(&self, topic: Topic) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.claim.topic == topic)
    }

    /// Whether a source, and not just an estimate, gives its revenue or profit.
    pub fn has_results(&self) -> bool {
        let mut results = self.about(Topic::Revenue).chain(self.about(Topic::Profitability));
        results.any(|finding| !finding.claim.evidence.is_empty())
    }

    pub fn sources_of<'a>(&'a self, claim: &'a Claim) -> impl Iterator<Item = &'a Source> {
        claim
            .evidence
            .iter()
            .filter_map(|evidence| Some(&self.library.entry(&evidence.source)?.source))
    }

    /// Every source that is quoted, once for each quote.
    pub fn quoted_sources(&self) -> impl Iterator<Item = &Source> {
        self.findings.iter().flat_map(|finding| self.sources_of(&finding.claim))
    }
}

fn number(id: &ClaimId) -> usize {
    id.as_str().get(1..).and_then(|digits| digits.parse().ok()).unwrap_or(0)
}
