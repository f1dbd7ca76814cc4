use std::error::Error as _;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::context::PublishError;
use async_nats::jetstream::message::{PublishMessage, StreamMessage};
use async_nats::jetstream::stream::{LastRawMessageErrorKind, RawMessageError, Stream};
use async_nats::jetstream::{self, ErrorCode};
use briefwire_protocol::{Rejected, RunId, SpanContext};
use bytes::Bytes;
use chrono::{DateTime, Utc};
use futures::{Stream as AsyncStream, StreamExt};
use serde::Serialize;

use crate::error::{decode, encode};
use crate::records::Record;
use crate::{BusError, Connection, streams, subjects};

/// Long enough for a flush on a busy disk. A request to a server that has died takes this long to fail.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);

const SAME_ID_UNDER_WAY: ErrorCode = ErrorCode::STREAM_DUPLICATE_MESSAGE_CONFLICT;

/// A connection to a broker whose streams exist. Cheap to clone.
#[derive(Clone)]
pub struct Bus {
    pub(crate) client: async_nats::Client,
    pub(crate) jetstream: jetstream::Context,
    pub(crate) replicas: usize,
    pub(crate) clock: crate::rate_limits::Clock,
    pub(crate) is_patient: bool,
    pub(crate) capacity: Option<u64>,
    pub(crate) store_folder: Option<Arc<Path>>,
    pub(crate) server_started_at: Option<DateTime<Utc>>,
}

impl Bus {
    pub async fn connect(connection: &Connection) -> Result<Self, BusError> {
        let client = connection.open().await?;
        let mut jetstream = jetstream::new(client.clone());
        jetstream.set_timeout(REQUEST_TIMEOUT);
        Box::pin(streams::ensure(&jetstream, connection.replicas)).await?;
        Ok(Self {
            client,
            jetstream,
            replicas: connection.replicas,
            clock: Default::default(),
            is_patient: false,
            capacity: None,
            store_folder: None,
            server_started_at: None,
        })
    }

    /// For a server on this machine that keeps its store in `folder`. If this process has started
    /// it, `started_at` is a time before that.
    pub fn on_private_broker(self, folder: &Path, started_at: Option<DateTime<Utc>>) -> Self {
        Self { store_folder: Some(folder.into()), server_started_at: started_at, ..self }
    }

    /// Stores a message. The broker drops a recent repeat of `id`, which saves work but is not relied on.
    pub async fn publish(
        &self,
        subject: String,
        id: Option<&str>,
        message: &impl Serialize,
    ) -> Result<(), BusError> {
        self.publish_within(None, subject, id, message).await
    }

    /// Like [`Self::publish`], as a part of `span`.
    pub async fn publish_within(
        &self,
        span: Option<&SpanContext>,
        subject: String,
        id: Option<&str>,
        message: &impl Serialize,
    ) -> Result<(), BusError> {
        let publish = traced(span, encode(message)?);
        // On a 2.10 cluster, an id that a deposed leader had only proposed counts as stored, at sequence 0.
        if let Some(id) = id
            && let Some(1..) = self.store(subject.clone(), publish.clone().message_id(id)).await?
        {
            return Ok(());
        }
        self.store(subject, publish).await.map(drop)
    }

    /// Whether JetStream answers, and soon.
    pub async fn is_ready(&self) -> bool {
        let asked = self.jetstream.get_stream(streams::TASKS);
        matches!(tokio::time::timeout(Duration::from_secs(2), asked).await, Ok(Ok(_)))
    }

    /// How many accepted requests no orchestrator has dealt with yet.
    pub async fn queued_requests(&self) -> Result<u64, BusError> {
        self.messages_in(streams::REQUESTS).await
    }

    /// Whether a person's decision on the run is stored, and no orchestrator has dealt with it yet.
    pub async fn has_queued_decision(&self, run: &RunId) -> Result<bool, BusError> {
        Ok(self.last(streams::INPUTS, &subjects::resolve(run)).await?.is_some()
            || self.last(streams::INPUTS, &subjects::answer(run)).await?.is_some())
    }

    /// The address that the connected server listens on.
    pub fn address(&self) -> String {
        let server = self.client.server_info();
        format!("nats://{}:{}", server.host, server.port)
    }

    /// The newest refusal since then of a request for this run, among the last thousand.
    pub async fn rejection_of(
        &self,
        run: &RunId,
        since: DateTime<Utc>,
    ) -> Result<Option<Rejected>, BusError> {
        let last = self.last(streams::REJECTED, subjects::REJECTED).await?;
        for before in (0..last.map_or(0, |it| it.sequence)).rev().take(1_000) {
            let record =
                self.next(streams::REJECTED, subjects::REJECTED, before).await?.map(Record::from);
            let Some(record) =
                record.filter(|it| it.stored_at >= since && it.sequence == before + 1)
            else {
                break;
            };
            let rejected = decode::<Rejected>(&record.subject, &record.body).ok();
            let is_of_run = |it: &Rejected| {
                it.request_id.as_deref().is_some_and(|id| RunId::for_request(id) == *run)
            };
            if let Some(rejected) = rejected.filter(is_of_run) {
                return Ok(Some(rejected));
            }
        }
        Ok(None)
    }

    /// The requests that are refused from now on.
    pub async fn rejections(
        &self,
    ) -> Result<impl AsyncStream<Item = Rejected> + Unpin + use<>, BusError> {
        let messages = self.listen(subjects::REJECTED).await?;
        Ok(messages.filter_map(|(subject, body)| std::future::ready(decode(&subject, &body).ok())))
    }

    /// The subject and body of each message that is published from now on.
    pub async fn listen(
        &self,
        filter: &'static str,
    ) -> Result<impl AsyncStream<Item = (String, Bytes)> + Unpin + use<>, BusError> {
        let messages = self.client.subscribe(filter).await;
        let messages = messages.map_err(BusError::during("take a subscription"))?;
        Ok(messages.map(|message| (message.subject.to_string(), message.payload)))
    }

    /// Waits until the broker has everything that was sent, acknowledgements included.
    pub async fn flush(&self) {
        let flushed = tokio::time::timeout(Duration::from_secs(2), self.client.flush()).await;
        if !matches!(flushed, Ok(Ok(()))) {
            tracing::debug!("the broker is away; it will deliver unacknowledged messages again");
        }
    }

    /// Writes after `last_sequence` of the subject, and gives the new sequence; none if another wrote first.
    ///
    /// It sets no message id: a repeated id would report success even after a lost race.
    pub(crate) async fn append(
        &self,
        subject: String,
        last_sequence: u64,
        bytes: Vec<u8>,
    ) -> Result<Option<u64>, BusError> {
        let publish = traced(None, bytes).expected_last_subject_sequence(last_sequence);
        self.store(subject, publish).await
    }

    /// Reads from the stream's leader; a direct get could come from a stale replica.
    pub(crate) async fn last(
        &self,
        stream: &str,
        subject: &str,
    ) -> Result<Option<StreamMessage>, BusError> {
        let stream = self.stream(stream).await?;
        self.patiently(|| async { found(stream.get_last_raw_message_by_subject(subject).await) })
            .await
    }

    /// The first message past `sequence` that matches `filter`, from the stream's leader.
    pub(crate) async fn next(
        &self,
        stream: &str,
        filter: &str,
        sequence: u64,
    ) -> Result<Option<StreamMessage>, BusError> {
        let stream = self.stream(stream).await?;
        let read =
            || async { found(stream.get_first_raw_message_by_subject(filter, sequence + 1).await) };
        self.patiently(read).await
    }

    pub(crate) async fn stream(&self, name: &str) -> Result<Stream<()>, BusError> {
        self.jetstream.get_stream_no_info(name).await.map_err(BusError::during("find a stream"))
    }

    /// Gives the message's sequence; none if another write stood in its way.
    pub(crate) async fn store(
        &self,
        subject: String,
        message: PublishMessage,
    ) -> Result<Option<u64>, BusError> {
        let once = || async {
            let sent = self.jetstream.send_publish(subject.clone(), message.clone()).await;
            // Only the second future confirms storage.
            match async { sent?.await }.await {
                Ok(acknowledgement) => Ok(Some(acknowledgement.sequence)),
                Err(error) if self.is_lost_race(&error) => Ok(None),
                Err(error) => Err(BusError::during("store a message")(error)),
            }
        };
        self.patiently(once).await
    }

    /// A rival write that is only under way may yet fail, so a worker asks again until it knows.
    fn is_lost_race(&self, error: &PublishError) -> bool {
        let cause = error.source().and_then(|cause| cause.downcast_ref::<jetstream::Error>());
        match cause.map(jetstream::Error::error_code) {
            Some(ErrorCode::STREAM_WRONG_LAST_SEQUENCE | SAME_ID_UNDER_WAY) => true,
            Some(ErrorCode::STREAM_WRONG_LAST_SEQUENCE_CONSTANT) => !self.is_patient,
            _ => false,
        }
    }
}

pub(crate) fn traced(span: Option<&SpanContext>, body: Vec<u8>) -> PublishMessage {
    let message = PublishMessage::build().payload(body.into());
    span.into_iter()
        .fold(message, |message, span| message.header(SpanContext::HEADER, span.header()))
}

pub(crate) fn found(
    result: Result<StreamMessage, RawMessageError>,
) -> Result<Option<StreamMessage>, BusError> {
    match result {
        Ok(message) => Ok(Some(message)),
        Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => Ok(None),
        Err(error) => Err(BusError::during("read a stored message")(error)),
    }
}
