//! All that a writer may draw on, and what of it can be relied on.

use briefwire_evidence::period::Period;
use briefwire_schemas::{
    Claim, ClaimId, Conflict, Fact, Field, Finding, Ledger, Profile, Resolution, Source, Target,
    Topic,
};
use chrono::NaiveDate;

/// A year's report is the latest there is for some fifteen months, so old means older than that.
const OLD_AFTER_DAYS: i64 = 548;

pub struct Material<'a> {
    pub target: &'a Target,
    pub sources: &'a [Source],
    pub ledger: &'a Ledger,
    pub profile: Option<&'a Profile>,
    /// The ledger's claims, then the profile's.
    pub claims: Vec<Claim>,
    /// The date of the newest source. Age is counted from it, so that a brief needs no clock.
    pub newest: Option<NaiveDate>,
}

impl<'a> Material<'a> {
    pub fn new(
        target: &'a Target,
        sources: &'a [Source],
        ledger: &'a Ledger,
        profile: Option<&'a Profile>,
    ) -> Self {
        let profile = profile.filter(|profile| !profile.findings.is_empty());
        let findings = ledger.findings.iter().chain(profile.iter().flat_map(|p| &p.findings));
        let claims = findings.map(|finding| finding.claim.clone()).collect();
        let newest = sources.iter().filter(|s| !s.our_company).filter_map(|s| s.published).max();
        Self { target, sources, ledger, profile, claims, newest }
    }

    pub fn name(&self) -> &'a str {
        &self.target.name
    }

    pub fn claim(&self, id: &ClaimId) -> Option<&Claim> {
        self.claims.iter().find(|claim| &claim.id == id)
    }

    pub fn ours(&self) -> &'a [Finding] {
        self.profile.map_or(&[], |profile| &profile.findings)
    }

    /// The conflict that keeps a claim from being stated on its own: it is contested or overruled.
    pub fn dispute(&self, id: &ClaimId) -> Option<&'a Conflict> {
        self.ledger.conflicts.iter().filter(|c| c.claims.contains(id)).find(|c| {
            match c.resolution {
                Resolution::Contested => true,
                Resolution::Resolved => c.preferred.as_ref() != Some(id),
                Resolution::BothValid => false,
            }
        })
    }

    fn undisputed(&self) -> impl Iterator<Item = &'a Finding> {
        self.ledger.findings.iter().filter(|finding| self.dispute(&finding.claim.id).is_none())
    }

    /// The undisputed claims of a topic that nothing newer replaces, best first.
    /// Old ones are offered only where there is no other.
    pub fn topic(&self, topic: Topic) -> Vec<&'a Finding> {
        let (old, recent): (Vec<_>, Vec<_>) = self
            .undisputed()
            .filter(|finding| finding.claim.topic == topic && !is_superseded(finding))
            .partition(|finding| self.is_old(&finding.claim));
        if recent.is_empty() { old } else { recent }
    }

    /// Like [`Self::topic`], for what matters only while it is news.
    pub fn recent(&self, topic: Topic) -> Vec<&'a Finding> {
        let mut findings = self.topic(topic);
        findings.retain(|finding| !self.is_old(&finding.claim));
        findings
    }

    pub fn facts(&self, field: Field) -> Vec<&'a Fact> {
        self.undisputed().flat_map(|f| &f.facts).filter(|fact| fact.field == field).collect()
    }

    /// The newest value of a field for the company as a whole.
    pub fn current(&self, field: Field) -> Option<&'a Fact> {
        self.facts(field).into_iter().find(|fact| fact.current && fact.qualifier.is_none())
    }

    pub fn sources_of(&self, claim: &Claim) -> Vec<&'a Source> {
        let cites = |source: &&Source| claim.evidence.iter().any(|e| e.source == source.id);
        self.sources.iter().filter(cites).collect()
    }

    /// When a claim was true, or else when it was last published.
    pub fn date(&self, claim: &Claim) -> Option<NaiveDate> {
        claim.as_of.or_else(|| self.sources_of(claim).iter().filter_map(|s| s.published).max())
    }

    pub fn is_old(&self, claim: &Claim) -> bool {
        let age = self.newest.zip(self.date(claim)).map(|(newest, date)| newest - date);
        !claim.id.has_letter(ClaimId::PROFILE) && age.is_some_and(|a| a.num_days() > OLD_AFTER_DAYS)
    }
}

pub fn is_superseded(finding: &Finding) -> bool {
    !finding.facts.is_empty() && finding.facts.iter().all(|fact| !fact.current)
}

pub fn period(fact: &Fact) -> Option<Period> {
    fact.period.as_deref()?.parse().ok()
}

pub fn month_and_year(date: NaiveDate) -> String {
    date.format("%B %Y").to_string()
}
