//! One task's findings as they build up. The only way in is through the checks.

use std::collections::BTreeMap;
use std::sync::Arc;

use briefwire_agent::quotes;
use briefwire_agent::quotes::{Quote, Value};
use briefwire_domain::{
    Argued, Claim, ClaimId, Finding, RejectedClaim, SectionId, SourceType, Topic,
};
use briefwire_evidence::{Library, Passage};
use schemars::JsonSchema;
use serde::Deserialize;

/// What a model replies. Its findings come first, so that its analysis can cite them.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "{T}Reply")]
pub struct Reply<T> {
    #[serde(default)]
    findings: Vec<Proposal>,
    analysis: T,
    /// Short noun phrases, with no figures or names.
    #[serde(default)]
    not_found: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Proposal {
    /// n1, n2 and so on.
    id: ClaimId,
    evidence: Vec<Quote>,
    text: String,
    #[serde(default)]
    facts: Vec<Value>,
}

#[derive(Clone)]
pub struct Docket {
    pub library: Arc<Library>,
    /// The claims of earlier tasks.
    pub known: Vec<Claim>,
    pub findings: Vec<Finding>,
    pub rejected: Vec<RejectedClaim>,
    pub not_found: Vec<String>,
    prefix: &'static str,
    section: SectionId,
    last_number: usize,
}

impl Docket {
    /// `prefix` starts the ids of its claims, and is this task's alone.
    pub fn new(library: Library, prefix: &'static str, section: SectionId) -> Self {
        let (known, findings, rejected, not_found) = Default::default();
        let library = library.into();
        Self { library, known, findings, rejected, not_found, prefix, section, last_number: 0 }
    }

    /// Checks a reply in. Gives what stands of its analysis, and how many statements fell.
    pub fn take<T: Argued>(&mut self, reply: Reply<T>, passages: &[Passage]) -> (T, usize) {
        let Reply { findings: proposals, mut analysis, not_found } = reply;
        let mut findings = Vec::new();
        for Proposal { id, evidence, text, facts } in proposals {
            let quotes = evidence.iter().map(|it| quotes::evidence(it, passages, &self.library));
            match quotes.collect() {
                Ok(quotes) => findings.push(Finding {
                    facts: facts.into_iter().filter_map(|value| quotes::fact(value, &id)).collect(),
                    claim: Claim::fact(id, Topic::Strategy, text.trim(), quotes),
                    detail: None,
                }),
                Err((reason, detail)) => self.rejected.push(RejectedClaim { text, reason, detail }),
            }
        }
        self.not_found = quotes::harmless(not_found, &self.library.target().name);
        let fallen = self.adopt(findings, &mut analysis);
        (analysis, fallen)
    }

    /// Gives the findings ids of this task and checks them, and then the analysis that cites them.
    pub fn adopt(&mut self, findings: Vec<Finding>, analysis: &mut impl Argued) -> usize {
        let mut ids = BTreeMap::new();
        for finding in findings {
            let proposed = finding.claim.id.clone();
            ids.extend(self.admit(finding).map(|id| (proposed, id)));
        }
        analysis.sift(&mut |statement| {
            for id in statement.claims.iter_mut() {
                *id = ids.get(id).unwrap_or(id).clone();
            }
            true
        });
        self.sift(analysis)
    }

    /// Removes the statements that no longer stand, and counts them.
    pub fn sift(&mut self, analysis: &mut impl Argued) -> usize {
        let fallen = self.library.checker().sift(analysis, &self.claims());
        let count = fallen.len();
        self.rejected.extend(fallen);
        count
    }

    pub fn claims(&self) -> Vec<Claim> {
        self.known.iter().chain(self.findings.iter().map(|it| &it.claim)).cloned().collect()
    }

    /// The id under which it stands, if it does.
    pub fn admit(&mut self, mut finding: Finding) -> Option<ClaimId> {
        let mut claims = self.known.iter().chain(self.findings.iter().map(|it| &it.claim));
        if let Some(same) = claims.find(|claim| claim.text == finding.claim.text) {
            return Some(same.id.clone());
        }
        let id = ClaimId::prefixed(self.prefix, self.last_number + 1);
        finding.facts.iter_mut().for_each(|fact| fact.claim = id.clone());
        let topic = self.topic_of(&finding.claim);
        finding.claim = Claim { id: id.clone(), section: self.section, topic, ..finding.claim };
        // A value that was filled in wrongly need not cost a sentence that is right.
        let bare =
            (!finding.facts.is_empty()).then(|| Finding { facts: Vec::new(), ..finding.clone() });
        let checker = self.library.checker();
        let mut failure = None;
        for candidate in [finding].into_iter().chain(bare) {
            let (mut admitted, mut rejected) = checker.admit(vec![candidate]);
            if let Some(finding) = admitted.pop() {
                self.last_number += 1;
                self.findings.push(finding);
                return Some(id);
            }
            failure = rejected.pop();
        }
        self.rejected.extend(failure);
        None
    }

    /// The topic decides how a claim is labelled, so it follows from the sources and not from a model.
    fn topic_of(&self, claim: &Claim) -> Topic {
        let quotes = |wanted: SourceType| {
            let mut entries = claim.evidence.iter().filter_map(|it| self.library.entry(&it.source));
            entries.any(|entry| entry.source.source_type == wanted)
        };
        match claim.topic {
            Topic::Request => Topic::Request,
            _ if quotes(SourceType::Interview) => Topic::Interview,
            _ if quotes(SourceType::Internal) => Topic::InternalDocument,
            topic => topic,
        }
    }
}
