//! Doing a finished attempt again, from its journal alone.

use std::sync::Arc;

use async_trait::async_trait;
use briefwire_bus::Bus;
use briefwire_protocol::{Agent, Assignment, Attempt, Delivery, FailureClass, Setup};
use briefwire_providers::{Cache, Journal, Network, RateLimits, StoreError, Stores};
use chrono::{DateTime, Utc};

use crate::settings::WorkerSettings;
use crate::{Registry, Task, TaskError, Work, Worker};

/// A call that the journal lacks is an error, and is not made. Nothing is published or journaled.
pub async fn replay(
    bus: &Bus,
    workflows: Registry,
    work: &impl Work,
    (agent, attempt): (&'static Agent, Attempt),
    assignment: Assignment,
    setup: &Setup,
) -> Result<Delivery, TaskError> {
    let settings = WorkerSettings::from_setup(setup, workflows)
        .map_err(|error| TaskError::new(FailureClass::Settings, error))?;
    let network = Network::new(settings.network_settings(), setup.variables.clone());
    let worker =
        Worker { is_replaying: true, ..Worker::on_network(bus.clone(), settings, network) };
    let mut task = Task::new(worker, agent, attempt, assignment);
    task.adopt_earlier_calls().await?;
    work.work(&task).await
}

/// Gives what the journal holds, and refuses both the intent and the turn that any call needs.
pub(crate) fn sealed(stores: Stores) -> Stores {
    let sealed = Arc::new(Sealed(stores.journal));
    Stores { journal: sealed.clone(), cache: sealed.clone(), limits: sealed }
}

struct Sealed(Arc<dyn Journal>);

fn refused<T>() -> Result<T, StoreError> {
    Err(StoreError("it asks for a call that is not in the run's journal".to_owned()))
}

#[async_trait]
impl Journal for Sealed {
    async fn result(&self, request_hash: &str) -> Result<Option<Vec<u8>>, StoreError> {
        self.0.result(request_hash).await
    }

    async fn begin(&self, _: &str) -> Result<Option<Vec<u8>>, StoreError> {
        refused()
    }

    async fn finish(&self, _: &str, _: Vec<u8>) -> Result<Vec<u8>, StoreError> {
        refused()
    }
}

#[async_trait]
impl Cache for Sealed {
    async fn get(&self, _: &str) -> Option<Vec<u8>> {
        None
    }

    async fn put(&self, _: &str, _: &[u8]) {}
}

#[async_trait]
impl RateLimits for Sealed {
    async fn now(&self) -> Result<DateTime<Utc>, StoreError> {
        refused()
    }

    async fn load(&self, _: &str) -> Result<(Vec<u8>, u64), StoreError> {
        refused()
    }

    async fn swap(&self, _: &str, _: u64, _: Vec<u8>) -> Result<bool, StoreError> {
        refused()
    }
}
