//! Whose page a result is, and so what kind of source.

use briefwire_domain::{SourceType, Target};
use briefwire_evidence::Entry;
use briefwire_protocol::Domain;
use url::Url;

const NEWSWIRES: [&str; 4] =
    ["prnewswire.com", "businesswire.com", "globenewswire.com", "accesswire.com"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Target,
    /// The target's domain under another ending. There its name means somebody else.
    Namesake,
    /// Another, whose page links to the target's site.
    Referrer,
    Other,
}

fn website(target: &Target) -> Option<Url> {
    let address = target.website_url.as_deref()?;
    let address =
        if address.contains("://") { address.into() } else { format!("https://{address}") };
    Url::parse(&address).ok()
}

/// The part of a host's name that its owner registered; none for a numeric address.
fn domain(url: &Url) -> Option<&str> {
    psl::domain_str(url.domain()?)
}

/// The domain that is the target's, with all below it. A site such as `acme.blogs.example` is a
/// tenant of its registered domain, and owns only its host.
pub fn own_domain(target: &Target) -> Option<Domain> {
    let site = website(target)?;
    let registered = domain(&site)?;
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let is_named = letters(&target.name).starts_with(&letters(first_label(registered)));
    if is_named { registered } else { site.host_str()? }.parse().ok()
}

fn first_label(domain: &str) -> &str {
    domain.split('.').next().unwrap_or(domain)
}

pub fn owner(target: &Target, url: &Url) -> Owner {
    let (own, host) = (own_domain(target), url.host_str().unwrap_or_default());
    match own.as_ref().zip(domain(url)) {
        Some((own, _)) if own.covers(host) => Owner::Target,
        Some((own, other)) if first_label(own.as_str()) == first_label(other) => Owner::Namesake,
        None if website(target).is_some_and(|site| site.origin() == url.origin()) => Owner::Target,
        _ => Owner::Other,
    }
}

/// A company's site in another country links to its main one. That makes it worth reading, but
/// anyone can set a link, so it does not speak for the company.
pub fn owner_of_page(target: &Target, url: &Url, bytes: &[u8]) -> Owner {
    let links_home = |own: Domain| {
        let (page, own) = (String::from_utf8_lossy(bytes), own.as_str());
        let links = [format!("//{own}/"), format!("//{own}\""), format!("//www.{own}")];
        links.iter().any(|link| page.contains(link))
    };
    match owner(target, url) {
        Owner::Namesake | Owner::Other if own_domain(target).is_some_and(links_home) => {
            Owner::Referrer
        }
        owner => owner,
    }
}

/// By its address first, then by its content. No page becomes a filing, a registry's data or an
/// internal document by looking like one: those outrank other sources.
pub fn source_type(entry: &Entry, owner: Owner) -> SourceType {
    use SourceType::*;
    let address = entry.source.url.as_deref().unwrap_or_default();
    let url = Url::parse(address).ok();
    let host = url.as_ref().and_then(domain).unwrap_or_default();
    match (owner, briefwire_readers::type_by_address(address), entry.document.source_type) {
        // Reviews on its own site are marketing.
        (Owner::Target, Some(kind @ (Community | Jobs)), _)
        | (Owner::Target, _, kind @ (Filing | PressRelease | Transcript | Jobs)) => kind,
        (Owner::Target, ..) => CompanySite,
        (_, Some(kind), _) => kind,
        (_, _, kind @ (Filing | Api | PressRelease)) if host == "sec.gov" => kind,
        _ if NEWSWIRES.contains(&host) => PressRelease,
        (_, _, Filing | Api | Internal | CompanySite) => News,
        (_, _, kind) => kind,
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::searcher::excerpt;

    fn target() -> Target {
        let website_url = Some("about.tarnwick.co.uk".into());
        Target { name: "Tarnwick Kilns".into(), website_url, ..Target::default() }
    }

    #[test]
    fn a_page_is_typed_by_its_host_and_then_by_its_content() {
        use SourceType::*;
        for (address, content, expected) in [
            ("https://www.g2.com/products/tarnwick", News, Reviews),
            ("https://uk.trustpilot.com/review/tarnwick.co.uk", News, Reviews),
            ("https://old.reddit.com/r/pottery/comments/1", PressRelease, Community),
            ("https://help.tarnwick.co.uk/reviews", Reviews, CompanySite),
            ("https://forum.tarnwick.co.uk/t/1", News, Community),
            ("https://tarnwick.co.uk/news/1", PressRelease, PressRelease),
            ("https://calls.example/q2", Transcript, Transcript),
            ("https://www.businesswire.com/news/1", News, PressRelease),
            ("https://www.sec.gov/Archives/1.htm", Filing, Filing),
            ("https://sec.gov.blog.example/10-k", Filing, News),
            ("https://blog.example/memo", Internal, News),
        ] {
            let url: Url = address.parse().unwrap();
            let mut entry = excerpt::of_hit(&excerpt::hit(address, "A page", ""));
            entry.document.source_type = content;
            assert_eq!(source_type(&entry, owner(&target(), &url)), expected, "{address}");
        }
    }

    #[test]
    fn a_tenant_owns_its_own_host_and_not_its_neighbours() {
        let target =
            Target { website_url: Some("https://tarnwick.blogs.example".into()), ..target() };
        let of = |address: &str| owner(&target, &address.parse().unwrap());
        assert_eq!(of("https://tarnwick.blogs.example/post"), Owner::Target);
        assert_eq!(of("https://critic.blogs.example/post"), Owner::Other);
    }

    #[test]
    fn the_same_name_under_another_ending_is_a_namesake_unless_it_links_home() {
        let url = "https://tarnwick.example/about".parse().unwrap();
        assert_eq!(owner_of_page(&target(), &url, b"Tarnwick bakes bread."), Owner::Namesake);
        let page = br#"<a href="https://tarnwick.co.uk/">English</a>"#;
        assert_eq!(owner_of_page(&target(), &url, page), Owner::Referrer);
    }
}
