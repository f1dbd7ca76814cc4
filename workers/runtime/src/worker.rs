use std::sync::Arc;
use std::time::Duration;

use briefwire_nats::{
    Bus, BusError, Handler, Incoming, Queue, Refusal, Shutdown, consume, subjects,
};
use briefwire_providers::{Caller, Network};
use briefwire_schemas::{
    Agent, Attempt, Body, Delivery, Envelope, Failure, FailureClass, SCHEMA_VERSION,
};
use futures::future::try_join_all;
use tokio::sync::Semaphore;
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;

use crate::settings::WorkerSettings;
use crate::{Deadline, Task, TaskError, replay, stores, telemetry};

/// A delivery is logged whole, and a log entry must fit in one message.
const MAX_LOGGED_REJECTIONS: usize = 150;
const MAX_REJECTION_CHARS: usize = 400;

/// What a role does with a task. It may be given the same attempt more than once.
pub trait Work: Send + Sync + 'static {
    fn work(&self, task: &Task) -> impl Future<Output = Result<Delivery, TaskError>> + Send;
}

/// A process's bus, settings and shutdown. Cheap to clone.
#[derive(Clone)]
pub struct Worker {
    pub bus: Bus,
    pub settings: Arc<WorkerSettings>,
    pub shutdown: Shutdown,
    pub(crate) network: Arc<Network>,
    pub(crate) model_calls: Arc<Semaphore>,
    pub(crate) is_replaying: bool,
}

impl Worker {
    pub fn new(bus: Bus, settings: WorkerSettings) -> Self {
        let (bus, network) =
            (bus.for_workers(settings.storage.max_storage_bytes), settings.network());
        Self::on_network(bus, settings, network)
    }

    pub(crate) fn on_network(bus: Bus, settings: WorkerSettings, network: Network) -> Self {
        Self {
            bus,
            shutdown: Shutdown::new(Duration::from_secs(settings.shutdown_grace_seconds)),
            model_calls: Arc::new(Semaphore::new(settings.models.model_concurrency.get().into())),
            network: network.into(),
            settings: Arc::new(settings),
            is_replaying: false,
        }
    }

    /// An agent's way to outside services, for work on a run that is no task and has no deadline.
    pub fn caller(&self, agent: &Agent, attempt: &Attempt, offline: bool) -> Caller {
        self.caller_within(agent, attempt, offline, Deadline::after(Duration::ZERO))
    }

    pub(crate) fn caller_within(
        &self,
        agent: &Agent,
        attempt: &Attempt,
        offline: bool,
        deadline: Deadline,
    ) -> Caller {
        let cache_life = self.settings.sources.cache_life();
        let stores = stores::on_bus(self.bus.clone(), attempt.clone(), cache_life, deadline);
        Caller {
            network: self.network.clone(),
            stores: if self.is_replaying { replay::sealed(stores) } else { stores },
            offline,
            tools: agent.tools,
            attempt: attempt.number,
        }
    }

    /// Does the tasks of `agents` until shutdown.
    pub async fn serve<W: Work>(&self, agents: &[&'static Agent], work: W) -> Result<(), BusError> {
        let work = Arc::new(work);
        let queues = agents.iter().map(|&agent| {
            let handler = Arc::new(Assignee { worker: self.clone(), agent, work: work.clone() });
            consume(
                &self.bus,
                Queue::agent(agent),
                self.settings.concurrency.get().into(),
                handler,
                &self.shutdown,
            )
        });
        try_join_all(queues).await.map(drop)
    }
}

struct Assignee<W> {
    worker: Worker,
    agent: &'static Agent,
    work: Arc<W>,
}

impl<W> Assignee<W> {
    fn task(&self, message: &Incoming) -> Result<Task, String> {
        let envelope: Envelope = serde_json::from_slice(&message.body)
            .map_err(|error| format!("not an assignment: {error}"))?;
        if envelope.schema_version > SCHEMA_VERSION {
            return Err(format!(
                "schema version {} is newer than this worker; upgrade it",
                envelope.schema_version
            ));
        }
        let (Body::TaskAssignment(assignment) | Body::RevisionRequest(assignment)) = envelope.body
        else {
            return Err("not an assignment or a revision request".to_owned());
        };
        let attempt =
            Attempt { run: envelope.run_id, task: envelope.task_id, number: envelope.attempt };
        Ok(Task::new(self.worker.clone(), self.agent, attempt, assignment))
    }

    async fn deliver(
        &self,
        message: &Incoming,
        task: &Task,
        mut delivery: Delivery,
    ) -> Result<(), BusError> {
        delivery.handovers = message.deliveries.saturating_sub(1);
        task.account(&mut delivery);
        telemetry::count_delivery(self.agent, &delivery);
        delivery.rejected.truncate(MAX_LOGGED_REJECTIONS);
        for text in
            delivery.rejected.iter_mut().flat_map(|claim| [&mut claim.text, &mut claim.detail])
        {
            text.truncate(text.floor_char_boundary(MAX_REJECTION_CHARS));
        }
        let envelope = task.envelope(Body::OutputDelivery(delivery));
        let subject = subjects::output(self.agent.role, &envelope.run_id, &envelope.task_id);
        // The message's own id would be dropped as a repeat if a deleted run's id is soon used again.
        let id = format!("{}.{}", envelope.message_id, message.identity);
        self.worker.bus.publish(subject, Some(&id), &envelope).await
    }
}

impl<W: Work> Handler for Assignee<W> {
    async fn handle(&self, message: &Incoming) -> Result<(), Refusal> {
        let task = self.task(message).map_err(Refusal::Dead)?;
        let task = Arc::new(task);
        let Attempt { run, task: id, number } = &task.attempt;
        let span = tracing::info_span!("task", %run, task = %id, attempt = number);
        // Nobody would read the result, and it may cost money.
        if !self.worker.bus.is_wanted(&task.attempt).await? {
            return Ok(());
        }
        task.progress("started").await;
        // Apart from the work, which may keep its own thread busy.
        let watched = task.clone();
        let unwanted =
            AbortOnDropHandle::new(tokio::spawn(async move { watched.until_unwanted().await }));
        let outcome = tokio::select! {
            outcome = self.work.work(&task).instrument(span.clone()) => outcome,
            _ = unwanted => {
                tracing::info!(parent: &span, "stopped, as it is no longer wanted");
                return Ok(());
            }
        };
        let delivery = match outcome {
            Ok(delivery) => delivery,
            Err(TaskError::Failed(failure)) => Delivery::failed(failure),
            Err(TaskError::Interrupted(reason)) => {
                task.progress(format!("handed back: {reason}")).await;
                return Err(Refusal::Retry(reason));
            }
        };
        tracing::info!(parent: &span, status = ?delivery.status, "{}", delivery.notes);
        Ok(self.deliver(message, &task, delivery).await?)
    }

    async fn abandon(&self, message: &Incoming, reason: &str) -> Result<(), BusError> {
        let Ok(task) = self.task(message) else { return Ok(()) };
        let failure = Failure {
            class: FailureClass::Transient,
            message: format!("no worker could finish the task: {reason}"),
        };
        self.deliver(message, &task, Delivery::failed(failure)).await
    }
}
