//! One analyst's findings, under the rules of its area, and what they show to be known.

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use briefwire_agent::passages::is_snippet;
use briefwire_agent::{Findings, Judge};
use briefwire_domain::{
    Area, Block, BlockKind, Claim, ClaimId, Field, Finding, Sector, Source, SourceType, Topic,
};
use briefwire_evidence::{Entry, Library, speaks_for_target};
use briefwire_protocol::RevisionInstruction;
use briefwire_runtime::{Model, TaskError};

use crate::analysts::rules;

/// A search service cuts its snippets out of their context.
const SNIPPET_CONFIDENCE: f64 = 0.5;

#[derive(Clone)]
pub struct AreaFindings {
    pub checked: Findings,
    pub area: Area,
    /// The claims that a model made in this attempt.
    pub by_model: BTreeSet<ClaimId>,
    /// The budget did not cover even the model's first round.
    pub budget_reached: bool,
    /// Neither a model nor the gate has seen its claims, so nothing refers to their ids.
    pub by_rule_alone: bool,
}

impl Deref for AreaFindings {
    type Target = Findings;

    fn deref(&self) -> &Findings {
        &self.checked
    }
}

impl DerefMut for AreaFindings {
    fn deref_mut(&mut self) -> &mut Findings {
        &mut self.checked
    }
}

impl AreaFindings {
    pub fn by_rule(library: Arc<Library>, area: Area) -> Self {
        let findings = briefwire_extract::findings(&library, area);
        Self::found_by_rule(library, area, findings)
    }

    pub fn found_by_rule(library: Arc<Library>, area: Area, findings: Vec<Finding>) -> Self {
        Self { by_rule_alone: true, ..Self::starting_with(library, area, findings, &[]) }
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
        let mut checked = Findings::new(library, area.claim_letter(), area.section());
        checked.last_number = findings.iter().map(|it| number(&it.claim.id)).max().unwrap_or(0);
        findings.retain(|finding| !withdrawn.contains(&&finding.claim.id));
        let (by_model, budget_reached, by_rule_alone) = Default::default();
        let mut record = Self { checked, area, by_model, budget_reached, by_rule_alone };
        record.add(findings);
        record
    }

    /// Moves to a library with further sources, and adds what the rules find in those.
    pub fn widen(&mut self, library: Arc<Library>) {
        // The rules choose better among all sources at once.
        if self.by_rule_alone {
            *self =
                Self { budget_reached: self.budget_reached, ..Self::by_rule(library, self.area) };
            return;
        }
        let narrow = std::mem::replace(&mut self.library, library);
        let mut found = briefwire_extract::findings(&self.library, self.area);
        found.retain(|Finding { claim, .. }| {
            claim.evidence.iter().any(|quote| narrow.entry(&quote.source).is_none())
                && self.findings.iter().all(|known| known.claim.text != claim.text)
        });
        for finding in &mut found {
            finding.claim.id = self.next_id();
            finding.facts.iter_mut().for_each(|fact| fact.claim = finding.claim.id.clone());
        }
        self.add(found);
    }

    pub fn add(&mut self, mut proposed: Vec<Finding>) {
        proposed.retain(|it| {
            rules::check(it, self.area, &self.library).map_err(|it| self.rejected.push(it)).is_ok()
        });
        self.check_in(proposed);
        let Findings { findings, library, .. } = &mut self.checked;
        for Finding { claim, .. } in findings {
            let mut quoted = claim.evidence.iter().filter_map(|it| library.entry(&it.source));
            if !claim.evidence.is_empty() && quoted.all(|entry| is_snippet(&entry.source)) {
                claim.confidence = claim.confidence.min(SNIPPET_CONFIDENCE);
            }
        }
    }

    /// Has the judge read what has no verdict yet, and gives back the findings that it removes.
    pub async fn judge(&mut self, judge: &mut Judge<'_, Model>) -> Result<Vec<Finding>, TaskError> {
        let removed = self.checked.judge(judge, |claim| self.by_model.contains(&claim.id)).await?;
        self.by_model.retain(|id| removed.iter().all(|it| it.claim.id != *id));
        self.by_rule_alone = false;
        Ok(removed)
    }

    /// Exact values first, then what a model chose, then sentences that a rule picked.
    pub fn rank(&mut self) {
        self.checked.findings.sort_by_key(|finding| {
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

    pub fn states(&self, field: Field) -> bool {
        self.findings.iter().flat_map(|finding| &finding.facts).any(|fact| fact.field == field)
    }

    /// Whether it has read a whole source of this type. A snippet is not one.
    pub fn has_source(&self, wanted: SourceType) -> bool {
        let mut sources = self.library.entries().iter().map(|entry| &entry.source);
        sources.any(|source| source.source_type == wanted && !is_snippet(source))
    }

    /// Whether it has a ticker, the statements of a bank, utility or the like, or a filing, earnings
    /// call or release of results of its own.
    pub fn reports_publicly(&self) -> bool {
        let target = self.library.target();
        let known = target.identity.as_ref();
        let is_table = |block: &Block| matches!(block.kind, BlockKind::Table(_));
        let is_report = |Entry { source, document }: &Entry| {
            let is_of_the_kind = match source.source_type {
                SourceType::Filing | SourceType::Transcript => true,
                SourceType::PressRelease => document.blocks.iter().any(is_table),
                _ => false,
            };
            is_of_the_kind && speaks_for_target(target, source, &document.text)
        };
        target.ticker.is_some()
            || known.is_some_and(|known| known.ticker.is_some())
            || target.sector != Sector::General
            || self.library.entries().iter().any(is_report)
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
