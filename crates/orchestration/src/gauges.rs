//! Reading the broker for the gauges. Every replica reports the same values.

use std::collections::BTreeMap;
use std::time::Duration;

use briefwire_bus::{Bus, BusError, Position, Queue, RecordKind, subjects};
use briefwire_engine::{Entry, Run};
use briefwire_protocol::{EscalationReason, RunId};
use briefwire_runtime::Registry;
use briefwire_runtime::metrics::{self, BrokerContents};

use crate::Orchestrator;

const INTERVAL: Duration = Duration::from_secs(5);

/// The runs that wait for a person, found by following the stream of escalations.
#[derive(Default)]
struct Waiting {
    followed_to: u64,
    /// Each with how far its log was read.
    runs: BTreeMap<RunId, (Position, EscalationReason)>,
}

impl Orchestrator {
    pub(crate) async fn gauge_forever(&self) -> ! {
        let mut waiting = Waiting::default();
        loop {
            if self.worker.settings.metrics.is_some()
                && let Err(error) = self.gauge(&mut waiting).await
            {
                tracing::debug!(%error, "the gauges were not read");
            }
            tokio::time::sleep(INTERVAL).await;
        }
    }

    async fn gauge(&self, waiting: &mut Waiting) -> Result<(), BusError> {
        let bus = &self.worker.bus;
        for queue in Queue::all(&self.workflows().agents()) {
            metrics::set_depth(&queue, &queue.depth(bus).await?, bus.now().await?);
        }
        metrics::set_broker_contents(BrokerContents {
            runs_at_work: bus.runs_at_work().await?,
            dead_letters: bus.count(RecordKind::DeadLetters).await?,
            fullness: bus.fullness().await?,
        });
        self.worker.observe_breakers().await?;
        waiting.update(bus, self.workflows()).await?;
        metrics::set_open_escalations(&Vec::from_iter(waiting.runs.values().map(|(_, why)| *why)));
        Ok(())
    }
}

impl Waiting {
    async fn update(&mut self, bus: &Bus, workflows: Registry) -> Result<(), BusError> {
        for (run, (position, _)) in self.runs.clone() {
            if !bus.log_ends_at(&run, position).await? {
                self.look_at(bus, workflows, run).await?;
            }
        }
        while let Some(record) =
            bus.record_after(RecordKind::AllEscalations, self.followed_to).await?
        {
            if let Some(run) = subjects::run_of(&record.subject)
                && !bus.has_ended(&run).await?
            {
                self.look_at(bus, workflows, run).await?;
            }
            self.followed_to = record.sequence;
        }
        Ok(())
    }

    async fn look_at(&mut self, bus: &Bus, workflows: Registry, id: RunId) -> Result<(), BusError> {
        let mut position = Position::default();
        let log = bus.read_log::<Entry>(&id, &mut position).await;
        let reason = match log.map(|log| Run::replay(&workflows, &log)) {
            Ok(Ok(run)) => run.and_then(|run| Some(run.open_escalation()?.reason)),
            Err(error) if error.is_transient() => return Err(error),
            _ => Some(EscalationReason::DamagedState),
        };
        match reason {
            Some(reason) => self.runs.insert(id, (position, reason)),
            None => self.runs.remove(&id),
        };
        Ok(())
    }
}
