//! Sending again the orders that a lone server has lost, or whose outputs it has.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use briefwire_bus::{BusError, Refusal};
use chrono::{DateTime, Utc};

use crate::Orchestrator;

const LOOK_FOR_A_RESTART: Duration = Duration::from_secs(1);
/// A restart can take an order later too: a worker from before it may acknowledge the message that
/// has been given its own one's number.
const INTERVAL: Duration = Duration::from_secs(60);

impl Orchestrator {
    pub(crate) async fn mend_forever(&self) -> ! {
        let mut mended = None::<(String, Instant)>;
        loop {
            if let Some(server) = self.worker.bus.lone_server()
                && mended.as_ref().is_none_or(|(on, at)| *on != server || at.elapsed() > INTERVAL)
            {
                match self.mend().await {
                    Ok(true) => mended = Some((server, Instant::now())),
                    Ok(false) => {}
                    Err(error) => tracing::debug!(%error, "lost orders were not looked for"),
                }
            }
            tokio::time::sleep(LOOK_FOR_A_RESTART).await;
        }
    }

    /// Every run with an open order has a timer. False if one is worth another try.
    async fn mend(&self) -> Result<bool, BusError> {
        let bus = &self.worker.bus;
        let timers = bus.due_timers(DateTime::<Utc>::MAX_UTC).await?;
        let in_transit = bus.in_transit().await?;
        let mut is_done = true;
        for run in BTreeSet::from_iter(timers.into_iter().map(|(run, _)| run)) {
            let mended = self.log(&run).await.mend(&in_transit).await;
            is_done &= !matches!(mended, Err(Refusal::Retry(_)));
            if let Err(Refusal::Retry(cause) | Refusal::Dead(cause)) = mended {
                tracing::debug!(%run, "the run was not mended: {cause}");
            }
        }
        Ok(is_done)
    }
}
