//! Takes results to people: notices to webhooks and Slack, and reports to Google Docs. A destination
//! that is down holds no run up. Start with [`serve`].

mod courier;
mod export;

use briefwire_protocol::EXPORTER;
use briefwire_runtime::{BusError, Worker};
pub use courier::{destinations, notice_queues};

/// Exports reports and sends notices until shutdown.
pub async fn serve(worker: Worker) -> Result<(), BusError> {
    let (agents, exporter) = ([&EXPORTER], export::Exporter { bus: worker.bus.clone() });
    tokio::try_join!(worker.serve(&agents, exporter), courier::serve(&worker)).map(drop)
}
