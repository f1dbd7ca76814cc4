//! Reading a run from its log, as it grows.

use std::time::{Duration, Instant};

use briefwire_bus::{Bus, Position, RecordKind};
use briefwire_engine::{Entry, Run};
use briefwire_protocol::{AgentStatus, Body, Envelope, RunId, Tracking};
use briefwire_runtime::Registry;

use crate::ClientError;

const SHORTEST_PAUSE: Duration = Duration::from_millis(10);

pub struct Follower {
    bus: Bus,
    workflows: Registry,
    id: RunId,
    log: Vec<Entry>,
    position: Position,
    since: Instant,
}

impl Follower {
    pub fn new(bus: &Bus, workflows: Registry, id: &RunId) -> Self {
        Self {
            bus: bus.clone(),
            workflows,
            id: id.clone(),
            log: Vec::new(),
            position: Position::default(),
            since: Instant::now(),
        }
    }

    /// None until an orchestrator has admitted the run.
    pub async fn run(&mut self) -> Result<Option<Run>, ClientError> {
        self.log.extend(self.bus.read_log(&self.id, &mut self.position).await?);
        Ok(Run::replay(&self.workflows, &self.log)?)
    }

    /// Waits before the next look: briefly at first, so that a quick run is not seen late.
    pub async fn pause(&self, longest: Duration) {
        tokio::time::sleep((self.since.elapsed() / 20).max(SHORTEST_PAUSE).min(longest)).await;
    }

    /// As far as it has been read.
    pub fn log(&self) -> &[Entry] {
        &self.log
    }

    /// The tracking record, with what each agent last said.
    pub async fn tracking(&self, run: &Run) -> Result<Tracking, ClientError> {
        let mut tracking = run.tracking();
        let has_findings = tracking.done.is_none() && tracking.usage.model_calls > 0;
        for record in &mut tracking.agents {
            let is_running = record.status == AgentStatus::Running;
            let has_shown_some = has_findings && record.output_received && record.run_id.is_none();
            if !(is_running || has_shown_some) {
                continue;
            }
            if let Some(brief) = &record.run_id {
                let Some(run) = self.if_escalated(brief).await? else { continue };
                if let Some(open) = run.open_escalation() {
                    record.status = AgentStatus::Paused;
                    record.notes = format!("run {brief} waits for a person: {}", open.summary);
                } else if let Some(pause) = run.pause() {
                    (record.status, record.notes) = (AgentStatus::Paused, pause.to_string());
                    tracking.pause = Some(pause);
                }
                continue;
            }
            let Some(agent) = run.agent(&record.task_id) else { continue };
            let order = run.open_orders().find(|order| order.task == record.task_id);
            let update = self.bus.last_progress(agent, &self.id).await?;
            if is_running {
                record.notes = format!("waiting for a worker of the role {}", agent.role);
            }
            if let Some(Envelope { attempt, body: Body::ProgressUpdate(progress), .. }) = update {
                record.findings = progress.findings;
                if is_running && order.is_some_and(|order| order.attempt == attempt) {
                    record.notes = progress.notes;
                }
            }
        }
        Ok(tracking)
    }

    async fn if_escalated(&self, brief: &RunId) -> Result<Option<Run>, ClientError> {
        if self.bus.record_after(RecordKind::Escalations(brief), 0).await?.is_none() {
            return Ok(None);
        }
        Self::new(&self.bus, self.workflows, brief).run().await
    }
}
