use briefwire_nats::BusError;
use briefwire_providers::models::ModelError;
use briefwire_providers::{EndpointError, ErrorKind, ServiceError};
use briefwire_schemas::{Failure, FailureClass};

#[derive(Debug, thiserror::Error)]
pub enum TaskError {
    /// The attempt is over, and the orchestrator decides what follows.
    #[error("{}", .0.message)]
    Failed(Failure),
    /// The trouble is this worker's, not the task's. The same attempt is delivered again.
    #[error("{0}")]
    Interrupted(String),
}

impl TaskError {
    pub fn new(class: FailureClass, message: impl std::fmt::Display) -> Self {
        Self::Failed(Failure { class, message: message.to_string() })
    }

    /// For an assignment whose payload is meant for another agent.
    pub fn wrong_payload() -> Self {
        Self::new(FailureClass::Input, "the task's payload is not one that this agent takes")
    }
}

impl From<BusError> for TaskError {
    fn from(error: BusError) -> Self {
        if error.is_transient() {
            Self::Interrupted(error.to_string())
        } else {
            Self::new(FailureClass::Input, error)
        }
    }
}

/// A process that is not set up for a run's model must not end that run: another may be.
impl From<EndpointError> for TaskError {
    fn from(error: EndpointError) -> Self {
        Self::Interrupted(error.to_string())
    }
}

impl From<ModelError> for TaskError {
    fn from(error: ModelError) -> Self {
        let class = match error {
            ModelError::Journal(_) => return Self::Interrupted(error.to_string()),
            ModelError::Service(error) => return error.into(),
            ModelError::Cut
            | ModelError::Refused(_)
            | ModelError::Empty
            | ModelError::Malformed(_) => FailureClass::InvalidOutput,
            _ => FailureClass::Transient,
        };
        Self::new(class, error)
    }
}

impl From<ServiceError> for TaskError {
    fn from(error: ServiceError) -> Self {
        let class = match error.kind {
            ErrorKind::Store => return Self::Interrupted(error.message),
            ErrorKind::Unauthorised | ErrorKind::Quota | ErrorKind::Refused => {
                FailureClass::Settings
            }
            _ => FailureClass::Transient,
        };
        Self::new(class, error)
    }
}
