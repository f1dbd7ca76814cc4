//! Getting a bus: the broker that was named, or the private one with this process as its workers.

use std::time::Duration;

use briefwire_broker::{Broker, default_data_dir};
use briefwire_bus::{Bus, BusError, Connection};
use briefwire_protocol::Role;
use briefwire_runtime::{Worker, stop_signal};
use chrono::Utc;
use secrecy::ExposeSecret;
use tokio::task::JoinSet;

use crate::arguments::Common;
use crate::exit::CliError;
use crate::watch::POLL;

const MAX_TAKEOVERS: usize = 20;
const NOTICE_PATIENCE: Duration = Duration::from_secs(15);
/// How long after a bus error an attached broker's exit still counts as its cause.
const EXIT_NOTICE: Duration = Duration::from_secs(2);

/// When this process runs the roles.
#[derive(Clone, Copy, PartialEq)]
pub enum Roles {
    Never,
    /// If it started the private broker, as nobody else would do the work.
    IfAlone,
    /// The same, but only the orchestrator: it logs what this command sends, and no task is begun.
    OrchestratorIfAlone,
    Always,
}

pub struct Session {
    pub bus: Bus,
    /// The broker is this process's own, and stops with it.
    pub alone: bool,
    capacity: Option<u64>,
}

impl Session {
    /// Refuses a request that would only wait for room.
    pub async fn check_room(&self) -> Result<(), BusError> {
        self.bus.clone().for_workers(self.capacity).check_room().await
    }
}

/// Runs `job` on a bus. If the private broker's owner exits first, takes the broker over and runs
/// `job` again, so it must be safe to repeat.
pub async fn with_bus<T>(
    common: &Common,
    roles: Roles,
    job: impl AsyncFn(&Session) -> Result<T, CliError>,
) -> Result<T, CliError> {
    let mut stop = std::pin::pin!(stop_signal());
    for _ in 0..MAX_TAKEOVERS {
        let opened_at = Utc::now();
        let (mut broker, connection) = tokio::select! {
            opened = open(common) => opened?,
            () = &mut stop => return Err(CliError::Interrupted),
        };
        let alone = broker.as_ref().is_some_and(Broker::is_owned);
        let capacity = broker.as_ref().and_then(Broker::capacity);
        let capacity = common.workers.storage.max_storage_bytes.or(capacity);
        let folder = broker.as_ref().map(|it| it.folder().to_owned());
        let mut workers = None;
        let work = async {
            let mut bus = Bus::connect(&connection).await?;
            if let Some(folder) = &folder {
                bus = bus.on_private_broker(folder, alone.then_some(opened_at));
            }
            let session = Session { bus, alone, capacity };
            if roles == Roles::Never || (roles != Roles::Always && !alone) {
                return job(&session).await;
            }
            common.workers.check_destinations()?;
            let workers = workers.insert(Workers::start(&session, common, roles));
            let work = async {
                let outcome = job(&session).await;
                if roles != Roles::OrchestratorIfAlone {
                    await_notices(&session.bus, common).await;
                }
                outcome
            };
            tokio::select! {
                outcome = work => outcome,
                error = workers.failure() => Err(error),
            }
        };
        let mut outcome = tokio::select! {
            outcome = work => Some(outcome),
            () = &mut stop => Some(Err(CliError::Interrupted)),
            () = lost(&mut broker) => None,
        };
        let maybe_lost = matches!(outcome, Some(Err(CliError::Bus(_)))) && broker.is_some();
        if maybe_lost && tokio::time::timeout(EXIT_NOTICE, lost(&mut broker)).await.is_ok() {
            outcome = None;
        }
        if let Some(workers) = workers {
            let bus = workers.worker.bus.clone().impatient();
            workers.stop().await;
            if alone && outcome.is_some() {
                _ = tokio::time::timeout(EXIT_NOTICE, bus.drop_idle_consumers()).await;
            }
        }
        if let Some(broker) = broker {
            broker.stop().await;
        }
        if let Some(outcome) = outcome {
            return outcome;
        }
    }
    Err(CliError::failed(
        "the private broker keeps stopping; see its log in the data folder, or keep one running with `briefwire up`",
    ))
}

async fn open(common: &Common) -> Result<(Option<Broker>, Connection), CliError> {
    if let Some(connection) = common.workers.connection() {
        return Ok((None, connection));
    }
    let data_dir = common.data_dir.clone().map_or_else(default_data_dir, Ok)?;
    let broker = Broker::open(&data_dir, common.workers.offline).await?;
    let connection = connection_to(&broker);
    Ok((Some(broker), connection))
}

pub fn connection_to(broker: &Broker) -> Connection {
    let (url, token) = (broker.access().url.clone(), broker.access().token.expose_secret());
    Connection { url, token: Some(token.to_owned()), replicas: 1, ..Connection::default() }
}

/// The workers stop with this command, and a notice would then wait for the next one.
async fn await_notices(bus: &Bus, common: &Common) {
    let deadline = tokio::time::Instant::now() + NOTICE_PATIENCE;
    for (service, queue) in briefwire_delivery::destinations(&common.workers) {
        let sent = async {
            // The result is stored a moment after it is logged.
            tokio::time::sleep(POLL * 5).await;
            while queue.depth(bus).await.is_ok_and(|depth| depth.waiting + depth.in_hand > 0) {
                tokio::time::sleep(POLL).await;
            }
        };
        if tokio::time::timeout_at(deadline, sent).await.is_err() {
            eprintln!(
                "{service} has not taken every notice. They go out when workers are next up."
            );
        }
    }
}

async fn lost(broker: &mut Option<Broker>) {
    match broker {
        Some(broker) => broker.lost().await,
        None => std::future::pending().await,
    }
}

struct Workers {
    roles: JoinSet<Result<(), BusError>>,
    worker: Worker,
}

impl Workers {
    fn start(session: &Session, common: &Common, wanted: Roles) -> Self {
        let mut settings = common.workers.clone();
        settings.storage.max_storage_bytes = session.capacity;
        settings.models.is_on_private_broker = settings.nats_url.is_none();
        let worker = Worker::new(session.bus.clone(), settings);
        let mut roles = JoinSet::new();
        roles.spawn(briefwire_orchestration::serve(worker.clone()));
        if wanted == Roles::OrchestratorIfAlone {
            return Self { roles, worker };
        }
        roles.spawn(briefwire_research::serve(worker.clone()));
        for role in [Role::Analyst, Role::Synthesis, Role::QualityGate, Role::Publisher] {
            roles.spawn(worker.clone().serve_role(role));
        }
        roles.spawn(briefwire_delivery::serve(worker.clone()));
        Self { roles, worker }
    }

    /// A role ends before shutdown only if it could not start.
    async fn failure(&mut self) -> CliError {
        match self.roles.join_next().await {
            Some(Ok(Err(error))) => error.into(),
            _ => CliError::failed("a worker stopped unexpectedly; run the command again"),
        }
    }

    async fn stop(mut self) {
        self.worker.shutdown.request();
        while self.roles.join_next().await.is_some() {}
        self.worker.send_traces().await;
    }
}
