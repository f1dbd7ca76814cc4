//! `/metrics`, `/healthz` and `/readyz`.

use std::net::SocketAddr;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;
use briefwire_bus::{Bus, Shutdown};

use crate::metrics;
use crate::settings::SettingsError;

const UPKEEP: Duration = Duration::from_secs(5);

/// The endpoints start before there is a broker, and outlive a private one that is taken over.
static SERVING: Mutex<Option<(Bus, Shutdown)>> = Mutex::new(None);

pub(crate) fn watch(bus: &Bus, shutdown: &Shutdown) {
    *SERVING.lock().unwrap_or_else(PoisonError::into_inner) = Some((bus.clone(), shutdown.clone()));
}

pub(crate) fn serve(address: SocketAddr) -> Result<(), SettingsError> {
    let listener = std::net::TcpListener::bind(address).and_then(|listener| {
        listener.set_nonblocking(true)?;
        tokio::net::TcpListener::from_std(listener)
    });
    let listener = listener.map_err(|error| {
        SettingsError(format!(
            "--metrics: cannot listen on {address} ({error}); choose a free address"
        ))
    })?;
    let recorder =
        metrics::install().map_err(|error| SettingsError(format!("--metrics: {error}")))?;
    let upkept = recorder.clone();
    let routes = Router::new()
        .route("/metrics", get(move || std::future::ready(recorder.render())))
        .route("/healthz", get(async || "alive\n"))
        .route("/readyz", get(readiness));
    tokio::spawn(async { axum::serve(listener, routes).await });
    // Without it, samples pile up for as long as nobody scrapes.
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(UPKEEP).await;
            upkept.run_upkeep();
        }
    });
    Ok(())
}

async fn readiness() -> (StatusCode, &'static str) {
    let serving = SERVING.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let obstacle = match serving {
        None => "starting\n",
        Some((_, shutdown)) if shutdown.is_requested() => "stopping\n",
        Some((bus, _)) if !bus.is_ready().await => "JetStream does not answer\n",
        Some((bus, _)) if bus.is_full().await => {
            "storage is full: make room with `briefwire delete`, or add storage\n"
        }
        Some(_) => return (StatusCode::OK, "ready\n"),
    };
    (StatusCode::SERVICE_UNAVAILABLE, obstacle)
}
