//! The life of a process that runs one role.

use std::process::ExitCode;

use briefwire_nats::{Bus, BusError};
use briefwire_schemas::Role;
use clap::{CommandFactory, FromArgMatches, Parser};
use tokio::signal::unix::{SignalKind, signal};

use crate::settings::{self, SettingsError, UnknownKeys, WorkerSettings};
use crate::{Worker, telemetry};

const BAD_SETTINGS: u8 = 2;

/// Runs one role of Briefwire against a broker, until SIGTERM or Ctrl-C.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(flatten)]
    settings: WorkerSettings,
}

/// The whole `main` of a role's binary.
pub fn main(role: Role, serve: impl AsyncFnOnce(Worker) -> Result<(), BusError>) -> ExitCode {
    let runtime = match tokio::runtime::Runtime::new() {
        Ok(runtime) => runtime,
        Err(error) => return fail(error, ExitCode::FAILURE),
    };
    let status = runtime.block_on(async {
        match configure(role) {
            Ok((connection, settings)) => match run(role, connection, settings, serve).await {
                Ok(()) => ExitCode::SUCCESS,
                Err(error) => fail(error, ExitCode::FAILURE),
            },
            Err(error) => fail(error, BAD_SETTINGS.into()),
        }
    });
    // Work that was handed back to the broker is not waited for.
    runtime.shutdown_background();
    status
}

fn fail(error: impl std::fmt::Display, status: ExitCode) -> ExitCode {
    eprintln!("error: {error}");
    status
}

fn configure(role: Role) -> Result<(briefwire_nats::Connection, WorkerSettings), SettingsError> {
    // One settings file serves the CLI and every role, so it may hold keys that a role has no use for.
    let command = settings::layered(
        Arguments::command().name(format!("briefwire-{role}")),
        UnknownKeys::Ignore,
    )?;
    let settings = Arguments::from_arg_matches(&command.get_matches())
        .unwrap_or_else(|error| error.exit())
        .settings;
    let connection = settings.connection().ok_or_else(|| {
        SettingsError("no broker is set; give --nats-url, or run every role with a private broker by `briefwire up`".to_owned())
    })?;
    telemetry::start(&settings, "info")?;
    if role == Role::Publisher {
        settings.check_destinations()?;
    }
    Ok((connection, settings))
}

async fn run(
    role: Role,
    connection: briefwire_nats::Connection,
    settings: WorkerSettings,
    serve: impl AsyncFnOnce(Worker) -> Result<(), BusError>,
) -> Result<(), BusError> {
    let stop = stop_signal();
    let worker = Worker::new(Bus::connect(&connection).await?, settings);
    let shutdown = worker.shutdown.clone();
    tokio::spawn(async move {
        stop.await;
        tracing::info!("stopping");
        shutdown.request();
    });
    println!("ready: {role}");
    let served = serve(worker.clone()).await;
    worker.send_traces().await;
    served
}

/// Resolves on SIGTERM or Ctrl-C. It listens from this call on, not from the first poll.
pub fn stop_signal() -> impl Future<Output = ()> + Send + 'static {
    let signals = signal(SignalKind::terminate())
        .and_then(|terminate| Ok((terminate, signal(SignalKind::interrupt())?)));
    async {
        match signals {
            Ok((mut terminate, mut interrupt)) => tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            },
            // The signals then keep their default action, which ends the process.
            Err(_) => std::future::pending().await,
        }
    }
}
