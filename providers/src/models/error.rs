use crate::{ServiceError, StoreError};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    #[error(transparent)]
    Service(#[from] ServiceError),
    #[error(
        "the model's reply was cut at its token limit; raise --max-output-tokens and --context-tokens"
    )]
    Cut,
    #[error("the model declined to answer: {0}")]
    Refused(String),
    #[error("the model's reply was empty")]
    Empty,
    #[error("the model's reply was not the JSON asked for: {0}")]
    Malformed(String),
    #[error("the call could not be journaled: {0}")]
    Journal(#[from] StoreError),
}
