//! A run's result. That of a failed run is withdrawn when the run is resumed.
//!
//! A withdrawal is a record of its own, which stays. So a replica that stores a result late cannot
//! end the resumed run.

use async_nats::jetstream::message::StreamMessage;
use briefwire_protocol::{Done, RunId, RunStatus, SpanContext};

use crate::bus::traced;
use crate::error::{decode, encode};
use crate::{Bus, BusError, Indexed, streams, subjects};

fn withdrawal(run: &RunId, resumptions: u32) -> String {
    format!("briefwire.journal.{run}.result.withdrawn.{resumptions}")
}

fn resumptions_of(result: &StreamMessage) -> u32 {
    serde_json::from_slice::<Done>(&result.payload).map_or(0, |done| done.resumptions)
}

impl Bus {
    /// Stores a run's result unless it has one, and then clears its timers. `is_new` tells that it
    /// cannot have been sent before.
    pub async fn finish(
        &self,
        span: &SpanContext,
        done: &Done,
        indexed: &Indexed,
        is_new: bool,
    ) -> Result<(), BusError> {
        let run = &done.run_id;
        let is_stale = async || -> Result<bool, BusError> {
            Ok(done.status == RunStatus::Failed && self.is_withdrawn(run, done.resumptions).await?)
        };
        if is_stale().await? {
            return self.mend_late_finish(done).await;
        }
        if let Some(earlier) = done.resumptions.checked_sub(1) {
            self.withdraw_result(run, earlier).await?;
        }
        let result = async {
            if is_new || !self.has_ended(run).await? {
                let publish = traced(Some(span), encode(done)?).expected_last_subject_sequence(0);
                self.store(subjects::done(run), publish).await?;
            }
            Ok(())
        };
        tokio::try_join!(self.add_to_index(indexed), result)?;
        self.clear_timers(run).await?;
        if is_stale().await? {
            self.mend_late_finish(done).await?;
        }
        Ok(())
    }

    /// The run was resumed while its end was being carried out, which may have cost it its timers.
    async fn mend_late_finish(&self, done: &Done) -> Result<(), BusError> {
        self.withdraw_result(&done.run_id, done.resumptions).await?;
        self.set_timer(&done.run_id, self.now().await?).await
    }

    /// Takes back the result that came after so many resumptions, and leaves a later one alone.
    pub async fn withdraw_result(&self, run: &RunId, resumptions: u32) -> Result<(), BusError> {
        self.append(withdrawal(run, resumptions), 0, Vec::new()).await?;
        let stored = self.last(streams::RESULTS, &subjects::done(run)).await?;
        let Some(stale) = stored.filter(|it| resumptions_of(it) <= resumptions) else {
            return Ok(());
        };
        self.purge_through(streams::RESULTS, subjects::done(run), stale.sequence).await
    }

    /// None unless the run has ended.
    pub async fn result(&self, run: &RunId) -> Result<Option<Done>, BusError> {
        let subject = subjects::done(run);
        let Some(stored) = self.last(streams::RESULTS, &subject).await? else { return Ok(None) };
        let done: Done = decode(&subject, &stored.payload)?;
        Ok((!self.is_withdrawn(run, done.resumptions).await?).then_some(done))
    }

    pub async fn has_ended(&self, run: &RunId) -> Result<bool, BusError> {
        Ok(match self.last(streams::RESULTS, &subjects::done(run)).await? {
            Some(result) => !self.is_withdrawn(run, resumptions_of(&result)).await?,
            None => false,
        })
    }

    async fn is_withdrawn(&self, run: &RunId, resumptions: u32) -> Result<bool, BusError> {
        Ok(self.last(streams::JOURNAL, &withdrawal(run, resumptions)).await?.is_some())
    }
}
