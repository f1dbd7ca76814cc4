use std::sync::Arc;
use std::time::Duration;

use briefwire_bus::{Bus, Shutdown};
use briefwire_protocol::{Agent, Attempt, RunId, RunSettings, TaskId};
use briefwire_providers::traces::Span;
use briefwire_providers::{Caller, Network, Stores};
use tokio::sync::Semaphore;

use crate::settings::WorkerSettings;
use crate::stores::OnBus;
use crate::traces::Traces;
use crate::{Deadline, health, stores};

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

    /// The same for calls that belong to no run. They keep to the shared rate limits, and store nothing.
    pub fn passing_caller(&self, agent: &Agent, offline: bool) -> Caller {
        let attempt = Attempt { run: RunId::of_dead_letters(), task: TaskId::of(agent), number: 1 };
        let caller = self.caller(agent, &attempt, offline);
        Caller {
            stores: Stores { limits: caller.stores.limits.clone(), ..Stores::in_memory() },
            ..caller
        }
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
        let (bus, owner) = (self.bus.clone(), binding.owner.clone());
        let stores =
            OnBus { bus, attempt: attempt.clone(), owner, cache_life, deadline }.into_stores();
        Caller {
            network: self.network.clone(),
            stores: if self.is_replaying { stores::read_only(stores) } else { stores },
            offline: binding.offline,
            tools: agent.tools,
            attempt: attempt.number,
        }
    }

    /// `offline` is the run's setting.
    pub fn trace(&self, offline: bool, span: impl FnOnce() -> Span) {
        if let Some(traces) = &self.traces {
            traces.add(offline, span);
        }
    }

    /// For a process that is about to exit.
    pub async fn send_traces(&self) {
        if let Some(traces) = &self.traces {
            _ = tokio::time::timeout(Duration::from_secs(3), traces.send()).await;
        }
    }
}
