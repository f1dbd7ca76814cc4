use crate::JournalError;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    #[error("the model server at {host} did not accept the key ({message}); set OPENAI_API_KEY")]
    Unauthorised { host: String, message: String },
    #[error(
        "the account at {host} has no quota left ({message}); add credit or change OPENAI_API_KEY"
    )]
    Quota { host: String, message: String },
    #[error(
        "the model server at {host} refused the request ({message}); check --model and OPENAI_BASE_URL"
    )]
    Request { host: String, message: String },
    #[error(
        "the prompt is larger than the model's context ({0}); set --context-tokens to the model's size"
    )]
    ContextExceeded(String),
    #[error(
        "the model server at {host} is not answering ({message}); check that it is running, and OPENAI_BASE_URL"
    )]
    Unavailable { host: String, message: String },
    #[error("the model gave no reply within {0} s; raise --model-timeout-seconds")]
    TimedOut(u64),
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
    Journal(#[from] JournalError),
}
