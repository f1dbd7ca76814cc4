//! Looking at the open runs whose time has come. Every replica sweeps, and the log takes each result once.

use std::time::Duration;

use briefwire_bus::{BusError, InTransit, Refusal};
use briefwire_client::index;
use briefwire_engine::{AttemptProgress, AttemptStatus, Event, Order, Run};
use briefwire_protocol::{Body, Progress, RunId};
use chrono::{DateTime, Utc};
use futures::{StreamExt, stream};

use crate::Orchestrator;

const INTERVAL: Duration = Duration::from_secs(1);
const RUNS_AT_A_TIME: usize = 8;

impl Orchestrator {
    pub(crate) async fn sweep_forever(&self) -> ! {
        loop {
            tokio::time::sleep(INTERVAL).await;
            if let Err(error) = self.sweep().await {
                tracing::debug!(%error, "timers were not swept");
            }
        }
    }

    async fn sweep(&self) -> Result<(), BusError> {
        let bus = &self.worker.bus;
        let mut timers = bus.due_timers(bus.now().await?).await?;
        // Replicas then share the runs, and do not all look at each.
        fastrand::shuffle(&mut timers);
        let fire = |(run, due): (RunId, _)| async move {
            if let Err(Refusal::Retry(cause) | Refusal::Dead(cause)) = self.fire(&run, due).await {
                tracing::debug!(%run, "the run was not looked at: {cause}");
            }
        };
        stream::iter(timers).for_each_concurrent(RUNS_AT_A_TIME, fire).await;
        Ok(())
    }

    /// The timer is cleared last, so a crash leaves it for the next sweep.
    async fn fire(&self, run: &RunId, due: DateTime<Utc>) -> Result<(), Refusal> {
        let bus = &self.worker.bus;
        if !bus.has_timer(run, due).await? {
            return Ok(());
        }
        if bus.has_ended(run).await? {
            // Whoever ended it did not get to its timers, and so perhaps not to the index.
            index::add(bus, run).await?;
        } else {
            match self.look_at(run, due).await {
                Ok(()) => {}
                Err(Refusal::Dead(cause)) => tracing::warn!(%run, "the run cannot go on: {cause}"),
                Err(passing) => return Err(passing),
            }
        }
        Ok(bus.clear_timer(run, due).await?)
    }

    async fn look_at(&self, id: &RunId, due: DateTime<Utc>) -> Result<(), Refusal> {
        let bus = &self.worker.bus;
        let mut log = self.log(id).await;
        log.record(Event::Woken { due }, None).await?;
        let Some(run) = log.run().await? else { return Ok(()) };
        if run.open_briefs().next().is_some() && run.tracking().done.is_none() {
            self.advance_briefs(&mut log, &run).await?;
        }
        let mut tasks = Vec::new();
        for order in run.open_orders() {
            tasks.extend(self.status_of_attempt(&run, order).await?);
        }
        // A deadline that passes after this, and too late for the check, still gets its timer.
        let now = bus.now().await?;
        log.record(Event::Checked { due, tasks: tasks.clone() }, None).await?;
        // This may be the run's last timer.
        log.mend(&InTransit::default()).await?;
        if let Some(next) = log.run().await?.and_then(|run| run.next_check(now.max(due), &tasks)) {
            bus.set_timer(id, next).await?;
        }
        Ok(())
    }

    async fn status_of_attempt(
        &self,
        run: &Run,
        order: &Order,
    ) -> Result<Option<AttemptStatus>, BusError> {
        let (bus, spec) = (&self.worker.bus, run.spec());
        let Some(agent) = run.agent(&order.task) else { return Ok(None) };
        let update = bus.last_progress(agent, &spec.run_id).await?;
        let seen = match update.filter(|update| update.attempt == order.attempt) {
            Some(update) => match update.body {
                Body::ProgressUpdate(Progress { due: Some(due), .. }) => AttemptProgress::Due(due),
                _ => AttemptProgress::Due(update.timestamp + spec.policy.allowed(agent)),
            },
            None if bus.queue_moves(agent).await? => AttemptProgress::InLine,
            None => AttemptProgress::Unserved,
        };
        Ok(Some(AttemptStatus { task: order.task.clone(), attempt: order.attempt, seen }))
    }
}
