//! One process's way out: its settings, its keys and its HTTP clients.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use briefwire_protocol::Tool;

use crate::address::{LOOPBACK, is_loopback};
use crate::cloud::{SignIn, TokenClients};
use crate::endpoint::Route;
use crate::variables::{Variables, base_address};
use crate::web::{Guard, PageClient, PageSettings, Proxies};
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
    /// Whether Tavily may be asked without a key.
    pub tavily_keyless: bool,
    pub rates: Vec<RateSetting>,
    pub recovery: Recovery,
    pub pages: PageSettings,
}

type LazyClient = OnceLock<Result<reqwest::Client, String>>;

pub struct Network {
    pub(crate) settings: NetworkSettings,
    pub(crate) variables: Variables,
    /// By service, and by whether the run is offline.
    sign_ins: Mutex<BTreeMap<(Service, bool), SignIn>>,
    local: LazyClient,
    remote: LazyClient,
    guarded: LazyClient,
    proxied: LazyClient,
}

impl Network {
    /// Addresses and keys are taken from `variables`. Of two with one name, the later stands.
    pub fn new(
        settings: NetworkSettings,
        variables: impl IntoIterator<Item = (String, String)>,
    ) -> Self {
        let ([local, remote, guarded, proxied], sign_ins) = Default::default();
        Self {
            settings,
            variables: Variables::new(variables),
            local,
            remote,
            guarded,
            proxied,
            sign_ins,
        }
    }

    /// The environment stands over the `stored` variables.
    pub fn from_environment(settings: NetworkSettings, stored: Vec<(String, String)>) -> Self {
        let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            name.into_string().ok().zip(value.into_string().ok())
        };
        Self::new(settings, stored.into_iter().chain(std::env::vars_os().filter_map(text)))
    }

    /// The service, if it is set up and a run with this offline setting may reach it.
    pub fn endpoint(&self, service: Service, offline: bool) -> Result<Endpoint, EndpointError> {
        if self.settings.without.contains(&service) {
            return Err(EndpointError::SwitchedOff(service));
        }
        let (variables, offline) = (&self.variables, offline || self.settings.offline);
        let (given, place) = (variables.address(service), variables.place(service)?);
        let key = variables.first(service.key_variables().iter().copied());
        // Without a key the usual service would refuse a request, but only after it had been sent there.
        let has_access = key.is_some()
            || service.key_variable().is_none()
            || (service == Service::Tavily && self.settings.tavily_keyless);
        let usual = place.address.as_deref().or(service.usual_address().filter(|_| has_access));
        let replaced = given.is_some();
        let usual = usual.map(|usual| (usual, service.usual_endpoint_variable()));
        let (address, setting) = given.or(usual).ok_or_else(|| unset(service))?;
        let Some(base) = base_address(service, address) else {
            return Err(EndpointError::Invalid { setting });
        };
        let local = is_loopback(&base);
        if offline && !local {
            let host = base.host_str().unwrap_or_default().to_owned();
            return Err(EndpointError::Offline { setting, host });
        }
        let client = if local { self.local_client()? } else { self.remote_client()? };
        let sign_in = (key.is_none() && service.is_cloud())
            .then(|| self.sign_in(service, &place.name, offline));
        Ok(Endpoint {
            service,
            base,
            key: key.map(|(key, _)| key.into()),
            key_is_token: key.is_some_and(|(_, name)| name.contains("TOKEN")),
            headers: variables.headers(service),
            sign_in: sign_in.transpose()?,
            place: place.name,
            route: Route::Trusted(client),
            replaced,
        })
    }

    /// For an address of the operator's that is no [`Service`]. `setting` is where it was given.
    pub(crate) fn client_for(
        &self,
        address: &url::Url,
        setting: &str,
    ) -> Result<reqwest::Client, EndpointError> {
        match is_loopback(address) {
            true => self.local_client(),
            false if self.settings.offline => Err(EndpointError::Offline {
                setting: setting.to_owned(),
                host: address.host_str().unwrap_or_default().to_owned(),
            }),
            false => self.remote_client(),
        }
    }

    fn local_client(&self) -> Result<reqwest::Client, EndpointError> {
        built(&self.local, || self.client_builder().no_proxy())
    }

    fn remote_client(&self) -> Result<reqwest::Client, EndpointError> {
        built(&self.remote, || self.client_builder())
    }

    fn sign_in(
        &self,
        service: Service,
        region: &str,
        offline: bool,
    ) -> Result<SignIn, EndpointError> {
        let mut known = self.sign_ins.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(sign_in) = known.get(&(service, offline)) {
            return Ok(sign_in.clone());
        }
        let remote = (!offline).then(|| self.remote_client()).transpose()?;
        let clients = TokenClients { direct: self.local_client()?, remote };
        let sign_in = SignIn::new(service, region, self.variables.all(), clients);
        Ok(known.entry((service, offline)).or_insert(sign_in.map_err(|_| unset(service))?).clone())
    }

    /// Variables under which a run's calls can be replayed. None holds a secret.
    pub fn stand_in_variables(&self) -> BTreeMap<String, String> {
        self.variables
            .stand_ins(Service::ALL.into_iter().filter(|it| it.tools() != [Tool::Delivery]))
    }

    pub(crate) fn rate(&self, service: Service) -> Rate {
        let is_for = |set: &&RateSetting| set.0.limited_as() == service.limited_as();
        let set = self.settings.rates.iter().rfind(is_for);
        set.map_or_else(|| service.usual_rate(self.settings.contact.is_some()), |set| set.1)
    }

    /// For pages, whose addresses come from strangers.
    pub(crate) fn page_client(&self, offline: bool) -> Result<PageClient, EndpointError> {
        let guard = Guard::new(&self.settings.pages.allow_private);
        let direct =
            built(&self.guarded, || self.common_builder().no_proxy().dns_resolver(guard.clone()))?;
        let proxies = Proxies::new(self.settings.pages.proxy.as_ref(), &self.variables, offline);
        let proxied = proxies.map(|proxies| {
            let (all, client) = (proxies.clone(), self.client_builder().no_proxy());
            let proxy = reqwest::Proxy::custom(move |url| all.of(url));
            Ok((proxies, built(&self.proxied, || client.proxy(proxy))?))
        });
        Ok(PageClient { guard, direct, proxied: proxied.transpose()? })
    }

    /// It looks up no `localhost`, which could take an offline run off this machine.
    pub(crate) fn client_builder(&self) -> reqwest::ClientBuilder {
        self.common_builder().resolve_to_addrs("localhost", &LOOPBACK)
    }

    /// It follows no redirect, as each address has to be checked first.
    fn common_builder(&self) -> reqwest::ClientBuilder {
        install_cryptography();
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

pub(crate) fn install_cryptography() {
    // It fails only when a provider is already installed, which is as good.
    #[allow(deprecated, reason = "its successor adds minutes of C to every build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// A client loads the system's certificates, so each is built once.
pub(crate) fn built(
    client: &LazyClient,
    builder: impl FnOnce() -> reqwest::ClientBuilder,
) -> Result<reqwest::Client, EndpointError> {
    let client = client.get_or_init(|| builder().build().map_err(|error| error.to_string()));
    client.clone().map_err(EndpointError::Tls)
}

fn unset(service: Service) -> EndpointError {
    let address = service.usual_endpoint_variable();
    let settings = match (service, service.key_variable()) {
        (Service::OpenAi, Some(key)) => format!("{key}, or {address} for another server"),
        (Service::Tavily, Some(key)) => format!("{key} or --tavily-keyless"),
        (Service::Azure, _) | (_, None) => address,
        (_, Some(key)) => key.to_owned(),
    };
    EndpointError::Unset { service, settings }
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
