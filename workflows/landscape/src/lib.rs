//! The competitor landscape: a brief on each company, and then one comparison. It works with or
//! without a model. This file is its [`Workflow`]; start with [`LandscapeWorkflow`].
//!
//! `flow` has the stages, and orders the briefs, which `briefwire-orchestration` starts (`children.rs`).
//! `writer` makes the report and the battlecards, `gate` scores them and `publish` makes the files.
//! [`types`] has what they pass on. The prompts are in `prompts/`.

mod deck;
mod flow;
mod form;
mod gate;
mod parse;
mod publish;
pub mod types;
mod writer;

use async_trait::async_trait;
use briefwire_domain::{Draft, Limits};
use briefwire_engine::Policy;
use briefwire_protocol::{
    BriefRequest, Company, Delivery, Fields, Parameters, Payload, RECONCILER, RequestError,
    fields_of,
};
use briefwire_runtime::settings::WorkerSettings;
use briefwire_runtime::{
    AdmitError, Console, Editing, Form, NewRun, Statements, Task, TaskError, Workflow, read_result,
};
use schemars::{Schema, SchemaGenerator, schema_for};
use serde_json::Value;

use crate::types::{Landscape, LandscapeParameters, LandscapeRequest, Study, TaskResult};

pub struct LandscapeWorkflow;

#[async_trait]
impl Workflow for LandscapeWorkflow {
    fn takes_the_saved_profile(&self) -> bool {
        true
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

    /// It has the earlier run's briefs.
    fn fixed_in_a_rerun(&self) -> &'static [&'static str] {
        &["discover", "max_discovered"]
    }

    fn parse(
        &self,
        fields: Fields,
        limits: &Limits,
    ) -> Result<(BriefRequest, Parameters), RequestError> {
        parse::parse(fields, limits)
    }

    fn message(&self, common: &BriefRequest, parameters: &Parameters) -> Fields {
        let fields = parameters.fields.clone().into_iter().chain(fields_of(common));
        fields.filter(|(name, _)| name != "company_name").collect()
    }

    fn request_schema(&self, generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<LandscapeRequest>()
    }

    fn schemas(&self) -> Vec<(&'static str, Schema)> {
        vec![
            ("request-landscape.json", schema_for!(LandscapeRequest)),
            ("landscape.json", schema_for!(Landscape)),
            ("landscape-task.json", schema_for!(TaskResult)),
        ]
    }

    /// Moves each company's documents into a stored list, to keep the log small.
    async fn admit(&self, run: NewRun<'_>, parameters: &mut Parameters) -> Result<(), AdmitError> {
        let mut landscape: LandscapeParameters = parameters.read().unwrap_or_default();
        let companies = landscape.companies.iter_mut().chain(&mut landscape.candidates);
        for company in companies.filter(|it| !it.documents.is_empty()) {
            if company.document_list.is_some() {
                let name = &company.company_name;
                let problem =
                    format!("{name} has both `documents` and a `document_list`; put all in one");
                return Err(RequestError::new("companies", problem).into());
            }
            let documents = std::mem::take(&mut company.documents);
            company.document_list = Some(run.bus.put_json(run.id, &documents).await?);
        }
        *parameters = Parameters::new(&landscape);
        Ok(())
    }

    fn adjust_policy(&self, policy: &mut Policy, parameters: &Parameters, _: &WorkerSettings) {
        let size = self.most_briefs(parameters) as u64 + 1;
        policy.max_input_tokens = policy.max_input_tokens.saturating_mul(size);
        policy.max_attempts = policy.max_attempts.saturating_add(1);
    }

    fn companies(&self, parameters: &Parameters) -> Vec<Company> {
        let LandscapeParameters { companies, candidates, .. } =
            parameters.read().unwrap_or_default();
        [companies, candidates].concat()
    }

    fn most_briefs(&self, parameters: &Parameters) -> usize {
        parameters.read::<LandscapeParameters>().map_or(0, |landscape| landscape.most())
    }

    fn console(&self) -> Option<Console> {
        let estimate = Some(briefwire_runtime::Estimate {
            input_tokens: |depth| depth.input_tokens_of_a_brief(),
            unit: " for each company",
        });
        Some(Console {
            form: include_str!("../templates/form.html"),
            estimate,
            ..Console::default()
        })
    }

    fn read_form(&self, form: Form<'_>) -> Result<Fields, RequestError> {
        form::read(form)
    }

    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        match &task.assignment.payload {
            Payload::Evaluate(order) => briefwire_gate::evaluate(task, order, gate::RUBRIC).await,
            Payload::Publish(order) => publish::publish(task, order).await,
            _ => writer::work(task, &task.step()?).await,
        }
    }

    fn statements(&self, json: &Value, _: &Draft) -> Result<Statements, String> {
        let cards = read_result::<Study>(json)?.battlecards.into_iter();
        let parts =
            cards.flat_map(|it| it.parts.into_iter().map(move |part| (it.company.clone(), part)));
        Ok(Statements { parts: parts.collect(), ..Statements::default() })
    }
}
