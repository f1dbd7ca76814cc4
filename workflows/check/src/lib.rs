//! The check of someone's own memo, deck or report against sources. It works with or without a model,
//! and writes no statement of its own. This file is its [`Workflow`]; start with [`CheckWorkflow`].
//!
//! `flow` has the stages. `checker` splits the memo, finds passages for each statement and gives the
//! verdicts, `report` makes a draft of them and `publish` the files. [`types`] has what they pass on.

mod checker;
mod flow;
mod publish;
mod report;
mod request;
pub mod types;

use async_trait::async_trait;
use briefwire_domain::{Draft, Limits};
use briefwire_protocol::{BriefRequest, Delivery, Fields, Parameters, Payload, RequestError};
use briefwire_runtime::{
    AdmitError, Console, Form, NewRun, Statements, Task, TaskError, Workflow, read_result,
};
use schemars::{Schema, SchemaGenerator, schema_for};
use serde_json::Value;

use crate::types::{CheckReport, CheckRequest, Outcome};

pub struct CheckWorkflow;

#[async_trait]
impl Workflow for CheckWorkflow {
    fn parse(
        &self,
        fields: Fields,
        limits: &Limits,
    ) -> Result<(BriefRequest, Parameters), RequestError> {
        request::parse(fields, limits)
    }

    fn message(&self, common: &BriefRequest, parameters: &Parameters) -> Fields {
        request::message(common, parameters.read().unwrap_or_default())
    }

    fn request_schema(&self, generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<CheckRequest>()
    }

    fn schemas(&self) -> Vec<(&'static str, Schema)> {
        vec![
            ("request-check.json", schema_for!(CheckRequest)),
            ("check.json", schema_for!(CheckReport)),
        ]
    }

    async fn admit(&self, run: NewRun<'_>, parameters: &mut Parameters) -> Result<(), AdmitError> {
        *parameters =
            Parameters::new(&request::admit(run, parameters.read().unwrap_or_default()).await?);
        Ok(())
    }

    fn fixed_in_a_rerun(&self) -> &'static [&'static str] {
        &["from_run"]
    }

    fn writes_a_report(&self, _: &Parameters) -> bool {
        false
    }

    fn console(&self) -> Option<Console> {
        Some(Console {
            form: include_str!("../templates/form.html"),
            follows_a_result: Some("Check a memo against this"),
            ..Console::default()
        })
    }

    fn read_form(&self, form: Form<'_>) -> Result<Fields, RequestError> {
        request::from_form(form)
    }

    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        match &task.assignment.payload {
            Payload::Publish(order) => publish::publish(task, order).await,
            _ => checker::check(task, &task.step()?).await,
        }
    }

    /// Each passage is also a claim, whose quote `verify` finds in its source.
    fn statements(&self, json: &Value, draft: &Draft) -> Result<Statements, String> {
        let Outcome { memo, statements } = read_result(json)?;
        let altered = statements.into_iter().filter(|it| {
            it.span.of(&memo.text) != it.text
                || report::evidence_of(&it.claims, draft) != it.evidence
        });
        let faults = altered.map(|it| {
            (it.claims, format!("{:?} or its evidence was changed after the check", it.text))
        });
        Ok(Statements { faults: faults.collect(), ..Statements::default() })
    }
}
