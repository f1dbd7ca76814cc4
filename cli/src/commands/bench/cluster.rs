//! A private broker, an orchestrator, workers that return a sample, and a client.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use briefwire_broker::{Broker, Flush};
use briefwire_bus::{Bus, BusError, Shutdown, subjects};
use briefwire_engine::Flow;
use briefwire_protocol::{Done, RunId, Tagged};
use briefwire_runtime::{OwnWorkflow, Registry, Worker};
use futures::StreamExt;
use serde_json::json;
use tempfile::TempDir;
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use super::tenths;
use super::workflow::{Sample, SampleWorkflow};
use crate::arguments::{BenchArguments, Common};
use crate::exit::CliError;
use crate::session::connection_to;

type Awaited = Arc<Mutex<BTreeMap<RunId, oneshot::Sender<Done>>>>;

pub struct BenchCluster {
    pub bus: Bus,
    broker: Broker,
    roles: JoinSet<Result<(), BusError>>,
    shutdowns: Vec<Shutdown>,
    awaited: Awaited,
    step_milliseconds: u64,
    _scratch: TempDir,
}

pub async fn open(
    store: &Path,
    arguments: &BenchArguments,
    common: &Common,
) -> Result<Broker, CliError> {
    let flush = if arguments.lazy_flush { Flush::Lazily } else { Flush::BeforeAcknowledging };
    let broker = Broker::open_flushing(store, common.workers.offline, flush).await?;
    if !broker.is_owned() {
        let advice = "is in use by another command; give a folder for the benchmark alone";
        return Err(CliError::BadInput(format!("--store: {} {advice}", store.display())));
    }
    Ok(broker)
}

impl BenchCluster {
    pub async fn start(arguments: &BenchArguments, common: &Common) -> Result<Self, CliError> {
        let scratch = tempfile::tempdir().map_err(CliError::failed)?;
        let store = arguments.store.as_deref().unwrap_or(scratch.path());
        let broker = open(store, arguments, common).await?;
        let connection = connection_to(&broker);
        let bus = Bus::connect(&connection).await?;
        // This orchestrator would refuse any other request, and a user's store may hold some.
        if arguments.store.is_some() && has_unfinished_work(&bus).await? {
            let advice = "holds unfinished work; give a folder for the benchmark alone";
            return Err(CliError::BadInput(format!("--store: {} {advice}", store.display())));
        }
        let mut settings = common.workers.clone();
        settings.workflows = Registry(&[&SampleWorkflow]);
        (settings.delivery.docs_folder, settings.storage.keep_runs) = (None, None);
        let orchestrator = Worker::new(Bus::connect(&connection).await?, settings.clone());
        let (mut roles, mut shutdowns) = (JoinSet::new(), vec![orchestrator.shutdown.clone()]);
        roles.spawn(briefwire_orchestration::serve(orchestrator));
        settings.concurrency = arguments.slots;
        for _ in 0..arguments.workers.get() {
            let worker = Worker::new(Bus::connect(&connection).await?, settings.clone());
            shutdowns.push(worker.shutdown.clone());
            roles.spawn(
                async move { worker.serve(&SampleWorkflow.own_agents(), OwnWorkflow).await },
            );
        }
        let awaited = Awaited::default();
        let (mut results, waiters) = (bus.listen("briefwire.done.*").await?, awaited.clone());
        tokio::spawn(async move {
            while let Some((_, body)) = results.next().await {
                let Ok(done) = serde_json::from_slice::<Done>(&body) else { continue };
                let waiter =
                    waiters.lock().unwrap_or_else(PoisonError::into_inner).remove(&done.run_id);
                if let Some(waiter) = waiter {
                    _ = waiter.send(done);
                }
            }
        });
        Ok(Self {
            bus,
            broker,
            roles,
            shutdowns,
            awaited,
            step_milliseconds: arguments.step_milliseconds,
            _scratch: scratch,
        })
    }

    /// Publishes a request. Its result comes on the channel.
    pub async fn request(&self, as_batch: bool) -> Result<oneshot::Receiver<Done>, CliError> {
        let (id, (sender, result)) =
            (uuid::Uuid::new_v4().simple().to_string(), oneshot::channel());
        let run = RunId::for_request(&id);
        self.awaited.lock().unwrap_or_else(PoisonError::into_inner).insert(run, sender);
        let request = json!({ "request_id": id, "step_milliseconds": self.step_milliseconds });
        self.bus.publish(subjects::request(Sample::TAG, as_batch), None, &request).await?;
        Ok(result)
    }

    /// Gives its milliseconds from request to result.
    pub async fn one_run(&self) -> Result<f64, CliError> {
        let started = Instant::now();
        delivered(self.request(false).await?).await?;
        Ok(tenths(started.elapsed().as_secs_f64() * 1e3))
    }

    pub async fn stop(mut self) {
        self.shutdowns.iter().for_each(Shutdown::request);
        while self.roles.join_next().await.is_some() {}
        self.broker.stop().await;
    }
}

pub async fn has_unfinished_work(bus: &Bus) -> Result<bool, BusError> {
    Ok(bus.queued_requests().await? + bus.runs_at_work().await? > 0)
}

pub async fn delivered(result: oneshot::Receiver<Done>) -> Result<(), CliError> {
    match result.await.map_err(CliError::failed)? {
        Done { run_id, error: Some(error), .. } => {
            Err(CliError::Failed(format!("the benchmark's run {run_id} failed: {error}")))
        }
        _ => Ok(()),
    }
}
