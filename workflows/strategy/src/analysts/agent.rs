//! The agent that every analyst runs: it quotes findings from passages, and builds an analysis on them.

use briefwire_agent::quotes::{self, Quote, Value};
use briefwire_agent::{Checked, Findings, Judge, ModelAgent};
use briefwire_domain::{Argued, Claim, ClaimId, Finding, RejectedClaim, Topic};
use briefwire_evidence::{CitedText, Passage};
use briefwire_runtime::{Model, Task, TaskError, blocking};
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

/// Adds those of the model's findings that pass code and the judge to `checked`, and gives what stands of its analysis.
pub async fn run<T: Analysis>(
    task: &Task,
    instructions: &str,
    inputs: &Inputs,
    checked: &mut Findings,
) -> Result<Answer<T>, TaskError> {
    let (model, instructions) = (task.required_model()?, format!("{COMMON}\n{instructions}"));
    let judge = Judge::new(&model, checked.library.checker().background(&checked.claims()));
    let mut analyst = Analyst { task, judge, instructions, inputs, checked, passages: Vec::new() };
    let best = briefwire_agent::run::<Reply<T>, _>(&model, &mut analyst).await?.output;
    analyst.checked.verdicts.extend(analyst.judge.verdicts());
    Ok(best)
}

struct Analyst<'a> {
    task: &'a Task,
    judge: Judge<'a, Model>,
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
        let earlier = checked.rejected.len();
        let (mut answer, mut fallen, mut checked) = blocking(move || {
            let (analysis, fallen) = check(reply, &passages, &mut checked);
            (Answer { analysis, passages }, fallen, checked)
        })
        .await?;
        let (judge, library, analysis) =
            (&mut self.judge, checked.library.clone(), &mut answer.analysis);
        judge.queue_statements(analysis, &library.checker(), &checked.claims());
        judge.queue(checked.not_found.iter().map(|it| CitedText::label(it)));
        if !checked.judge(judge, |claim| claim.topic != Topic::Request).await?.is_empty() {
            fallen += checked.adopt(Vec::new(), analysis);
        }
        let refused =
            judge.retain_statements(analysis, &library.checker(), &checked.claims()).await?;
        fallen += refused.len();
        checked.rejected.extend(refused);
        judge.retain_labels(&mut checked.not_found).await?;
        // A lost finding is worth no second call unless a statement fell too.
        let rejected = if fallen == 0 { Vec::new() } else { checked.rejected[earlier..].to_vec() };
        // Only now, so that a judge who fails leaves nothing unjudged behind.
        *self.checked = checked;
        Ok(Checked { worth: analysis.citations().len(), output: answer, rejected })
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

/// Code's check. It gives what is left of the analysis, and how many of its statements fell.
fn check<T: Analysis>(reply: Reply<T>, passages: &[Passage], checked: &mut Findings) -> (T, usize) {
    let Reply { findings: proposals, mut analysis, not_found } = reply;
    let mut quoted = Vec::new();
    for Proposal { id, evidence, text, facts } in proposals {
        match evidence.iter().map(|it| quotes::evidence(it, passages, &checked.library)).collect() {
            Ok(quotes) => quoted.push(Finding {
                facts: facts.into_iter().filter_map(|value| quotes::fact(value, &id)).collect(),
                claim: Claim::fact(id, Topic::Strategy, text.trim(), quotes),
                detail: None,
            }),
            Err((reason, detail)) => checked.rejected.push(RejectedClaim { text, reason, detail }),
        }
    }
    checked.not_found = quotes::short_phrases(not_found);
    let fallen = checked.adopt(quoted, &mut analysis);
    (analysis, fallen)
}
