//! Stored messages as they are, for backups and for whoever must look past a run's log.

use async_nats::jetstream::message::{PublishMessage, StreamMessage};
use briefwire_schemas::RunId;
use bytes::Bytes;
use chrono::{DateTime, Utc};

use crate::{Bus, BusError, streams, subjects};

/// One kind of stored message.
#[derive(Debug, Clone, Copy)]
pub enum Shelf<'a> {
    Log(&'a RunId),
    Journal(&'a RunId),
    Escalations(&'a RunId),
    Result(&'a RunId),
    Changes(&'a RunId),
    AllChanges,
    Watches,
    Tokens,
    AllResults,
    AllEscalations,
    DeadLetters,
    Requests,
    Decisions,
}

#[derive(Debug, Clone)]
pub struct Record {
    pub subject: String,
    pub body: Bytes,
    /// Its place in its stream.
    pub sequence: u64,
    pub stored_at: DateTime<Utc>,
}

impl Shelf<'_> {
    pub(crate) fn place(self) -> (&'static str, String) {
        match self {
            Self::Log(run) => (streams::LOG, subjects::log(run)),
            Self::Journal(run) => (streams::JOURNAL, format!("briefwire.journal.{run}.>")),
            Self::Escalations(run) => (streams::RESULTS, subjects::escalation(run)),
            Self::Result(run) => (streams::RESULTS, subjects::done(run)),
            Self::Changes(run) => (streams::WATCHES, subjects::change(run)),
            Self::AllChanges => (streams::WATCHES, "briefwire.change.*".to_owned()),
            Self::Watches => (streams::WATCHES, "briefwire.watch.*".to_owned()),
            Self::Tokens => (streams::TOKENS, format!("{}*", crate::logins::TOKEN_PREFIX)),
            Self::AllResults => (streams::RESULTS, "briefwire.done.*".to_owned()),
            Self::AllEscalations => (streams::RESULTS, "briefwire.escalation.*".to_owned()),
            Self::DeadLetters => (streams::RESULTS, "briefwire.dead.*".to_owned()),
            Self::Requests => (streams::REQUESTS, "briefwire.request.>".to_owned()),
            Self::Decisions => (streams::INPUTS, "briefwire.control.>".to_owned()),
        }
    }
}

impl From<StreamMessage> for Record {
    fn from(message: StreamMessage) -> Self {
        Self {
            subject: message.subject.to_string(),
            stored_at: time_of(message.time.unix_timestamp_nanos()),
            body: message.payload,
            sequence: message.sequence,
        }
    }
}

pub(crate) fn time_of(unix_nanoseconds: i128) -> DateTime<Utc> {
    DateTime::from_timestamp_nanos(unix_nanoseconds.try_into().unwrap_or_default())
}

impl Bus {
    /// The first one past `sequence`; 0 is before all.
    pub async fn record_after(
        &self,
        shelf: Shelf<'_>,
        sequence: u64,
    ) -> Result<Option<Record>, BusError> {
        let (name, filter) = shelf.place();
        Ok(self.next(name, &filter, sequence).await?.map(Record::from))
    }

    pub async fn records(&self, shelf: Shelf<'_>) -> Result<Vec<Record>, BusError> {
        let mut records = Vec::<Record>::new();
        while let Some(record) =
            self.record_after(shelf, records.last().map_or(0, |last| last.sequence)).await?
        {
            records.push(record);
        }
        Ok(records)
    }

    /// Stores a message after `last_sequence` of its subject. None if that is not the last.
    pub async fn put_record(
        &self,
        subject: String,
        last_sequence: u64,
        body: Vec<u8>,
    ) -> Result<Option<u64>, BusError> {
        self.append(subject, last_sequence, body).await
    }

    /// Stores a message under no id, so that the broker takes it however lately it saw the same.
    pub async fn send(&self, subject: String, body: Vec<u8>) -> Result<(), BusError> {
        self.store(subject, PublishMessage::build().payload(body.into())).await.map(drop)
    }

    /// How many it holds.
    pub async fn count(&self, shelf: Shelf<'_>) -> Result<usize, BusError> {
        let (name, filter) = shelf.place();
        Ok(self.subject_counts(name, &filter).await?.into_iter().map(|(_, count)| count).sum())
    }

    /// Every run that has a log.
    pub async fn all_runs(&self) -> Result<Vec<RunId>, BusError> {
        let filter = format!("{}*", subjects::LOG_PREFIX);
        let logs = self.subjects_in(streams::LOG, &filter).await?;
        Ok(logs.iter().filter_map(|subject| subjects::run_of(subject)).collect())
    }
}
