//! A cited, checked answer to one question, from documents, earlier runs or research on companies.
//! It works with or without a model. This file is its [`Workflow`]; start with [`AskWorkflow`].
//!
//! `flow` has the stages. `answer` gathers the sources, reads them and makes the draft, and `publish`
//! makes the files. [`types`] has what they pass on. The prompt is in `prompts/`.

mod answer;
mod flow;
mod publish;
mod request;
pub mod types;

use async_trait::async_trait;
use briefwire_domain::{Draft, Limits};
use briefwire_protocol::{
    BriefRequest, Company, Delivery, Fields, Parameters, Payload, RequestError,
};
use briefwire_runtime::{
    AdmitError, Console, Editing, Estimate, Form, NewRun, Statements, Task, TaskError, Workflow,
    read_result,
};
use schemars::{Schema, SchemaGenerator, schema_for};
use serde_json::Value;

use crate::types::{ANSWERER, AnswerReport, AskParameters, AskRequest, Outcome};

pub struct AskWorkflow;

#[async_trait]
impl Workflow for AskWorkflow {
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
        generator.subschema_for::<AskRequest>()
    }

    fn schemas(&self) -> Vec<(&'static str, Schema)> {
        vec![
            ("request-ask.json", schema_for!(AskRequest)),
            ("answer.json", schema_for!(AnswerReport)),
        ]
    }

    async fn admit(&self, run: NewRun<'_>, parameters: &mut Parameters) -> Result<(), AdmitError> {
        *parameters =
            Parameters::new(&request::admit(run, parameters.read().unwrap_or_default()).await?);
        Ok(())
    }

    fn fixed_in_a_rerun(&self) -> &'static [&'static str] {
        &["question", "from_runs", "after"]
    }

    fn writes_a_report(&self, _: &Parameters) -> bool {
        false
    }

    fn editing(&self) -> Editing {
        Editing::Claims(&ANSWERER)
    }

    fn reads_the_library(&self) -> bool {
        true
    }

    fn companies(&self, parameters: &Parameters) -> Vec<Company> {
        parameters.read::<AskParameters>().unwrap_or_default().to_brief()
    }

    fn most_briefs(&self, parameters: &Parameters) -> usize {
        self.companies(parameters).len()
    }

    fn needs_only_the_sources_of_briefs(&self) -> bool {
        true
    }

    fn console(&self) -> Option<Console> {
        Some(Console {
            form: include_str!("../templates/form.html"),
            estimate: Some(Estimate { input_tokens: answer::most_input_tokens, unit: "" }),
            asks_on_a_result: Some("Ask about this"),
            ..Console::default()
        })
    }

    fn read_form(&self, form: Form<'_>) -> Result<Fields, RequestError> {
        Ok(request::from_form(form))
    }

    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        match &task.assignment.payload {
            Payload::Publish(order) => publish::publish(task, order).await,
            _ => answer::answer(task, &task.step()?).await,
        }
    }

    fn statements(&self, json: &Value, draft: &Draft) -> Result<Statements, String> {
        let Outcome { answer, .. } = read_result(json)?;
        let is_changed = draft.sections.first().is_none_or(|it| it.markdown != answer);
        let fault = is_changed
            .then(|| (Vec::new(), "`answer` is not the text that was checked".to_owned()));
        Ok(Statements { faults: fault.into_iter().collect(), ..Statements::default() })
    }
}
