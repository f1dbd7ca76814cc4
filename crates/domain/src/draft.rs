use std::collections::BTreeMap;

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    AgentConfidence, Claim, ClaimId, Conflict, Detail, Fact, Finding, Gap, JudgeVerdict, Section,
    SectionId, Sentence, Source, SourceId, Target, Topic, VerdictIndex,
};

/// The writer's result: a brief before the gate has scored it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Draft {
    pub target: Target,
    /// The name of the reader's company.
    pub prepared_for: Option<String>,
    /// The date of the newest dated source that is cited.
    pub evidence_to: Option<NaiveDate>,
    pub sections: Vec<Section>,
    pub claims: Vec<Claim>,
    pub facts: Vec<Fact>,
    /// The plan, round, officer or review theme behind a claim. Checking it again needs them.
    #[serde(default)]
    pub details: BTreeMap<ClaimId, Detail>,
    pub conflicts: Vec<Conflict>,
    pub gaps: Vec<Gap>,
    /// Numbered in the order that the text first cites them; the others follow.
    pub sources: Vec<Source>,
    pub agents: Vec<AgentConfidence>,
    /// The judge's, on its sentences. Each claim has its own.
    #[serde(default)]
    pub verdicts: Vec<JudgeVerdict>,
    /// Whether code wrote its first page, which then rates no threat and gives no advice.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub evidence_only: bool,
    /// A landscape's table.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comparison: Vec<crate::comparison::Row>,
}

impl Draft {
    /// The `evidence_to` of what is cited. Registry data has no date of its own, but its figures do.
    pub fn date_of<'a>(
        sources: impl IntoIterator<Item = &'a Source>,
        claims: &[&Claim],
    ) -> Option<NaiveDate> {
        let published =
            sources.into_iter().filter(|it| !it.our_company).filter_map(|it| it.published);
        let results = claims.iter().filter(|it| it.topic == Topic::Revenue);
        published.chain(results.filter_map(|it| it.as_of)).max()
    }

    /// Keeps those of `verdicts` that bear on one of its statements, or on one of the `further`
    /// statements of its workflow.
    pub fn keep_verdicts(&mut self, verdicts: &[JudgeVerdict], further: Vec<Sentence>) {
        let index = VerdictIndex::new(verdicts, &self.claims);
        let cells =
            self.comparison.iter().flat_map(|row| row.cells.values()).map(|it| &it.sentence);
        let sentences = self.sections.iter().flat_map(Section::sentences).chain(cells);
        let claims = Vec::from_iter(self.claims.iter().map(Claim::sentence));
        let is_a_claims = |verdict: &&JudgeVerdict| {
            self.claims.iter().any(|it| it.verdict.as_deref() == Some(*verdict))
        };
        let mut kept = Vec::new();
        for sentence in sentences.chain(&claims).chain(&further).filter(|it| it.is_statement()) {
            let found = index.on(sentence).first().copied();
            if let Some(verdict) = found.filter(|it| !is_a_claims(it) && !kept.contains(*it)) {
                kept.push(verdict.clone());
            }
        }
        self.verdicts = kept;
    }

    pub fn section(&self, id: SectionId) -> Option<&Section> {
        self.sections.iter().find(|section| section.id == id)
    }

    pub fn claim(&self, id: &ClaimId) -> Option<&Claim> {
        self.claims.iter().find(|claim| &claim.id == id)
    }

    /// A claim with its facts and detail, as the check takes it.
    pub fn finding(&self, claim: &Claim) -> Finding {
        Finding {
            claim: claim.clone(),
            facts: self.facts.iter().filter(|fact| fact.claim == claim.id).cloned().collect(),
            detail: self.details.get(&claim.id).cloned(),
        }
    }

    pub fn source(&self, id: &SourceId) -> Option<&Source> {
        self.sources.iter().find(|source| &source.id == id)
    }
}

impl AsRef<Draft> for Draft {
    fn as_ref(&self) -> &Draft {
        self
    }
}
