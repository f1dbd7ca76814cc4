//! Waking the runs whose time has come. Every replica sweeps, and the log takes each waking once.

use std::time::Duration;

use briefwire_nats::Refusal;
use briefwire_workflows::brief::Event;
use chrono::Utc;

use crate::Orchestrator;

const INTERVAL: Duration = Duration::from_secs(1);

impl Orchestrator {
    pub(crate) async fn sweep_forever(&self) -> ! {
        loop {
            tokio::time::sleep(INTERVAL).await;
            if let Err(Refusal::Retry(cause) | Refusal::Dead(cause)) = self.sweep().await {
                tracing::debug!("timers were not swept: {cause}");
            }
        }
    }

    /// A timer is cleared last, so a crash leaves it for the next sweep.
    async fn sweep(&self) -> Result<(), Refusal> {
        let bus = &self.worker.bus;
        for (run, due) in bus.due_timers(Utc::now()).await? {
            match self.record(&run, Event::Woken { due }).await {
                Ok(_) => {}
                Err(Refusal::Dead(cause)) => {
                    tracing::warn!(%run, "the run cannot be woken: {cause}")
                }
                Err(passing) => return Err(passing),
            }
            bus.clear_timer(&run, due).await?;
        }
        Ok(())
    }
}
