//! The one worker loop, for every role.

use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{AckKind, Message};
use briefwire_protocol::{DeadLetter, SpanContext};
use bytes::Bytes;
use chrono::{DateTime, Utc};
use futures::{FutureExt, StreamExt};
use tokio::sync::Semaphore;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::{AbortOnDropHandle, TaskTracker};

use crate::queue::LEASE;
use crate::records::{RESTORED, identity, time_of};
use crate::streams::RESULTS;
use crate::{Bus, BusError, Queue, streams, subjects};

/// Each pull ends by itself and is made anew, so a stalled one costs seconds at most.
const PULL_LIFETIME: Duration = Duration::from_secs(5);
const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(1);
/// Past this, a message is taken to be what kills its workers.
const MAX_DELIVERIES: u64 = 10;
const ROOM_CHECK_LASTS: Duration = Duration::from_secs(1);

/// A message from a queue.
#[derive(Debug, Clone)]
pub struct Incoming {
    pub subject: String,
    pub body: Bytes,
    /// The same for every delivery of this stored message, and for no other message.
    pub identity: String,
    pub stored_at: DateTime<Utc>,
    /// This one included.
    pub deliveries: u64,
    /// It has come from a backup.
    pub is_restored: bool,
    /// The span that its sender was in.
    pub span: Option<SpanContext>,
}

/// Why a handler did not finish with a message.
#[derive(Debug)]
pub enum Refusal {
    /// Deliver it again shortly.
    Retry(String),
    /// No worker will ever process it.
    Dead(String),
}

impl From<BusError> for Refusal {
    fn from(error: BusError) -> Self {
        if error.is_transient() {
            Self::Retry(error.to_string())
        } else {
            Self::Dead(error.to_string())
        }
    }
}

pub trait Handler: Send + Sync + 'static {
    /// The message is acknowledged when this succeeds. It may see any message more than once.
    fn handle(&self, message: &Incoming) -> impl Future<Output = Result<(), Refusal>> + Send;

    /// Tells the message's run that it is being dead-lettered.
    fn abandon(
        &self,
        message: &Incoming,
        reason: &str,
    ) -> impl Future<Output = Result<(), BusError>> + Send;

    /// Where the message goes if it is sent again as a dead letter.
    fn return_address(&self, message: &Incoming) -> String {
        message.subject.clone()
    }
}

/// The request to stop, and how long work in hand may go on after it.
#[derive(Debug, Clone)]
pub struct Shutdown {
    requested: CancellationToken,
    grace: Duration,
}

impl Shutdown {
    pub fn new(grace: Duration) -> Self {
        Self { requested: CancellationToken::new(), grace }
    }

    pub fn request(&self) {
        self.requested.cancel();
    }

    pub async fn requested(&self) {
        self.requested.cancelled().await;
    }

    pub fn is_requested(&self) -> bool {
        self.requested.is_cancelled()
    }

    async fn overdue(&self) {
        self.requested.cancelled().await;
        tokio::time::sleep(self.grace).await;
    }
}

/// Handles a queue's messages, at most `slots` at a time, until shutdown.
pub async fn consume<H: Handler>(
    bus: &Bus,
    queue: Queue,
    slots: usize,
    handler: Arc<H>,
    shutdown: &Shutdown,
) -> Result<(), BusError> {
    // Unboxed, these make each caller's future so large that a few fill a thread's stack.
    let consumer = bus.patiently(|| queue.open(bus).boxed()).await?;
    let worker = Arc::new(Loop {
        bus: bus.clone(),
        queue,
        handler,
        shutdown: shutdown.clone(),
        slots: Arc::new(Semaphore::new(slots)),
        running: TaskTracker::new(),
    });
    shutdown.requested.run_until_cancelled(worker.pull_forever(consumer).boxed()).await;
    worker.running.close();
    worker.running.wait().await;
    bus.flush().await;
    Ok(())
}

struct Loop<H> {
    bus: Bus,
    queue: Queue,
    handler: Arc<H>,
    shutdown: Shutdown,
    slots: Arc<Semaphore>,
    running: TaskTracker,
}

impl<H: Handler> Loop<H> {
    async fn pull_forever(self: &Arc<Self>, mut consumer: PullConsumer) {
        let mut next_room_check = Instant::now();
        loop {
            drop(self.slots.acquire().await);
            if let Some(most_runs) = self.queue.yields_at {
                self.bus.until_spare_capacity(most_runs).await;
            }
            if self.queue.starts_runs() && Instant::now() >= next_room_check {
                self.bus.until_room().await;
                next_room_check = Instant::now() + ROOM_CHECK_LASTS;
            }
            let Err(error) = self.pull(&consumer).await else { continue };
            tracing::debug!(queue = self.queue.name, %error, "rebuilding the consumer");
            tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            let reopened = async {
                streams::ensure(&self.bus.jetstream, self.bus.replicas).await?;
                self.queue.open(&self.bus).await
            };
            match reopened.boxed().await {
                Ok(fresh) => consumer = fresh,
                Err(error) => {
                    tracing::warn!(queue = self.queue.name, %error, "waiting for the broker")
                }
            }
        }
    }

    /// Asks for no more than there are free slots, as a message's lease starts when it is delivered.
    async fn pull(self: &Arc<Self>, consumer: &PullConsumer) -> Result<(), async_nats::Error> {
        let free = self.slots.available_permits();
        let mut batch =
            consumer.batch().max_messages(free).expires(PULL_LIFETIME).messages().await?;
        let asked = Instant::now();
        let mut received = 0;
        while let Some(message) = batch.next().await {
            let (message, slot) = (message?, self.slots.clone().acquire_owned().await?);
            let worker = self.clone();
            received += 1;
            self.running.spawn(async move {
                worker.process(message).await;
                drop(slot);
            });
        }
        // The server ends a pull on time. One that only the client's timer ended has no consumer behind it.
        if received < free && asked.elapsed() > PULL_LIFETIME * 3 / 2 {
            return Err("the consumer did not answer".into());
        }
        Ok(())
    }

    async fn process(&self, message: Message) {
        let Ok(info) = message.info() else { return };
        let headers = message.headers.as_ref();
        let is_restored = headers.is_some_and(|it| it.get(RESTORED).is_some());
        let is_old_news = is_restored
            && self.queue.stream == RESULTS
            && subjects::destination_of(&message.subject).is_none();
        let published = info.published.unix_timestamp_nanos();
        let incoming = Incoming {
            subject: message.subject.to_string(),
            body: message.payload.clone(),
            identity: identity(headers, info.stream_sequence, published),
            stored_at: time_of(published),
            deliveries: info.delivered.unsigned_abs(),
            is_restored,
            span: headers
                .and_then(|it| SpanContext::from_header(it.get(SpanContext::HEADER)?.as_str())),
        };
        let answer = tokio::select! {
            () = std::future::ready(()), if is_old_news => AckKind::Ack,
            answer = self.settle(incoming), if !is_old_news => answer,
            never = keep_lease(&message) => match never {},
            () = self.shutdown.overdue() => AckKind::Nak(None),
        };
        if let Err(error) = message.ack_with(answer).await {
            tracing::warn!(subject = %message.subject, %error, "not acknowledged; it will be delivered again");
        }
    }

    async fn settle(&self, incoming: Incoming) -> AckKind {
        let deliveries = incoming.deliveries;
        let again = AckKind::Nak(Some(self.queue.pause(deliveries.min(MAX_DELIVERIES) as u32)));
        let outcome = if deliveries > MAX_DELIVERIES {
            Err(Refusal::Dead(format!("{MAX_DELIVERIES} deliveries ended without a result")))
        } else {
            self.handle_apart(incoming.clone()).await
        };
        match outcome {
            Ok(()) => AckKind::Ack,
            Err(Refusal::Retry(reason)) if deliveries < MAX_DELIVERIES => {
                tracing::warn!(subject = incoming.subject, reason, "will try again");
                again
            }
            Err(Refusal::Retry(reason) | Refusal::Dead(reason)) => {
                match self.dead_letter(&incoming, reason).await {
                    Ok(()) => AckKind::Ack,
                    Err(error) => {
                        tracing::warn!(subject = incoming.subject, %error, "could not dead-letter; will try again");
                        again
                    }
                }
            }
        }
    }

    /// In a task of its own, so that a panic costs one message and busy work does not starve the lease.
    async fn handle_apart(&self, incoming: Incoming) -> Result<(), Refusal> {
        let handler = self.handler.clone();
        let work =
            AbortOnDropHandle::new(tokio::spawn(async move { handler.handle(&incoming).await }));
        work.await.unwrap_or_else(|panic| {
            Err(Refusal::Dead(format!("the worker crashed on it: {panic}")))
        })
    }

    async fn dead_letter(&self, incoming: &Incoming, error: String) -> Result<(), BusError> {
        tracing::error!(subject = incoming.subject, error, "dead letter");
        self.handler.abandon(incoming, &error).await?;
        let letter = DeadLetter {
            subject: self.handler.return_address(incoming),
            error,
            deliveries: incoming.deliveries,
            body: String::new(),
            whole: None,
        };
        let id = format!("dead.{}.{}", self.queue.name, incoming.identity);
        self.bus.keep_as_dead_letter(self.queue.role, &id, letter, &incoming.body).await
    }
}

async fn keep_lease(message: &Message) -> std::convert::Infallible {
    loop {
        tokio::time::sleep(LEASE / 4).await;
        if let Err(error) = message.ack_with(AckKind::Progress).await {
            tracing::debug!(%error, "could not extend the lease");
        }
    }
}
