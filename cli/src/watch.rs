//! Reading a run from its log. Clients need no worker to answer them.

use std::time::Duration;

use briefwire_client::read_run;
use briefwire_nats::{Bus, Position};
use briefwire_schemas::{Agent, AgentStatus, Body, RunId, RunStatus, Tracking};
use briefwire_workflows::engine::{Entry, Run};

use crate::exit::CliError;

pub const POLL: Duration = Duration::from_millis(100);

pub struct Watch<'a> {
    bus: &'a Bus,
    pub id: RunId,
    log: Vec<Entry>,
    position: Position,
}

impl<'a> Watch<'a> {
    pub fn new(bus: &'a Bus, id: &RunId) -> Self {
        Self { bus, id: id.clone(), log: Vec::new(), position: Position::default() }
    }

    /// None until an orchestrator has admitted the run.
    pub async fn run(&mut self) -> Result<Option<Run>, CliError> {
        self.log.extend(self.bus.read_log(&self.id, &mut self.position).await?);
        Run::replay(&self.log).map_err(CliError::failed)
    }

    /// As far as it has been read.
    pub fn log(&self) -> &[Entry] {
        &self.log
    }

    pub async fn existing(&mut self) -> Result<Run, CliError> {
        self.run().await?.ok_or_else(|| self.unknown())
    }

    pub fn unknown(&self) -> CliError {
        CliError::BadInput(format!(
            "there is no run {} on this broker; see `briefwire runs`, with the --data-dir or --nats-url that the run used. \
             A submitted request becomes a run once workers are up (`briefwire up`)",
            self.id
        ))
    }

    /// The tracking record, with what each working agent last said.
    pub async fn tracking(&self, run: &Run) -> Result<Tracking, CliError> {
        let mut tracking = run.tracking();
        for record in
            tracking.agents.iter_mut().filter(|record| record.status == AgentStatus::Running)
        {
            let Some(agent) = Agent::for_task(&record.task_id) else { continue };
            let update = self
                .bus
                .last_progress(agent, &self.id)
                .await?
                .filter(|update| update.attempt == record.attempt);
            record.notes = match update.map(|update| update.body) {
                Some(Body::ProgressUpdate(progress)) => progress.notes,
                _ => format!("waiting for a worker of the role {}", agent.role),
            };
        }
        Ok(tracking)
    }

    /// For a landscape whose unfinished briefs all wait for a person, the first of them.
    pub async fn held_up_by(&self, run: &Run) -> Result<Option<RunId>, CliError> {
        let open = Vec::from_iter(run.open_briefs().map(|(.., id)| id));
        for id in &open {
            if self.bus.last_escalation(id).await?.is_none()
                || self.bus.has_queued_decision(id).await?
                || read_run(self.bus, id)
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
                tracking.escalation.as_ref().is_some_and(|open| queued || open.number <= decided);
            if (tracking.status != RunStatus::Running && !answered)
                || self.held_up_by(&run).await?.is_some()
            {
                return Ok(run);
            }
            tokio::time::sleep(POLL).await;
        }
    }
}
