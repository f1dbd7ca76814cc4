//! An error as RFC 9457 has it. The console shows the same as a page.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use briefwire_bus::BusError;
use briefwire_client::ClientError;
use briefwire_protocol::{Rejected, RequestError};
use schemars::JsonSchema;
use serde::Serialize;

pub const MEDIA_TYPE: &str = "application/problem+json";
const QUEUED: &str = "the request is stored, and waits for an orchestrator; try again shortly";

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Problem {
    pub status: u16,
    pub title: String,
    /// The cause and the remedy.
    pub detail: String,
    /// The field of the request that is at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        let title = status.canonical_reason().unwrap_or_default().to_owned();
        Self { status: status.as_u16(), title, detail: detail.into(), field: None }
    }

    pub fn invalid(field: &str, problem: impl std::fmt::Display) -> Self {
        RequestError::new(field, problem).into()
    }

    pub fn conflict(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, detail)
    }

    /// The same for what is not there and for what is another's.
    pub fn missing(what: &str) -> Self {
        Self::new(
            StatusCode::NOT_FOUND,
            format!("you have no such {what}; it may have been deleted"),
        )
    }

    pub fn queued() -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, QUEUED)
    }

    pub fn is_queued(&self) -> bool {
        self.detail == QUEUED
    }

    pub fn too_large(most: u64) -> Self {
        Self::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the body is over {most} bytes, or was cut off; send less at a time"),
        )
    }

    pub fn code(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let body = serde_json::json!(self).to_string();
        (self.code(), [(header::CONTENT_TYPE, MEDIA_TYPE)], axum::Extension(self), body)
            .into_response()
    }
}

impl From<RequestError> for Problem {
    fn from(RequestError { field, error }: RequestError) -> Self {
        Self { field, ..Self::new(StatusCode::UNPROCESSABLE_ENTITY, error) }
    }
}

impl From<Rejected> for Problem {
    fn from(Rejected { field, error, .. }: Rejected) -> Self {
        RequestError { field, error }.into()
    }
}

impl From<BusError> for Problem {
    fn from(error: BusError) -> Self {
        // The cause may name the broker, which is no business of a user's.
        tracing::warn!(%error, "a request failed");
        match error {
            BusError::Full(_) => Self::new(
                StatusCode::INSUFFICIENT_STORAGE,
                "the store is full, so nothing new is begun; ask the operator to make room",
            ),
            _ if error.is_transient() => Self::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "the broker does not answer. No run is lost; try again shortly",
            ),
            _ => Self::conflict(
                "what is stored of this cannot be read; ask the operator to restore it",
            ),
        }
    }
}

impl From<ClientError> for Problem {
    fn from(error: ClientError) -> Self {
        match error {
            ClientError::Bus(error) => error.into(),
            ClientError::NoRun(_) => Self::missing("run"),
            ClientError::Damaged(_) | ClientError::Refused(_) => Self::conflict(error.to_string()),
        }
    }
}
