use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, DeliverPolicy, PullConsumer, pull};
use briefwire_schemas::{Agent, Role};

use crate::{Bus, BusError, streams, subjects};

/// How long after its worker's last sign of life a message goes to another.
pub(crate) const LEASE: Duration = Duration::from_secs(10);

/// A durable pull consumer, shared by all replicas of its role.
#[derive(Debug, Clone)]
pub struct Queue {
    pub(crate) role: Role,
    pub(crate) name: String,
    stream: &'static str,
    filters: Vec<String>,
}

impl Queue {
    /// One agent's tasks and revisions.
    pub fn agent(agent: &Agent) -> Self {
        Self {
            role: agent.role,
            name: format!("{}-{}", agent.role, agent.slug),
            stream: streams::TASKS,
            filters: vec![subjects::task(agent), subjects::revision(agent)],
        }
    }

    pub fn requests() -> Self {
        Self::orchestrator("requests", streams::REQUESTS, vec![subjects::request("*", false)])
    }

    pub fn batch_requests() -> Self {
        Self::orchestrator("batch", streams::REQUESTS, vec![subjects::request("*", true)])
    }

    /// Workers' outputs and people's decisions.
    pub fn inputs() -> Self {
        Self::orchestrator("inputs", streams::INPUTS, Vec::new())
    }

    /// Results and escalations for one destination, from the time that it is first set up.
    pub fn notices(destination: &str) -> Self {
        let filters = ["done.*", "escalation.*", &format!("notice.{destination}.*.*")];
        Self {
            role: Role::Publisher,
            name: format!("courier-{destination}"),
            stream: streams::RESULTS,
            filters: filters.map(|filter| format!("briefwire.{filter}")).into(),
        }
    }

    pub(crate) fn starts_runs(&self) -> bool {
        self.stream == streams::REQUESTS
    }

    /// Before a message that was refused comes again. A receiver of notices may be away for hours.
    pub(crate) fn pause(&self, deliveries: u32) -> Duration {
        Duration::from_secs(match self.stream {
            streams::RESULTS => (5 * 3u64.pow(deliveries.clamp(1, 8) - 1)).min(3600),
            _ => deliveries.into(),
        })
    }

    /// How many of its messages are not dealt with yet.
    pub async fn backlog(&self, bus: &Bus) -> Result<u64, BusError> {
        let consumer = self.open(bus).await?;
        Ok(consumer.cached_info().num_pending + consumer.cached_info().num_ack_pending as u64)
    }

    fn orchestrator(name: &str, stream: &'static str, filters: Vec<String>) -> Self {
        Self { role: Role::Orchestrator, name: format!("orchestrator-{name}"), stream, filters }
    }

    /// Creates the consumer if it is missing.
    pub(crate) async fn open(&self, bus: &Bus) -> Result<PullConsumer, BusError> {
        let config = pull::Config {
            durable_name: Some(self.name.clone()),
            filter_subjects: self.filters.clone(),
            ack_policy: AckPolicy::Explicit,
            ack_wait: LEASE,
            deliver_policy: match self.stream {
                streams::RESULTS => DeliverPolicy::New,
                _ => DeliverPolicy::All,
            },
            // The server would leave a spent message behind in silence; the worker loop counts instead.
            max_deliver: -1,
            ..pull::Config::default()
        };
        let stream = bus.stream(self.stream).await?;
        stream
            .get_or_create_consumer(&self.name, config)
            .await
            .map_err(BusError::during("open a consumer"))
    }
}
