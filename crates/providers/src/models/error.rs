use briefwire_protocol::ModelId;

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
    /// The parser's complaint quotes the reply. It is kept from the message, which may reach a
    /// report that no judge reads.
    #[error("the model's reply was not the JSON asked for")]
    WrongShape(String),
    #[error("the budget does not cover this call to {0}; raise --budget")]
    Budget(ModelId),
    #[error(
        "the budget cannot be kept, as the price of {0} is unknown; list that model in the --prices file, or leave the budget out"
    )]
    Unpriced(ModelId),
    #[error("{own}; and with the fallback model, {fallback}")]
    Both { own: Box<Self>, fallback: Box<Self> },
    #[error("the call could not be journaled: {0}")]
    Journal(#[from] StoreError),
}

impl ModelError {
    pub(super) fn calls_for_fallback(&self) -> bool {
        matches!(self, Self::Service(_) | Self::Refused(_))
    }

    /// The failure, if another prompt would fare no better.
    pub(super) fn outage(&self) -> Option<&ServiceError> {
        let Self::Service(error) = self else { return None };
        (error.kind.is_outage() || error.kind.bars_all_calls()).then_some(error)
    }
}
