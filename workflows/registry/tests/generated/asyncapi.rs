//! The public subjects as an AsyncAPI document. Its payloads are the schema files beside it.

use briefwire_workflows::WORKFLOWS;
use serde_json::{Map, Value, json};

/// Its name, its subject after `briefwire.`, the schema of its messages, and what it is for.
type Channel = (&'static str, &'static str, Option<&'static str>, &'static str);

const FROM_CLIENTS: [Channel; 3] = [
    ("resolve", "control.{run}.resolve", Some("decision"), "A person's decision on an escalation."),
    ("answer", "control.{run}.answer", Some("answers"), "Answers to a run's open questions."),
    ("cancel", "control.{run}.cancel", None, "Ends a run. Any body will do."),
];
const FROM_WORKERS: [Channel; 9] = [
    ("task", "task.{role}.{agent}", Some("envelope"), "TASK_ASSIGNMENT."),
    ("revision", "revision.{role}.{agent}", Some("envelope"), "REVISION_REQUEST."),
    ("output", "output.{role}.{run}.{task}", Some("envelope"), "OUTPUT_DELIVERY."),
    ("progress", "progress.{role}.{run}.{task}", Some("envelope"), "PROGRESS_UPDATE."),
    (
        "escalation",
        "escalation.{run}",
        Some("envelope"),
        "ESCALATION. The run waits if it has actions.",
    ),
    ("done", "done.{run}", Some("done"), "A run's result, stored once."),
    ("change", "change.{run}", Some("changes"), "What a run of the watchlist found changed."),
    ("rejected", "rejected", Some("rejected"), "A request that was refused."),
    ("dead", "dead.{role}", Some("dead-letter"), "A message that no worker could process."),
];

pub fn document() -> Value {
    let (mut channels, mut operations) = (Map::new(), Map::new());
    let mut add = |action: &str, name: &str, subject: &str, schema: Option<&str>, summary: &str| {
        let variables =
            subject.split('.').filter_map(|token| token.strip_prefix('{')?.strip_suffix('}'));
        let message =
            schema.map_or(json!({}), |file| json!({"payload": {"$ref": format!("./{file}.json")}}));
        let parameters = Map::from_iter(variables.map(|name| (name.to_owned(), json!({}))));
        let mut channel = json!({"address": format!("briefwire.{subject}"), "description": summary, "messages": {name: message}});
        if !parameters.is_empty() {
            channel["parameters"] = parameters.into();
        }
        channels.insert(name.to_owned(), channel);
        operations.insert(
            name.to_owned(),
            json!({"action": action, "channel": {"$ref": format!("#/channels/{name}")}}),
        );
    };
    for slug in WORKFLOWS.all().map(|it| it.description().name) {
        let (subject, schema) = (format!("request.{slug}"), format!("request-{slug}"));
        let summary = "A request. JetStream's acknowledgement means that it is accepted.";
        add("receive", slug, &subject, Some(&schema), summary);
        let name = format!("{slug}Batch");
        let batch = format!("{subject}.batch");
        add("receive", &name, &batch, Some(&schema), "A request that yields to all others.");
    }
    for (action, group) in [("receive", &FROM_CLIENTS[..]), ("send", &FROM_WORKERS)] {
        group.iter().for_each(|(name, subject, schema, summary)| {
            add(action, name, subject, *schema, summary)
        });
    }
    json!({
        "asyncapi": "3.0.0",
        "info": {"title": "Briefwire", "version": briefwire_protocol::SCHEMA_VERSION.to_string()},
        "defaultContentType": "application/json",
        "servers": {"broker": {"host": "127.0.0.1:4222", "protocol": "nats"}},
        "channels": channels,
        "operations": operations,
    })
}
