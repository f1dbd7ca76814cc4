//! A fictional workflow from outside the product: this file, and one line in a registry.

use async_trait::async_trait;
use briefwire_domain::Limits;
use briefwire_engine::{Flow, Run};
use briefwire_gateway::{HttpSettings, Listener};
use briefwire_protocol::{
    Agent, BriefRequest, Delivery, Description, Fields, Output, Parameters, Payload, RequestError,
    Role, Tagged, agent,
};
use briefwire_runtime::settings::{WorkerSettings, with_workflows};
use briefwire_runtime::{Registry, Task, TaskError, Worker, Workflow};
use clap::{CommandFactory, FromArgMatches, Parser};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::{Cluster, free_port, until};

static WORKFLOWS: Registry = Registry(&[&Slogans]);

static DRAFTER: Agent = agent(Role::Analyst, "draft", "Drafter", 10);
static EDITOR: Agent = agent(Role::Synthesis, "edit", "Editor", 10);

/// The request's own field, and what each agent is given and gives.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Slogan {
    words: String,
}

impl Tagged for Slogan {
    const TAG: &str = "slogan";
}

struct Slogans;

impl Flow for Slogans {
    fn description(&self) -> Description {
        let (name, route) = (Slogan::TAG, "/slogans");
        Description {
            name,
            route,
            file_stem: name,
            noun: "slogan",
            heading: "Slogan",
            ..Description::default()
        }
    }

    fn own_agents(&self) -> Vec<&'static Agent> {
        vec![&DRAFTER, &EDITOR]
    }

    fn stages(&self, _: &Parameters) -> Vec<Vec<&'static Agent>> {
        vec![vec![&DRAFTER], vec![&EDITOR]]
    }

    fn payload(&self, run: &Run, _: &Agent) -> Option<Payload> {
        Some(Payload::own(&run.read::<Slogan>(&DRAFTER).or(run.spec.parameters.read())?))
    }

    fn status(&self, run: &Run) -> Option<Value> {
        Some(run.read::<Slogan>(&EDITOR)?.words.into())
    }
}

#[async_trait]
impl Workflow for Slogans {
    fn parse(
        &self,
        mut fields: Fields,
        limits: &Limits,
    ) -> Result<(BriefRequest, Parameters), RequestError> {
        let Some(Value::String(words)) = fields.remove("words") else {
            return Err(RequestError::new("words", "give some"));
        };
        Ok((BriefRequest::from_fields(fields, limits)?, Parameters::new(&Slogan { words })))
    }

    fn request_schema(&self, generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<Slogan>()
    }

    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        let Slogan { words } = task.step()?;
        let words = if *task.agent == DRAFTER { format!("{words}!") } else { words.to_uppercase() };
        Ok(Delivery::complete(Output::own(&Slogan { words }), "done"))
    }
}

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    http: HttpSettings,
    #[command(flatten)]
    workers: WorkerSettings,
}

#[tokio::test]
async fn a_workflow_from_outside_runs_over_the_bus_and_over_http() {
    let (cluster, address) = (Cluster::new().await, format!("127.0.0.1:{}", free_port()));
    let arguments = ["test", "--offline", "--auth", "none", "--http", &address];
    let matches = with_workflows(Flags::command(), WORKFLOWS).get_matches_from(arguments);
    let Flags { http, workers } = Flags::from_arg_matches(&matches).unwrap();
    let worker = Worker::new(cluster.bus().await, workers.serving(WORKFLOWS, matches));
    tokio::spawn(briefwire_orchestration::serve(worker.clone()));
    for role in [Role::Analyst, Role::Synthesis] {
        tokio::spawn(worker.clone().serve_role(role));
    }
    let listener = Listener::bind(http, Some(&cluster.home.path("data"))).unwrap();
    tokio::spawn(async move {
        listener.serve(&worker.bus, &worker.settings, std::future::pending()).await
    });
    let request = |id, words| json!({"request_id": id, "company_name": "Acme", "words": words});

    let mut done = cluster.listen("briefwire.done.>").await;
    cluster.publish("briefwire.request.slogan", request("by-bus", "we deliver")).await;
    assert_eq!(done.next().await["status"], "delivered");

    #[allow(deprecated, reason = "ring is the provider that the workspace builds")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let url = |path: &str| format!("http://{address}{path}");
    let get = async |path: &str| -> Value {
        client.get(url(path)).send().await.unwrap().json().await.unwrap()
    };
    let post =
        async |body: Value| client.post(url("/api/v1/slogans")).json(&body).send().await.unwrap();
    assert_eq!(post(json!({"company_name": "Acme"})).await.status(), 422);
    assert_eq!(post(request("by-http", "on time")).await.status(), 201);
    until("its end", async || get("/api/v1/runs/by-http").await["status"] == "delivered").await;
    assert_eq!(get("/api/v1/runs/by-bus").await["slogan"], "WE DELIVER!");
    assert_eq!(get("/api/v1/runs/by-http").await["slogan"], "ON TIME!");
    assert!(get("/openapi.json").await["paths"].to_string().contains("/slogans"));
}
