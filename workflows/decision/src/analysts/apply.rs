//! The second pass. A framework gives its analysis, code checks it and does the arithmetic, and only
//! then does the framework conclude.

use briefwire_agent::{Checked, Judge, Judged, ModelAgent, Prompt, SimpleAgent, repair_prompt};
use briefwire_domain::{Argued, Point, RejectedClaim, RejectionReason, argument};
use briefwire_protocol::{Delivery, FailureClass};
use briefwire_runtime::{Figures, Model, Task, TaskError};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::assumptions::{self, Assumption};
use super::citable::CitableClaims;
use crate::types::*;
use crate::{arithmetic, what_if};

const INSTRUCTIONS: &str = include_str!("../../prompts/analysts/apply.md");
const CONCLUDE: &str = include_str!("../../prompts/analysts/conclude.md");
const REQUEST: &str = "Give your analysis.";
/// The fields of an analysis that hold a name, and cite nothing.
const NAMES: [&str; 4] = ["option", "options", "name", "heading"];
const UNCHECKED_CAVEAT: &str =
    "Information is still missing, and its account of that did not pass the check.";

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "{T}Reply")]
struct Reply<T> {
    assumptions: Vec<Assumption>,
    analysis: T,
}

#[derive(Clone, Deserialize, JsonSchema)]
struct Conclusion {
    conclusion: Option<Point>,
    caveat: Option<Point>,
    #[serde(skip)]
    had_caveat: bool,
}
argument!(Conclusion: conclusion, caveat);

struct Analyst<'a> {
    model: &'a Model,
    judge: Judge<'a, Model>,
    citable: &'a CitableClaims,
    framework: &'a Framework,
    slot: usize,
    system: String,
}

/// An analysis with the record that it has added to, or why it is of no use.
type Analysed = Result<(Application, CitableClaims), String>;

pub async fn framework(
    task: &Task,
    case: &Case,
    framework: &Framework,
    slot: usize,
) -> Result<Delivery, TaskError> {
    let (model, citable) = (&task.required_model()?, &CitableClaims::of(task, case).await?);
    let system = super::system(framework, INSTRUCTIONS);
    let mut analyst =
        Analyst { model, judge: citable.judge(model), citable, framework, slot, system };
    let mut earlier_verdicts = Vec::new();
    let Checked { output, mut rejected, .. } = match framework.shape {
        _ if let Some(blob) = case.material.earlier_notes.get(&framework.id) => {
            let notes: Notes = task.load(blob).await?;
            let Some(checked) = analyst.with_figures(&notes, &case.material.figures)? else {
                let note = format!("{}; none of its figures has changed", framework.id);
                return Ok(super::delivered(StepResult::Application { notes: blob.clone() }, note));
            };
            earlier_verdicts = notes.verdicts;
            Ok(checked)
        }
        Shape::ProsCons => analyst.analyse::<ProsCons>().await,
        Shape::Swot => analyst.analyse::<SwotGrid>().await,
        Shape::CostBenefit => analyst.analyse::<CostBenefit>().await,
        Shape::WeightedMatrix => analyst.analyse::<WeightedMatrix>().await,
        Shape::FiveWhys => analyst.analyse::<FiveWhys>().await,
        Shape::FiveWs => analyst.analyse::<FiveWs>().await,
        Shape::TenTenTen => analyst.analyse::<TenTenTen>().await,
        Shape::PreMortem => analyst.analyse::<PreMortem>().await,
        Shape::KepnerTregoe => analyst.analyse::<KepnerTregoe>().await,
        Shape::DecisionTree => analyst.analyse::<DecisionTree>().await,
        Shape::General => analyst.analyse::<General>().await,
    }?;
    let (mut application, citable) =
        output.map_err(|problem| TaskError::new(FailureClass::InvalidOutput, problem))?;
    let concluded = analyst.conclude(&mut application, &citable).await?;
    rejected.extend(concluded.rejected);
    let verdicts = [earlier_verdicts, analyst.judge.verdicts(), concluded.verdicts].concat();
    let note = format!(
        "{}; statements: {}, assumptions: {}, rejected: {}",
        framework.id,
        application.citations().len(),
        application.assumptions.len(),
        rejected.len()
    );
    let notes = task.store(&citable.into_notes(task, application, verdicts).await?).await?;
    Ok(Delivery { rejected, ..super::delivered(StepResult::Application { notes }, note) })
}

impl<T: Into<Analysis> + Send> ModelAgent<Reply<T>> for Analyst<'_> {
    type Output = Analysed;

    fn instructions(&self) -> &str {
        &self.system
    }

    async fn prompt(&mut self, budget: usize) -> Result<String, TaskError> {
        let mut prompt = Prompt::new(budget, REQUEST);
        self.citable.add_to(&mut prompt);
        Ok(prompt.finish())
    }

    async fn check(
        &mut self,
        Reply { mut assumptions, analysis }: Reply<T>,
    ) -> Result<Checked<Analysed>, TaskError> {
        let (analysis, given) = (analysis.into(), self.citable);
        let names =
            Vec::from_iter(names_in(&json!(analysis)).into_iter().map(|it| given.label(it)));
        // One call reads the labels and the statements, unless an assumption falls and changes those.
        let (mut first, citable, _) = self.enter(given.clone(), analysis.clone(), &assumptions);
        self.judge.queue_statements(&mut first, &citable.checker(), &citable.claims());
        self.judge.queue(assumptions.iter().map(|it| given.label(&it.text)));
        self.judge.read(names.clone()).await?;
        let mut rejected =
            Vec::from_iter(names.iter().filter_map(|it| self.judge.verdict(it).err()));
        // No figure is dropped, as that would change a sum unseen, so a name cannot be either.
        if !rejected.is_empty() {
            return Ok(unusable("a name in it asserts what nobody has said".to_owned(), rejected));
        }
        assumptions.retain_mut(|it| {
            it.verdict = self
                .judge
                .verdict(&given.label(&it.text))
                .map_err(|it| rejected.push(it))
                .ok()
                .cloned();
            it.verdict.is_some()
        });
        let (mut application, citable, faults) = self.enter(given.clone(), analysis, &assumptions);
        rejected.extend(faults);
        rejected.extend(
            self.judge
                .retain_statements(&mut application, &citable.checker(), &citable.claims())
                .await?,
        );
        Ok(self.work_out(application, citable, rejected))
    }

    async fn repair_prompt(
        &mut self,
        budget: usize,
        first: &Checked<Analysed>,
    ) -> Result<Option<String>, TaskError> {
        Ok(repair_prompt(budget, REQUEST, &first.rejected, |prompt| self.citable.add_to(prompt)))
    }
}

fn names_in(value: &Value) -> Vec<&str> {
    let in_field = |(key, value): (&String, _)| {
        let items = Value::as_array(value).map_or(std::slice::from_ref(value), Vec::as_slice);
        let own = items.iter().filter_map(Value::as_str).filter(|_| NAMES.contains(&key.as_str()));
        Vec::from_iter(own.chain(items.iter().flat_map(names_in)))
    };
    value
        .as_object()
        .into_iter()
        .flatten()
        .flat_map(in_field)
        .filter(|it| !it.trim().is_empty())
        .collect()
}

fn unusable(problem: String, mut rejected: Vec<RejectedClaim>) -> Checked<Analysed> {
    let (text, detail) = ("The analysis.".into(), problem.clone());
    rejected.insert(0, RejectedClaim { text, reason: RejectionReason::Value, detail });
    Checked { output: Err(problem), rejected, worth: 0 }
}

impl Analyst<'_> {
    async fn analyse<T: Into<Analysis> + JsonSchema + DeserializeOwned + Send>(
        &mut self,
    ) -> Result<Checked<Analysed>, TaskError> {
        briefwire_agent::run::<Reply<T>, _>(self.model, self).await
    }

    /// An earlier run's analysis with a person's figures in it, so that nothing else changes. None if it has none of them.
    fn with_figures(
        &self,
        earlier: &Notes,
        figures: &Figures,
    ) -> Result<Option<Checked<Analysed>>, TaskError> {
        let adjusted = what_if::adjusted(&earlier.application, figures);
        let (mut analysis, mut changed) =
            adjusted.map_err(|it| TaskError::new(FailureClass::Input, it))?;
        changed.retain(|it| it.value != it.reported);
        if changed.is_empty() {
            return Ok(None);
        }
        let mut citable = self.citable.clone();
        assumptions::enter_set(&mut citable, &mut analysis, (earlier, &changed), self.slot);
        let (application, citable, rejected) =
            self.enter(citable, analysis, &assumptions::stated_in(earlier));
        Ok(Some(self.work_out(application, citable, rejected)))
    }

    /// The analysis as code's check leaves it, with the record that has its assumptions.
    fn enter(
        &self,
        mut citable: CitableClaims,
        analysis: Analysis,
        stated: &[Assumption],
    ) -> (Application, CitableClaims, Vec<RejectedClaim>) {
        let mut application = Application {
            framework: self.framework.id.clone(),
            title: self.framework.title.clone(),
            analysis,
            workings: None,
            results: Vec::new(),
            assumptions: Vec::new(),
            conclusion: None,
            caveat: None,
        };
        assumptions::enter(&mut citable, &mut application, stated, self.slot);
        let rejected = citable.retain_supported(&mut application);
        (application, citable, rejected)
    }

    fn work_out(
        &self,
        mut application: Application,
        mut citable: CitableClaims,
        rejected: Vec<RejectedClaim>,
    ) -> Checked<Analysed> {
        let problem = match arithmetic::work_out(&application.analysis) {
            Ok(None) if application.citations().is_empty() => {
                "it has no statement that passes the check".to_owned()
            }
            Ok(worked) => {
                worked.into_iter().for_each(|it| {
                    assumptions::enter_results(&mut citable, &mut application, it, self.slot)
                });
                let worth = 1 + application.citations().len();
                return Checked { output: Ok((application, citable)), rejected, worth };
            }
            Err(problem) => problem,
        };
        unusable(problem, rejected)
    }

    async fn conclude(
        &self,
        application: &mut Application,
        citable: &CitableClaims,
    ) -> Result<Judged<Conclusion>, TaskError> {
        let data = &|prompt: &mut Prompt| {
            prompt.nested("analysis", self.model.input_budget() / 4, &application.analysis);
            citable.add_to(prompt);
        };
        let check = &|reply: &mut Conclusion| {
            reply.caveat.take_if(|it| it.text.trim().is_empty());
            reply.had_caveat = reply.caveat.is_some();
            citable.retain_supported(reply)
        };
        let worth = &|it: &Conclusion| {
            2 * usize::from(it.conclusion.is_some()) + usize::from(it.caveat.is_some())
        };
        let (checker, claims) = (&citable.checker(), &citable.claims());
        let agent = SimpleAgent {
            instructions: &self.system,
            request: CONCLUDE,
            data,
            checker,
            claims,
            check,
            worth,
        };
        let judged = agent.run(self.model).await?;
        let Conclusion { conclusion, caveat, had_caveat } = judged.output.clone();
        application.conclusion = conclusion;
        // That something is missing must reach the reader, even if its wording cannot.
        application.caveat =
            caveat.map(|it| it.text).or(had_caveat.then(|| UNCHECKED_CAVEAT.to_owned()));
        Ok(judged)
    }
}
