//! Takes results to people: notices to webhooks and Slack, digests, and reports to Google Docs. A destination
//! that is down holds no run up. Start with [`serve`].

mod courier;
mod digests;
mod export;

use briefwire_protocol::EXPORTER;
use briefwire_runtime::{BusError, Worker};
pub use courier::{destinations, notice_queues};

/// Exports reports and sends notices and digests until shutdown.
pub async fn serve(worker: Worker) -> Result<(), BusError> {
    let (agents, exporter) = ([&EXPORTER], export::Exporter { bus: worker.bus.clone() });
    let queues =
        async { tokio::try_join!(worker.serve(&agents, exporter), courier::serve(&worker)) };
    tokio::select! {
        served = queues => served.map(drop),
        never = digests::send_forever(&worker) => never,
    }
}
