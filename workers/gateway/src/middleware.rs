//! Around every route: the guard decides, an error becomes JSON or a page, and the headers are set.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use briefwire_protocol::{ErrorCode, ErrorInfo};

use crate::console;
use crate::guard::{Guard, text};
use crate::problem::Problem;

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; \
         base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// Hands a route its [`crate::access::Access`], unless the route is open to all.
pub async fn check(
    State(guard): State<Arc<Guard>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let path = request.uri().path().to_owned();
    let is_api = path.starts_with("/api/") || path.ends_with("api.json");
    let admitted =
        guard.admit(&path, request.headers(), request.method().is_safe(), peer.ip()).await;
    let viewer = admitted.clone().ok().flatten();
    let mut response = match admitted {
        Ok(viewer) => {
            viewer.into_iter().for_each(|viewer| {
                drop(request.extensions_mut().insert(guard.gateway.access(viewer)))
            });
            request.extensions_mut().insert(guard);
            next.run(request).await
        }
        Err(problem) => problem.into_response(),
    };
    // The framework's own refusals are plain text.
    let (status, media_type) = (response.status(), text(response.headers(), header::CONTENT_TYPE));
    if status.is_client_error() && media_type.is_some_and(|it| it.starts_with("text/plain")) {
        let body = axum::body::to_bytes(response.into_body(), 2_000).await.unwrap_or_default();
        let remedy = if is_api { "see /openapi.json" } else { "go back, and try again" };
        let info =
            ErrorInfo::new(ErrorCode::InvalidRequest, String::from_utf8_lossy(&body), remedy);
        response = Problem::with_status(status, None, info).into_response();
    }
    if let Some(problem) = response.extensions().get::<Problem>().filter(|_| !is_api) {
        response = console::error_page(problem, viewer.as_ref(), &path);
    }
    let advice = match response.status() {
        StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
        StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
            Some((header::RETRY_AFTER, "5"))
        }
        _ => None,
    };
    for (name, value) in HEADERS.into_iter().chain(advice) {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
