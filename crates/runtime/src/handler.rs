//! From an assignment on the bus to its delivery.

use std::sync::Arc;

use briefwire_bus::{BusError, Handler, Incoming, Queue, Refusal, subjects};
use briefwire_protocol::{
    Agent, Attempt, Body, Delivery, EXPORTER, Envelope, Failure, FailureClass, Role, RunStatus,
    SCHEMA_VERSION, SpanContext,
};
use chrono::{DateTime, TimeDelta, Utc};
use futures::future::try_join_all;
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;
use tracing::instrument::WithSubscriber;

use crate::{OwnWorkflow, Span, Task, TaskError, Work, Worker, metrics, telemetry};

/// A delivery is logged whole, and a log entry must fit in one message.
const MAX_LOGGED_REJECTIONS: usize = 150;
const MAX_REJECTION_CHARS: usize = 400;
/// An order this new is taken to be wanted, until the task's first report shows otherwise.
const FRESH: TimeDelta = TimeDelta::milliseconds(250);

struct TaskHandler<W> {
    worker: Worker,
    agent: &'static Agent,
    work: Arc<W>,
    /// When it began to serve.
    since: DateTime<Utc>,
}

impl Worker {
    /// Does the workflows' tasks in this role until shutdown.
    pub async fn serve_role(self, role: Role) -> Result<(), BusError> {
        let mut agents = self.settings.agents_in(role);
        agents.retain(|agent| **agent != EXPORTER);
        self.serve(&agents, OwnWorkflow).await
    }

    /// Does the tasks of `agents` until shutdown.
    pub async fn serve<W: Work>(&self, agents: &[&'static Agent], work: W) -> Result<(), BusError> {
        metrics::start_worker(agents);
        let (work, since) = (Arc::new(work), self.bus.now().await?);
        let slots = usize::from(self.settings.concurrency.get());
        let queues = agents.iter().map(|&agent| {
            let handler = TaskHandler { worker: self.clone(), agent, work: work.clone(), since };
            self.consume(Queue::agent(agent), slots, handler.into())
        });
        try_join_all(queues).await.map(drop)
    }
}

impl<W> TaskHandler<W> {
    fn task(&self, message: &Incoming) -> Result<Task, String> {
        let envelope: Envelope = serde_json::from_slice(&message.body)
            .map_err(|error| format!("not an assignment: {error}"))?;
        let version = envelope.schema_version;
        if version > SCHEMA_VERSION {
            return Err(format!("schema version {version} is newer than this worker; upgrade it"));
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
        start: DateTime<Utc>,
        task: &Task,
        mut delivery: Delivery,
    ) -> Result<(), BusError> {
        delivery.handovers = message.deliveries.saturating_sub(1);
        task.account(&mut delivery);
        let end = self.worker.bus.now().await?;
        metrics::count_task(self.agent, &delivery, end - start);
        let context = span_of(message);
        if let Some(context) = context.clone() {
            let binding = &task.assignment.binding;
            self.worker.trace(binding.offline, || Span {
                name: self.agent.slug.to_owned(),
                context,
                parent: message.span.clone(),
                start,
                end,
                attributes: vec![
                    ("briefwire.run_id", task.attempt.run.to_string()),
                    ("briefwire.attempt", task.attempt.number.to_string()),
                    ("briefwire.input_tokens", delivery.usage.input_tokens.to_string()),
                    ("briefwire.output_tokens", delivery.usage.output_tokens.to_string()),
                ],
                error: delivery.error.as_ref().map(|it| binding.for_operator(&it.message).into()),
            });
        }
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
        self.worker.bus.publish_within(context.as_ref(), subject, Some(&id), &envelope).await
    }
}

/// The span of this delivery of an assignment.
fn span_of(message: &Incoming) -> Option<SpanContext> {
    Some(message.span.as_ref()?.child(&format!("{} {}", message.identity, message.deliveries)))
}

impl<W: Work> Handler for TaskHandler<W> {
    async fn handle(&self, message: &Incoming) -> Result<(), Refusal> {
        let mut task = self.task(message).map_err(Refusal::Dead)?;
        task.adopt_earlier_calls().await.map_err(|error| Refusal::Retry(error.to_string()))?;
        let (bus, task) = (&self.worker.bus, Arc::new(task));
        let Attempt { run, task: id, number } = &task.attempt;
        let trace = message.span.as_ref().map(|span| span.trace_id.as_str());
        let span = tracing::info_span!("task", %run, task = %id, attempt = number, trace);
        let start = bus.now().await?;
        let is_fresh = message.stored_at > self.since.max(start - FRESH);
        // Nobody would read the result, and it may cost money.
        if !is_fresh && !bus.is_wanted(&task.attempt).await? {
            return Ok(self.stop_unwanted(message).await?);
        }
        // Apart from the work, which may keep its own thread busy.
        let watched = task.clone();
        let unwanted =
            AbortOnDropHandle::new(tokio::spawn(async move { watched.until_unwanted().await }));
        let binding = &task.assignment.binding;
        let work = self.work.work(&task).with_subscriber(telemetry::log_for(binding));
        let outcome = tokio::select! {
            outcome = work.instrument(span.clone()) => outcome,
            _ = unwanted => {
                tracing::info!(parent: &span, "stopped, as it is no longer wanted");
                return Ok(self.stop_unwanted(message).await?);
            }
        };
        let delivery = match outcome {
            Ok(delivery) => delivery,
            Err(TaskError::Failed(failure) | TaskError::NoModel(failure)) => {
                Delivery::failed(failure)
            }
            Err(TaskError::Interrupted(reason)) => {
                tracing::warn!(parent: &span, "handed back: {reason}");
                task.progress(format!("handed back: {reason}")).await;
                return Err(Refusal::Retry(reason));
            }
        };
        tracing::info!(parent: &span, status = ?delivery.status, "{}", binding.for_operator(&delivery.notes));
        Ok(self.deliver(message, start, &task, delivery).await?)
    }

    async fn abandon(&self, message: &Incoming, reason: &str) -> Result<(), BusError> {
        let cause = format!("no worker could finish the task: {reason}");
        let Some((task, delivery)) = self.unfinished(message, cause).await else { return Ok(()) };
        self.deliver(message, self.worker.bus.now().await?, &task, delivery).await
    }
}

impl<W: Work> TaskHandler<W> {
    /// For an attempt that is no longer wanted: ends its jobs elsewhere, and reports what it has spent.
    async fn stop_unwanted(&self, message: &Incoming) -> Result<(), BusError> {
        let (bus, cause) = (&self.worker.bus, "it was stopped".to_owned());
        let Some((task, delivery)) = self.unfinished(message, cause).await else { return Ok(()) };
        // A run that goes on, or has failed and may be resumed, takes the job up again.
        if bus.result(&task.attempt.run).await?.is_some_and(|it| it.status != RunStatus::Failed) {
            self.work.cancel_jobs(&task).await;
        }
        if delivery.calls.is_empty() && task.assignment.unreported_attempts.is_empty() {
            return Ok(());
        }
        self.deliver(message, bus.now().await?, &task, delivery).await
    }

    /// A failure that holds the calls in the attempt's journal.
    async fn unfinished(&self, message: &Incoming, cause: String) -> Option<(Task, Delivery)> {
        let mut task = self.task(message).ok()?;
        // The run must hear of a failure even if the journal is what cannot be read.
        task.adopt_earlier_calls().await.ok();
        let calls = task.calls_of(task.attempt.number).await.unwrap_or_default();
        let failure = Failure { class: FailureClass::Transient, message: cause };
        Some((task, Delivery { calls, ..Delivery::failed(failure) }))
    }
}
