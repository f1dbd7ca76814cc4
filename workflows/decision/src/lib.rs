//! Decision analysis: four frameworks examine one decision. It needs a model, and searches nothing.
//! This file is its [`Workflow`]; start with [`DecisionWorkflow`].
//!
//! `flow` has the stages. `analysts` ranks and applies the frameworks of `catalog`, and `arithmetic`
//! does their sums. `writer` makes the report, `gate` scores it and `publish` makes the files.
//! [`types`] has what they pass on. The prompts are in `prompts/` and `frameworks/`.

mod admit;
mod analysts;
mod arithmetic;
mod catalog;
mod flow;
mod gate;
mod publish;
mod settings;
pub mod types;
mod what_if;
mod writer;

use std::collections::BTreeSet;

use async_trait::async_trait;
use briefwire_bus::{Bus, BusError};
use briefwire_domain::{Draft, Limits, validate_findings};
use briefwire_protocol::{
    Agent, BriefRequest, Delivery, Fields, Opaque, Parameters, Payload, RequestError, Role, RunId,
    fields_of, read_fields,
};
use briefwire_runtime::settings::WorkerSettings;
use briefwire_runtime::{
    AdmitError, Console, Editing, Figures, Form, NewRun, Statements, Task, TaskError, WhatIf,
    Workflow, read_result, require, wrong_kind,
};
pub use catalog::frameworks;
use clap::Args;
use schemars::{Schema, SchemaGenerator, schema_for};
use serde_json::{Value, json};
pub use settings::DecisionSettings;

use crate::types::{
    Criterion, DecisionParameters, DecisionReport, DecisionRequest, DecisionStatus, Deliberation,
    Delivered, MAX_QUESTIONS, Notes, SELECTION, SLOTS, StepResult,
};

pub struct DecisionWorkflow;

#[async_trait]
impl Workflow for DecisionWorkflow {
    fn parse(
        &self,
        fields: Fields,
        _: &Limits,
    ) -> Result<(BriefRequest, Parameters), RequestError> {
        let request: DecisionRequest = read_fields(fields)?;
        let (common, decision): (BriefRequest, DecisionParameters) = request.into();
        decision.validate()?;
        common.validate_run().map(|()| (common, Parameters::new(&decision)))
    }

    fn message(&self, common: &BriefRequest, parameters: &Parameters) -> Fields {
        fields_of(&DecisionRequest::of(common, &parameters.read().unwrap_or_default()))
    }

    fn request_schema(&self, generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<DecisionRequest>()
    }

    fn schemas(&self) -> Vec<(&'static str, Schema)> {
        vec![
            ("request-decision.json", schema_for!(DecisionRequest)),
            ("decision-analysis.json", schema_for!(DecisionReport)),
            ("decision-status.json", schema_for!(DecisionStatus)),
        ]
    }

    fn add_settings(&self, command: clap::Command) -> clap::Command {
        DecisionSettings::augment_args(command)
    }

    fn apply_settings(&self, parameters: &mut Parameters, settings: &WorkerSettings) {
        let flag = settings.read::<DecisionSettings>().embedding_model;
        parameters.edit(|it: &mut DecisionParameters| {
            it.embedding_model = it.embedding_model.take().or(flag)
        });
    }

    async fn admit(&self, run: NewRun<'_>, parameters: &mut Parameters) -> Result<(), AdmitError> {
        let mut decision = parameters.read().unwrap_or_default();
        admit::admit(run, &mut decision).await?;
        *parameters = Parameters::new(&decision);
        Ok(())
    }

    fn fixed_in_a_rerun(&self) -> &'static [&'static str] {
        &["question", "from_run"]
    }

    fn editing(&self) -> Editing {
        Editing::Remarks
    }

    fn what_if(&self, json: &Value, figures: &Figures) -> Option<Result<WhatIf, RequestError>> {
        let Deliberation { agent_reports, .. } = read_result(json).ok()?;
        Some(what_if::of(&agent_reports, figures))
            .filter(|_| agent_reports.iter().any(|it| it.workings.is_some()))
    }

    fn with_figures(&self, parameters: &mut Parameters, figures: &Figures) -> Option<&'static str> {
        // The earlier run has its answers.
        parameters.edit(|it: &mut DecisionParameters| {
            (it.answers, it.figures) = (Default::default(), figures.clone())
        });
        Some(types::APPLY)
    }

    fn has_a_user(&self) -> bool {
        true
    }

    fn console(&self) -> Option<Console> {
        let criteria =
            Vec::from_iter(Criterion::ALL.iter().map(|it| (it, it.label(), it.weight())));
        Some(Console {
            form: include_str!("../templates/form.html"),
            questions: Some(include_str!("../templates/questions.html")),
            data: json!({ "criteria": criteria, "selection": SELECTION }),
            follows_a_result: Some("Base a decision on this"),
            ..Console::default()
        })
    }

    fn read_form(&self, form: Form<'_>) -> Result<Fields, RequestError> {
        let mut fields = form.fields(&["question", "from_run"]);
        let known =
            form.typed.get("background").map(|text| json!({ "What is known already": text }));
        fields.extend(known.map(|answers| ("answers".to_owned(), answers)));
        Ok(fields)
    }

    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        match &task.assignment.payload {
            Payload::Evaluate(order) => briefwire_gate::evaluate(task, order, gate::RUBRIC).await,
            Payload::Publish(order) => publish::publish(task, order).await,
            _ if task.agent.role == Role::Analyst => analysts::work(task, &task.step()?).await,
            _ => writer::work(task, &task.step()?).await,
        }
    }

    async fn check_output(
        &self,
        bus: &Bus,
        run: &RunId,
        agent: &Agent,
        output: &Opaque,
    ) -> Result<Result<(), String>, BusError> {
        let outcome = output.read::<Delivered>().map(|it| it.outcome);
        let Some(outcome) = outcome.filter(|it| it.is_from(agent)) else { return Ok(wrong_kind()) };
        Ok(match outcome {
            StepResult::Ranking(it) => {
                require(it.frameworks.len() >= SLOTS, "it ranks too few frameworks")
            }
            StepResult::Assessment(it) => {
                require(it.questions.len() <= MAX_QUESTIONS, "it asks too many questions")
            }
            StepResult::Questions { questions } => {
                let ids = BTreeSet::from_iter(questions.iter().map(|it| &it.id));
                require(ids.len() == questions.len(), "two questions have one id")
            }
            StepResult::Application { notes } => {
                validate_findings(&bus.get_json::<Notes>(run, &notes).await?.findings)
            }
        })
    }

    fn statements(&self, json: &Value, draft: &Draft) -> Result<Statements, String> {
        let (whole, mut faults): (Deliberation, _) = (read_result(json)?, Vec::new());
        for application in &whole.agent_reports {
            let found = arithmetic::audit(application, &draft.claims).into_iter();
            faults.extend(found.map(|fault| (application.results.clone(), fault)));
        }
        Ok(Statements { analysis: Some(Box::new(whole)), faults, parts: Vec::new() })
    }
}
