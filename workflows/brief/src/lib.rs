//! The company brief: five analysts in parallel, a writer and a gate. It works with or without a
//! model. This file is its [`Workflow`]; start with [`BriefWorkflow`].
//!
//! `flow` has the stages, `analysts` finds claims, `writer` makes the draft, `gate` scores it and
//! `publish` makes the files.
//! [`types`] has what they pass on. The prompts are in `prompts/`.

mod analysts;
mod deck;
mod flow;
mod gate;
mod publish;
pub mod types;
mod writer;

use async_trait::async_trait;
use briefwire_bus::{Bus, BusError};
use briefwire_domain::{AnalystOutput, Limits, validate_findings};

use briefwire_protocol::{
    Agent, AnalystReport, BriefRequest, Delivery, Depth, Fields, Opaque, Parameters, Payload,
    RECONCILER, Report, RequestError, RunId, Tagged, WRITER,
};
use briefwire_runtime::{
    Console, Editing, Estimate, Form, Task, TaskError, Workflow, require, wrong_kind,
};
use schemars::{Schema, SchemaGenerator, schema_for};

use crate::types::{Analysed, AnalysisTask, ReconcileTask, WriteTask};

pub struct BriefWorkflow;

#[async_trait]
impl Workflow for BriefWorkflow {
    fn parse(
        &self,
        fields: Fields,
        limits: &Limits,
    ) -> Result<(BriefRequest, Parameters), RequestError> {
        Ok((BriefRequest::from_fields(fields, limits)?, Parameters::default()))
    }

    fn editing(&self) -> Editing {
        Editing::Claims(&RECONCILER)
    }

    fn takes_a_template(&self) -> bool {
        true
    }

    fn takes_a_style(&self) -> bool {
        true
    }

    fn reads_the_library(&self) -> bool {
        true
    }

    fn takes_the_saved_profile(&self) -> bool {
        true
    }

    fn request_schema(&self, generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<BriefRequest>()
    }

    fn schemas(&self) -> Vec<(&'static str, Schema)> {
        vec![
            ("request-brief.json", schema_for!(BriefRequest)),
            ("brief.json", schema_for!(Report)),
            ("analyst-output.json", schema_for!(AnalystOutput)),
        ]
    }

    fn takes(&self, tag: &str) -> bool {
        [AnalysisTask::TAG, ReconcileTask::TAG, WriteTask::TAG].contains(&tag)
    }

    fn console(&self) -> Option<Console> {
        let estimate = Some(Estimate { input_tokens: Depth::input_tokens_of_a_brief, unit: "" });
        Some(Console {
            form: include_str!("../templates/form.html"),
            estimate,
            ..Console::default()
        })
    }

    fn read_form(&self, form: Form<'_>) -> Result<Fields, RequestError> {
        form.on_one_company(&["our_company"])
    }

    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        match &task.assignment.payload {
            Payload::Evaluate(order) => briefwire_gate::evaluate(task, order, gate::RUBRIC).await,
            Payload::Publish(order) => publish::publish(task, order).await,
            _ if *task.agent == RECONCILER => writer::reconcile(task, &task.step()?).await,
            _ if *task.agent == WRITER => writer::write(task, &task.step()?).await,
            _ => analysts::analyse(task, &task.step()?).await,
        }
    }

    async fn check_output(
        &self,
        bus: &Bus,
        run: &RunId,
        agent: &Agent,
        output: &Opaque,
    ) -> Result<Result<(), String>, BusError> {
        let Some(Analysed { report, claims }) = output.read() else { return Ok(wrong_kind()) };
        let report: AnalystReport = bus.get_json(run, &report).await?;
        let has_confidence = (0.0..=1.0).contains(&report.output.confidence);
        Ok(require(report.area.slug() == agent.slug, "it is another analyst's report")
            .and(require(report.findings.len() == claims, "its count of claims is wrong"))
            .and(require(has_confidence, "its confidence is not between 0 and 1"))
            .and(validate_findings(&report.findings)))
    }
}
