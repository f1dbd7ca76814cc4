//! Reading a run from its log, as it grows.

use briefwire_nats::{Bus, Position, Shelf};
use briefwire_schemas::{Agent, AgentStatus, Body, RunId, Tracking};
use briefwire_workflows::engine::{Entry, Run};

use crate::ClientError;

pub struct Follower {
    bus: Bus,
    id: RunId,
    log: Vec<Entry>,
    position: Position,
}

impl Follower {
    pub fn new(bus: &Bus, id: &RunId) -> Self {
        Self { bus: bus.clone(), id: id.clone(), log: Vec::new(), position: Position::default() }
    }

    /// None until an orchestrator has admitted the run.
    pub async fn run(&mut self) -> Result<Option<Run>, ClientError> {
        self.log.extend(self.bus.read_log(&self.id, &mut self.position).await?);
        Ok(Run::replay(&self.log)?)
    }

    /// As far as it has been read.
    pub fn log(&self) -> &[Entry] {
        &self.log
    }

    /// The tracking record, with what each working agent last said.
    pub async fn tracking(&self, run: &Run) -> Result<Tracking, ClientError> {
        let mut tracking = run.tracking();
        for record in
            tracking.agents.iter_mut().filter(|record| record.status == AgentStatus::Running)
        {
            if let Some(brief) = &record.run_id {
                if let Some(summary) = self.wait_of(brief).await? {
                    record.status = AgentStatus::Paused;
                    record.notes = format!("run {brief} waits for a person: {summary}");
                }
                continue;
            }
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

    async fn wait_of(&self, brief: &RunId) -> Result<Option<String>, ClientError> {
        if self.bus.record_after(Shelf::Escalations(brief), 0).await?.is_none() {
            return Ok(None);
        }
        let run = Self::new(&self.bus, brief).run().await?;
        Ok(run.and_then(|run| Some(run.open_escalation()?.summary.clone())))
    }
}
