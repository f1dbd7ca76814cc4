use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use url::{Host, Url};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EndpointError {
    #[error("{setting} is not a web address; write it like http://127.0.0.1:8080/v1")]
    Invalid { setting: &'static str },
    #[error(
        "{host} is not a loopback address, and the run is offline; point {setting} at a server on this machine, or leave out --offline"
    )]
    Offline { setting: &'static str, host: String },
    #[error("no model server is set; set {key} for the service, or {setting} for another server")]
    Unset { setting: &'static str, key: &'static str },
    #[error("cannot set up HTTPS: {0}; install this system's CA certificates")]
    Tls(reqwest::Error),
}

/// A service's base address, with a client that may reach it.
#[derive(Debug, Clone)]
pub struct Endpoint {
    base: Url,
    client: reqwest::Client,
}

impl Endpoint {
    /// `setting` is the name that errors tell the user to change.
    pub fn new(setting: &'static str, base: &str, offline: bool) -> Result<Self, EndpointError> {
        let base = Url::parse(base.trim())
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or(EndpointError::Invalid { setting })?;
        let local = is_loopback(&base);
        if offline && !local {
            return Err(EndpointError::Offline {
                setting,
                host: base.host_str().unwrap_or_default().to_owned(),
            });
        }
        // It fails only when a provider is already installed, which is as good.
        #[allow(deprecated, reason = "its successor adds minutes of C to every build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // A redirect, a proxy or a name lookup could each take an offline run off this machine.
        let loopback = [
            SocketAddr::from((Ipv4Addr::LOCALHOST, 0)),
            SocketAddr::from((Ipv6Addr::LOCALHOST, 0)),
        ];
        let mut client = reqwest::Client::builder()
            .user_agent(user_agent())
            .connect_timeout(CONNECT_TIMEOUT)
            .redirect(reqwest::redirect::Policy::none())
            .resolve_to_addrs("localhost", &loopback);
        if local {
            client = client.no_proxy();
        }
        Ok(Self { base, client: client.build().map_err(EndpointError::Tls)? })
    }

    /// Host and port, for messages. The whole address may hold a password.
    pub fn host(&self) -> &str {
        &self.base[url::Position::BeforeHost..url::Position::AfterPort]
    }

    pub(crate) fn post(&self, path: &str) -> reqwest::RequestBuilder {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/{path}", self.base.path().trim_end_matches('/')));
        self.client.post(url)
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    }
}

fn user_agent() -> String {
    let product = concat!("Briefwire/", env!("CARGO_PKG_VERSION"));
    match std::env::var("BRIEFWIRE_CONTACT") {
        Ok(contact) if contact.bytes().all(|byte| (b' '..=b'~').contains(&byte)) => {
            format!("{product} ({contact})")
        }
        _ => product.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offline_allows_only_loopback() {
        let allowed = |base: &str| is_loopback(&Url::parse(base).unwrap());
        assert!(
            ["http://127.0.0.1:1/v1", "http://localhost/v1", "http://[::1]:1"]
                .into_iter()
                .all(allowed)
        );
        assert!(
            !["https://models.example", "http://localhost.example", "http://127.0.0.1@a.example"]
                .into_iter()
                .any(allowed)
        );
        assert!(matches!(
            Endpoint::new("X", "https://models.example", true),
            Err(EndpointError::Offline { .. })
        ));
    }
}
