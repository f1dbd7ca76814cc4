//! The life of a process that runs one role.

use std::fmt::Display;
use std::process::ExitCode;

use briefwire_bus::{Bus, BusError, Connection};
use briefwire_protocol::Role;
use clap::{Args, CommandFactory, FromArgMatches, Parser};
use tokio::signal::unix::{SignalKind, signal};

use crate::settings::{self, SettingsError, UnknownKeys, WorkerSettings};
use crate::{Registry, Worker, telemetry};

const BAD_SETTINGS: u8 = 2;

/// Runs one role of Briefwire against a broker, until SIGTERM or Ctrl-C.
#[derive(Parser)]
#[command(version)]
struct Arguments<Own: Args> {
    #[command(flatten)]
    own: Own,
    #[command(flatten)]
    settings: WorkerSettings,
}

#[derive(Args)]
struct NoFlags {}

/// The whole `main` of a role's binary.
pub fn main(
    role: Role,
    workflows: Registry,
    serve: impl AsyncFnOnce(Worker) -> Result<(), BusError>,
) -> ExitCode {
    let prepare = |NoFlags {}, settings: &WorkerSettings| {
        if role == Role::Publisher {
            settings.check_destinations()?;
        }
        Ok(role)
    };
    main_with(role.as_str(), workflows, prepare, async |worker, _| serve(worker).await)
}

/// For a program with flags of its own. `prepare` checks them, and the ready line shows what it gives.
pub fn main_with<Own: Args, Prepared: Display>(
    name: &str,
    workflows: Registry,
    prepare: impl FnOnce(Own, &WorkerSettings) -> Result<Prepared, SettingsError>,
    serve: impl AsyncFnOnce(Worker, Prepared) -> Result<(), BusError>,
) -> ExitCode {
    let runtime = match tokio::runtime::Runtime::new() {
        Ok(runtime) => runtime,
        Err(error) => return fail(error, ExitCode::FAILURE),
    };
    let status = runtime.block_on(async {
        let configured =
            configure(name, workflows).and_then(|(connection, Arguments { own, settings })| {
                Ok((connection, prepare(own, &settings)?, settings))
            });
        let (connection, prepared, settings) = match configured {
            Ok(configured) => configured,
            Err(error) => return fail(error, BAD_SETTINGS.into()),
        };
        let served = run(prepared, connection, settings, serve).await;
        served.map_or_else(|error| fail(error, ExitCode::FAILURE), |()| ExitCode::SUCCESS)
    });
    // Work that was handed back to the broker is not waited for.
    runtime.shutdown_background();
    status
}

fn fail(error: impl Display, status: ExitCode) -> ExitCode {
    eprintln!("error: {error}");
    status
}

fn configure<Own: Args>(
    name: &str,
    workflows: Registry,
) -> Result<(Connection, Arguments<Own>), SettingsError> {
    // One settings file serves the CLI and every role, so it may hold keys that a role has no use for.
    let command = Arguments::<Own>::command().name(format!("briefwire-{name}"));
    let matches =
        settings::layered(settings::with_workflows(command, workflows), UnknownKeys::Ignore)?
            .get_matches();
    let mut arguments =
        Arguments::<Own>::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    arguments.settings = arguments.settings.serving(workflows, matches);
    let connection = arguments.settings.connection().ok_or_else(|| {
        SettingsError("no broker is set; give --nats-url, or run every role with a private broker by `briefwire up`".to_owned())
    })?;
    telemetry::start(&arguments.settings, "info")?;
    Ok((connection, arguments))
}

async fn run<Prepared: Display>(
    prepared: Prepared,
    connection: Connection,
    settings: WorkerSettings,
    serve: impl AsyncFnOnce(Worker, Prepared) -> Result<(), BusError>,
) -> Result<(), BusError> {
    let stop = stop_signal();
    let worker = Worker::new(Bus::connect(&connection).await?, settings);
    let shutdown = worker.shutdown.clone();
    tokio::spawn(async move {
        stop.await;
        tracing::info!("stopping");
        shutdown.request();
    });
    println!("ready: {prepared}");
    let served = serve(worker.clone(), prepared).await;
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
