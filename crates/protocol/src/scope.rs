//! Which pages a run may read.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// It holds for web pages and search results, not for registries or the documents that were given.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Scope {
    /// Empty allows all.
    pub allow_domains: Vec<Domain>,
    pub deny_domains: Vec<Domain>,
    pub since: Option<NaiveDate>,
    pub until: Option<NaiveDate>,
}

impl Scope {
    pub fn allows_host(&self, host: &str) -> bool {
        let listed = |domains: &[Domain]| domains.iter().any(|domain| domain.covers(host));
        !listed(&self.deny_domains)
            && (self.allow_domains.is_empty() || listed(&self.allow_domains))
    }

    /// An undated page is kept, and the brief lists it as undated.
    pub fn allows_date(&self, published: Option<NaiveDate>) -> bool {
        published.is_none_or(|date| {
            self.since.is_none_or(|since| date >= since)
                && self.until.is_none_or(|until| date <= until)
        })
    }
}

/// A host and all below it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Domain(String);

impl Domain {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn covers(&self, host: &str) -> bool {
        let host = host.trim_end_matches('.').to_ascii_lowercase();
        host.strip_suffix(&self.0).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    }
}

impl std::str::FromStr for Domain {
    type Err = String;

    /// Takes a pasted address too, but no path: a list cannot hold part of a site.
    fn from_str(text: &str) -> Result<Self, String> {
        let bare = text.trim().split_once("://").map_or(text.trim(), |(_, rest)| rest);
        let bare = bare.trim_start_matches(['*', '.']).trim_end_matches(['/', '.']);
        let host = url::Host::parse(bare)
            .map_err(|_| format!("{text:?} is not a domain; write it like example.com"))?
            .to_string();
        let below_www = host.strip_prefix("www.").filter(|rest| rest.contains('.'));
        Ok(Self(below_www.unwrap_or(&host).to_owned()))
    }
}

impl TryFrom<String> for Domain {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Domain> for String {
    fn from(domain: Domain) -> Self {
        domain.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_domain_covers_its_subdomains_and_no_lookalike() {
        let domain: Domain = "https://www.Press.example/".parse().unwrap();
        assert!(domain.covers("press.example") && domain.covers("news.PRESS.example."));
        assert!(!domain.covers("wordpress.example") && !domain.covers("press.example.org"));
        assert!("press.example/reviews".parse::<Domain>().is_err());
        assert!("".parse::<Domain>().is_err());
    }

    #[test]
    fn a_denial_beats_an_allowance_and_an_undated_page_is_kept() {
        let scope = Scope {
            allow_domains: vec!["press.example".parse().unwrap()],
            deny_domains: vec!["ads.press.example".parse().unwrap()],
            since: NaiveDate::from_ymd_opt(2025, 1, 1),
            until: None,
        };
        assert!(scope.allows_host("press.example"));
        assert!(!scope.allows_host("ads.press.example") && !scope.allows_host("other.example"));
        assert!(scope.allows_date(None) && scope.allows_date(scope.since));
        assert!(!scope.allows_date(NaiveDate::from_ymd_opt(2024, 12, 31)));
    }
}
