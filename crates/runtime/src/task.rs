use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use briefwire_bus::{Form, Sharing};
use briefwire_domain::Limits;
use briefwire_protocol::{
    Agent, Assignment, Attempt, BlobRef, Body, Delivery, Envelope, FailureClass, ModelCall,
    ORCHESTRATOR_NAME, Progress, Report, Tagged, Tool, Usage,
};
use briefwire_providers::{Caller, models};
use chrono::Utc;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::deadline::HEARTBEAT;
use crate::settings::{DeliverySettings, SourceSettings};
use crate::{Deadline, Model, TaskError, Worker, Workflow};

/// A run's documents can be a gigabyte, so a task gets this much more time for each megabyte that it loads.
const TIME_PER_MEGABYTE: Duration = Duration::from_secs(2);

/// A task that is done sooner costs no progress update.
const FIRST_REPORT: Duration = Duration::from_secs(1);

/// One attempt at one task, and all that its agent may touch: its run's blobs, its model and its tools.
pub struct Task {
    pub agent: &'static Agent,
    pub attempt: Attempt,
    pub assignment: Assignment,
    pub deadline: Deadline,
    pub(crate) worker: Worker,
    sources: SourceSettings,
    said: Mutex<Progress>,
    model: OnceLock<Option<Model>>,
    /// Those of the assignment's `unreported_attempts`.
    earlier_calls: Vec<ModelCall>,
}

impl Task {
    pub(crate) fn new(
        worker: Worker,
        agent: &'static Agent,
        attempt: Attempt,
        assignment: Assignment,
    ) -> Self {
        let usual = Duration::from_secs(agent.expected_seconds.into());
        let deadline =
            Deadline::after(assignment.allowed_milliseconds.map_or(usual, Duration::from_millis));
        let sources = worker.settings.sources.clone();
        let sources = if assignment.simplified { sources.simplified() } else { sources };
        let started = Progress { notes: "started".to_owned(), findings: Vec::new(), due: None };
        let (said, model) = (Mutex::new(started), OnceLock::new());
        let earlier_calls = Vec::new();
        Self { agent, attempt, assignment, deadline, worker, sources, said, model, earlier_calls }
    }

    /// Takes over the calls of attempts that never reported. They count against this one's allowance.
    pub(crate) async fn adopt_earlier_calls(&mut self) -> Result<(), TaskError> {
        for attempt in self.assignment.unreported_attempts.clone() {
            let calls = self.calls_of(attempt).await?;
            self.earlier_calls.extend(calls);
        }
        let spent = self.earlier_calls.iter().map(ModelCall::usage).sum::<Usage>().charged_usd();
        self.assignment.allowance_usd =
            self.assignment.allowance_usd.map(|usd| (usd - spent).max(0.0));
        Ok(())
    }

    pub(crate) async fn calls_of(&self, attempt: u32) -> Result<Vec<ModelCall>, TaskError> {
        let caller = Caller { attempt, ..self.caller() };
        let calls = models::journaled_calls(&caller, &self.assignment.binding.model).await;
        calls.map_err(|error| TaskError::Interrupted(error.0))
    }

    /// The one that ordered it. A worker that lacks it hands the task back, as another may be newer.
    pub fn workflow(&self) -> Result<&'static dyn Workflow, TaskError> {
        let workflow = self.worker.settings.workflows.for_payload(&self.assignment.payload);
        workflow.ok_or_else(|| {
            TaskError::Interrupted("this worker lacks the task's workflow; upgrade it".to_owned())
        })
    }

    /// A report that was stored, with the description of its workflow.
    pub async fn load_report(&self, blob: &BlobRef) -> Result<Report, TaskError> {
        let report: Report = self.load(blob).await?;
        let workflow = self.worker.settings.workflows.get(report.workflow.as_str());
        let description = workflow.map(|it| it.description()).unwrap_or_default();
        Ok(Report { description, ..report })
    }

    /// Its payload, where that is a step of one workflow.
    pub fn step<T: Tagged>(&self) -> Result<T, TaskError> {
        self.assignment.payload.read().ok_or_else(TaskError::wrong_payload)
    }

    /// Counts the times that the work was asked for anew. It is the same after a retry or a pause.
    pub fn round(&self) -> u32 {
        self.assignment.round.unwrap_or(self.attempt.number)
    }

    pub async fn load<T: DeserializeOwned>(&self, blob: &BlobRef) -> Result<T, TaskError> {
        self.allow_for(blob);
        Ok(self.worker.bus.get_json(&self.attempt.run, blob).await?)
    }

    pub async fn store<T: Serialize>(&self, value: &T) -> Result<BlobRef, TaskError> {
        let bytes = serde_json::to_vec(value)
            .map_err(|error| TaskError::new(FailureClass::InvalidOutput, error))?;
        self.share(&bytes, Form::Compressed).await
    }

    pub async fn load_bytes(&self, blob: &BlobRef) -> Result<Vec<u8>, TaskError> {
        self.allow_for(blob);
        Ok(self.worker.bus.get_bytes(&self.attempt.run, blob).await?)
    }

    /// As they are, so that an outside program can read them.
    pub async fn store_bytes(&self, bytes: &[u8]) -> Result<BlobRef, TaskError> {
        self.share(bytes, Form::Plain).await
    }

    /// Has the owner's runs share a document that a client of the bus has uploaded.
    pub async fn adopt(&self, blob: &BlobRef) -> Result<(), TaskError> {
        let (_pause, sharing) = (self.deadline.excuse(), self.sharing(Form::Compressed));
        Ok(self.worker.bus.adopt(&self.attempt.run, &sharing, &blob.sha256).await?)
    }

    /// Like every write, it waits for as long as the broker is full.
    async fn share(&self, bytes: &[u8], form: Form) -> Result<BlobRef, TaskError> {
        let _pause = self.deadline.excuse();
        Ok(self.worker.bus.share(&self.attempt.run, &self.sharing(form), bytes).await?)
    }

    fn sharing(&self, form: Form) -> Sharing {
        Sharing::new(self.assignment.binding.owner.as_deref(), form)
    }

    fn allow_for(&self, blob: &BlobRef) {
        self.deadline.extend(TIME_PER_MEGABYTE.mul_f64(blob.size.min(1 << 40) as f64 / 1e6));
    }

    pub fn limits(&self) -> Limits {
        self.worker.settings.limits.limits()
    }

    /// Tells whoever follows the run what this task is doing.
    pub async fn progress(&self, notes: impl Into<String>) {
        self.said().notes = notes.into();
        self.report().await;
    }

    /// Shows them some checked claims, in place of any that it has shown before.
    pub async fn show_findings(&self, findings: Vec<String>) {
        self.said().findings = findings;
        self.report().await;
    }

    fn said(&self) -> MutexGuard<'_, Progress> {
        self.said.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn report(&self) {
        if self.worker.is_replaying {
            return;
        }
        let bus = &self.worker.bus;
        let now = bus.now().await.unwrap_or_else(|_| Utc::now());
        let progress = Progress { due: Some(now + self.deadline.left()), ..self.said().clone() };
        let update = Envelope { timestamp: now, ..self.envelope(Body::ProgressUpdate(progress)) };
        if let Err(error) = bus.report_progress(self.agent, &update).await {
            tracing::debug!(%error, "progress not reported");
        }
    }

    /// Keeps reporting the deadline, and returns once the attempt is no longer wanted.
    pub(crate) async fn until_unwanted(&self) {
        tokio::time::sleep(FIRST_REPORT.min(self.deadline.left() / 2)).await;
        loop {
            self.report().await;
            let wanted = tokio::time::timeout(HEARTBEAT, self.worker.bus.is_wanted(&self.attempt));
            if let Ok(Ok(false)) = wanted.await {
                return;
            }
            tokio::time::sleep(self.deadline.left().clamp(HEARTBEAT / 6, HEARTBEAT * 2) / 2).await;
        }
    }

    pub fn delivery_settings(&self) -> &DeliverySettings {
        &self.worker.settings.delivery
    }

    pub fn source_settings(&self) -> &SourceSettings {
        &self.sources
    }

    /// The way to outside services. It refuses those that are not among the agent's tools.
    pub fn caller(&self) -> Caller {
        let binding = &self.assignment.binding;
        self.worker.caller_within(self.agent, &self.attempt, binding, self.deadline.clone())
    }

    /// The model that the task is bound to; none for an evidence-only one.
    pub fn model(&self) -> Result<Option<Model>, TaskError> {
        let model = Model::of(self)?;
        Ok(self.model.get_or_init(|| model).clone())
    }

    /// For a task that cannot be done without one.
    pub fn required_model(&self) -> Result<Model, TaskError> {
        self.model()?.ok_or_else(|| {
            let problem = format!("{} needs a model; set --model", self.agent.name);
            TaskError::new(FailureClass::Settings, problem)
        })
    }

    pub(crate) fn account(&self, delivery: &mut Delivery) {
        if let Some(Some(model)) = self.model.get() {
            model.account(delivery);
        }
        delivery.calls.extend(self.earlier_calls.iter().cloned());
        delivery.usage += delivery.calls.iter().map(ModelCall::usage).sum();
        let gathers = self.agent.tools.iter().any(|tool| *tool != Tool::Delivery);
        if gathers || matches!(self.model.get(), Some(Some(_))) {
            delivery.setup = Some(self.worker.settings.setup(&self.worker.network));
        }
    }

    pub(crate) fn envelope(&self, body: Body) -> Envelope {
        Envelope::new(self.attempt.clone(), self.agent.name, ORCHESTRATOR_NAME, Utc::now(), body)
    }
}

/// Runs long computation off the async threads, which must stay free to renew leases.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, TaskError> {
    tokio::task::spawn_blocking(work).await.map_err(|error| match error.try_into_panic() {
        Ok(panic) => std::panic::resume_unwind(panic),
        Err(cancelled) => TaskError::Interrupted(cancelled.to_string()),
    })
}
