use crate::{Service, StoreError};

/// Why a call gave nothing. Its message names the service, the cause and the remedy, and holds no key.
#[derive(Debug, Clone, PartialEq, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[error("{message}")]
pub struct ServiceError {
    pub kind: ErrorKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    Unauthorised,
    /// Out of money, or done for the day.
    Quota,
    /// The service will not take this request.
    Refused,
    /// The request is more than a model can hold.
    ContextExceeded,
    /// It asked for a longer wait than the call could give.
    Throttled,
    Unavailable,
    /// No model is at an address where none has answered lately, so the address is likely wrong.
    Unreachable,
    /// No whole reply came in time, so the outcome is unknown.
    TimedOut,
    /// A call that is not harmless to repeat may or may not have taken effect.
    Unknown,
    /// The receiver wants nothing more.
    Gone,
    Malformed,
    TooLarge,
    /// Our own rules forbid it, so nothing was sent.
    Forbidden,
    /// The journal, cache or limiter failed. The trouble is the worker's, not the service's.
    Store,
}

impl ErrorKind {
    /// Whether the service is down or overloaded, which waiting may fix.
    pub fn is_outage(self) -> bool {
        matches!(self, Self::Throttled | Self::Unavailable | Self::TimedOut)
    }

    /// Whether every call will fail alike, until a person fixes a setting or adds credit.
    pub fn bars_all_calls(self) -> bool {
        matches!(self, Self::Unauthorised | Self::Quota | Self::Unreachable)
    }
}

impl ServiceError {
    pub(crate) fn new(kind: ErrorKind, service: Service, host: &str, detail: &str) -> Self {
        let who = match service {
            Service::Pages => host.to_owned(),
            _ => format!("{service} at {host}"),
        };
        let address = service.usual_endpoint_variable();
        let (what, remedy) = match (kind, service.key_variable()) {
            (ErrorKind::Unauthorised, Some(key)) => {
                ("did not accept the key", format!("set {key}"))
            }
            (ErrorKind::Unauthorised, None) => ("refused access", String::new()),
            (ErrorKind::Quota, key) => {
                ("has no quota left", format!("add credit or change {}", key.unwrap_or(&address)))
            }
            (ErrorKind::Throttled, _) => {
                ("is throttling", format!("lower --rate-limit for {}", service.slug()))
            }
            (ErrorKind::Unavailable, _) if service == Service::Pages => {
                ("is not answering", String::new())
            }
            (ErrorKind::Unavailable, _) => {
                ("is not answering", format!("check the network and {address}"))
            }
            (ErrorKind::Unreachable, _) => (
                "cannot be reached",
                format!("check {address}, the network, and that the server runs"),
            ),
            (ErrorKind::TimedOut, _) if service.tools().is_empty() => {
                ("did not finish its reply in time", "raise --model-timeout-seconds".into())
            }
            (ErrorKind::TimedOut, _) => ("did not finish its reply in time", String::new()),
            (ErrorKind::Unknown, _) => ("may or may not have taken it", String::new()),
            (ErrorKind::Gone, _) => ("wants no more messages", format!("change {address}")),
            (ErrorKind::Malformed, _) => ("sent a reply that cannot be read", String::new()),
            (ErrorKind::TooLarge, _) => ("sent too much", String::new()),
            (ErrorKind::Forbidden, _) => ("was not contacted", String::new()),
            (ErrorKind::ContextExceeded, _) => {
                ("cannot take so long a prompt", "set --context-tokens to the model's size".into())
            }
            (ErrorKind::Refused, _) if service.tools().is_empty() => {
                ("refused the request", format!("check --model and {address}"))
            }
            (ErrorKind::Refused | ErrorKind::Store, _) => ("refused the request", String::new()),
        };
        let remedy = if remedy.is_empty() { remedy } else { format!("; {remedy}") };
        Self { kind, message: format!("{who} {what} ({detail}){remedy}") }
    }
}

impl From<StoreError> for ServiceError {
    fn from(error: StoreError) -> Self {
        Self { kind: ErrorKind::Store, message: error.0 }
    }
}
