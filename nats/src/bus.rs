use std::error::Error as _;
use std::time::Duration;

use async_nats::jetstream::context::PublishError;
use async_nats::jetstream::message::{PublishMessage, StreamMessage};
use async_nats::jetstream::object_store::ObjectStore;
use async_nats::jetstream::stream::{LastRawMessageErrorKind, RawMessageError, Stream};
use async_nats::jetstream::{self, ErrorCode};
use async_nats::{ConnectOptions, ServerAddr};
use briefwire_schemas::{Done, Rejected, RunId};
use futures::{Stream as AsyncStream, StreamExt, TryStreamExt};
use serde::Serialize;

use crate::error::{decode, encode};
use crate::{BusError, streams, subjects};

/// Long enough for a flush on a busy disk. A request to a server that has died takes this long to fail.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);

/// How to reach a broker. It holds secrets, so it has no `Debug`.
#[derive(Clone)]
pub struct Connection {
    /// One address, or several with commas between. A user and password, or a token, may be in it.
    pub url: String,
    pub token: Option<String>,
    /// For the streams that this process has to create.
    pub replicas: usize,
}

/// A connection to a broker whose streams exist. Cheap to clone.
#[derive(Clone)]
pub struct Bus {
    pub(crate) client: async_nats::Client,
    pub(crate) jetstream: jetstream::Context,
    pub(crate) blobs: ObjectStore,
    pub(crate) replicas: usize,
    pub(crate) clock: crate::lanes::Clock,
    pub(crate) is_patient: bool,
    pub(crate) capacity: Option<u64>,
}

impl Bus {
    pub async fn connect(connection: &Connection) -> Result<Self, BusError> {
        let refused =
            |cause| BusError::Connect { url: without_credentials(&connection.url), cause };
        let addresses: Vec<ServerAddr> = connection
            .url
            .split(',')
            .map(|address| address.trim().parse())
            .collect::<Result<_, std::io::Error>>()
            .map_err(|cause| refused(cause.into()))?;
        let mut options = ConnectOptions::new().name("briefwire");
        let login = addresses.first().map(|address| (address.username(), address.password()));
        options = match (&connection.token, login) {
            (Some(token), _) => options.token(token.clone()),
            (None, Some((Some(user), Some(password)))) => {
                options.user_and_password(user.into(), password.into())
            }
            (None, Some((Some(token), None))) => options.token(token.into()),
            (None, _) => options,
        };
        let client = options.connect(addresses).await.map_err(|cause| refused(cause.into()))?;
        let server = client.server_info();
        if !client.is_server_compatible(2, 10, 0) {
            return Err(BusError::OldServer(server.version));
        }
        if server.cluster.is_some() && !client.is_server_compatible(2, 10, 23) {
            return Err(BusError::OldCluster(server.version));
        }
        let mut jetstream = jetstream::new(client.clone());
        jetstream.set_timeout(REQUEST_TIMEOUT);
        let blobs = streams::ensure(&jetstream, connection.replicas).await?;
        Ok(Self {
            client,
            jetstream,
            blobs,
            replicas: connection.replicas,
            clock: Default::default(),
            is_patient: false,
            capacity: None,
        })
    }

    /// Stores a message. The broker drops a recent repeat of `id`, which saves work but is not relied on.
    pub async fn publish(
        &self,
        subject: String,
        id: Option<&str>,
        message: &impl Serialize,
    ) -> Result<(), BusError> {
        let mut publish = PublishMessage::build().payload(encode(message)?.into());
        if let Some(id) = id {
            publish = publish.message_id(id);
        }
        self.store(subject, publish).await.map(drop)
    }

    /// Stores a run's result unless it is there, so that live subscribers hear it once.
    pub async fn finish(&self, done: &Done) -> Result<(), BusError> {
        if !self.has_ended(&done.run_id).await? {
            self.append(subjects::done(&done.run_id), 0, encode(done)?).await?;
        }
        Ok(())
    }

    pub async fn has_ended(&self, run: &RunId) -> Result<bool, BusError> {
        Ok(self.last(streams::RESULTS, &subjects::done(run)).await?.is_some())
    }

    /// How many accepted requests no orchestrator has dealt with yet.
    pub async fn queued_requests(&self) -> Result<u64, BusError> {
        let info = self.stream(streams::REQUESTS).await?.get_info().await;
        Ok(info.map_err(BusError::during("count requests"))?.state.messages)
    }

    /// Whether a person's decision on the run is stored, and no orchestrator has dealt with it yet.
    pub async fn has_queued_decision(&self, run: &RunId) -> Result<bool, BusError> {
        Ok(self.last(streams::INPUTS, &subjects::resolve(run)).await?.is_some())
    }

    /// The address that the connected server listens on.
    pub fn address(&self) -> String {
        let server = self.client.server_info();
        format!("nats://{}:{}", server.host, server.port)
    }

    /// The requests that are refused from now on.
    pub async fn rejections(
        &self,
    ) -> Result<impl AsyncStream<Item = Rejected> + Unpin + use<>, BusError> {
        let messages = self
            .client
            .subscribe(subjects::REJECTED)
            .await
            .map_err(BusError::during("take a subscription"))?;
        Ok(messages.filter_map(|message| {
            std::future::ready(decode(subjects::REJECTED, &message.payload).ok())
        }))
    }

    /// Waits until the broker has everything that was sent, acknowledgements included.
    pub async fn flush(&self) {
        if !matches!(
            tokio::time::timeout(Duration::from_secs(2), self.client.flush()).await,
            Ok(Ok(()))
        ) {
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
        let publish = PublishMessage::build()
            .payload(bytes.into())
            .expected_last_subject_sequence(last_sequence);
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

    /// The subjects that match `filter` and hold a message.
    pub(crate) async fn subjects_in(
        &self,
        stream: &str,
        filter: &str,
    ) -> Result<Vec<String>, BusError> {
        let listing = self.stream(stream).await?.info_with_subjects(filter).await;
        let listing = listing.map_err(BusError::during("list subjects"))?;
        let subjects = listing.map_ok(|(subject, _)| subject).try_collect().await;
        subjects.map_err(BusError::during("list subjects"))
    }

    pub(crate) async fn stream(&self, name: &str) -> Result<Stream<()>, BusError> {
        self.jetstream.get_stream_no_info(name).await.map_err(BusError::during("find a stream"))
    }

    /// Gives the message's sequence; none if it expected another last one.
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
                Err(error) if is_lost_race(&error) => Ok(None),
                Err(error) => Err(BusError::during("store a message")(error)),
            }
        };
        self.patiently(once).await
    }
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

fn is_lost_race(error: &PublishError) -> bool {
    let code = error
        .source()
        .and_then(|cause| cause.downcast_ref::<jetstream::Error>())
        .map(jetstream::Error::error_code);
    code == Some(ErrorCode::STREAM_WRONG_LAST_SEQUENCE)
        || code == Some(ErrorCode::STREAM_WRONG_LAST_SEQUENCE_CONSTANT)
}

fn without_credentials(url: &str) -> String {
    let host = |address: &str| address.rsplit('@').next().unwrap_or_default().to_owned();
    url.split(',').map(host).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    #[test]
    fn errors_show_no_password() {
        assert_eq!(
            super::without_credentials("nats://me:secret@a:4222,nats://b"),
            "a:4222,nats://b"
        );
    }
}
