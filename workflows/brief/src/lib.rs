//! The company brief: five analysts in parallel, a writer and a gate. It works with or without a
//! model. Start with [`BriefWorkflow`], and then with `flow`, which says who works when.

mod analysts;
mod flow;
mod gate;
pub mod types;
mod writer;

use std::collections::BTreeMap;

use async_trait::async_trait;
use briefwire_bus::{Bus, BusError};
use briefwire_domain::{AnalystOutput, Area, Limits, validate_findings};
use briefwire_protocol::{
    About, Agent, AnalystReport, BlobRef, BriefRequest, Delivery, Description, Fields, Opaque,
    Parameters, Payload, PublishTask, RECONCILER, Report, RequestError, RunId, Tagged, WRITER,
};
use briefwire_render::Bundle;
use briefwire_runtime::{Console, Form, Task, TaskError, Workflow, require, wrong_kind};
use schemars::{Schema, SchemaGenerator, schema_for};
use serde::Deserialize;
use serde_json::json;

use crate::types::{Analysed, AnalysisTask, ReconcileTask, WriteTask};

const DESCRIPTION: Description = Description {
    name: "brief",
    route: "/briefs",
    noun: "brief",
    heading: "Board briefing",
    summary: "One company, for a board",
    about: About::OneCompany,
    needs_model: false,
};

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
        Some(Console { form: include_str!("../templates/form.html"), ..Console::default() })
    }

    fn read_form(&self, form: Form<'_>) -> Result<Fields, RequestError> {
        form.on_one_company(&["our_company"])
    }

    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        match &task.assignment.payload {
            Payload::Evaluate(order) => briefwire_gate::evaluate(task, order, gate::RUBRIC).await,
            Payload::Publish(order) => publish(task, order).await,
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

async fn publish(task: &Task, order: &PublishTask) -> Result<Delivery, TaskError> {
    let reports = order.own.get(flow::REPORTS).and_then(|it| Deserialize::deserialize(it).ok());
    let (reports, mut analysts): (BTreeMap<Area, BlobRef>, _) =
        (reports.unwrap_or_default(), Vec::new());
    for report in reports.values() {
        analysts.push(task.load::<AnalystReport>(report).await?.output);
    }
    briefwire_render::publish(task, order, |brief, texts| {
        let brief = Report { analysts, ..brief };
        Bundle::of_report(&brief, texts).sealed_in("brief.json", json!(brief))
    })
    .await
}
