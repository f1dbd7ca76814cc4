//! What programs on the bus share: reading a run and its result, comparing two, and changing the
//! watchlist, the tokens and the library. It needs a broker and no worker, and never writes a run's log.

pub mod allowance;
pub mod battlecards;
pub mod companies;
mod compare;
pub mod copy;
pub mod digest;
pub mod email;
pub mod folder;
mod follower;
pub mod index;
pub mod people;
pub mod removal;
mod report;
pub mod review;
pub mod search;
pub mod sharing;
pub mod start;
pub mod subscription;
pub mod tokens;
pub mod watchlist;
pub mod what_if;

use briefwire_bus::{Bus, BusError};
use briefwire_engine::{DamagedLog, Run};
use briefwire_protocol::{ErrorCode, ErrorInfo, RunId};
use briefwire_runtime::Registry;
pub use compare::{Memory, compare};
pub use follower::Follower;
pub use report::StoredReport;

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error(transparent)]
    Bus(#[from] BusError),
    #[error(transparent)]
    Damaged(#[from] DamagedLog),
    /// What was asked cannot be done.
    #[error("{0}")]
    Refused(ErrorInfo),
}

impl ClientError {
    pub fn no_run(id: &RunId) -> Self {
        let cause = format!("there is no run {id}");
        Self::refused(ErrorCode::NotFound, cause, "check its id", "see `briefwire runs`")
    }

    /// Write `problem` as "cause; remedy".
    pub fn invalid(problem: &str) -> Self {
        Self::Refused(ErrorInfo::from_advice(ErrorCode::InvalidRequest, problem))
    }

    fn refused(code: ErrorCode, cause: String, remedy: &str, hint: impl Into<String>) -> Self {
        Self::Refused(ErrorInfo::new(code, cause, remedy).with_hint(hint))
    }

    /// Parts an error that may pass from one that stays, and gives the words of the second.
    pub fn lasting(self) -> Result<String, BusError> {
        match self {
            Self::Bus(error) if error.is_transient() => Err(error),
            other => Ok(other.to_string()),
        }
    }
}

/// None until an orchestrator has admitted it.
pub async fn read_run(
    bus: &Bus,
    workflows: Registry,
    id: &RunId,
) -> Result<Option<Run>, ClientError> {
    Follower::new(bus, workflows, id).run().await
}
