//! Each run's append-only log. The entries' type is the workflow's business.

use briefwire_protocol::RunId;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{decode, encode};
use crate::{Bus, BusError, streams, subjects};

/// How far a log has been read. The default is its start.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Position(u64);

#[derive(Debug, PartialEq, Eq)]
#[must_use]
pub enum Appended {
    Stored,
    /// Another writer came first: read on, and decide again.
    LostRace,
}

impl Bus {
    /// The entries after `position`, which moves to the last of them.
    pub async fn read_log<E: DeserializeOwned>(
        &self,
        run: &RunId,
        position: &mut Position,
    ) -> Result<Vec<E>, BusError> {
        let (mut entries, mut last, subject) = (Vec::new(), position.0, subjects::log(run));
        while let Some(message) = self.next(streams::LOG, &subject, last).await? {
            entries.push(decode(&format!("the log of run {run}"), &message.payload)?);
            last = message.sequence;
        }
        position.0 = last;
        Ok(entries)
    }

    pub async fn log_ends_at(&self, run: &RunId, position: Position) -> Result<bool, BusError> {
        let last = self.last(streams::LOG, &subjects::log(run)).await?;
        Ok(last.is_some_and(|message| message.sequence == position.0))
    }

    /// Appends only if the log still ends at `position`, which then moves on.
    pub async fn append_log(
        &self,
        run: &RunId,
        position: &mut Position,
        entry: &impl Serialize,
    ) -> Result<Appended, BusError> {
        let sequence = self.append(subjects::log(run), position.0, encode(entry)?).await?;
        position.0 = sequence.unwrap_or(position.0);
        Ok(sequence.map_or(Appended::LostRace, |_| Appended::Stored))
    }
}
