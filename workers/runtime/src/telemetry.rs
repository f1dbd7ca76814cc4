//! Logs, and every metric's name.

use std::io::IsTerminal;
use std::net::SocketAddr;

use briefwire_schemas::{Agent, Delivery, DeliveryStatus};
use metrics::counter;
use metrics_exporter_prometheus::PrometheusBuilder;
use tracing_subscriber::EnvFilter;

use crate::settings::{SettingsError, WorkerSettings};

/// Starts logging to stderr at `default_level` unless a level is set, and serves metrics if asked to.
pub fn start(settings: &WorkerSettings, default_level: &str) -> Result<(), SettingsError> {
    let default = format!("{default_level},async_nats=error");
    let filter =
        EnvFilter::try_new(settings.log.as_deref().unwrap_or(&default)).map_err(|error| {
            SettingsError(format!("--log: {error}; use error, warn, info or debug"))
        })?;
    let colour = std::io::stderr().is_terminal();
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_ansi(colour)
        .with_target(false)
        .with_writer(std::io::stderr)
        .init();
    settings.metrics.map_or(Ok(()), serve_metrics)
}

fn serve_metrics(address: SocketAddr) -> Result<(), SettingsError> {
    let installed = PrometheusBuilder::new().with_http_listener(address).install();
    installed.map_err(|error| {
        SettingsError(format!(
            "--metrics: cannot listen on {address} ({error}); choose a free address"
        ))
    })
}

pub(crate) fn count_delivery(agent: &Agent, delivery: &Delivery) {
    let outcome = if delivery.status == DeliveryStatus::Error { "error" } else { "delivered" };
    counter!("briefwire_tasks_total", "agent" => agent.slug, "outcome" => outcome).increment(1);
    for claim in &delivery.rejected {
        counter!("briefwire_rejected_claims_total", "agent" => agent.slug, "reason" => claim.reason.as_str()).increment(1);
    }
}

pub(crate) fn count_repeated_call() {
    counter!("briefwire_repeated_calls_total").increment(1);
}
