//! What a workflow gives the programs that serve it.

use async_trait::async_trait;
use briefwire_bus::{Bus, BusError};
use briefwire_domain::{Argued, ClaimId, Draft, Limits, Part};
use briefwire_engine::{Flow, Policy, ReusedWork, Run};
use briefwire_protocol::{
    Agent, BriefRequest, Company, Delivery, Fields, Opaque, Parameters, RequestError, RunId,
    RunSettings, fields_of, fingerprint,
};
use schemars::{Schema, SchemaGenerator};
use serde::Serialize;
use serde_json::Value;

use crate::settings::WorkerSettings;
use crate::{Console, Figures, Form, Task, TaskError, WhatIf};

/// A kind of run. Its stages are its [`Flow`]; this adds all that is not pure, or not the engine's.
#[async_trait]
pub trait Workflow: Flow {
    /// Splits a request's fields into those of all workflows and its own.
    fn parse(
        &self,
        fields: Fields,
        limits: &Limits,
    ) -> Result<(BriefRequest, Parameters), RequestError>;

    /// Of what [`Self::parse`] takes.
    fn request_schema(&self, generator: &mut SchemaGenerator) -> Schema;

    /// Does one task, in whichever role. It may be given the same attempt more than once.
    async fn work(&self, task: &Task) -> Result<Delivery, TaskError>;

    /// The reverse of [`Self::parse`].
    fn message(&self, common: &BriefRequest, parameters: &Parameters) -> Fields {
        fields_of(common).into_iter().chain(parameters.fields.clone()).collect()
    }

    /// The JSON Schemas that it publishes, each with its file's name.
    fn schemas(&self) -> Vec<(&'static str, Schema)> {
        Vec::new()
    }

    /// Adds its flags, which [`WorkerSettings::read`] then reads.
    fn add_settings(&self, command: clap::Command) -> clap::Command {
        command
    }

    /// Fills in from its flags what a request leaves open.
    fn apply_settings(&self, _parameters: &mut Parameters, _settings: &WorkerSettings) {}

    /// Checks a new run against what the operator allows, and stores what the run will need.
    async fn admit(
        &self,
        _run: NewRun<'_>,
        _parameters: &mut Parameters,
    ) -> Result<(), AdmitError> {
        Ok(())
    }

    /// Changes the operator's limits to suit it.
    fn adjust_policy(
        &self,
        _policy: &mut Policy,
        _parameters: &Parameters,
        _settings: &WorkerSettings,
    ) {
    }

    /// The parameters in which a rerun may not differ from the run that it repeats.
    fn fixed_in_a_rerun(&self) -> &'static [&'static str] {
        &["question"]
    }

    /// What people may change in its result.
    fn editing(&self) -> Editing {
        Editing::Comments
    }

    fn takes_a_template(&self) -> bool {
        false
    }

    /// Whether it writes slides or a Word file, which a house style applies to.
    fn takes_a_style(&self) -> bool {
        false
    }

    /// Works a delivered result's sums out again with other figures, by their ids. `json` is its file.
    /// None if it has no figures of that kind.
    fn what_if(&self, _json: &Value, _figures: &Figures) -> Option<Result<WhatIf, RequestError>> {
        None
    }

    /// Makes a run's parameters those of a new run with these figures, and gives the step to start from.
    fn with_figures(
        &self,
        _parameters: &mut Parameters,
        _figures: &Figures,
    ) -> Option<&'static str> {
        None
    }

    /// Whether a request with no `our_company` gets its owner's.
    fn takes_the_saved_profile(&self) -> bool {
        false
    }

    /// Whether its researcher reads the documents that its owner keeps on the company.
    fn reads_the_library(&self) -> bool {
        false
    }

    /// Whether a task or a rerun may read the request again.
    fn stores_its_request(&self) -> bool {
        true
    }

    /// Whether the run writes a report that can become a Google Doc.
    fn writes_a_report(&self, _parameters: &Parameters) -> bool {
        true
    }

    /// The companies on which the request may have briefs started.
    fn companies(&self, _parameters: &Parameters) -> Vec<Company> {
        Vec::new()
    }

    /// The most briefs that the run starts, which share its budget.
    fn most_briefs(&self, _parameters: &Parameters) -> usize {
        0
    }

    /// The briefs that it starts are then evidence-only, whatever its own model.
    fn needs_only_the_sources_of_briefs(&self) -> bool {
        false
    }

    /// Whether it is the workflow of a payload with this tag.
    fn takes(&self, tag: &str) -> bool {
        tag == self.description().name
    }

    /// The inner error says why an output of one of its own agents may not enter the run.
    async fn check_output(
        &self,
        _bus: &Bus,
        _run: &RunId,
        _agent: &Agent,
        _output: &Opaque,
    ) -> Result<Result<(), String>, BusError> {
        Ok(Ok(()))
    }

    /// Stops what a task has started at an outside service, as its run has ended for good.
    async fn cancel_jobs(&self, _task: &Task) {}

    /// None if the console does not start it.
    fn console(&self) -> Option<Console> {
        None
    }

    /// The request that the console's form stands for, without the budget.
    fn read_form(&self, _form: Form<'_>) -> Result<Fields, RequestError> {
        Ok(Fields::new())
    }

    /// Whether its request has a `user`, which the gateway then sets.
    fn has_a_user(&self) -> bool {
        false
    }

    /// What `verify` must check in its JSON file, beyond the draft.
    fn statements(&self, _json: &Value, _draft: &Draft) -> Result<Statements, String> {
        Ok(Statements::default())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Editing {
    Comments,
    /// Also remarks and a sign-off, which make a new version.
    Remarks,
    /// Also corrections of claims, after which the run is done again from this agent.
    Claims(&'static Agent),
}

/// A run that is about to begin.
pub struct NewRun<'a> {
    pub bus: &'a Bus,
    pub settings: &'a WorkerSettings,
    pub id: &'a RunId,
    pub binding: &'a mut RunSettings,
    pub has_budget: bool,
    /// The run that it repeats, and what it keeps of that.
    pub rerun: Option<(&'a Run, &'a ReusedWork)>,
}

#[derive(Debug, thiserror::Error)]
pub enum AdmitError {
    #[error(transparent)]
    Refused(#[from] RequestError),
    #[error(transparent)]
    Bus(#[from] BusError),
}

/// What a result says outside its sections.
#[derive(Default)]
pub struct Statements {
    /// Further prose, each part with the name of its place.
    pub parts: Vec<(String, Part)>,
    /// Structured judgements.
    pub analysis: Option<Box<dyn Argued>>,
    /// What its own arithmetic has found, each with the claims concerned.
    pub faults: Vec<(Vec<ClaimId>, String)>,
}

/// A request of any workflow. On the bus it is one flat object, and its subject names the workflow.
#[derive(Clone)]
pub struct Request {
    pub workflow: &'static dyn Workflow,
    pub common: BriefRequest,
    pub parameters: Parameters,
}

impl Request {
    pub fn parse(
        workflow: &'static dyn Workflow,
        body: &[u8],
        limits: &Limits,
    ) -> Result<Self, RequestError> {
        let (common, parameters) =
            workflow.parse(briefwire_protocol::object(body, limits)?, limits)?;
        let unused = [
            ("template", common.template.is_some() && !workflow.takes_a_template()),
            ("styles", !common.styles.is_empty() && !workflow.takes_a_style()),
        ];
        if let Some((field, _)) = unused.into_iter().find(|it| it.1) {
            let noun = workflow.description().noun;
            return Err(RequestError::new(
                field,
                format!("this {noun} would not use it; leave it out"),
            ));
        }
        Ok(Self { workflow, common, parameters })
    }

    /// Tells requests apart by content, whatever their spacing and key order.
    pub fn fingerprint(&self) -> String {
        fingerprint(self)
    }
}

impl Serialize for Request {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.workflow.message(&self.common, &self.parameters).serialize(serializer)
    }
}

/// For [`Workflow::check_output`].
pub fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

/// For the same.
pub fn wrong_kind() -> Result<(), String> {
    Err("it is not the kind of output that this agent gives".to_owned())
}

/// Reads a workflow's part of a result, for [`Workflow::statements`].
pub fn read_result<T: serde::de::DeserializeOwned>(json: &Value) -> Result<T, String> {
    serde_path_to_error::deserialize(json).map_err(|error| error.to_string())
}
