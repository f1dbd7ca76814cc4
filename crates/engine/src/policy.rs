//! How often and how long work is tried, as data that is logged with each run.

use std::collections::BTreeMap;

use briefwire_protocol::{Agent, OnEscalation, TaskId};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    pub max_attempts: u32,
    /// For each agent.
    pub max_revisions: u32,
    pub max_full_retries: u32,
    /// No revision or full retry is begun that would take a run past this.
    pub max_input_tokens: u64,
    /// Whether the first revision or full retry is begun even so.
    pub always_revises_once: bool,
    pub on_escalation: OnEscalation,
    /// Where it differs from the agent's own.
    pub expected_seconds: BTreeMap<TaskId, u32>,
    /// How long a task may wait for a worker while its queue stands still.
    pub stall_seconds: u32,
    /// How long the run waits for a model that answers none of its calls. With 0 it does not wait.
    pub outage_seconds: u32,
    /// Waits for a person or a model, and times with no orchestrator, do not count.
    pub run_deadline_seconds: u32,
    pub max_transitions: u32,
    /// The limits that only its workflow knows.
    #[serde(flatten)]
    pub own: BTreeMap<String, u32>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            max_attempts: 2,
            max_revisions: 2,
            max_full_retries: 1,
            max_input_tokens: 200_000,
            always_revises_once: false,
            on_escalation: OnEscalation::default(),
            expected_seconds: BTreeMap::new(),
            stall_seconds: 900,
            outage_seconds: 1_800,
            run_deadline_seconds: 24 * 3600,
            max_transitions: 500,
            own: BTreeMap::new(),
        }
    }
}

impl Policy {
    pub fn expected_seconds(&self, agent: &Agent) -> u32 {
        self.expected_seconds.get(&TaskId::of(agent)).copied().unwrap_or(agent.expected_seconds)
    }

    /// 120% of the expected time.
    pub fn allowed(&self, agent: &Agent) -> TimeDelta {
        TimeDelta::milliseconds(i64::from(self.expected_seconds(agent)) * 1_200)
    }

    /// No limit can begin and pass between two checks that are this far apart.
    pub(crate) fn check_interval(&self, agents: &[&Agent]) -> TimeDelta {
        let limits = [self.stall_seconds, self.run_deadline_seconds]
            .map(|seconds| TimeDelta::seconds(seconds.into()));
        let shortest = agents.iter().map(|agent| self.allowed(agent)).chain(limits).min();
        shortest.unwrap_or_default().max(TimeDelta::seconds(1))
    }
}
