//! The agent that reads: it quotes findings from passages, calculates from them, and builds an
//! analysis on both. Start with [`run`].

mod inputs;

use briefwire_domain::{Argued, Calculation, Claim, ClaimId, Finding, RejectedClaim, Topic};
use briefwire_evidence::{CitedText, Passage};
use briefwire_runtime::{Model, Task, TaskError, blocking};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use self::inputs::Inputs;
use crate::quotes::{self, Quote, Value};
use crate::tools::Tools;
use crate::{Checked, Findings, Judge, ModelAgent, Reader};

pub trait Analysis: Argued + JsonSchema + DeserializeOwned + Clone + Send + Sync + 'static {}
impl<T: Argued + JsonSchema + DeserializeOwned + Clone + Send + Sync + 'static> Analysis for T {}

/// What a model replies. Its findings come first, so that its analysis can cite them.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "{T}Reply")]
struct Reply<T> {
    #[serde(default)]
    findings: Vec<Proposal>,
    #[serde(default)]
    calculations: Vec<Worked>,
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

#[derive(Deserialize, JsonSchema)]
struct Worked {
    /// It goes on from the findings' ids.
    id: ClaimId,
    /// The findings, known claims and earlier calculations that have its numbers.
    based_on: Vec<ClaimId>,
    calculation: Calculation,
    /// One sentence that gives the result.
    text: String,
}

pub struct Answer<T> {
    pub analysis: T,
    /// What the model was shown for it.
    pub passages: Vec<Passage>,

    /// How many of its statements failed their check.
    pub fallen: usize,
}

/// Adds those of the model's findings that pass code and the judge to `checked`, and gives what stands of its analysis.
pub async fn run<T: Analysis>(
    task: &Task,
    instructions: &str,
    inputs: &Inputs,
    checked: &mut Findings,
) -> Result<Answer<T>, TaskError> {
    let model = task.required_model()?;
    let judge = Judge::new(&model, checked.library.checker().background(&checked.claims()));
    let mut reader = Reader::new(task, checked.library.clone(), inputs.reading_tokens);
    reader.known.extend(checked.known.iter().filter(|it| it.topic != Topic::Request).cloned());
    let mut analyst =
        Analyst { task, judge, instructions, inputs, checked, reader, quoted: Vec::new() };
    let best = crate::run::<Reply<T>, _>(&model, &mut analyst).await?.output;
    analyst.checked.verdicts.extend(analyst.judge.verdicts());
    analyst.checked.read.absorb(analyst.reader.places_read());
    Ok(best)
}

struct Analyst<'a> {
    task: &'a Task,
    judge: Judge<'a, Model>,
    instructions: &'a str,
    inputs: &'a Inputs,
    checked: &'a mut Findings,
    reader: Reader<'a>,
    /// The passages that the last reply quoted.
    quoted: Vec<Passage>,
}

impl Analyst<'_> {
    async fn write(&mut self, failures: &[RejectedClaim], budget: usize) -> String {
        let repair = (failures, std::mem::take(&mut self.quoted));
        let prompt = self.inputs.write(self.checked, &mut self.reader, repair, budget);
        self.task
            .progress(format!("asking the model about {} passages", self.reader.shown.len()))
            .await;
        prompt
    }
}

impl<T: Analysis> ModelAgent<Reply<T>> for Analyst<'_> {
    type Output = Answer<T>;

    fn instructions(&self) -> &str {
        self.instructions
    }

    fn tools(&mut self) -> Option<&mut dyn Tools> {
        Some(&mut self.reader)
    }

    async fn prompt(&mut self, budget: usize) -> Result<String, TaskError> {
        Ok(self.write(&[], budget).await)
    }

    async fn check(&mut self, reply: Reply<T>) -> Result<Checked<Answer<T>>, TaskError> {
        let (mut checked, passages) = (self.checked.clone(), self.reader.start_over());
        let quotes = reply.findings.iter().flat_map(|it| &it.evidence);
        self.quoted =
            quotes.filter_map(|it| Some(passages[quotes::cited(it, &passages)?].clone())).collect();
        let earlier = checked.rejected.len();
        let (mut answer, mut checked) = blocking(move || {
            let (analysis, fallen) = check(reply, &passages, &mut checked);
            (Answer { analysis, passages, fallen }, checked)
        })
        .await?;
        let (judge, library, analysis) =
            (&mut self.judge, checked.library.clone(), &mut answer.analysis);
        judge.queue_statements(analysis, &library.checker(), &checked.claims());
        judge.queue(checked.not_found.iter().map(|it| CitedText::label(it)));
        if !checked.judge(judge, |claim| claim.topic != Topic::Request).await?.is_empty() {
            answer.fallen += checked.adopt(Vec::new(), analysis);
        }
        let refused =
            judge.retain_statements(analysis, &library.checker(), &checked.claims()).await?;
        answer.fallen += refused.len();
        checked.rejected.extend(refused);
        judge.retain_labels(&mut checked.not_found).await?;
        // A lost finding is worth no second call unless a statement fell too.
        let rejected =
            if answer.fallen == 0 { Vec::new() } else { checked.rejected[earlier..].to_vec() };
        // Only now, so that a judge who fails leaves nothing unjudged behind.
        *self.checked = checked;
        Ok(Checked { worth: answer.analysis.citations().len(), output: answer, rejected })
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
    let Reply { findings: proposals, calculations, mut analysis, not_found } = reply;
    let mut findings = Vec::new();
    for Proposal { id, evidence, text, facts } in proposals {
        match evidence.iter().map(|it| quotes::evidence(it, passages, &checked.library)).collect() {
            Ok(quotes) => findings.push(Finding {
                facts: facts.into_iter().filter_map(|value| quotes::fact(value, &id)).collect(),
                claim: Claim::fact(id, Topic::Strategy, text.trim(), quotes),
                detail: None,
            }),
            Err((reason, detail)) => checked.rejected.push(RejectedClaim { text, reason, detail }),
        }
    }
    findings.extend(calculations.into_iter().map(|Worked { id, based_on, calculation, text }| {
        let claim = Claim::calculated(id, Topic::Strategy, text.trim(), based_on, calculation);
        Finding { claim, facts: Vec::new(), detail: None }
    }));
    checked.not_found = quotes::short_phrases(not_found);
    let fallen = checked.adopt(findings, &mut analysis);
    (analysis, fallen)
}
