//! Publishing logged commands. All of a message comes from the log, so a repeat is identical.

use briefwire_bus::{Bus, BusError, subjects};
use briefwire_client::index;
use briefwire_engine::{Command, Entry, Spec, unreadable_log};
use briefwire_protocol::{
    Attempt, Body, Envelope, ORCHESTRATOR_NAME, Parent, RESEARCHER, RunId, TaskId,
};
use briefwire_runtime::Worker;
use futures::FutureExt;
use futures::future::try_join_all;

const PERSON: &str = "Human";

/// Carries out all of an entry's commands at once: if one is lost, its input comes again.
///
/// The broker drops a recent repeat of a message that was sent for the same `occasion`. `is_new`
/// tells that the entry has just been logged, so that none of it can have been sent before.
pub async fn carry_out(
    Worker { bus, settings, .. }: &Worker,
    spec: &Spec,
    entry: &Entry,
    occasion: &str,
    is_new: bool,
) -> Result<(), BusError> {
    let (run, span) = (&spec.run_id, &spec.span());
    let attempt = |task: &TaskId, number| Attempt { run: run.clone(), task: task.clone(), number };
    let send = |subject, attempt, to: &str, body| {
        let message = Envelope::new(attempt, ORCHESTRATOR_NAME, to, entry.at, body);
        let id = format!("{}.{occasion}", message.message_id);
        async move { bus.publish_within(Some(span), subject, Some(&id), &message).await }
    };
    // Until its old result is withdrawn, workers and timers take a run to have ended.
    for command in &entry.commands {
        if let Command::Reopen { resumptions, stopped, .. } = command {
            for (task, number) in stopped {
                bus.withdraw(&attempt(task, *number)).await?;
            }
            bus.withdraw_result(run, *resumptions).await?;
        }
    }
    let mut sent = Vec::new();
    for command in &entry.commands {
        let sending = match command {
            Command::Assign(order) => {
                let Some(agent) = settings.workflows.agent(&order.task) else { continue };
                let assignment = spec.assignment(agent, order);
                let (subject, body) = if order.instructions.is_empty() && !order.simplified {
                    (subjects::task(agent), Body::TaskAssignment(assignment))
                } else {
                    (subjects::revision(agent), Body::RevisionRequest(assignment))
                };
                send(subject, attempt(&order.task, order.attempt), agent.name, body).boxed()
            }
            Command::Escalate { task, escalation } => {
                if let Some(Parent::Run(parent)) = &spec.parent {
                    sent.push(bus.set_timer(parent, entry.at).boxed());
                }
                let body = Body::Escalation(escalation.clone());
                send(subjects::escalation(run), attempt(task, escalation.number), PERSON, body)
                    .boxed()
            }
            Command::Withdraw { task, attempt: number, .. } => {
                let withdrawn = attempt(task, *number);
                async move { bus.withdraw(&withdrawn).await }.boxed()
            }
            Command::Wake { due } | Command::Watch { due } => bus.set_timer(run, *due).boxed(),
            // The timer brings the run to `children`, which starts the briefs that are missing.
            Command::StartBrief(_) | Command::Reopen { .. } => bus.set_timer(run, entry.at).boxed(),
            Command::Finish(_)
            | Command::Block { .. }
            | Command::ExcludeDowntime { .. }
            | Command::Rebuild { .. }
            | Command::FinishWithoutModel
            | Command::Resume
            | Command::GiveUpSearch { .. } => continue,
        };
        sent.push(sending);
    }
    try_join_all(sent).await?;
    // The result comes after the run's last escalation, and its timers stay until it is stored.
    if let Some(Command::Finish(done)) =
        entry.commands.iter().rfind(|it| matches!(it, Command::Finish(_)))
    {
        bus.finish(span, done, &index::entry(spec, Some(entry.at)), is_new).await?;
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
