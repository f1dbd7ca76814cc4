//! Moves data between the bus and the pure workflow: read the log, decide, append, publish, acknowledge.
//! It keeps no state, so any replica may take any message, and it alone writes the log.

mod admit;
mod bind;
mod dispatch;
mod sweep;
mod validate;

use std::sync::Arc;

use briefwire_nats::subjects::Inbound;
use briefwire_nats::{Appended, BusError, Handler, Incoming, Position, Queue, Refusal, consume};
use briefwire_runtime::Worker;
use briefwire_schemas::{
    Agent, Body, Decision, Delivery, Envelope, Failure, FailureClass, RequestError, RunId, TaskId,
};
use briefwire_workflows::brief::{Admission, Entry, Event, Run};
use chrono::Utc;

/// Its steps are short, so it takes more of them at a time than a worker does.
const INPUTS_PER_SLOT: usize = 4;

pub async fn serve(worker: Worker) -> Result<(), BusError> {
    let slots = usize::from(worker.settings.concurrency.get());
    let orchestrator = Arc::new(Orchestrator { worker: worker.clone() });
    let queue =
        |queue, slots| consume(&worker.bus, queue, slots, orchestrator.clone(), &worker.shutdown);
    let queues = async {
        tokio::try_join!(
            queue(Queue::inputs(), slots * INPUTS_PER_SLOT),
            queue(Queue::requests(), slots),
            queue(Queue::batch_requests(), 1),
        )
    };
    tokio::select! {
        served = queues => served.map(drop),
        never = orchestrator.sweep_forever() => never,
    }
}

struct Orchestrator {
    worker: Worker,
}

#[derive(PartialEq)]
enum Recorded {
    Yes,
    IdTaken,
}

impl Handler for Orchestrator {
    async fn handle(&self, message: &Incoming) -> Result<(), Refusal> {
        let (run, event) = match Inbound::parse(&message.subject) {
            Some(Inbound::Request { workflow }) => return self.admit(workflow, message).await,
            Some(Inbound::Output { role, run, task }) => {
                let agent = sender(role, &task).map_err(Refusal::Dead)?;
                let (attempt, delivery) = delivery(message).map_err(Refusal::Dead)?;
                let delivery = validate::checked(&self.worker.bus, &run, agent, delivery).await?;
                (run, Event::Delivered { task, attempt, delivery: delivery.into() })
            }
            Some(Inbound::Resolve { run }) => {
                let Decision { action, escalation, choice } = serde_json::from_slice(&message.body).map_err(|error| {
                    Refusal::Dead(format!(r#"not a decision ({error}); send {{"action": "proceed"}}, "retry" or "abort""#))
                })?;
                let message = message.identity.clone();
                (run, Event::Resolved { message, escalation, action, choice })
            }
            Some(Inbound::Cancel { run }) => (run, Event::Cancelled),
            None => {
                return Err(Refusal::Dead(
                    "the orchestrator takes nothing on this subject".to_owned(),
                ));
            }
        };
        self.record(&run, event).await.map(drop)
    }

    async fn abandon(&self, message: &Incoming, reason: &str) -> Result<(), BusError> {
        match Inbound::parse(&message.subject) {
            Some(Inbound::Request { .. }) => {
                self.reject(
                    message,
                    RequestError { field: None, error: format!("{reason}; send it again") },
                )
                .await
            }
            Some(Inbound::Output { role, run, task }) => {
                let (Ok(_), Some(attempt)) = (sender(role, &task), attempt_of(message)) else {
                    return Ok(());
                };
                let failure =
                    Failure { class: FailureClass::InvalidOutput, message: reason.to_owned() };
                let event =
                    Event::Delivered { task, attempt, delivery: Delivery::failed(failure).into() };
                match self.record(&run, event).await {
                    Err(Refusal::Retry(cause)) => {
                        Err(BusError::Request { action: "log a failure", cause: cause.into() })
                    }
                    Ok(_) | Err(Refusal::Dead(_)) => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }
}

impl Orchestrator {
    /// Logs the event with its decision, then carries the decision out.
    async fn record(&self, run: &RunId, event: Event) -> Result<Recorded, Refusal> {
        let bus = &self.worker.bus;
        let (mut log, mut position) = (Vec::<Entry>::new(), Position::default());
        let entry = loop {
            log.extend(bus.read_log(run, &mut position).await?);
            match Run::admit(&log, event.clone(), Utc::now())
                .map_err(|error| Refusal::Dead(error.to_string()))?
            {
                Admission::New(entry)
                    if bus.append_log(run, position, &entry).await? == Appended::Stored =>
                {
                    break entry;
                }
                Admission::New(_) => tracing::debug!(%run, "another replica wrote first"),
                Admission::Repeat(entry) => break entry,
                Admission::Stale => return Ok(Recorded::Yes),
                Admission::IdTaken => return Ok(Recorded::IdTaken),
            }
        };
        if let Event::BriefRequested(spec) = &log.first().unwrap_or(&entry).event {
            dispatch::carry_out(bus, spec, &entry).await?;
        }
        Ok(Recorded::Yes)
    }
}

/// The agent that a subject's task belongs to, if the subject's role is that agent's.
fn sender(role: &str, task: &TaskId) -> Result<&'static Agent, String> {
    Agent::for_task(task)
        .filter(|agent| agent.role.as_str() == role)
        .ok_or_else(|| format!("the role {role} has no task {task}"))
}

fn delivery(message: &Incoming) -> Result<(u32, Delivery), String> {
    match serde_json::from_slice(&message.body) {
        Ok(Envelope { attempt, body: Body::OutputDelivery(delivery), .. }) => {
            Ok((attempt, delivery))
        }
        Ok(_) => Err("not an OUTPUT_DELIVERY".to_owned()),
        Err(error) => Err(format!("not a valid OUTPUT_DELIVERY: {error}")),
    }
}

/// The attempt that a message answers, even if the rest of it is unreadable.
fn attempt_of(message: &Incoming) -> Option<u32> {
    #[derive(serde::Deserialize)]
    struct Numbered {
        attempt: u32,
    }
    serde_json::from_slice::<Numbered>(&message.body).ok().map(|numbered| numbered.attempt)
}
