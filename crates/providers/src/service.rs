//! The outside services, and what is fixed about each.

use std::time::Duration;

use briefwire_protocol::Tool;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rate {
    pub interval: Duration,
    /// How many calls an idle service lets through at once.
    pub burst: u32,
}

impl Rate {
    pub fn every(interval: Duration) -> Self {
        Self { interval, burst: 1 }
    }
}

/// Declares each service once, with its name in settings, its label and its usual address.
macro_rules! services {
    ($($(#[$doc:meta])* $name:ident: $slug:literal, $label:literal, $address:expr;)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Service { $($(#[$doc])* $name),+ }

        impl Service {
            pub const ALL: [Self; [$($slug),+].len()] = [$(Self::$name),+];

            fn names(self) -> (&'static str, &'static str, Option<&'static str>) {
                match self { $(Self::$name => ($slug, $label, $address)),+ }
            }
        }
    };
}

services! {
    Sec: "sec", "SEC EDGAR", Some("https://www.sec.gov");
    Wikidata: "wikidata", "Wikidata", Some("https://www.wikidata.org");
    Wikipedia: "wikipedia", "Wikipedia", Some("https://en.wikipedia.org");
    Gleif: "gleif", "GLEIF", Some("https://api.gleif.org/api/v1");
    XbrlFilings: "xbrl", "filings.xbrl.org", Some("https://filings.xbrl.org");
    CompaniesHouse: "companieshouse", "Companies House", Some("https://api.company-information.service.gov.uk");
    Crunchbase: "crunchbase", "Crunchbase", Some("https://api.crunchbase.com/v4/data");
    Tavily: "tavily", "Tavily", Some("https://api.tavily.com");
    Brave: "brave", "Brave Search", Some("https://api.search.brave.com");
    Searxng: "searxng", "SearXNG", None;
    HackerNews: "hackernews", "Hacker News", Some("https://hn.algolia.com");
    Gdelt: "gdelt", "GDELT", Some("https://api.gdeltproject.org");
    Greenhouse: "greenhouse", "Greenhouse", Some("https://boards-api.greenhouse.io");
    Lever: "lever", "Lever", Some("https://api.lever.co");
    Ashby: "ashby", "Ashby", Some("https://api.ashbyhq.com");
    Wayback: "wayback", "The Wayback Machine", Some("https://web.archive.org");
    /// Web pages. Each host has a limit of its own.
    Pages: "pages", "Web pages", None;
    OpenAi: "openai", "OpenAI", Some("https://api.openai.com/v1");
    Anthropic: "anthropic", "Anthropic", Some("https://api.anthropic.com");
    Gemini: "gemini", "Gemini", Some("https://generativelanguage.googleapis.com/v1beta");
    Ollama: "ollama", "Ollama", Some("http://127.0.0.1:11434");
    Azure: "azure", "Azure OpenAI", None;
    Bedrock: "bedrock", "Amazon Bedrock", None;
    Vertex: "vertex", "Vertex AI", None;
    Webhook: "webhook", "The webhook", None;
    Slack: "slack", "Slack", None;
    Teams: "teams", "Teams", None;
    /// Drive, and the service that signs in to it.
    Google: "google", "Google Drive", Some("https://www.googleapis.com");
    /// A collector of traces.
    Otlp: "otlp", "The collector of traces", None;
}

impl Service {
    /// Its name in settings.
    pub fn slug(self) -> &'static str {
        self.names().0
    }

    /// The variable that replaces its address.
    pub fn endpoint_variable(self) -> String {
        format!("BRIEFWIRE_ENDPOINT_{}", self.slug().to_uppercase())
    }

    pub(crate) fn usual_address(self) -> Option<&'static str> {
        self.names().2
    }

    /// The name that its makers give the variable for its address.
    pub fn own_endpoint_variable(self) -> Option<&'static str> {
        match self {
            Self::OpenAi => Some("OPENAI_BASE_URL"),
            Self::Anthropic => Some("ANTHROPIC_BASE_URL"),
            Self::Ollama => Some("OLLAMA_HOST"),
            Self::Azure => Some("AZURE_OPENAI_ENDPOINT"),
            Self::Bedrock => Some("AWS_ENDPOINT_URL_BEDROCK_RUNTIME"),
            Self::Searxng => Some("SEARXNG_URL"),
            Self::Webhook => Some("BRIEFWIRE_WEBHOOK_URL"),
            Self::Slack => Some("SLACK_WEBHOOK_URL"),
            Self::Teams => Some("TEAMS_WEBHOOK_URL"),
            Self::Otlp => Some("OTEL_EXPORTER_OTLP_ENDPOINT"),
            _ => None,
        }
    }

    /// The variable for its address that a message names.
    pub(crate) fn usual_endpoint_variable(self) -> String {
        self.own_endpoint_variable().map_or(self.endpoint_variable(), Into::into)
    }

    /// The variable for its key that a message names.
    pub fn key_variable(self) -> Option<&'static str> {
        self.key_variables().first().copied()
    }

    /// The first that is set counts.
    pub(crate) fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::CompaniesHouse => &["COMPANIES_HOUSE_API_KEY"],
            Self::Crunchbase => &["CRUNCHBASE_API_KEY"],
            Self::Tavily => &["TAVILY_API_KEY"],
            Self::Brave => &["BRAVE_API_KEY"],
            Self::OpenAi => &["OPENAI_API_KEY"],
            Self::Anthropic => &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
            Self::Gemini => &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
            Self::Azure => &["AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN"],
            Self::Bedrock => &["AWS_BEARER_TOKEN_BEDROCK"],
            Self::Webhook => &["BRIEFWIRE_WEBHOOK_SECRET"],
            Self::Google => &["GOOGLE_APPLICATION_CREDENTIALS"],
            Self::Otlp => &["OTEL_EXPORTER_OTLP_TRACES_HEADERS", "OTEL_EXPORTER_OTLP_HEADERS"],
            _ => &[],
        }
    }

    /// The variable with further headers for it.
    pub(crate) fn headers_variable(self) -> String {
        format!("BRIEFWIRE_HEADERS_{}", self.slug().to_uppercase())
    }

    pub(crate) fn is_model(self) -> bool {
        self.tools().is_empty()
    }

    /// Without a key it takes its cloud's usual credentials.
    pub(crate) fn is_cloud(self) -> bool {
        matches!(self, Self::Azure | Self::Bedrock | Self::Vertex)
    }

    /// An agent needs one of these to use it. A model needs none.
    pub(crate) fn tools(self) -> &'static [Tool] {
        match self {
            Self::Sec | Self::Wikidata | Self::Wikipedia => &[Tool::Registries],
            Self::Gleif | Self::XbrlFilings | Self::CompaniesHouse => &[Tool::Registries],
            Self::Crunchbase => &[Tool::Crunchbase],
            Self::Tavily | Self::Brave | Self::Searxng => &[Tool::Search],
            Self::HackerNews | Self::Gdelt => &[Tool::News],
            Self::Greenhouse | Self::Lever | Self::Ashby => &[Tool::JobBoards],
            Self::Pages => &[Tool::Site, Tool::Search, Tool::News],
            Self::OpenAi | Self::Anthropic | Self::Gemini | Self::Ollama => &[],
            Self::Azure | Self::Bedrock | Self::Vertex => &[],
            Self::Wayback => &[Tool::Site],
            Self::Webhook | Self::Slack | Self::Teams | Self::Google | Self::Otlp => {
                &[Tool::Delivery]
            }
        }
    }

    /// The service whose limit it counts against.
    pub(crate) fn limited_as(self) -> Self {
        if self == Self::Wikipedia { Self::Wikidata } else { self }
    }

    /// A little under the published limit, where there is one.
    pub(crate) fn usual_rate(self, has_contact: bool) -> Rate {
        let every = |milliseconds| Rate::every(Duration::from_millis(milliseconds));
        match self {
            Self::Sec => every(125),
            Self::Wikidata | Self::Wikipedia if has_contact => every(334),
            // Ten in any minute, of which a run's first five need not wait.
            Self::Wikidata | Self::Wikipedia => Rate { burst: 5, ..every(12_000) },
            Self::Crunchbase => every(334),
            Self::Tavily => every(650),
            Self::Brave | Self::Searxng => every(1_050),
            Self::HackerNews => every(400),
            Self::Gdelt => every(5_500),
            Self::Greenhouse | Self::Lever | Self::Ashby | Self::Pages => every(500),
            Self::OpenAi | Self::Anthropic | Self::Gemini | Self::Ollama => every(0),
            Self::Azure | Self::Bedrock | Self::Vertex | Self::Webhook | Self::Otlp => every(0),
            Self::Gleif => Rate { burst: 5, ..every(1_100) },
            Self::XbrlFilings => Rate { burst: 5, ..every(12_000) },
            Self::CompaniesHouse => every(550),
            Self::Slack | Self::Teams => every(1_050),
            Self::Wayback => Rate { burst: 10, ..every(2_500) },
            Self::Google => every(100),
        }
    }
}

impl std::fmt::Display for Service {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.names().1)
    }
}

impl std::str::FromStr for Service {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = |service: &Self| service.slug().eq_ignore_ascii_case(text.trim());
        let all = Self::ALL.map(Self::slug).join(", ");
        let found = Self::ALL.into_iter().find(named);
        found.ok_or_else(|| format!("{text:?} is not a service; use one of {all}"))
    }
}
