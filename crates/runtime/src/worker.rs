use std::sync::Arc;
use std::time::Duration;

use briefwire_bus::{Bus, BusError, Queue, Shutdown};
use briefwire_protocol::{Agent, Attempt, Delivery, EXPORTER, Role, RunSettings};
use briefwire_providers::{Caller, Network};
use futures::future::try_join_all;
use tokio::sync::Semaphore;

use crate::assignee::Assignee;
use crate::settings::WorkerSettings;
use crate::traces::Traces;
use crate::{Deadline, Task, TaskError, health, metrics, replay, stores};

/// What a role does with a task. It may be given the same attempt more than once.
pub trait Work: Send + Sync + 'static {
    fn work(&self, task: &Task) -> impl Future<Output = Result<Delivery, TaskError>> + Send;

    /// Stops what the task has started at an outside service, as its run has ended for good.
    fn cancel_jobs(&self, _: &Task) -> impl Future<Output = ()> + Send {
        async {}
    }
}

/// Has each task done by the workflow that ordered it.
pub struct OwnWorkflow;

impl Work for OwnWorkflow {
    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        task.workflow()?.work(task).await
    }

    async fn cancel_jobs(&self, task: &Task) {
        if let Ok(workflow) = task.workflow() {
            workflow.cancel_jobs(task).await;
        }
    }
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
    pub(crate) traces: Option<Arc<Traces>>,
}

impl Worker {
    pub fn new(bus: Bus, settings: WorkerSettings) -> Self {
        let (bus, network) =
            (bus.for_workers(settings.storage.max_storage_bytes), settings.network());
        let worker = Self::on_network(bus, settings, network);
        health::watch(&worker.bus, &worker.shutdown);
        Self { traces: Traces::start(&worker.network), ..worker }
    }

    pub(crate) fn on_network(bus: Bus, settings: WorkerSettings, network: Network) -> Self {
        Self {
            bus,
            shutdown: Shutdown::new(Duration::from_secs(settings.shutdown_grace_seconds)),
            model_calls: Arc::new(Semaphore::new(settings.models.model_concurrency.get().into())),
            network: network.into(),
            settings: Arc::new(settings),
            is_replaying: false,
            traces: None,
        }
    }

    /// An agent's way to outside services, for work on a run that is no task and has no deadline.
    pub fn caller(&self, agent: &Agent, attempt: &Attempt, offline: bool) -> Caller {
        let binding = RunSettings { offline, ..RunSettings::default() };
        self.caller_within(agent, attempt, &binding, Deadline::after(Duration::ZERO))
    }

    pub(crate) fn caller_within(
        &self,
        agent: &Agent,
        attempt: &Attempt,
        binding: &RunSettings,
        deadline: Deadline,
    ) -> Caller {
        let max_age =
            binding.max_age_seconds.map_or(Duration::MAX, |it| Duration::from_secs(it.into()));
        let cache_life = self.settings.sources.cache_life().min(max_age);
        let stores = stores::on_bus(
            self.bus.clone(),
            attempt.clone(),
            binding.owner.clone(),
            cache_life,
            deadline,
        );
        Caller {
            network: self.network.clone(),
            stores: if self.is_replaying { replay::sealed(stores) } else { stores },
            offline: binding.offline,
            tools: agent.tools,
            attempt: attempt.number,
        }
    }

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
        let queues = agents.iter().map(|&agent| {
            let handler = Assignee { worker: self.clone(), agent, work: work.clone(), since };
            self.consume(
                Queue::agent(agent),
                self.settings.concurrency.get().into(),
                handler.into(),
            )
        });
        try_join_all(queues).await.map(drop)
    }
}
