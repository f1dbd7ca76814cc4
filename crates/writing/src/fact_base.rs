//! All that a writer may draw on, and what of it can be relied on.

use briefwire_domain::{
    Claim, ClaimId, Conflict, Fact, Field, Finding, Ledger, Profile, Source, Target, Topic,
};
use briefwire_text::period::{self, Period};
use chrono::{Datelike, NaiveDate};

use crate::workings::Workings;

/// A year's report is the latest there is for some fifteen months, so old means older than that.
const OLD_AFTER_DAYS: i64 = 548;

/// Topics whose claims are events. The newest matter most, and one told long after is no news.
const EVENTS: [Topic; 7] = [
    Topic::RecentEvents,
    Topic::RoadmapSignals,
    Topic::Acquisitions,
    Topic::FundingRounds,
    Topic::RecentKeyHires,
    Topic::OrgSignals,
    Topic::RedFlags,
];

pub struct FactBase<'a> {
    pub target: &'a Target,
    pub sources: &'a [Source],
    pub ledger: &'a Ledger,
    pub profile: Option<&'a Profile>,
    /// The ledger's claims, then the profile's.
    pub claims: Vec<Claim>,
    /// The date of the newest source. Age is counted from it, so that a brief needs no clock.
    pub newest: Option<NaiveDate>,
    pub workings: Workings,
}

impl<'a> FactBase<'a> {
    pub fn new(
        target: &'a Target,
        sources: &'a [Source],
        ledger: &'a Ledger,
        profile: Option<&'a Profile>,
    ) -> Self {
        let profile = profile.filter(|profile| !profile.findings.is_empty());
        let findings = ledger.findings.iter().chain(profile.iter().flat_map(|p| &p.findings));
        let claims = findings.map(|finding| finding.claim.clone()).collect();
        let published = sources.iter().filter(|s| !s.our_company).filter_map(|s| s.published);
        let (newest, workings) = (published.max(), Workings::default());
        Self { target, sources, ledger, profile, claims, newest, workings }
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
        self.ledger.conflicts.iter().find(|conflict| conflict.disputes(id))
    }

    fn undisputed(&self) -> impl Iterator<Item = &'a Finding> {
        self.ledger.findings.iter().filter(|finding| self.dispute(&finding.claim.id).is_none())
    }

    /// The undisputed claims of a topic that nothing newer replaces, best first.
    pub fn standing(&self, topic: Topic) -> Vec<&'a Finding> {
        let of_topic = self.undisputed().filter(|finding| finding.claim.topic == topic);
        of_topic.filter(|finding| !is_superseded(finding)).collect()
    }

    /// Like [`Self::standing`], with old ones only where there is no other.
    pub fn topic(&self, topic: Topic) -> Vec<&'a Finding> {
        let (old, recent): (Vec<_>, Vec<_>) = (self.standing(topic).into_iter())
            .partition(|finding| self.is_old(&finding.claim) || self.is_history(&finding.claim));
        let mut findings = if recent.is_empty() { old } else { recent };
        if EVENTS.contains(&topic) {
            findings.sort_by_key(|finding| std::cmp::Reverse(self.year_of(&finding.claim)));
        }
        findings
    }

    /// Like [`Self::topic`], for what matters only while it is news.
    pub fn recent(&self, topic: Topic) -> Vec<&'a Finding> {
        let mut findings = self.topic(topic);
        findings.retain(|finding| !self.is_old(&finding.claim) && !self.is_history(&finding.claim));
        findings
    }

    pub fn facts(&self, field: Field) -> Vec<&'a Fact> {
        self.undisputed().flat_map(|f| &f.facts).filter(|fact| fact.field == field).collect()
    }

    /// The newest value of a field for the company as a whole.
    pub fn current(&self, field: Field) -> Option<&'a Fact> {
        self.facts(field).into_iter().find(|fact| fact.current && fact.qualifier.is_none())
    }

    /// The current names under a field, with the claims that give them.
    pub fn names(&self, field: Field, most: usize) -> (Vec<&'a str>, Vec<ClaimId>) {
        let (mut names, mut claims) = (Vec::<&str>::new(), Vec::new());
        let mut facts = self.facts(field);
        facts.sort_by_key(|fact| self.claim(&fact.claim).is_some_and(|claim| self.is_old(claim)));
        for fact in facts.into_iter().filter(|fact| fact.current) {
            let Some(name) = fact.value.text() else { continue };
            if names.len() < most && !names.iter().any(|known| known.eq_ignore_ascii_case(name)) {
                names.push(name);
                claims.push(fact.claim.clone());
            }
        }
        claims.dedup();
        (names, claims)
    }

    pub fn sources_of(&self, claim: &Claim) -> Vec<&'a Source> {
        let cites = |source: &&Source| claim.evidence.iter().any(|e| e.source == source.id);
        self.sources.iter().filter(cites).collect()
    }

    /// When a claim was true, or else when it was last published.
    pub fn date(&self, claim: &Claim) -> Option<NaiveDate> {
        claim.as_of.or_else(|| self.sources_of(claim).iter().filter_map(|s| s.published).max())
    }

    /// The last year that a claim's quotes name, or else the year of its date.
    pub fn year_of(&self, claim: &Claim) -> Option<i32> {
        let named = claim.evidence.iter().flat_map(|evidence| period::find(&evidence.quote));
        named.map(|(period, _)| period.year()).max().or_else(|| Some(self.date(claim)?.year()))
    }

    fn is_history(&self, claim: &Claim) -> bool {
        let years = self.newest.zip(self.year_of(claim)).map(|(newest, year)| newest.year() - year);
        EVENTS.contains(&claim.topic) && years.is_some_and(|years| years > 1)
    }

    /// The whole months from a date to the newest source.
    pub fn months_old(&self, date: NaiveDate) -> i64 {
        self.newest.map_or(0, |newest| (newest - date).num_days() * 12 / 365)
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
