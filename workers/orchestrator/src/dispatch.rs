//! Publishing logged commands. All of a message comes from the log, so a repeat is identical.

use briefwire_nats::{Bus, BusError, subjects};
use briefwire_schemas::{
    Agent, Assignment, Attempt, Binding, Body, Engine, Envelope, ORCHESTRATOR_NAME, TaskId,
};
use briefwire_workflows::brief::{Command, Entry, Order, Spec};

const PERSON: &str = "Human";

pub async fn carry_out(bus: &Bus, spec: &Spec, entry: &Entry) -> Result<(), BusError> {
    let envelope = |task: &TaskId, number: u32, to: &str, body: Body| {
        let attempt = Attempt { run: spec.run_id.clone(), task: task.clone(), number };
        Envelope::new(attempt, ORCHESTRATOR_NAME, to, entry.at, body)
    };
    for command in &entry.commands {
        let (subject, message) = match command {
            Command::Assign(order) => {
                let Some(agent) = Agent::for_task(&order.task) else { continue };
                let assignment = assignment(spec, agent, order);
                let (subject, body) = if order.instructions.is_empty() {
                    (subjects::task(agent), Body::TaskAssignment(assignment))
                } else {
                    (subjects::revision(agent), Body::RevisionRequest(assignment))
                };
                (subject, envelope(&order.task, order.attempt, agent.name, body))
            }
            Command::Escalate { task, escalation } => {
                let body = Body::Escalation(escalation.clone());
                (
                    subjects::escalation(&spec.run_id),
                    envelope(task, escalation.number, PERSON, body),
                )
            }
            Command::Finish(done) => {
                tracing::info!(run = %spec.run_id, status = ?done.status, "run ended");
                bus.finish(done).await?;
                continue;
            }
            Command::Wake { due } => {
                bus.set_timer(&spec.run_id, *due).await?;
                continue;
            }
            Command::Block { .. } | Command::Resume | Command::GiveUpSearch { .. } => continue,
        };
        bus.publish(subject, Some(&message.message_id), &message).await?;
    }
    Ok(())
}

fn assignment(spec: &Spec, agent: &Agent, order: &Order) -> Assignment {
    let model = spec.binding.model_of(agent.role).clone();
    let model = if order.without_model { Engine::EvidenceOnly } else { model };
    Assignment {
        payload: order.payload.clone(),
        binding: Binding { model, ..spec.binding.clone() },
        deadline_hint: format!("{}s", agent.expected_seconds),
        revision_instructions: order.instructions.clone(),
        previous_failure: order.previous_failure.clone(),
        allowance_usd: order.allowance_usd,
        without_search: order.without_search,
    }
}
