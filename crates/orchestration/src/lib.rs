//! Moves data between the bus and the pure workflow: read the log, decide, append, publish, acknowledge.
//! It keeps only a cache, so any replica may take any message, and it alone writes the log.

mod admit;
mod bind;
mod children;
mod control;
mod dispatch;
mod gauges;
mod housekeeping;
mod library;
mod log_cache;
mod mend;
mod observe;
mod record;
mod rerun;
mod retention;
mod sweep;
mod validate;
mod watchlist;

use std::pin::Pin;
use std::sync::Arc;

use briefwire_bus::subjects::Inbound;
use briefwire_bus::{BusError, Handler, Incoming, Queue, Refusal};
use briefwire_engine::Event;
use briefwire_protocol::{
    Agent, Body, Delivery, Envelope, ErrorCode, ErrorInfo, Failure, FailureClass, RequestError,
    TaskId,
};
use briefwire_runtime::{Registry, Worker, metrics};

use crate::log_cache::Logs;

/// Its steps are short, so it takes more of them at a time than a worker does.
const OUTPUTS_PER_SLOT: usize = 32;
const REQUESTS_PER_SLOT: usize = 4;

pub async fn serve(worker: Worker) -> Result<(), BusError> {
    let slots = usize::from(worker.settings.concurrency.get());
    metrics::start_orchestrator(&worker.settings.workflows.agents());
    let orchestrator = Arc::new(Orchestrator { worker: worker.clone(), logs: Logs::default() });
    let queue = |queue, slots| worker.consume(queue, slots, orchestrator.clone());
    let queues = async {
        tokio::try_join!(
            queue(Queue::outputs(), slots * OUTPUTS_PER_SLOT),
            queue(Queue::inputs(), slots * REQUESTS_PER_SLOT),
            queue(Queue::requests(), slots * REQUESTS_PER_SLOT),
            queue(Queue::batch_requests(worker.settings.max_batch_runs), 1),
        )
    };
    tokio::select! {
        served = queues => served.map(drop),
        never = boxed(|| orchestrator.sweep_forever()) => never,
        never = boxed(|| orchestrator.mend_forever()) => never,
        never = boxed(|| orchestrator.watch_forever()) => never,
        never = boxed(|| orchestrator.tidy_forever()) => never,
        never = boxed(|| orchestrator.gauge_forever()) => never,
    }
}

/// Made in the caller's own frame, the loops together would take most of a thread's stack.
fn boxed<F: Future>(make: impl FnOnce() -> F) -> Pin<Box<F>> {
    Box::pin(make())
}

struct Orchestrator {
    worker: Worker,
    logs: Logs,
}

impl Orchestrator {
    fn workflows(&self) -> Registry {
        self.worker.settings.workflows
    }

    /// The agent that a subject's task belongs to, if the subject's role is that agent's.
    fn sender(&self, role: &str, task: &TaskId) -> Result<&'static Agent, String> {
        self.workflows()
            .agent(task)
            .filter(|agent| agent.role.as_str() == role)
            .ok_or_else(|| format!("the role {role} has no task {task}"))
    }
}

impl Handler for Orchestrator {
    async fn handle(&self, message: &Incoming) -> Result<(), Refusal> {
        let (run, event) = match Inbound::parse(&message.subject) {
            Some(Inbound::Request { workflow, owner }) => {
                return Box::pin(self.admit(workflow, owner, message)).await;
            }
            Some(Inbound::Output { role, run, task }) => {
                let agent = self.sender(role, &task).map_err(Refusal::Dead)?;
                let (attempt, delivery) = delivery(message).map_err(Refusal::Dead)?;
                let delivery = validate::checked(&self.worker, &run, agent, delivery).await?;
                let event = Event::Delivered { task, attempt, delivery: delivery.into() };
                return self.record_output(&run, event, message).await;
            }
            Some(Inbound::Resolve { run }) => return self.resolve(&run, message).await,
            Some(Inbound::Answer { run }) => {
                let given = control::answers(&message.body).map_err(Refusal::Dead)?;
                (run, Event::Answered { message: message.identity.clone(), given })
            }
            Some(Inbound::Cancel { run }) => {
                (run, Event::Cancelled { by: control::canceller(&message.body) })
            }
            Some(Inbound::Delete { run }) => return self.delete(run, message).await,
            Some(Inbound::Resume { run }) => {
                return self.log(&run).await.resume(&message.identity).await;
            }
            None => {
                return Err(Refusal::Dead(
                    "the orchestrator takes nothing on this subject".to_owned(),
                ));
            }
        };
        self.log(&run).await.record(event, Some(message)).await.map(drop)
    }

    async fn abandon(&self, message: &Incoming, reason: &str) -> Result<(), BusError> {
        match Inbound::parse(&message.subject) {
            Some(Inbound::Request { .. }) => {
                let info = ErrorInfo::from_cause(ErrorCode::Failed, reason);
                self.reject(message, RequestError { field: None, info }).await
            }
            Some(Inbound::Output { role, run, task }) => {
                let (Ok(_), Some(attempt)) = (self.sender(role, &task), attempt_of(message)) else {
                    return Ok(());
                };
                let failure =
                    Failure { class: FailureClass::InvalidOutput, message: reason.to_owned() };
                let event =
                    Event::Delivered { task, attempt, delivery: Delivery::failed(failure).into() };
                match self.log(&run).await.record(event, Some(message)).await {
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
