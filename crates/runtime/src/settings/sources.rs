use std::time::Duration;

use briefwire_protocol::Domain;
use briefwire_providers::{RateSetting, Recovery, Service};
use chrono::NaiveDate;
use clap::{Args, value_parser};

#[derive(Clone, Args)]
#[command(next_help_heading = "Sources")]
pub struct SourceSettings {
    /// An email address at which services can reach you. The SEC and Wikimedia ask for one
    #[arg(long, value_name = "EMAIL", value_parser = contact)]
    pub contact: Option<String>,
    /// A service to leave out, such as gdelt; `pages` leaves out all web pages
    #[arg(long, value_name = "SERVICE", value_delimiter = ',')]
    pub without: Vec<Service>,
    /// Search with Tavily's keyless mode, under its terms and limits, if TAVILY_API_KEY is not set
    #[arg(long)]
    pub tavily_keyless: bool,
    /// Read web pages of these domains only
    #[arg(long, value_name = "DOMAIN", value_delimiter = ',')]
    pub allow_domain: Vec<Domain>,
    /// Read no web page of this domain
    #[arg(long, value_name = "DOMAIN", value_delimiter = ',')]
    pub deny_domain: Vec<Domain>,
    /// Leave out web pages published before this day, or more than so long ago, such as 90d
    #[arg(long, value_name = "YYYY-MM-DD")]
    pub since: Option<Since>,
    /// Leave out web pages published after this day
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = day)]
    pub until: Option<NaiveDate>,
    /// Pages of the company's own site to read
    #[arg(long, value_name = "N", default_value_t = 24)]
    pub max_site_pages: usize,
    /// Results to read for each search
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=40))]
    pub results_per_search: u8,
    /// Further searches that an analyst may make for what is still missing
    #[arg(long, value_name = "N", default_value_t = 2)]
    pub max_follow_up_searches: usize,
    /// How long a fetched page or search result is reused; 0 fetches everything anew
    #[arg(long, value_name = "H", default_value_t = 24, value_parser = value_parser!(u64).range(..=24))]
    cache_hours: u64,
    /// A limit for all replicas together, such as sec=5/s or anthropic=50/min; `pages` is for each host
    #[arg(long, value_name = "SERVICE=N/UNIT", value_delimiter = ',')]
    pub rate_limit: Vec<RateSetting>,
    /// How long a service is left alone after repeated failures
    #[arg(long, value_name = "S", default_value_t = Recovery::DEFAULT.breaker_pause.as_secs(), value_parser = value_parser!(u64).range(..=3600))]
    breaker_seconds: u64,
}

pub fn contact(text: &str) -> Result<String, &'static str> {
    let fits_a_header = text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    let contact =
        Some(text.trim().to_owned()).filter(|contact| fits_a_header && !contact.is_empty());
    contact.ok_or("give an email address in plain ASCII")
}

/// A day, or a time so long ago.
#[derive(Debug, Clone, Copy)]
pub enum Since {
    Day(NaiveDate),
    Ago(briefwire_protocol::Interval),
}

impl Since {
    pub fn time(self) -> chrono::DateTime<chrono::Utc> {
        match self {
            Self::Day(day) => day.and_time(chrono::NaiveTime::MIN).and_utc(),
            Self::Ago(interval) => chrono::Utc::now() - interval.span(),
        }
    }
}

impl std::str::FromStr for Since {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse()
            .map(Self::Ago)
            .or_else(|_| day(text).map(Self::Day).map_err(|it| format!("{it}, or like 7d")))
    }
}

fn day(text: &str) -> Result<NaiveDate, &'static str> {
    text.trim().parse().map_err(|_| "write the day like 2025-01-31")
}

impl SourceSettings {
    /// For a task that has run out of time once.
    pub(crate) fn simplified(self) -> Self {
        Self {
            max_site_pages: self.max_site_pages.div_ceil(4),
            results_per_search: self.results_per_search.div_ceil(2),
            max_follow_up_searches: 0,
            ..self
        }
    }

    pub fn cache_life(&self) -> Duration {
        Duration::from_secs(self.cache_hours * 3600)
    }

    pub(super) fn recovery(&self) -> Recovery {
        Recovery { breaker_pause: Duration::from_secs(self.breaker_seconds), ..Recovery::DEFAULT }
    }
}
