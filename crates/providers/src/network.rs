//! One process's way out: its settings, its keys and its HTTP clients.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::time::Duration;

use briefwire_protocol::Tool;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use crate::endpoint::{LOOPBACK, is_loopback, without_login};
use crate::web::{Guard, PageSettings};
use crate::{Endpoint, EndpointError, Rate, RateSetting, Recovery, Service};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// Its name in the User-Agent, and so in a robots.txt.
pub(crate) const PRODUCT: &str = "Briefwire";

#[derive(Debug, Clone, Default)]
pub struct NetworkSettings {
    /// Holds for every run, whatever the run's own setting.
    pub offline: bool,
    /// How a service can reach the operator. It goes into the User-Agent.
    pub contact: Option<String>,
    pub without: Vec<Service>,
    pub rates: Vec<RateSetting>,
    pub recovery: Recovery,
    pub pages: PageSettings,
}

type LazyClient = OnceLock<Result<reqwest::Client, String>>;

pub struct Network {
    pub(crate) settings: NetworkSettings,
    variables: BTreeMap<String, SecretString>,
    local: LazyClient,
    remote: LazyClient,
    guarded: LazyClient,
    proxied: LazyClient,
}

impl Network {
    /// Addresses and keys are taken from `variables`.
    pub fn new(
        settings: NetworkSettings,
        variables: impl IntoIterator<Item = (String, String)>,
    ) -> Self {
        let set = variables.into_iter().filter(|(_, value)| !value.trim().is_empty());
        let variables = set.map(|(name, value)| (name, value.trim().into())).collect();
        let [local, remote, guarded, proxied] = Default::default();
        Self { settings, variables, local, remote, guarded, proxied }
    }

    pub fn from_environment(settings: NetworkSettings) -> Self {
        let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            name.into_string().ok().zip(value.into_string().ok())
        };
        Self::new(settings, std::env::vars_os().filter_map(text))
    }

    /// The service, if it is set up and a run with this offline setting may reach it.
    pub fn endpoint(&self, service: Service, offline: bool) -> Result<Endpoint, EndpointError> {
        if self.settings.without.contains(&service) {
            return Err(EndpointError::SwitchedOff(service));
        }
        let usual_setting = service.usual_endpoint_variable();
        let given = [service.endpoint_variable(), usual_setting.clone()]
            .into_iter()
            .find_map(|name| Some((self.variables.get(&name)?.expose_secret(), name)));
        let key = service.key_variable().and_then(|name| self.variables.get(name)).cloned();
        // Without a key the usual service would refuse a request, but only after it had been sent there.
        let has_access = key.is_some() || service.key_variable().is_none();
        let usual = service.usual_address().filter(|_| has_access);
        let replaced = given.is_some();
        let Some((address, setting)) = given.or(usual.map(|usual| (usual, usual_setting.clone())))
        else {
            let settings = match (service, service.key_variable()) {
                (Service::OpenAi, Some(key)) => {
                    format!("{key}, or {usual_setting} for another server")
                }
                (_, Some(key)) => key.to_owned(),
                (_, None) => usual_setting,
            };
            return Err(EndpointError::Unset { service, settings });
        };
        let Some(base) = base_address(service, address) else {
            return Err(EndpointError::Invalid { setting });
        };
        let local = is_loopback(&base);
        if (offline || self.settings.offline) && !local {
            let host = base.host_str().unwrap_or_default().to_owned();
            return Err(EndpointError::Offline { setting, host });
        }
        let client = if local {
            built(&self.local, || self.client_builder().no_proxy())
        } else {
            built(&self.remote, || self.client_builder())
        };
        Ok(Endpoint { service, base, key, client: client?, replaced })
    }

    /// Variables under which the services that a run reads are asked for the same things. None
    /// holds a key or a login, and a model's holds no address.
    pub fn stand_in_variables(&self) -> BTreeMap<String, String> {
        let mut stand_ins = BTreeMap::new();
        for service in Service::ALL.into_iter().filter(|it| it.tools() != [Tool::Delivery]) {
            for name in [service.endpoint_variable(), service.usual_endpoint_variable()] {
                let Some(address) = self.variables.get(&name) else { continue };
                let address = match base_address(service, address.expose_secret()) {
                    None => "invalid".to_owned(),
                    Some(_) if service.tools().is_empty() => "http://localhost".to_owned(),
                    Some(url) => without_login(&url)[..url::Position::AfterPath].to_owned(),
                };
                stand_ins.insert(name, address);
            }
            let key = service.key_variable().filter(|name| self.variables.contains_key(*name));
            stand_ins.extend(key.map(|name| (name.to_owned(), "[key]".to_owned())));
        }
        stand_ins
    }

    pub(crate) fn rate(&self, service: Service) -> Rate {
        let is_for = |set: &&RateSetting| set.0.limited_as() == service.limited_as();
        let set = self.settings.rates.iter().rfind(is_for);
        set.map_or_else(|| service.usual_rate(self.settings.contact.is_some()), |set| set.1)
    }

    /// For pages, whose addresses come from strangers. It takes no proxy from the environment: a
    /// proxy resolves names itself, out of the guard's sight, so the operator has to ask for one.
    pub(crate) fn page_client(&self, offline: bool) -> Result<reqwest::Client, EndpointError> {
        let pages = &self.settings.pages;
        match pages.proxy.as_ref().filter(|proxy| !offline || is_loopback(&proxy.0)) {
            Some(proxy) => {
                let proxy = reqwest::Proxy::all(proxy.0.clone())
                    .map_err(|_| EndpointError::Invalid { setting: "--page-proxy".to_owned() })?;
                built(&self.proxied, || self.client_builder().proxy(proxy))
            }
            None => built(&self.guarded, || {
                self.common_builder().no_proxy().dns_resolver(Guard::new(&pages.allow_private))
            }),
        }
    }

    /// It looks up no `localhost`, which could take an offline run off this machine.
    pub(crate) fn client_builder(&self) -> reqwest::ClientBuilder {
        self.common_builder().resolve_to_addrs("localhost", &LOOPBACK)
    }

    /// It follows no redirect, as each address has to be checked first.
    fn common_builder(&self) -> reqwest::ClientBuilder {
        // It fails only when a provider is already installed, which is as good.
        #[allow(deprecated, reason = "its successor adds minutes of C to every build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let product = format!("{PRODUCT}/{}", env!("CARGO_PKG_VERSION"));
        let user_agent = match &self.settings.contact {
            Some(contact) => format!("{product} ({contact})"),
            None => product,
        };
        reqwest::Client::builder()
            .user_agent(user_agent)
            .connect_timeout(CONNECT_TIMEOUT)
            .redirect(reqwest::redirect::Policy::none())
    }
}

/// A client loads the system's certificates, so each is built once.
pub(crate) fn built(
    client: &LazyClient,
    builder: impl FnOnce() -> reqwest::ClientBuilder,
) -> Result<reqwest::Client, EndpointError> {
    let client = client.get_or_init(|| builder().build().map_err(|error| error.to_string()));
    client.clone().map_err(EndpointError::Tls)
}

fn base_address(service: Service, address: &str) -> Option<Url> {
    // Ollama's own variable is a host to listen on, with or without a port.
    if service == Service::Ollama && !address.contains("://") {
        let host = address.replacen("0.0.0.0", "127.0.0.1", 1);
        let mut url = Url::parse(&format!("http://{host}")).ok()?;
        url.set_port(url.port().or(Some(11434))).ok()?;
        return Some(url);
    }
    Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn endpoint(service: Service, name: &str, value: &str) -> Result<Endpoint, EndpointError> {
        Network::new(NetworkSettings::default(), [(name.into(), value.into())])
            .endpoint(service, true)
    }

    #[test]
    fn offline_allows_only_loopback() {
        let at = |address| endpoint(Service::OpenAi, "OPENAI_BASE_URL", address);
        for address in ["http://127.0.0.1:1/v1", "http://localhost/v1", "http://[::1]:1"] {
            assert!(at(address).is_ok(), "{address}");
        }
        for address in
            ["https://a.example", "http://localhost.example", "http://127.0.0.1@a.example"]
        {
            assert!(matches!(at(address), Err(EndpointError::Offline { .. })), "{address}");
        }
    }

    #[test]
    fn offline_leaves_out_every_usual_address_but_the_local_model() {
        let keys = Service::ALL.into_iter().filter_map(Service::key_variable);
        let network = Network::new(Default::default(), keys.map(|key| (key.into(), "k".into())));
        let usable = Service::ALL.into_iter().filter(|it| network.endpoint(*it, true).is_ok());
        assert_eq!(usable.collect::<Vec<_>>(), [Service::Ollama]);
    }

    #[test]
    fn a_keyed_service_without_its_key_names_the_variable() {
        let error = endpoint(Service::Brave, "BRAVE_API_KEY", " ").unwrap_err();
        assert_eq!(error.to_string(), "Brave Search is not set up; set BRAVE_API_KEY");
    }

    #[test]
    fn stand_ins_hold_no_secret() {
        let variables = [
            ("SEARXNG_URL", "http://me:secret@127.0.0.1:1/search?key=secret"),
            ("OPENAI_BASE_URL", "https://gateway.example/secret/v1"),
            ("TAVILY_API_KEY", "secret"),
            ("SLACK_WEBHOOK_URL", "https://hooks.example/secret"),
            ("OTHER", "secret"),
        ];
        let network =
            Network::new(Default::default(), variables.map(|(a, b)| (a.into(), b.into())));
        assert_eq!(
            Vec::from_iter(network.stand_in_variables().into_values()),
            ["http://localhost", "http://127.0.0.1:1/search", "[key]"]
        );
    }

    #[test]
    fn a_base_may_hold_the_start_of_the_path() {
        for base in ["http://127.0.0.1:1", "http://127.0.0.1:1/api/", "http://127.0.0.1:1/api/v1"] {
            let endpoint = endpoint(Service::HackerNews, "BRIEFWIRE_ENDPOINT_HACKERNEWS", base);
            let url = endpoint.unwrap().url("api/v1/search", &[("query", "a b")]);
            assert_eq!(url.as_str(), "http://127.0.0.1:1/api/v1/search?query=a+b");
        }
    }
}
