//! The agent that every analyst runs: it quotes findings from passages, and builds an analysis on them.

use briefwire_agent::quotes::{self, Quote, Value};
use briefwire_agent::{Checked, Findings, ModelAgent};
use briefwire_domain::{Argued, Claim, ClaimId, Finding, RejectedClaim, Topic};
use briefwire_evidence::Passage;
use briefwire_runtime::{Task, TaskError, blocking};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::sheet::Sheet;

pub const COMMON: &str = include_str!("../../prompts/analysts/common.md");

pub trait Analysis: Argued + JsonSchema + DeserializeOwned + Clone + Send + Sync + 'static {}
impl<T: Argued + JsonSchema + DeserializeOwned + Clone + Send + Sync + 'static> Analysis for T {}

/// What a model replies. Its findings come first, so that its analysis can cite them.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "{T}Reply")]
struct Reply<T> {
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

pub struct Inquest<T> {
    pub analysis: T,
    /// What the model was shown.
    pub passages: Vec<Passage>,
}

/// Adds the model's findings to `docket`, has them read again, and gives what stands of its analysis.
pub async fn hold<T: Analysis>(
    task: &Task,
    instructions: &str,
    sheet: &Sheet,
    docket: &mut Findings,
) -> Result<Inquest<T>, TaskError> {
    let (model, instructions) = (task.required_model()?, format!("{COMMON}\n{instructions}"));
    let earlier = Vec::from_iter(docket.findings.iter().map(|it| it.claim.id.clone()));
    let mut analyst = Analyst { task, instructions, sheet, docket, passages: Vec::new() };
    let mut best = briefwire_agent::run::<Reply<T>, _>(&model, &mut analyst).await?.output;
    docket.read_again(task, &model, |claim| !earlier.contains(&claim.id)).await?;
    docket.adopt(Vec::new(), &mut best.analysis);
    Ok(best)
}

struct Analyst<'a> {
    task: &'a Task,
    instructions: String,
    sheet: &'a Sheet,
    docket: &'a mut Findings,
    /// Those of the last prompt.
    passages: Vec<Passage>,
}

impl Analyst<'_> {
    async fn write(&mut self, failures: &[RejectedClaim], budget: usize) -> String {
        let (prompt, passages) = self.sheet.write(self.docket, failures, budget);
        self.task.progress(format!("asking the model about {} passages", passages.len())).await;
        self.passages = passages;
        prompt
    }
}

impl<T: Analysis> ModelAgent<Reply<T>> for Analyst<'_> {
    type Output = Inquest<T>;

    fn instructions(&self) -> &str {
        &self.instructions
    }

    async fn prompt(&mut self, budget: usize) -> Result<String, TaskError> {
        Ok(self.write(&[], budget).await)
    }

    async fn check(&mut self, reply: Reply<T>) -> Result<Checked<Inquest<T>>, TaskError> {
        let (mut docket, passages) = (self.docket.clone(), std::mem::take(&mut self.passages));
        let checked;
        (checked, *self.docket) =
            blocking(move || (check(reply, passages, &mut docket), docket)).await?;
        Ok(checked)
    }

    async fn repair_prompt(
        &mut self,
        budget: usize,
        first: &Checked<Inquest<T>>,
    ) -> Result<Option<String>, TaskError> {
        Ok(if first.rejected.is_empty() {
            None
        } else {
            Some(self.write(&first.rejected, budget).await)
        })
    }
}

fn check<T: Analysis>(
    reply: Reply<T>,
    passages: Vec<Passage>,
    docket: &mut Findings,
) -> Checked<Inquest<T>> {
    let Reply { findings: proposals, mut analysis, not_found } = reply;
    let (mut quoted, already_rejected) = (Vec::new(), docket.rejected.len());
    for Proposal { id, evidence, text, facts } in proposals {
        match evidence.iter().map(|it| quotes::evidence(it, &passages, &docket.library)).collect() {
            Ok(quotes) => quoted.push(Finding {
                facts: facts.into_iter().filter_map(|value| quotes::fact(value, &id)).collect(),
                claim: Claim::fact(id, Topic::Strategy, text.trim(), quotes),
                detail: None,
            }),
            Err((reason, detail)) => docket.rejected.push(RejectedClaim { text, reason, detail }),
        }
    }
    docket.not_found = quotes::harmless(not_found, &docket.library.target().name);
    // A lost finding is worth no second call unless a statement fell too.
    let rejected = match docket.adopt(quoted, &mut analysis) {
        0 => Vec::new(),
        _ => docket.rejected[already_rejected..].to_vec(),
    };
    Checked { worth: analysis.citations().len(), output: Inquest { analysis, passages }, rejected }
}
