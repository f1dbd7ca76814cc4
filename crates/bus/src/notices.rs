//! Notices that wait to be sent, for backups.

use async_nats::jetstream::context::ConsumerInfoErrorKind;

use crate::{Bus, BusError, Queue, Record, streams, subjects};

/// The destinations that a courier may serve.
pub(crate) const DESTINATIONS: [&str; 4] = ["webhook", "slack", "user-webhook", "user-slack"];

impl Bus {
    /// Each under the subject of its destination. Some that were sent after one that waits are among
    /// them, as the server does not tell those apart.
    pub async fn unsent_notices(&self) -> Result<Vec<Record>, BusError> {
        let (stream, mut unsent) = (self.stream(streams::RESULTS).await?, Vec::new());
        for destination in DESTINATIONS {
            let queue = Queue::notices(destination);
            let info = match stream.consumer_info(&queue.name).await {
                Ok(info) => info,
                Err(error) if error.kind() == ConsumerInfoErrorKind::NotFound => continue,
                Err(error) => return Err(BusError::during("describe a consumer")(error)),
            };
            let sent = if info.num_ack_pending > 0 { info.ack_floor } else { info.delivered };
            for filter in &queue.filters {
                let mut sequence = sent.stream_sequence;
                while let Some(message) = self.next(streams::RESULTS, filter, sequence).await? {
                    sequence = message.sequence;
                    let subject = subjects::notice(destination, &message.subject);
                    unsent.push(Record { subject, ..message.into() });
                }
            }
        }
        unsent.sort_by_key(|it| it.sequence);
        Ok(unsent)
    }

    /// Queues a notice from a backup, unless its destination has it already.
    pub async fn restore_notice(&self, subject: String, body: Vec<u8>) -> Result<(), BusError> {
        let Some(destination) = subjects::destination_of(&subject) else { return Ok(()) };
        // A queue that is opened later would start after it.
        Queue::notices(destination).open(self).await?;
        let mut sequence = 0;
        while let Some(known) = self.next(streams::RESULTS, &subject, sequence).await? {
            if known.payload == body {
                return Ok(());
            }
            sequence = known.sequence;
        }
        self.put_restored(subject, "", body, false).await
    }
}
