//! What every request passes first: where it comes from, whose it is, and how many they have sent.

use std::net::IpAddr;
use std::num::NonZeroU32;

use axum::http::header;
use axum::http::header::HeaderMap;
use axum::http::uri::Authority;
use axum_extra::extract::CookieJar;
use briefwire_protocol::ErrorCode;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::access::Gateway;
use crate::problem::Problem;
use crate::settings::{Auth, HttpSettings};
use crate::viewer::{Proof, Viewer};

pub const COOKIE: &str = "briefwire_session";
/// For each address, of requests that show no valid secret.
const STRANGERS_PER_MINUTE: NonZeroU32 = NonZeroU32::new(60).expect("it is not zero");
const MOST_COUNTED: usize = 10_000;
pub struct Guard {
    pub gateway: Gateway,
    pub settings: HttpSettings,
    users: DefaultKeyedRateLimiter<String>,
    strangers: DefaultKeyedRateLimiter<IpAddr>,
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
    pub async fn admit(
        &self,
        path: &str,
        headers: &HeaderMap,
        is_safe: bool,
        peer: IpAddr,
    ) -> Result<Option<Viewer>, Problem> {
        check_origin(&self.settings, headers, is_safe)?;
        if path.starts_with("/assets/") {
            return Ok(None);
        }
        let slow_down = |_| {
            let cause = "there were too many requests in the last minute";
            Problem::new(ErrorCode::RateLimited, cause, "wait a little")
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
            // Its address holds its secret.
            _ if path.starts_with("/feeds/") => Ok(None),
            "/login" | "/login/link" | "/login/openid" | "/login/callback" | "/openapi.json" => {
                Ok(None)
            }
            _ => Err(Problem::new(
                ErrorCode::NotSignedIn,
                "the request has no valid token",
                "send one as `Authorization: Bearer TOKEN`, which the operator can give you",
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
        Ok(self.gateway.identify(proof).await?)
    }
}

fn check_origin(
    settings: &HttpSettings,
    headers: &HeaderMap,
    is_safe: bool,
) -> Result<(), Problem> {
    let refuse = |cause, remedy| Err(Problem::new(ErrorCode::NotAllowed, cause, remedy));
    let host = text(headers, header::HOST).unwrap_or_default();
    // Any site can point a name of its own at 127.0.0.1, and would then count as this origin.
    if settings.auth == Auth::None && !is_loopback(host) {
        let cause = "with no login it answers only to localhost and loopback addresses";
        return refuse(cause, "use one, or ask the operator to turn login on");
    }
    let is_own = |origin: &str| {
        let public = settings.public_url.as_ref().map(|url| url.origin().ascii_serialization());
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
        let remedy = "behind a proxy, ask the operator to set the public address";
        return refuse("the request comes from another site", remedy);
    }
    Ok(())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_site_is_refused_and_so_is_any_other_name_without_login() {
        let allows = |auth, host: &str, origin: &str| {
            let requests_per_minute = NonZeroU32::MIN;
            let settings = HttpSettings {
                http: None,
                auth,
                public_url: None,
                requests_per_minute,
                openid: Default::default(),
            };
            let headers = [(header::HOST, host), (header::ORIGIN, origin)];
            let headers =
                HeaderMap::from_iter(headers.map(|(name, it)| (name, it.parse().unwrap())));
            check_origin(&settings, &headers, false).is_ok()
        };
        assert!(allows(Auth::None, "[::1]:8420", "http://[::1]:8420"));
        assert!(allows(Auth::Tokens, "own.example", "https://own.example"));
        assert!(!allows(Auth::None, "own.example", "https://own.example"));
        assert!(!allows(Auth::Tokens, "own.example", "https://other.example"));
    }
}
