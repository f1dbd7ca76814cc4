use std::collections::BTreeMap;

use briefwire_protocol::{Depth, TaskId};
use clap::{Args, value_parser};

#[derive(Clone, Args)]
#[command(next_help_heading = "Recovery")]
pub struct RecoverySettings {
    /// Attempts at a task before it is blocked
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..))]
    pub max_attempts: u32,
    /// Revisions that the gate may ask of each agent
    #[arg(long, value_name = "N", default_value_t = 2)]
    pub max_revisions: u32,
    /// Full retries after the gate says FAIL
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub max_full_retries: u32,
    /// No revision or full retry is begun that would take a brief's prompts past this, or a strategy analysis's past four times this [default: 200000, 400000 or 1600000 by --depth, and one revision whatever it takes]
    #[arg(long, value_name = "N")]
    pub max_run_input_tokens: Option<u64>,
    /// How long a task should take, such as research=600. At 120% it is asked once more, for less
    #[arg(long, value_name = "TASK=S", value_delimiter = ',', value_parser = |_: &str| Err::<(TaskId, u32), _>("no workflow is known"))]
    expected_seconds: Vec<(TaskId, u32)>,
    /// How long a task may wait with no worker taking any of its kind, before a person is told
    #[arg(long, value_name = "S", default_value_t = 900, value_parser = value_parser!(u32).range(1..))]
    pub stall_seconds: u32,
    /// How long a run waits for a model that is down, before it fails. With 0 it does not wait, and goes on without what fails
    #[arg(long, value_name = "S", default_value_t = 1_800)]
    pub outage_seconds: u32,
    /// How long a run may take, without its waits for a person or a model
    #[arg(long, value_name = "S", default_value_t = 86_400, value_parser = value_parser!(u32).range(1..))]
    pub run_deadline_seconds: u32,
    /// The steps after which a run is taken to be in a loop, and is ended
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = value_parser!(u32).range(12..))]
    pub max_transitions: u32,
}

impl RecoverySettings {
    pub fn max_input_tokens(&self, depth: Depth) -> u64 {
        self.max_run_input_tokens.unwrap_or(depth.input_tokens_of_a_brief())
    }
    pub fn expected_seconds(&self) -> BTreeMap<TaskId, u32> {
        self.expected_seconds.iter().cloned().collect()
    }
}
