//! Strategy analysis: one question on one company, to a report and slides. It needs a model. This
//! file is its [`Workflow`]; start with [`StrategyWorkflow`].
//!
//! `flow` has the stages. `analysts` reads documents and the interview, researches and applies seven
//! frameworks. `writer` makes the report, `gate` scores it, and `publish` and `slides` make the files.
//! [`types`] has what they pass on. The prompts are in `prompts/`.

mod analysts;
mod deck;
mod flow;
mod gate;
mod publish;
mod request;
mod settings;
pub mod types;
mod writer;

use async_trait::async_trait;
use briefwire_bus::{Bus, BusError};
use briefwire_domain::{Draft, Limits, validate_additions};
use briefwire_engine::Policy;
use briefwire_protocol::{
    Agent, BriefRequest, Delivery, Fields, Opaque, Parameters, Payload, RequestError, Role, RunId,
};
use briefwire_runtime::settings::WorkerSettings;
use briefwire_runtime::{
    AdmitError, Console, Form, NewRun, Statements, Task, TaskError, Workflow, read_result, require,
    wrong_kind,
};
use clap::Args;
use schemars::{Schema, SchemaGenerator, schema_for};
use serde_json::json;

use crate::settings::{RESEARCH_SECONDS, StrategySettings};
use crate::types::{
    Analysis, ILLUSTRATOR, Notes, Pictures, StoredNotes, Strategy, StrategyParameters,
    StrategyRequest, UserRole,
};

/// It makes about this many times the calls of a brief.
const SIZE_IN_BRIEFS: u64 = 4;

pub struct StrategyWorkflow;

#[async_trait]
impl Workflow for StrategyWorkflow {
    fn parse(
        &self,
        mut fields: Fields,
        limits: &Limits,
    ) -> Result<(BriefRequest, Parameters), RequestError> {
        let parameters = Parameters::new(&request::take_parameters(&mut fields)?);
        Ok((BriefRequest::from_fields(fields, limits)?, parameters))
    }

    fn request_schema(&self, generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<StrategyRequest>()
    }

    fn schemas(&self) -> Vec<(&'static str, Schema)> {
        vec![
            ("request-strategy.json", schema_for!(StrategyRequest)),
            ("strategy.json", schema_for!(Strategy)),
        ]
    }

    fn add_settings(&self, command: clap::Command) -> clap::Command {
        StrategySettings::augment_args(command)
    }

    fn apply_settings(&self, parameters: &mut Parameters, settings: &WorkerSettings) {
        parameters.edit(|strategy| request::fill_in(strategy, settings.read()));
    }

    async fn admit(&self, run: NewRun<'_>, parameters: &mut Parameters) -> Result<(), AdmitError> {
        self.apply_settings(parameters, run.settings);
        Ok(parameters.read().map_or(Ok(()), |strategy| request::check_models(&strategy, &run))?)
    }

    fn adjust_policy(&self, policy: &mut Policy, _: &Parameters, settings: &WorkerSettings) {
        policy.max_input_tokens = policy.max_input_tokens.saturating_mul(SIZE_IN_BRIEFS);
        let seconds = settings.read::<StrategySettings>().research_seconds;
        policy.own.insert(RESEARCH_SECONDS.to_owned(), seconds);
    }

    fn editing(&self) -> briefwire_runtime::Editing {
        briefwire_runtime::Editing::Claims(&briefwire_protocol::RECONCILER)
    }

    fn takes_a_style(&self) -> bool {
        true
    }

    fn reads_the_library(&self) -> bool {
        true
    }

    fn fixed_in_a_rerun(&self) -> &'static [&'static str] {
        &["question", "role"]
    }

    fn writes_a_report(&self, parameters: &Parameters) -> bool {
        parameters.read::<StrategyParameters>().is_some_and(|it| it.generate_report)
    }

    fn console(&self) -> Option<Console> {
        let data = json!({ "roles": UserRole::ALL });
        let input_tokens =
            |depth: briefwire_protocol::Depth| depth.input_tokens_of_a_brief() * SIZE_IN_BRIEFS;
        let estimate = Some(briefwire_runtime::Estimate { input_tokens, unit: "" });
        Some(Console {
            form: include_str!("../templates/form.html"),
            data,
            estimate,
            ..Console::default()
        })
    }

    fn read_form(&self, form: Form<'_>) -> Result<Fields, RequestError> {
        let is_public = form.typed.contains_key("question_is_public");
        let mut fields = form.on_one_company(&["question", "role", "horizon"])?;
        fields.insert("question_is_public".to_owned(), is_public.into());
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
        if let Some(StoredNotes { notes, .. }) = output.read() {
            let notes: Notes = bus.get_json(run, &notes).await?;
            let is_own = require(notes.body.is_from(agent), "they are another task's notes");
            return Ok(is_own.and(validate_additions(&notes.findings)));
        }
        let Some(Pictures { pictures }) = output.read().filter(|_| *agent == ILLUSTRATOR) else {
            return Ok(wrong_kind());
        };
        for (_, picture) in &pictures {
            if !bus.has_blob(run, picture).await? {
                return Ok(Err("a picture was not stored".to_owned()));
            }
        }
        Ok(Ok(()))
    }

    async fn cancel_jobs(&self, task: &Task) {
        analysts::cancel_research(task).await;
    }

    fn statements(&self, json: &serde_json::Value, _: &Draft) -> Result<Statements, String> {
        let analysis: Analysis = read_result(json)?;
        Ok(Statements { analysis: Some(Box::new(analysis)), ..Statements::default() })
    }
}
