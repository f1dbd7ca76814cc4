//! The second pass. A framework gives its analysis, code checks it and does the arithmetic, and only
//! then does the framework conclude.

use briefwire_agent::{Checked, Prompt, SimpleAgent};
use briefwire_domain::{Argued, Point, RejectedClaim, RejectionReason, argument};
use briefwire_protocol::{Delivery, FailureClass};
use briefwire_runtime::{Model, Task, TaskError};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::assumptions::{self, Assumption};
use super::citable::CitableClaims;
use crate::arithmetic;
use crate::types::*;

const INSTRUCTIONS: &str = include_str!("../../prompts/analysts/apply.md");
const CONCLUDE: &str = include_str!("../../prompts/analysts/conclude.md");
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
}
argument!(Conclusion: conclusion, caveat);

struct Analyst<'a> {
    model: Model,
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
    let analyst = Analyst {
        model: task.required_model()?,
        framework,
        slot,
        system: super::system(framework, INSTRUCTIONS),
    };
    let citable = CitableClaims::of(task, case).await?;
    let Checked { output, mut rejected, .. } = match framework.shape {
        Shape::ProsCons => analyst.analyse::<ProsCons>(&citable).await,
        Shape::Swot => analyst.analyse::<SwotGrid>(&citable).await,
        Shape::CostBenefit => analyst.analyse::<CostBenefit>(&citable).await,
        Shape::WeightedMatrix => analyst.analyse::<WeightedMatrix>(&citable).await,
        Shape::FiveWhys => analyst.analyse::<FiveWhys>(&citable).await,
        Shape::FiveWs => analyst.analyse::<FiveWs>(&citable).await,
        Shape::TenTenTen => analyst.analyse::<TenTenTen>(&citable).await,
        Shape::PreMortem => analyst.analyse::<PreMortem>(&citable).await,
        Shape::KepnerTregoe => analyst.analyse::<KepnerTregoe>(&citable).await,
        Shape::DecisionTree => analyst.analyse::<DecisionTree>(&citable).await,
        Shape::General => analyst.analyse::<General>(&citable).await,
    }?;
    let (mut application, citable) =
        output.map_err(|problem| TaskError::new(FailureClass::InvalidOutput, problem))?;
    rejected.extend(analyst.conclude(&mut application, &citable).await?);
    let note = format!(
        "{}; statements: {}, assumptions: {}, rejected: {}",
        framework.id,
        application.citations().len(),
        application.assumptions.len(),
        rejected.len()
    );
    let notes = task.store(&citable.into_notes(task, application).await?).await?;
    Ok(Delivery { rejected, ..super::delivered(StepResult::Application { notes }, note) })
}

impl Analyst<'_> {
    async fn analyse<T: Into<Analysis> + JsonSchema + DeserializeOwned + Send>(
        &self,
        citable: &CitableClaims,
    ) -> Result<Checked<Analysed>, TaskError> {
        let data = |prompt: &mut Prompt| citable.add_to(prompt);
        let check = |it: Reply<T>| self.check(it.analysis.into(), &it.assumptions, citable.clone());
        let agent =
            SimpleAgent { instructions: &self.system, request: "Give your analysis.", data, check };
        agent.run(&self.model).await
    }

    fn check(
        &self,
        analysis: Analysis,
        stated: &[Assumption],
        mut citable: CitableClaims,
    ) -> Checked<Analysed> {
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
        let mut rejected = citable.retain_supported(&mut application);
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
        let whole = RejectedClaim {
            text: "The analysis.".into(),
            reason: RejectionReason::Value,
            detail: problem.clone(),
        };
        rejected.insert(0, whole);
        Checked { output: Err(problem), rejected, worth: 0 }
    }

    async fn conclude(
        &self,
        application: &mut Application,
        citable: &CitableClaims,
    ) -> Result<Vec<RejectedClaim>, TaskError> {
        let data = |prompt: &mut Prompt| {
            prompt.nested("analysis", self.model.input_budget() / 4, &application.analysis);
            citable.add_to(prompt);
        };
        let check = |mut reply: Conclusion| {
            let has_caveat = reply.caveat.as_ref().is_some_and(|it| !it.text.trim().is_empty());
            reply.caveat.take_if(|_| !has_caveat);
            let rejected = citable.retain_supported(&mut reply);
            let worth =
                2 * usize::from(reply.conclusion.is_some()) + usize::from(reply.caveat.is_some());
            // That something is missing must reach the reader, even if its wording cannot.
            let caveat =
                reply.caveat.map(|it| it.text).or(has_caveat.then(|| UNCHECKED_CAVEAT.to_owned()));
            Checked { output: (reply.conclusion, caveat), rejected, worth }
        };
        let agent = SimpleAgent { instructions: &self.system, request: CONCLUDE, data, check };
        let Checked { output, rejected, .. } = agent.run(&self.model).await?;
        (application.conclusion, application.caveat) = output;
        Ok(rejected)
    }
}
