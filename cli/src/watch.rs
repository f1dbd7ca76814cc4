//! Staying with a run until it needs no more waiting for.

use std::time::Duration;

use briefwire_bus::Bus;
use briefwire_client::{Follower, read_run};
use briefwire_engine::{Entry, Run};
use briefwire_protocol::{RunId, RunStatus, Tracking};
use briefwire_workflows::WORKFLOWS;

use crate::exit::CliError;

pub const POLL: Duration = Duration::from_millis(100);

pub struct RunWatcher<'a> {
    bus: &'a Bus,
    pub id: RunId,
    follower: Follower,
}

impl<'a> RunWatcher<'a> {
    pub fn new(bus: &'a Bus, id: &RunId) -> Self {
        Self { bus, id: id.clone(), follower: Follower::new(bus, WORKFLOWS, id) }
    }

    /// None until an orchestrator has admitted the run.
    pub async fn run(&mut self) -> Result<Option<Run>, CliError> {
        Ok(self.follower.run().await?)
    }

    /// As far as it has been read.
    pub fn log(&self) -> &[Entry] {
        self.follower.log()
    }

    pub async fn existing(&mut self) -> Result<Run, CliError> {
        self.run().await?.ok_or_else(|| self.unknown())
    }

    pub fn unknown(&self) -> CliError {
        CliError::BadInput(format!(
            "there is no run {} on this broker; see `briefwire runs`, with the --data-dir or --nats-url that the run used. \
             A submitted request becomes a run once workers are up (`briefwire up`), unless they refuse it: \
             the cause is then on briefwire.rejected, and in the orchestrator's log at --log info",
            self.id
        ))
    }

    /// The tracking record, with what each working agent last said.
    pub async fn tracking(&self, run: &Run) -> Result<Tracking, CliError> {
        Ok(self.follower.tracking(run).await?)
    }

    /// For a landscape whose unfinished briefs all wait for a person, the first of them.
    pub async fn held_up_by(&self, run: &Run) -> Result<Option<RunId>, CliError> {
        let open = Vec::from_iter(run.open_briefs().map(|(.., id)| id));
        for id in &open {
            if self.bus.last_escalation(id).await?.is_none()
                || self.bus.has_queued_decision(id).await?
                || read_run(self.bus, WORKFLOWS, id)
                    .await?
                    .is_none_or(|brief| brief.open_escalation().is_none())
            {
                return Ok(None);
            }
        }
        Ok(open.into_iter().next())
    }

    /// Returns once the escalation with this number is no longer open.
    pub async fn until_past(&mut self, number: u32) -> Result<(), CliError> {
        while self.existing().await?.tracking().escalation.is_some_and(|open| open.number == number)
        {
            tokio::time::sleep(POLL).await;
        }
        Ok(())
    }

    /// Reports on the run until it has ended, or waits at an escalation later than the one numbered `decided`.
    pub async fn until_settled(
        &mut self,
        decided: u32,
        mut report: impl FnMut(&Tracking),
    ) -> Result<Run, CliError> {
        loop {
            // Asked before the log is read, or a decision taken between the two would be missed.
            let queued = self.bus.has_queued_decision(&self.id).await?;
            let run = self.existing().await?;
            let tracking = self.tracking(&run).await?;
            report(&tracking);
            let answered =
                tracking.escalation.as_ref().is_some_and(|open| queued || open.number <= decided)
                    || (queued && run.has_failed());
            if (tracking.status != RunStatus::Running && !answered)
                || self.held_up_by(&run).await?.is_some()
            {
                return Ok(run);
            }
            self.follower.pause(POLL).await;
        }
    }
}
