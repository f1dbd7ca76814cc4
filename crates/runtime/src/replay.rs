//! Doing a finished attempt again, from its journal alone.

use briefwire_bus::Bus;
use briefwire_protocol::{Agent, Assignment, Attempt, Delivery, FailureClass, Setup};
use briefwire_providers::Network;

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
