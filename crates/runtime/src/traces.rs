//! Finished spans, kept for a second and sent together. Losing one costs no run anything.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use briefwire_providers::traces::{Collector, Span};
use briefwire_providers::{Caller, Network, Service};

use crate::Worker;

const INTERVAL: Duration = Duration::from_secs(1);
const MOST_KEPT: usize = 4_096;

pub(crate) struct Traces {
    collector: Collector,
    is_local: bool,
    spans: Mutex<Vec<Span>>,
}

impl Traces {
    /// None unless a collector is set up.
    pub fn start(network: &Arc<Network>) -> Option<Arc<Self>> {
        let traces = Arc::new(Self {
            collector: Collector::new(&Caller::alone(network.clone())).ok()?,
            is_local: network.endpoint(Service::Otlp, true).is_ok(),
            spans: Mutex::default(),
        });
        tokio::spawn(send_while_used(Arc::downgrade(&traces)));
        Some(traces)
    }

    async fn send(&self) {
        let spans = std::mem::take(&mut *self.spans.lock().unwrap_or_else(PoisonError::into_inner));
        if !spans.is_empty()
            && let Err(error) = self.collector.export(&spans).await
        {
            tracing::warn!(%error, "spans were dropped");
        }
    }
}

async fn send_while_used(traces: Weak<Traces>) {
    loop {
        tokio::time::sleep(INTERVAL).await;
        let Some(traces) = traces.upgrade() else { return };
        traces.send().await;
    }
}

impl Worker {
    /// `offline` is the run's setting. The span is made only if it will be sent.
    pub fn trace(&self, offline: bool, span: impl FnOnce() -> Span) {
        let Some(traces) = self.traces.as_ref().filter(|it| it.is_local || !offline) else {
            return;
        };
        let mut spans = traces.spans.lock().unwrap_or_else(PoisonError::into_inner);
        if spans.len() < MOST_KEPT {
            spans.push(span());
        }
    }

    /// For a process that is about to exit.
    pub async fn send_traces(&self) {
        if let Some(traces) = &self.traces {
            _ = tokio::time::timeout(INTERVAL * 3, traces.send()).await;
        }
    }
}
