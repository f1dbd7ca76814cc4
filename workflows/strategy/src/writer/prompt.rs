//! Asking for structured judgement on checked claims, and checking what comes back.

use briefwire_agent::prompt::{claim_line, is_contested, origin};
use briefwire_agent::{Judged, Prompt, SimpleAgent};
use briefwire_domain::{Argued, Claim, ClaimId, Topic, in_turns};
use briefwire_runtime::{Task, TaskError};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::work::CheckedWork;
use crate::types::Lens;

const RULES: &str = include_str!("../../prompts/writer/rules.md");

/// Data under a tag, with the most of the prompt that it may take, in percent.
pub type Block<'a> = (&'static str, &'a Value, usize);

/// `first` has the claims to list first.
pub async fn ask<T: Argued + Clone + JsonSchema + DeserializeOwned + Send + Sync>(
    task: &Task,
    work: &CheckedWork,
    (instructions, request): (&str, &str),
    blocks: &[Block<'_>],
    first: &[ClaimId],
) -> Result<Judged<T>, TaskError> {
    let data = &|prompt: &mut Prompt| {
        prompt.line(&work.case.heading(&work.target));
        for (tag, data, percent) in blocks {
            prompt.nested(tag, prompt.share(*percent), data);
        }
        prompt.fill("claims", claims(work, first));
    };
    let (checker, claims) = (&work.checker(), &work.claims);
    let check = &|output: &mut T| checker.retain_supported(output, claims);
    let worth = &|output: &T| output.citations().len();
    let instructions = &format!("{instructions}\n{RULES}");
    SimpleAgent { instructions, request, data, checker, claims, check, worth }
        .run(&task.required_model()?)
        .await
}

/// Those asked for first, and the latest figures; then those of each analysis in turn.
fn claims(work: &CheckedWork, first: &[ClaimId]) -> Vec<String> {
    let CheckedWork { lenses, ledger, sources, .. } = work;
    let facts = ledger.findings.iter().flat_map(|finding| &finding.facts);
    let latest =
        facts.filter(|it| it.current && it.qualifier.is_none() && it.value.number().is_some());
    let latest: Vec<_> = latest.map(|fact| fact.claim.clone()).take(8).collect();
    let analysed = in_turns(Lens::ALL.iter().map(|lens| lenses.citations_of(*lens))).concat();
    let mut claims = work.cited(&[first, &latest, &analysed].concat());
    let is_overruled = |claim: &Claim| ledger.conflicts.iter().any(|it| it.overrules(&claim.id));
    claims.retain(|it| it.topic != Topic::Request && !is_overruled(it));
    let line = |claim: &Claim| {
        let source = sources.iter().find(|it| claim.evidence.iter().any(|e| e.source == it.id));
        claim_line(claim, &origin(source), is_contested(claim, &ledger.conflicts))
    };
    claims.into_iter().map(line).collect()
}
