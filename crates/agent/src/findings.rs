//! One task's findings as they build up, each under an id that code assigns.

use std::collections::BTreeMap;
use std::sync::Arc;

use briefwire_domain::{
    Argued, Claim, ClaimId, Finding, JudgeVerdict, PlacesRead, RejectedClaim, RejectionReason,
    SectionId, SourceType, Topic,
};
use briefwire_evidence::{Checker, Library};
use briefwire_runtime::TaskError;

use crate::{Judge, LanguageModel};

/// The stored texts that claims are checked against.
pub trait Sources {
    fn checker(&self) -> Checker<'_>;
}

impl Sources for Arc<Library> {
    fn checker(&self) -> Checker<'_> {
        Library::checker(self)
    }
}

#[derive(Clone)]
pub struct Findings<S = Arc<Library>> {
    pub library: S,
    /// The claims of earlier tasks.
    pub known: Vec<Claim>,
    pub findings: Vec<Finding>,
    pub rejected: Vec<RejectedClaim>,
    /// On the statements that cite them. A claim has its own.
    pub verdicts: Vec<JudgeVerdict>,
    /// What a model looked for and did not find.
    pub not_found: Vec<String>,
    /// What a model was shown.
    pub read: PlacesRead,
    /// The number in the last id that was assigned.
    pub last_number: usize,
    prefix: String,
    section: SectionId,
}

impl<S: Sources> Findings<S> {
    /// `prefix` starts the ids of its claims, and is this task's alone.
    pub fn new(library: S, prefix: impl Into<String>, section: SectionId) -> Self {
        let (known, findings, rejected, verdicts, not_found, read, last_number) =
            Default::default();
        let prefix = prefix.into();
        Self {
            library,
            known,
            findings,
            rejected,
            verdicts,
            not_found,
            read,
            last_number,
            prefix,
            section,
        }
    }

    pub fn next_id(&mut self) -> ClaimId {
        self.last_number += 1;
        ClaimId::prefixed(&self.prefix, self.last_number)
    }

    /// All that a statement may cite.
    pub fn claims(&self) -> Vec<Claim> {
        self.known.iter().chain(self.findings.iter().map(|it| &it.claim)).cloned().collect()
    }

    /// Removes the statements that do not stand on the claims, and says why each failed.
    pub fn retain_supported(&self, analysis: &mut impl Argued) -> Vec<RejectedClaim> {
        self.library.checker().retain_supported(analysis, &self.claims())
    }
}

impl Findings {
    /// Checks findings that have their ids, and those in hand again: what rested on a removed claim
    /// falls with it.
    pub fn check_in(&mut self, new: Vec<Finding>) {
        self.findings.extend(new);
        let (admitted, rejected) = self.library.checker().admit(std::mem::take(&mut self.findings));
        self.findings = admitted;
        self.rejected.extend(rejected);
    }

    /// Has the judge read each finding that has no verdict yet, and gives back those that it removes.
    /// A model's finding needs a verdict to stay. One of code's own stays unless it is refused.
    pub async fn judge(
        &mut self,
        judge: &mut Judge<'_, impl LanguageModel>,
        is_by_model: impl Fn(&Claim) -> bool,
    ) -> Result<Vec<Finding>, TaskError> {
        let (library, claims) = (self.library.clone(), self.claims());
        let checker = library.checker();
        let text = |finding: &Finding| {
            let is_open = is_by_model(&finding.claim) || !checker.needs_no_judge(finding);
            (is_open && finding.claim.verdict.is_none())
                .then(|| checker.cited_finding(finding, &claims))
        };
        let texts = Vec::from_iter(self.findings.iter().map(text));
        judge.read(texts.iter().flatten().cloned().collect()).await?;
        let mut removed = Vec::<Finding>::new();
        for (mut finding, text) in std::mem::take(&mut self.findings).into_iter().zip(texts) {
            let claim = &mut finding.claim;
            let refusal = match text.as_ref().map(|text| judge.verdict(text)) {
                _ if removed.iter().any(|it| claim.based_on.contains(&it.claim.id)) => {
                    let detail = "it rests on a claim that the judge refused".to_owned();
                    Some(RejectedClaim {
                        text: claim.text.clone(),
                        reason: RejectionReason::Ungrounded,
                        detail,
                    })
                }
                Some(Ok(verdict)) => {
                    claim.verdict = Some(verdict.clone().into());
                    None
                }
                Some(Err(it)) => {
                    (it.reason != RejectionReason::Unjudged || is_by_model(claim)).then_some(it)
                }
                None => None,
            };
            if refusal.is_some() { &mut removed } else { &mut self.findings }.push(finding);
            self.rejected.extend(refusal);
        }
        Ok(removed)
    }

    /// Checks a finding, and gives the id under which it stands, if it does.
    pub fn admit(&mut self, mut finding: Finding) -> Option<ClaimId> {
        let mut claims = self.known.iter().chain(self.findings.iter().map(|it| &it.claim));
        if let Some(same) = claims.find(|claim| claim.text == finding.claim.text) {
            return Some(same.id.clone());
        }
        let id = ClaimId::prefixed(&self.prefix, self.last_number + 1);
        finding.facts.iter_mut().for_each(|fact| fact.claim = id.clone());
        let topic = self.topic_of(&finding.claim);
        finding.claim = Claim { id, section: self.section, topic, ..finding.claim };
        let bases = if finding.claim.based_on.is_empty() { Vec::new() } else { self.claims() };
        let (mut admitted, mut rejected) =
            self.library.checker().admit_after(bases, vec![finding.clone()]);
        // A value that was filled in wrongly need not cost a sentence that is right.
        if admitted.is_empty() && !finding.facts.is_empty() {
            finding.facts.clear();
            (admitted, rejected) = self.library.checker().admit(vec![finding]);
        }
        self.rejected.extend(rejected);
        self.findings.push(admitted.pop()?);
        Some(self.next_id())
    }

    /// Admits findings that a model labelled, and checks the analysis that cites those labels. Gives
    /// how many of its statements fell.
    pub fn adopt(&mut self, findings: Vec<Finding>, analysis: &mut impl Argued) -> usize {
        let mut ids = BTreeMap::<ClaimId, ClaimId>::new();
        for mut finding in findings {
            finding
                .claim
                .based_on
                .iter_mut()
                .for_each(|id| *id = ids.get(id).unwrap_or(id).clone());
            let label = finding.claim.id.clone();
            ids.extend(self.admit(finding).map(|id| (label, id)));
        }
        analysis.retain_statements(&mut |statement| {
            statement.claims.iter_mut().for_each(|id| *id = ids.get(id).unwrap_or(id).clone());
            true
        });
        let fallen = self.retain_supported(analysis);
        self.rejected.extend_from_slice(&fallen);
        fallen.len()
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
