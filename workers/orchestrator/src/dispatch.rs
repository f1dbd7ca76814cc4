//! Publishing logged commands. All of a message comes from the log, so a repeat is identical.

use briefwire_nats::{Bus, BusError, subjects};
use briefwire_schemas::{
    Agent, Attempt, Body, Envelope, ORCHESTRATOR_NAME, RESEARCHER, RunId, TaskId,
};
use briefwire_workflows::brief::{Command, Entry, Spec, unreadable_log};

const PERSON: &str = "Human";

/// The broker drops a recent repeat of a message that was sent for the same `occasion`.
pub async fn carry_out(
    bus: &Bus,
    spec: &Spec,
    entry: &Entry,
    occasion: &str,
) -> Result<(), BusError> {
    let envelope = |task: &TaskId, number: u32, to: &str, body: Body| {
        let attempt = Attempt { run: spec.run_id.clone(), task: task.clone(), number };
        Envelope::new(attempt, ORCHESTRATOR_NAME, to, entry.at, body)
    };
    for command in &entry.commands {
        let (subject, message) = match command {
            Command::Assign(order) => {
                let Some(agent) = Agent::for_task(&order.task) else { continue };
                let assignment = spec.assignment(agent, order);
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
        bus.publish(subject, Some(&format!("{}.{occasion}", message.message_id)), &message).await?;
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
    bus.publish(subjects::escalation(run), None, &message).await
}
