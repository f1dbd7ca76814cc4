//! Publishing logged commands. All of a message comes from the log, so a repeat is identical.

use briefwire_nats::{Bus, BusError, subjects};
use briefwire_schemas::{
    Agent, Assignment, Attempt, Binding, Body, Engine, Envelope, ORCHESTRATOR_NAME, RESEARCHER,
    RunId, TaskId,
};
use briefwire_workflows::brief::{Command, Entry, Order, Spec, unreadable_log};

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
                let (subject, body) = if order.instructions.is_empty() && !order.simplified {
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
            Command::Withdraw { task, attempt, .. } => {
                let (run, task) = (spec.run_id.clone(), task.clone());
                bus.withdraw(&Attempt { run, task, number: *attempt }).await?;
                continue;
            }
            Command::Wake { due } | Command::Watch { due } => {
                bus.set_timer(&spec.run_id, *due).await?;
                continue;
            }
            Command::Block { .. }
            | Command::Excuse { .. }
            | Command::Rebuild { .. }
            | Command::Hurry
            | Command::Resume
            | Command::GiveUpSearch { .. } => continue,
        };
        bus.publish(subject, Some(&message.message_id), &message).await?;
    }
    Ok(())
}

/// Raises, once, an escalation that is not in the run's log. Its number is 0.
pub async fn report_damage(bus: &Bus, run: &RunId, damage: &str) -> Result<(), BusError> {
    if bus.last_escalation(run).await?.is_some_and(|last| last.number == 0) {
        return Ok(());
    }
    let attempt = Attempt { run: run.clone(), task: TaskId::of(&RESEARCHER), number: 0 };
    let body = Body::Escalation(unreadable_log(damage));
    let message = Envelope::new(attempt, ORCHESTRATOR_NAME, PERSON, bus.now().await?, body);
    bus.publish(subjects::escalation(run), Some(&message.message_id), &message).await
}

fn assignment(spec: &Spec, agent: &Agent, order: &Order) -> Assignment {
    let model = spec.binding.model_of(agent.role).clone();
    let model = if order.without_model { Engine::EvidenceOnly } else { model };
    Assignment {
        payload: order.payload.clone(),
        binding: Binding { model, ..spec.binding.clone() },
        deadline_hint: format!("{}s", spec.policy.expected_seconds(agent)),
        allowed_milliseconds: spec.policy.allowed(agent).num_milliseconds().try_into().ok(),
        simplified: order.simplified,
        revision_instructions: order.instructions.clone(),
        previous_failure: order.previous_failure.clone(),
        allowance_usd: order.allowance_usd,
        without_search: order.without_search,
    }
}
