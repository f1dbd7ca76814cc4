//! The attempts whose order or output is in a queue. A lone server does not flush those queues, so
//! an open attempt that is in neither was lost at a power cut.

use std::collections::BTreeSet;

use async_nats::jetstream::consumer::Info;
use briefwire_protocol::{RunId, TaskId};
use chrono::{DateTime, Utc};
use serde::Deserialize;

use crate::{Bus, BusError, streams};

/// The default has looked at nothing, and so knows of no loss.
#[derive(Default)]
pub struct InTransit {
    listed_at: DateTime<Utc>,
    attempts: BTreeSet<Named>,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Named {
    run_id: RunId,
    task_id: TaskId,
    attempt: u32,
}

impl InTransit {
    /// For an attempt that the log, read after this list was made, still waits for.
    pub fn lacks(&self, run: &RunId, task: &TaskId, attempt: u32, at: DateTime<Utc>) -> bool {
        let named = Named { run_id: run.clone(), task_id: task.clone(), attempt };
        at < self.listed_at && !self.attempts.contains(&named)
    }
}

/// Whether its consumer will never deliver the message again.
fn is_settled(consumer: &Info, subject: &str, sequence: u64) -> bool {
    let through =
        if consumer.num_ack_pending == 0 { &consumer.delivered } else { &consumer.ack_floor };
    sequence <= through.stream_sequence
        && consumer.config.filter_subjects.iter().any(|it| it == subject || it.ends_with('>'))
}

impl Bus {
    /// Differs after each restart of the server. None on a cluster, which flushes its queues.
    pub fn lone_server(&self) -> Option<String> {
        let server = self.client.server_info();
        server.cluster.is_none().then_some(server.server_id)
    }

    /// It follows an attempt's own way, so one that moves on meanwhile is found further along.
    /// It also drops what a power cut has brought back into a queue after it was acknowledged.
    pub async fn in_transit(&self) -> Result<InTransit, BusError> {
        let mut found = InTransit { listed_at: self.now().await?, attempts: BTreeSet::new() };
        // Format 1 put outputs among the inputs.
        for name in [streams::TASKS, streams::OUTPUTS, streams::INPUTS] {
            let consumers =
                if name == streams::INPUTS { Vec::new() } else { self.consumers_of(name).await? };
            let end = self.state_of(name).await?;
            let mut last = 0;
            while last < end.last_sequence
                && let Some(message) = self.next(name, "briefwire.>", last).await?
            {
                last = message.sequence;
                if consumers.iter().any(|it| is_settled(it, &message.subject, last)) {
                    self.purge_through(name, message.subject.to_string(), last).await?;
                } else {
                    found.attempts.extend(serde_json::from_slice::<Named>(&message.payload));
                }
            }
        }
        Ok(found)
    }
}
