//! Starting a process's logs and its HTTP endpoints.

use std::io::IsTerminal;
use std::sync::LazyLock;

use briefwire_protocol::RunSettings;
use tracing::Dispatch;
use tracing::subscriber::NoSubscriber;
use tracing_subscriber::EnvFilter;

use crate::health;
use crate::settings::{LogFormat, SettingsError, WorkerSettings};

/// Starts logging to stderr at `default_level` unless a level is set, and serves metrics if asked to.
pub fn start(settings: &WorkerSettings, default_level: &str) -> Result<(), SettingsError> {
    let levels = format!("async_nats=error,{}", settings.log.as_deref().unwrap_or(default_level));
    let filter = EnvFilter::try_new(levels).map_err(|error| {
        SettingsError(format!("--log: {error}; use error, warn, info or debug"))
    })?;
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr);
    match settings.log_format {
        LogFormat::Text => {
            logs.with_target(false).with_ansi(std::io::stderr().is_terminal()).init()
        }
        LogFormat::Json => logs.json().flatten_event(true).with_span_list(false).init(),
    }
    settings.metrics.map_or(Ok(()), health::serve)
}

/// Where a task's own log lines go. For a user's run that is nowhere, as any could quote it.
pub(crate) fn log_for(binding: &RunSettings) -> Dispatch {
    // Unlike `Dispatch::none`, it is registered, so a line that it drops stays enabled for other runs.
    static NOWHERE: LazyLock<Dispatch> = LazyLock::new(|| Dispatch::new(NoSubscriber::new()));
    if binding.owner.is_some() { NOWHERE.clone() } else { Dispatch::default() }
}
