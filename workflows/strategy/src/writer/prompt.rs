//! Asking for structured judgement on checked claims, and checking what comes back.

use briefwire_agent::prompt::{failure_line, tagged};
use briefwire_domain::{
    Argued, Claim, ClaimId, RejectedClaim, Resolution, Topic, in_turns, outline, word,
};
use briefwire_runtime::{Checked, Task, TaskError};
use briefwire_text::prose::estimate_tokens;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::Papers;
use super::papers::is_overruled;
use crate::types::Lens;

const RULES: &str = include_str!("../../prompts/writer/rules.md");
const MEND: &str = "Your last reply lost the statements under <failed>. Give the whole reply again, with each of \
    them mended or left out.";

/// Lines of data under a tag, with the most of the prompt that they may take, in percent.
pub type Block = (&'static str, Vec<String>, usize);

pub struct Prompt<'a> {
    pub papers: &'a Papers,
    pub instructions: &'static str,
    pub blocks: Vec<Block>,
    /// The claims to list first, by statement.
    pub first: Vec<Vec<ClaimId>>,
    pub request: String,
}

pub fn analyses(papers: &Papers, percent: usize) -> Block {
    ("analyses", outline(&papers.lenses), percent)
}

impl Prompt<'_> {
    /// A reply of which a statement fails is asked for once more, and the fuller of the two stands.
    pub async fn ask<T>(&self, task: &Task) -> Result<(T, Vec<RejectedClaim>), TaskError>
    where
        T: Argued + Clone + JsonSchema + DeserializeOwned,
    {
        let (model, system) = (task.required_model()?, format!("{}\n{RULES}", self.instructions));
        let budget = model.input_budget().saturating_sub(estimate_tokens(&system));
        let check = |mut reply: T| {
            let rejected = self.papers.checker().sift(&mut reply, &self.papers.claims);
            Checked { worth: reply.citations().len(), reply, rejected }
        };
        let checked = model.ask_and_mend(&system, |failures| self.write(failures, budget), check);
        checked.await.map(|it| (it.reply, it.rejected))
    }

    fn write(&self, failures: &[RejectedClaim], budget: usize) -> String {
        let Papers { case, target, .. } = self.papers;
        let horizon = case.horizon.as_ref().map(|horizon| format!("The horizon: {horizon}\n"));
        let mut text = format!(
            "The company: {}\nWho asks: {}\nTheir question: {}\n{}",
            target.name,
            word(&case.role),
            case.question,
            horizon.unwrap_or_default()
        );
        let failed = failures.iter().map(failure_line).collect();
        for (tag, lines, percent) in self.blocks.iter().chain([&("failed", failed, 12)]) {
            text += &tagged(tag, lines.iter().cloned(), budget * percent / 100);
        }
        let request = format!("{}\n{}", self.request, if failures.is_empty() { "" } else { MEND });
        let room = budget.saturating_sub(estimate_tokens(&text) + estimate_tokens(&request));
        text += &tagged("claims", self.claims().into_iter().map(|claim| self.line(claim)), room);
        format!("{text}\n{}", request.trim_end())
    }

    /// Those asked for first, and the latest figures; then those of each analysis in turn.
    fn claims(&self) -> Vec<&Claim> {
        let Papers { lenses, ledger, .. } = self.papers;
        let facts = ledger.findings.iter().flat_map(|finding| &finding.facts);
        let latest = facts.filter(|fact| {
            fact.current && fact.qualifier.is_none() && fact.value.number().is_some()
        });
        let latest: Vec<_> = latest.map(|fact| fact.claim.clone()).take(8).collect();
        let analysed = in_turns(Lens::ALL.iter().map(|lens| lenses.citations_of(*lens))).concat();
        let mut claims = self.papers.cited(&[self.first.concat(), latest, analysed].concat());
        claims.retain(|claim| {
            claim.topic != Topic::Request && !is_overruled(&claim.id, &ledger.conflicts)
        });
        claims
    }

    fn line(&self, claim: &Claim) -> String {
        let Papers { sources, ledger, .. } = self.papers;
        let source =
            sources.iter().find(|source| claim.evidence.iter().any(|it| it.source == source.id));
        let kind = source.map(|source| source.source_type.label().to_owned());
        let date =
            source.and_then(|source| source.published).map(|date| date.format("%Y-%m").to_string());
        let mut open = ledger.conflicts.iter().filter(|it| it.resolution == Resolution::Contested);
        let standing = open.any(|it| it.claims.contains(&claim.id)).then(|| "CONTESTED".to_owned());
        format!(
            "{} [{}]: {}",
            claim.id,
            Vec::from_iter([kind, date, standing].into_iter().flatten()).join(", "),
            claim.text
        )
    }
}
