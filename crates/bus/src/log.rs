//! Each run's append-only log. The entries' type is the workflow's business. A message holds one or
//! more of them, each on a line, as every message costs a flush.

use briefwire_protocol::RunId;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bus::found;
use crate::error::{decode, encode};
use crate::{Bus, BusError, Record, streams, subjects};

/// Half of what a server takes by default.
const MOST_SHARED_BYTES: usize = 512 * 1024;

/// How far a log has been read. The default is its start.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Position(u64);

#[derive(Debug, PartialEq, Eq)]
#[must_use]
pub enum Appended {
    Stored,
    /// Another writer came first: read on, and decide again.
    LostRace,
    /// The entries do not fit one message: append each alone.
    TooLarge,
}

/// The entries in one message of a log.
pub fn log_lines(message: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    message.split(|byte| *byte == b'\n')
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
            for line in log_lines(&message.payload) {
                entries.push(decode(&format!("the log of run {run}"), line)?);
            }
            last = message.sequence;
        }
        position.0 = last;
        Ok(entries)
    }

    /// How many runs have a log, and the sequence of the newest message in any.
    pub async fn logs_extent(&self) -> Result<(u64, u64), BusError> {
        let state = self.state_of(streams::LOG).await?;
        Ok((state.subjects_count, state.last_sequence))
    }

    /// Of whichever run's log. None if it has been deleted.
    pub async fn log_message(&self, sequence: u64) -> Result<Option<Record>, BusError> {
        let message = self.stream(streams::LOG).await?.get_raw_message(sequence).await;
        Ok(found(message)?.map(Record::from))
    }

    pub async fn log_ends_at(&self, run: &RunId, position: Position) -> Result<bool, BusError> {
        let last = self.last(streams::LOG, &subjects::log(run)).await?;
        Ok(last.is_some_and(|message| message.sequence == position.0))
    }

    /// Appends all or none, and only if the log still ends at `position`, which then moves on.
    pub async fn append_log(
        &self,
        run: &RunId,
        position: &mut Position,
        entries: &[impl Serialize],
    ) -> Result<Appended, BusError> {
        let message = entries.iter().map(encode).collect::<Result<Vec<_>, _>>()?.join(&b'\n');
        if entries.len() > 1 && message.len() > MOST_SHARED_BYTES {
            return Ok(Appended::TooLarge);
        }
        let sequence = self.append(subjects::log(run), position.0, message).await?;
        position.0 = sequence.unwrap_or(position.0);
        Ok(sequence.map_or(Appended::LostRace, |_| Appended::Stored))
    }
}
