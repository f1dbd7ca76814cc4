//! What every request passes first: where it comes from, whose it is, and how many they have sent.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Arc;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum_extra::extract::CookieJar;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::access::Gateway;
use crate::console;
use crate::problem::Problem;
use crate::settings::{Auth, HttpSettings};
use crate::viewer::{Proof, Viewer};

pub const COOKIE: &str = "briefwire_session";
/// For each address, of requests that show no valid secret.
const STRANGERS_PER_MINUTE: NonZeroU32 = NonZeroU32::new(60).expect("it is not zero");
const MOST_COUNTED: usize = 10_000;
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

pub struct Guard {
    pub gateway: Gateway,
    settings: HttpSettings,
    users: DefaultKeyedRateLimiter<String>,
    strangers: DefaultKeyedRateLimiter<IpAddr>,
}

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
    if response.status().is_client_error()
        && response
            .headers()
            .get(header::CONTENT_TYPE)
            .is_some_and(|it| it.as_bytes().starts_with(b"text/plain"))
    {
        let (status, body) = (
            response.status(),
            axum::body::to_bytes(response.into_body(), 2_000).await.unwrap_or_default(),
        );
        response = Problem::new(
            status,
            format!(
                "{}; {}",
                String::from_utf8_lossy(&body),
                if is_api { "see /openapi.json" } else { "go back, and try again" }
            ),
        )
        .into_response();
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

impl Guard {
    pub fn new(gateway: Gateway, settings: HttpSettings) -> Self {
        let users = RateLimiter::keyed(Quota::per_minute(settings.requests_per_minute));
        Self {
            gateway,
            settings,
            users,
            strangers: RateLimiter::keyed(Quota::per_minute(STRANGERS_PER_MINUTE)),
        }
    }

    pub fn needs_login(&self) -> bool {
        self.settings.auth == Auth::Tokens
    }

    pub fn is_https(&self) -> bool {
        self.settings.public_url.as_ref().is_some_and(|url| url.scheme() == "https")
    }

    /// None for a stranger on a route that is open to all.
    async fn admit(
        &self,
        path: &str,
        headers: &HeaderMap,
        is_safe: bool,
        peer: IpAddr,
    ) -> Result<Option<Viewer>, Problem> {
        self.check_origin(headers, is_safe)?;
        if path.starts_with("/assets/") {
            return Ok(None);
        }
        let slow_down = |_| {
            Problem::new(
                StatusCode::TOO_MANY_REQUESTS,
                "there were too many requests in the last minute; wait a little",
            )
        };
        if let Some(viewer) = self.identify(path, headers).await? {
            self.users
                .check_key(&viewer.name().unwrap_or_default().to_owned())
                .map_err(slow_down)?;
            return Ok(Some(viewer));
        }
        if self.strangers.len() > MOST_COUNTED {
            self.strangers.retain_recent();
        }
        self.strangers.check_key(&peer).map_err(slow_down)?;
        match path {
            "/login" | "/login/link" | "/openapi.json" => Ok(None),
            _ => Err(Problem::new(
                StatusCode::UNAUTHORIZED,
                "send a valid token as `Authorization: Bearer TOKEN`; the operator's is in the file `token` of the data folder, and `briefwire token create` makes others",
            )),
        }
    }

    /// The API takes no cookie, so no page can make a browser call it.
    async fn identify(&self, path: &str, headers: &HeaderMap) -> Result<Option<Viewer>, Problem> {
        let proof = match path.starts_with("/api/") {
            _ if !self.needs_login() => return Ok(Some(Viewer::Local)),
            true => (text(headers, header::AUTHORIZATION).and_then(|it| it.split_once(' ')))
                .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
                .map(|(_, secret)| Proof::Bearer(secret.trim().to_owned())),
            false => CookieJar::from_headers(headers)
                .get(COOKIE)
                .map(|it| Proof::Session(it.value().to_owned())),
        };
        let Some(proof) = proof else { return Ok(None) };
        Ok(Viewer::of(&self.gateway, proof).await?)
    }

    fn check_origin(&self, headers: &HeaderMap, is_safe: bool) -> Result<(), Problem> {
        let refuse = |detail: &str| Err(Problem::new(StatusCode::FORBIDDEN, detail));
        let host = text(headers, header::HOST).unwrap_or_default();
        // Any site can point a name of its own at 127.0.0.1, and would then count as this origin.
        if !self.needs_login() && !is_loopback(host) {
            return refuse(
                "with no login it answers only to localhost and loopback addresses; use one, or start it without --auth none",
            );
        }
        let is_own = |origin: &str| {
            let public =
                self.settings.public_url.as_ref().map(|url| url.origin().ascii_serialization());
            public.as_deref() == Some(origin)
                || origin.split_once("://").is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(host))
        };
        let is_foreign = match headers.get(header::ORIGIN) {
            Some(origin) => !origin.to_str().is_ok_and(is_own),
            None => {
                !is_safe
                    && text(headers, "sec-fetch-site")
                        .is_some_and(|site| !["same-origin", "none"].contains(&site))
            }
        };
        if is_foreign {
            refuse(
                "the request comes from another site. Behind a proxy, the operator must set --public-url",
            )
        } else {
            Ok(())
        }
    }
}

pub fn text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse::<IpAddr>().is_ok_and(|it| it.is_loopback())
    })
}
