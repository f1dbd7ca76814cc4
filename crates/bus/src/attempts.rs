//! What the bus shows of attempts that have not delivered: their progress, their queue, and
//! whether they are still wanted.

use briefwire_protocol::{Agent, Attempt, Envelope, RunId, TaskId};
use chrono::TimeDelta;

use crate::error::{decode, encode};
use crate::{Bus, BusError, Queue, streams, subjects};

/// A worker reports every few seconds while it has a task.
const SILENCE: TimeDelta = TimeDelta::seconds(30);

fn withdrawal(Attempt { run, task, number }: &Attempt) -> String {
    format!("briefwire.journal.{run}.{task}.withdrawn.{number}")
}

impl Bus {
    /// Sends a progress update without waiting for storage: the next one makes up for a loss.
    pub async fn report_progress(&self, agent: &Agent, update: &Envelope) -> Result<(), BusError> {
        let subject = subjects::progress(agent.role, &update.run_id, &update.task_id);
        self.client
            .publish(subject, encode(update)?.into())
            .await
            .map_err(BusError::during("take a progress update"))
    }

    pub async fn last_progress(
        &self,
        agent: &Agent,
        run: &RunId,
    ) -> Result<Option<Envelope>, BusError> {
        self.progress_on(&subjects::progress(agent.role, run, &TaskId::of(agent))).await
    }

    async fn progress_on(&self, subject: &str) -> Result<Option<Envelope>, BusError> {
        let message = self.last(streams::PROGRESS, subject).await?;
        Ok(message.and_then(|message| decode(subject, &message.payload).ok()))
    }

    /// Whether the agent has tasks waiting, and workers that are busy with others.
    pub async fn queue_moves(&self, agent: &Agent) -> Result<bool, BusError> {
        let any_run = format!("briefwire.progress.{}.*.{}", agent.role, agent.slug);
        let (latest, now) = (self.progress_on(&any_run).await?, self.now().await?);
        if latest.is_none_or(|update| now - update.timestamp > SILENCE) {
            return Ok(false);
        }
        Ok(Queue::agent(agent).open(self).await?.cached_info().num_pending > 0)
    }

    /// Tells the attempt's worker to stop. The log would refuse its result anyway.
    pub async fn withdraw(&self, attempt: &Attempt) -> Result<(), BusError> {
        self.append(withdrawal(attempt), 0, Vec::new()).await.map(drop)
    }

    pub async fn is_wanted(&self, attempt: &Attempt) -> Result<bool, BusError> {
        let withdrawn = self.last(streams::JOURNAL, &withdrawal(attempt)).await?.is_some();
        Ok(!withdrawn && !self.has_ended(&attempt.run).await?)
    }
}
