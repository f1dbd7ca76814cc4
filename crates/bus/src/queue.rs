use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, DeliverPolicy, Info, PullConsumer, pull};
use briefwire_protocol::{Agent, Role};
use chrono::{DateTime, Utc};
use futures::TryStreamExt;

use crate::{Bus, BusError, Record, streams, subjects};

/// How long after its worker's last sign of life a message goes to another.
pub(crate) const LEASE: Duration = Duration::from_secs(6);

/// A durable pull consumer, shared by all replicas of its role.
#[derive(Debug, Clone)]
pub struct Queue {
    pub(crate) role: Role,
    pub(crate) name: String,
    pub(crate) stream: &'static str,
    pub(crate) filters: Vec<String>,
    /// For a queue that yields: the runs at work at which it is left alone.
    pub(crate) yields_at: Option<u64>,
}

impl Bus {
    pub(crate) async fn consumers_of(&self, stream: &str) -> Result<Vec<Info>, BusError> {
        let all = self.stream(stream).await?.consumers().try_collect().await;
        all.map_err(BusError::during("list consumers"))
    }

    /// For a server that is about to stop, which takes 10 ms for each consumer. One that has nothing
    /// in hand and nothing waiting has no state to lose.
    pub async fn drop_idle_consumers(&self) -> Result<(), BusError> {
        let action = "drop a consumer";
        for name in [streams::TASKS, streams::OUTPUTS] {
            let stream = self.stream(name).await?;
            let all = self.consumers_of(name).await?;
            for idle in all.iter().filter(|it| it.num_pending == 0 && it.num_ack_pending == 0) {
                stream.delete_consumer(&idle.name).await.map_err(BusError::during(action))?;
            }
        }
        Ok(())
    }
}

/// How much a queue holds.
pub struct Depth {
    pub waiting: u64,
    pub in_hand: u64,
    /// When the first of those that wait was stored.
    pub since: Option<DateTime<Utc>>,
}

impl Queue {
    /// Those of the orchestrator and of every agent.
    pub fn all(agents: &[&Agent]) -> impl Iterator<Item = Self> {
        let own =
            [Self::requests(), Self::batch_requests(u64::MAX), Self::inputs(), Self::outputs()];
        own.into_iter().chain(agents.iter().copied().map(Self::agent))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// One agent's tasks and revisions.
    pub fn agent(agent: &Agent) -> Self {
        let filters = vec![subjects::task(agent), subjects::revision(agent)];
        Self::of_role(agent.role, agent.slug, streams::TASKS, filters)
    }

    pub fn requests() -> Self {
        let filters = vec![subjects::request("*", false)];
        Self::of_role(Role::Orchestrator, "requests", streams::REQUESTS, filters)
    }

    /// They are taken only while no task waits for a worker, and fewer than `most_runs` are at work.
    pub fn batch_requests(most_runs: u64) -> Self {
        let filters = vec![subjects::request("*", true)];
        let queue = Self::of_role(Role::Orchestrator, "batch", streams::REQUESTS, filters);
        Self { yields_at: Some(most_runs), ..queue }
    }

    pub fn outputs() -> Self {
        let all = vec!["briefwire.>".to_owned()];
        Self::of_role(Role::Orchestrator, "outputs", streams::OUTPUTS, all)
    }

    /// People's decisions.
    pub fn inputs() -> Self {
        Self::of_role(Role::Orchestrator, "inputs", streams::INPUTS, vec!["briefwire.>".to_owned()])
    }

    /// Results and escalations for one destination, from the time that it is first set up.
    pub fn notices(destination: &str) -> Self {
        let filters = ["done.*", "escalation.*", &format!("notice.{destination}.*.*")];
        Self {
            role: Role::Publisher,
            name: format!("courier-{destination}"),
            stream: streams::RESULTS,
            filters: filters.map(|filter| format!("briefwire.{filter}")).into(),
            yields_at: None,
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

    /// Creates the consumer if it is missing.
    pub async fn depth(&self, bus: &Bus) -> Result<Depth, BusError> {
        let consumer = self.open(bus).await?;
        let info = consumer.cached_info();
        let mut times = Vec::new();
        for filter in self.filters.iter().filter(|_| info.num_pending > 0) {
            let first = bus.next(self.stream, filter, info.delivered.stream_sequence).await?;
            times.extend(first.map(|message| Record::from(message).stored_at));
        }
        let (waiting, in_hand) = (info.num_pending, info.num_ack_pending as u64);
        Ok(Depth { waiting, in_hand, since: times.into_iter().min() })
    }

    fn of_role(role: Role, name: &str, stream: &'static str, filters: Vec<String>) -> Self {
        Self { role, name: format!("{role}-{name}"), stream, filters, yields_at: None }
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
