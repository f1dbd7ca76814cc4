//! The agent that every analyst runs: it quotes findings from passages, and builds an analysis on them.

use briefwire_agent::quotes::{self, Quote, Value};
use briefwire_agent::{Checked, Findings, ModelAgent};
use briefwire_domain::{Argued, Claim, ClaimId, Finding, RejectedClaim, Topic};
use briefwire_evidence::Passage;
use briefwire_runtime::{Task, TaskError, blocking};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::inputs::Inputs;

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

pub struct Answer<T> {
    pub analysis: T,
    /// What the model was shown.
    pub passages: Vec<Passage>,
}

/// Adds the model's findings to `checked`, has them read again, and gives what stands of its analysis.
pub async fn run<T: Analysis>(
    task: &Task,
    instructions: &str,
    inputs: &Inputs,
    checked: &mut Findings,
) -> Result<Answer<T>, TaskError> {
    let (model, instructions) = (task.required_model()?, format!("{COMMON}\n{instructions}"));
    let earlier = Vec::from_iter(checked.findings.iter().map(|it| it.claim.id.clone()));
    let mut analyst = Analyst { task, instructions, inputs, checked, passages: Vec::new() };
    let mut best = briefwire_agent::run::<Reply<T>, _>(&model, &mut analyst).await?.output;
    checked.read_again(task, &model, |claim| !earlier.contains(&claim.id)).await?;
    checked.adopt(Vec::new(), &mut best.analysis);
    Ok(best)
}

struct Analyst<'a> {
    task: &'a Task,
    instructions: String,
    inputs: &'a Inputs,
    checked: &'a mut Findings,
    /// Those of the last prompt.
    passages: Vec<Passage>,
}

impl Analyst<'_> {
    async fn write(&mut self, failures: &[RejectedClaim], budget: usize) -> String {
        let (prompt, passages) = self.inputs.write(self.checked, failures, budget);
        self.task.progress(format!("asking the model about {} passages", passages.len())).await;
        self.passages = passages;
        prompt
    }
}

impl<T: Analysis> ModelAgent<Reply<T>> for Analyst<'_> {
    type Output = Answer<T>;

    fn instructions(&self) -> &str {
        &self.instructions
    }

    async fn prompt(&mut self, budget: usize) -> Result<String, TaskError> {
        Ok(self.write(&[], budget).await)
    }

    async fn check(&mut self, reply: Reply<T>) -> Result<Checked<Answer<T>>, TaskError> {
        let (mut checked, passages) = (self.checked.clone(), std::mem::take(&mut self.passages));
        let result;
        (result, *self.checked) =
            blocking(move || (check(reply, passages, &mut checked), checked)).await?;
        Ok(result)
    }

    async fn repair_prompt(
        &mut self,
        budget: usize,
        first: &Checked<Answer<T>>,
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
    checked: &mut Findings,
) -> Checked<Answer<T>> {
    let Reply { findings: proposals, mut analysis, not_found } = reply;
    let (mut quoted, already_rejected) = (Vec::new(), checked.rejected.len());
    for Proposal { id, evidence, text, facts } in proposals {
        match evidence.iter().map(|it| quotes::evidence(it, &passages, &checked.library)).collect()
        {
            Ok(quotes) => quoted.push(Finding {
                facts: facts.into_iter().filter_map(|value| quotes::fact(value, &id)).collect(),
                claim: Claim::fact(id, Topic::Strategy, text.trim(), quotes),
                detail: None,
            }),
            Err((reason, detail)) => checked.rejected.push(RejectedClaim { text, reason, detail }),
        }
    }
    checked.not_found = quotes::harmless(not_found, &checked.library.target().name);
    // A lost finding is worth no second call unless a statement fell too.
    let rejected = match checked.adopt(quoted, &mut analysis) {
        0 => Vec::new(),
        _ => checked.rejected[already_rejected..].to_vec(),
    };
    Checked { worth: analysis.citations().len(), output: Answer { analysis, passages }, rejected }
}
