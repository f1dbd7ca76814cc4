//! The checked claims of the brief or strategy analysis that a decision is grounded in.

use std::collections::BTreeSet;

use briefwire_agent::prompt::{cited_line, claim_line, fit, is_contested, origin};
use briefwire_domain::markdown::support;
use briefwire_domain::{Claim, ClaimId, Conflict, Finding, Part, SectionId, Target, Topic};
use briefwire_protocol::{Report, StoredSource};
use briefwire_runtime::{Task, TaskError};
use briefwire_text::prose::stems;

use crate::types::Case;

/// More would bury what the person said.
const MAX_TOKENS: usize = 6_000;

/// Empty for a decision that has none.
#[derive(Default)]
pub struct Research {
    pub target: Option<Target>,
    pub findings: Vec<Finding>,
    conflicts: Vec<Conflict>,
    pub sources: Vec<(StoredSource, String)>,
    /// The sentences of its executive summary, each with its claims.
    pub summary: Vec<String>,
    /// A line for each claim that stands, the most relevant first.
    lines: Vec<String>,
}

impl Research {
    pub async fn load(task: &Task, case: &Case) -> Result<Self, TaskError> {
        let Some(grounding) = &case.material.grounding else { return Ok(Self::default()) };
        let Report { draft, .. } = task.load(&grounding.paper).await?;
        let mut sources = Vec::new();
        for stored in task.load::<Vec<StoredSource>>(&grounding.sources).await? {
            let text = String::from_utf8_lossy(&task.load_bytes(&stored.text).await?).into_owned();
            sources.push((stored, text));
        }
        let parts = draft.section(SectionId::ExecutiveSummary).into_iter().flat_map(|it| &it.parts);
        // A cell says nothing without its row.
        let sentences =
            parts.filter(|it| !matches!(it, Part::Table { .. })).flat_map(Part::sentences);
        let sentences = Vec::from_iter(sentences.filter(|sentence| !sentence.claims.is_empty()));
        let answers = case.exchanges.iter().filter_map(|it| it.response.text());
        let mut wanted =
            BTreeSet::from_iter(answers.chain([case.question.as_str()]).flat_map(stems));
        let name = stems(&draft.target.name);
        wanted.retain(|stem| !name.contains(stem));
        let relevance = |claim: &&Claim| {
            let is_summarised = sentences.iter().any(|it| it.claims.contains(&claim.id));
            let shared = BTreeSet::from_iter(stems(&claim.text)).intersection(&wanted).count();
            std::cmp::Reverse(shared + usize::from(is_summarised) * 2)
        };
        let mut usable =
            Vec::from_iter(draft.claims.iter().filter(|it| it.topic != Topic::Request));
        usable.retain(|claim| !draft.conflicts.iter().any(|it| it.overrules(&claim.id)));
        usable.sort_by_cached_key(relevance);
        let line = |claim: &Claim| {
            let source = claim.evidence.first().and_then(|quote| draft.source(&quote.source));
            let ours = source.filter(|it| it.our_company).map_or("", |_| "the asker's own firm, ");
            let origin = format!("{ours}{}", origin(source));
            claim_line(claim, &origin, is_contested(claim, &draft.conflicts))
        };
        // The earlier question keeps its words, and gives up its place to this one's.
        let as_given = |claim: &Claim| match claim.topic {
            Topic::Request => Claim { topic: Topic::Given, ..claim.clone() },
            _ => claim.clone(),
        };
        Ok(Self {
            summary: sentences.iter().map(|it| cited_line(&it.claims, &it.text)).collect(),
            lines: usable.into_iter().map(line).collect(),
            findings: draft.claims.iter().map(|claim| draft.finding(&as_given(claim))).collect(),
            conflicts: draft.conflicts.clone(),
            target: Some(draft.target.clone()),
            sources,
        })
    }

    pub fn lines(&self, budget: usize) -> Vec<String> {
        fit(self.lines.iter().cloned(), budget.min(MAX_TOKENS), |line| line)
    }

    /// The claims among `cited`, every side of a conflict that one of them is in, and their sources.
    pub fn bearing_on(
        &self,
        cited: &[ClaimId],
    ) -> (Vec<Finding>, Vec<Conflict>, Vec<StoredSource>) {
        let mut conflicts = self.conflicts.clone();
        conflicts.retain(|conflict| conflict.claims.iter().any(|id| cited.contains(id)));
        let sides = conflicts.iter().flat_map(|conflict| conflict.claims.clone());
        let claims = Vec::from_iter(self.findings.iter().map(|it| it.claim.clone()));
        let needed = support(&Vec::from_iter(cited.iter().cloned().chain(sides)), &claims);
        let findings =
            self.findings.iter().filter(|it| needed.iter().any(|claim| claim.id == it.claim.id));
        let quotes = || needed.iter().flat_map(|claim| &claim.evidence);
        let sources = self
            .sources
            .iter()
            .map(|(stored, _)| stored)
            .filter(|it| quotes().any(|quote| quote.source == it.source.id));
        (findings.cloned().collect(), conflicts, sources.cloned().collect())
    }
}
