use std::fmt::Display;

use briefwire_broker::BrokerError;
use briefwire_bus::BusError;
use briefwire_client::ClientError;
use briefwire_protocol::RequestError;
use briefwire_runtime::settings::SettingsError;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    Failed = 1,
    BadInput = 2,
    Caveat = 3,
    Waiting = 4,
}

#[derive(Debug, thiserror::Error)]
pub enum CliError {
    #[error("{0}")]
    BadInput(String),
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Bus(#[from] BusError),
    #[error(
        "stopped; unfinished runs are kept: see `briefwire runs`, and go on with `briefwire follow ID`"
    )]
    Interrupted,
}

impl CliError {
    pub fn bad_input(error: impl Display) -> Self {
        Self::BadInput(error.to_string())
    }

    pub fn failed(error: impl Display) -> Self {
        Self::Failed(error.to_string())
    }

    pub fn exit(&self) -> Exit {
        match self {
            Self::BadInput(_)
            | Self::Bus(
                BusError::Connect { .. }
                | BusError::OldServer(_)
                | BusError::OldCluster(_)
                | BusError::NewerStore(_),
            ) => Exit::BadInput,
            Self::Failed(_) | Self::Bus(_) | Self::Interrupted => Exit::Failed,
        }
    }
}

impl From<SettingsError> for CliError {
    fn from(error: SettingsError) -> Self {
        Self::bad_input(error)
    }
}

impl From<ClientError> for CliError {
    fn from(error: ClientError) -> Self {
        match error {
            ClientError::Bus(error) => Self::Bus(error),
            ClientError::Damaged(_) => Self::failed(error),
            ClientError::Refused(_) => Self::bad_input(error),
        }
    }
}

impl From<RequestError> for CliError {
    fn from(error: RequestError) -> Self {
        Self::bad_input(error)
    }
}

/// Whatever keeps the private broker from starting is this machine's set-up.
impl From<BrokerError> for CliError {
    fn from(error: BrokerError) -> Self {
        Self::bad_input(error)
    }
}
