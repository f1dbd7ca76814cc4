//! Why work fails, and what is done about each kind of failure.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ErrorCode;

/// Ends the error of a brief that has no source.
pub const HOW_TO_GIVE_SOURCES: &str = "Check the name, or give documents about it; add --website, \
    --ticker or --sources, or set up a search service (see `briefwire doctor`)";

/// Why a task gave no output.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    pub class: FailureClass,
    /// The cause and the remedy.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FailureClass {
    /// Another attempt may succeed.
    Transient,
    /// The output was not valid.
    InvalidOutput,
    /// The attempt passed its deadline.
    Timeout,
    /// A call that is not harmless to repeat may or may not have taken effect.
    Unknown,
    /// Something that the run stored is missing or damaged.
    State,
    /// Something that only the operator can fix, such as a model's name.
    Settings,
    /// The model's service refuses the key, has no quota left or is not at its address. No call can
    /// succeed until that is fixed, so the run never goes on without the task.
    NoAccess,
    /// The request gives nothing to work on.
    Input,
    /// The search service is set up and does not answer. Waiting for it uses no attempt.
    Outage,
    /// It refuses its key or every query, or has no quota. The run goes on once that is fixed.
    SearchRefused,
    /// The model's service is down or overloaded. Waiting for it uses no attempt.
    ModelOutage,
    /// The task's share of the run's budget does not cover a call.
    Budget,
}

/// What is tried first for a class of failure. When that is used up, the task is blocked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    Retry,
    /// Ask again, and say what was wrong.
    Regenerate,
    /// Ask once more, for less.
    Simplify,
    /// Ask the service what became of the call, before anything is repeated.
    LookUpStatus,
    /// Make the run's state anew from its request and its journal.
    Reconcile,
    /// Pause until the service answers.
    Wait,
    /// Only a person can help.
    Escalate,
    /// Nothing can help this task.
    GiveUp,
}

impl FailureClass {
    pub fn code(self) -> ErrorCode {
        match self {
            Self::Transient | Self::InvalidOutput | Self::Unknown => ErrorCode::Failed,
            Self::Timeout => ErrorCode::TimedOut,
            Self::State => ErrorCode::Damaged,
            Self::Settings | Self::NoAccess | Self::SearchRefused => ErrorCode::Misconfigured,
            Self::Input => ErrorCode::NoSources,
            Self::Outage | Self::ModelOutage => ErrorCode::Unavailable,
            Self::Budget => ErrorCode::OverBudget,
        }
    }

    pub fn remedy(self) -> Remedy {
        match self {
            Self::Transient => Remedy::Retry,
            Self::InvalidOutput => Remedy::Regenerate,
            Self::Timeout => Remedy::Simplify,
            Self::Unknown => Remedy::LookUpStatus,
            Self::State => Remedy::Reconcile,
            Self::Outage | Self::SearchRefused | Self::ModelOutage => Remedy::Wait,
            Self::Settings | Self::NoAccess => Remedy::Escalate,
            Self::Input | Self::Budget => Remedy::GiveUp,
        }
    }
}
