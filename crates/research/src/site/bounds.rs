//! Which addresses are on the company's site.

use url::Url;

use super::kind::Kind;
use super::place::PagePath;

/// The host that was given and the one that it led to, with their subdomains. No parent domain
/// counts, as that may be a hosting service's.
pub struct Bounds(Vec<Root>);

struct Root {
    host: String,
    port: Option<u16>,
    /// A site that is a folder of its host ends with that folder.
    folder: Vec<String>,
}

/// An address within the site.
pub struct OnSite {
    /// Empty for the site's own host.
    pub subdomain: String,
    /// Below the site's folder.
    pub place: PagePath,
}

pub fn host(url: &Url) -> &str {
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    host.strip_prefix("www.").unwrap_or(host)
}

/// Someone who gives the about or pricing page means the whole site.
pub fn start(given: &Url) -> Url {
    let mut url = given.clone();
    if matches!(PagePath::of(given).segments.as_slice(), [only] if Kind::named(only).is_some()) {
        url.set_path("/");
        url.set_query(None);
    }
    url
}

impl Bounds {
    pub fn new(given: &Url, home: &Url) -> Self {
        let root = |url: &Url| Root {
            host: host(url).to_owned(),
            port: url.port(),
            folder: PagePath::of(&start(url)).segments,
        };
        Self(vec![root(given), root(home)])
    }

    pub fn locate(&self, url: &Url) -> Option<OnSite> {
        let within = |root: &Root| {
            let above = host(url).strip_suffix(&root.host).filter(|_| url.port() == root.port)?;
            let subdomain = if above.is_empty() { above } else { above.strip_suffix('.')? };
            let mut place = PagePath::of(url);
            place.segments = place.segments.strip_prefix(root.folder.as_slice())?.to_vec();
            Some(OnSite { subdomain: subdomain.to_owned(), place })
        };
        self.0.iter().filter_map(within).min_by_key(|within| within.subdomain.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subdomain(given: &str, home: &str, address: &str) -> Option<String> {
        let url = |address| format!("https://{address}").parse::<Url>().unwrap();
        Bounds::new(&url(given), &url(home)).locate(&url(address)).map(|within| within.subdomain)
    }

    #[test]
    fn a_site_has_its_subdomains_and_no_lookalike() {
        let of = |address| subdomain("orla.example/about", "www.orla.test/en/", address);
        assert_eq!(of("investors.orla.example/a").as_deref(), Some("investors"));
        assert_eq!(of("orla.test/pricing").as_deref(), Some(""));
        assert_eq!(
            ["florla.example", "orla.example.org", "orla.test:8443"].map(of),
            [None, None, None]
        );
    }

    #[test]
    fn a_site_that_leads_into_its_buyers_ends_with_its_folder() {
        let of = |address| subdomain("orla.example", "buyer.example/products/orla", address);
        assert!(of("buyer.example/products/orla/pricing").is_some());
        assert_eq!(of("buyer.example/about"), None);
    }
}
