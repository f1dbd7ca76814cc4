//! A workflow that measures the engine: it has the log, the deadlines and the retries of a brief, and
//! none of its work. Five steps run in parallel, and then two in turn.

use std::time::Duration;

use async_trait::async_trait;
use briefwire_domain::Limits;
use briefwire_engine::{Flow, Run};
use briefwire_protocol::{
    Agent, BriefRequest, Delivery, Description, Fields, Output, Parameters, Payload, RequestError,
    Role, Tagged, agent, read_fields,
};
use briefwire_runtime::{Task, TaskError, Workflow};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const OUTPUT_BYTES: usize = 2048;

static AGENTS: [Agent; 7] = [
    agent(Role::Analyst, "sample-1", "Sample1", 180),
    agent(Role::Analyst, "sample-2", "Sample2", 180),
    agent(Role::Analyst, "sample-3", "Sample3", 180),
    agent(Role::Analyst, "sample-4", "Sample4", 180),
    agent(Role::Analyst, "sample-5", "Sample5", 180),
    agent(Role::Synthesis, "sample-6", "Sample6", 180),
    agent(Role::QualityGate, "sample-7", "Sample7", 180),
];

/// Its request, each task's payload, and with a `text` each output.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Sample {
    step_milliseconds: u64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    text: String,
}

impl Tagged for Sample {
    const TAG: &str = "sample";
}

pub struct SampleWorkflow;

impl Flow for SampleWorkflow {
    fn description(&self) -> Description {
        Description { name: Sample::TAG, noun: "sample", ..Description::default() }
    }

    fn own_agents(&self) -> Vec<&'static Agent> {
        AGENTS.iter().collect()
    }

    fn stages(&self, _: &Parameters) -> Vec<Vec<&'static Agent>> {
        [&AGENTS[..5], &AGENTS[5..6], &AGENTS[6..]].map(|stage| stage.iter().collect()).into()
    }

    fn payload(&self, run: &Run, _: &Agent) -> Option<Payload> {
        Some(Payload::own(&run.spec.parameters.read::<Sample>()?))
    }
}

#[async_trait]
impl Workflow for SampleWorkflow {
    fn parse(
        &self,
        fields: Fields,
        _: &Limits,
    ) -> Result<(BriefRequest, Parameters), RequestError> {
        let request_id = fields.get("request_id").and_then(Value::as_str).map(str::to_owned);
        let sample: Sample = read_fields(fields)?;
        let common = BriefRequest {
            company_name: "Sample".to_owned(),
            request_id,
            ..BriefRequest::default()
        };
        Ok((common, Parameters::new(&sample)))
    }

    fn request_schema(&self, generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<Sample>()
    }

    fn stores_its_request(&self) -> bool {
        false
    }

    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        let Sample { step_milliseconds, .. } = task.step()?;
        if step_milliseconds > 0 {
            tokio::time::sleep(Duration::from_millis(step_milliseconds)).await;
        }
        let output = Sample { step_milliseconds, text: "x".repeat(OUTPUT_BYTES) };
        Ok(Delivery::complete(Output::own(&output), ""))
    }
}
