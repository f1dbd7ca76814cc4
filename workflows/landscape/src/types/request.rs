//! Which companies are to be compared.

use briefwire_domain::records;
use briefwire_protocol::{BriefRequest, Company, Tagged};
use briefwire_text::wording::list;
use schemars::{JsonSchema, Schema};

pub const MAX_COMPANIES: usize = 50;
const USUALLY_DISCOVERED: usize = 5;
const NAMED_IN_A_TITLE: usize = 4;

/// The fields of a brief's request that a landscape has for each company, or not at all.
pub const NOT_SHARED: [&str; 8] = [
    "company_name",
    "website_url",
    "ticker",
    "crunchbase_id",
    "linkedin_url",
    "product_name",
    "documents",
    "document_list",
];

records! {
    #[derive(Default)]
    pub struct LandscapeParameters {
        #[schemars(with = "Vec<NameOrCompany>")]
        pub companies: Vec<Company>,
        /// Add the competitors that their evidence names.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub discover: bool,
        /// How many at most. The default is 5.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub max_discovered: Option<usize>,
        /// What is known of companies that may be discovered.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub candidates: Vec<Company>,
    }

    #[serde(untagged)]
    pub enum NameOrCompany {
        Name(String),
        Company(Company),
    }
}

/// The message on `briefwire.request.landscape`.
#[derive(JsonSchema)]
#[schemars(transform = without_one_company)]
pub struct LandscapeRequest {
    #[serde(flatten)]
    pub landscape: LandscapeParameters,
    #[serde(flatten)]
    pub common: BriefRequest,
}

fn without_one_company(schema: &mut Schema) {
    if let Some(properties) = schema.get_mut("properties").and_then(|it| it.as_object_mut()) {
        properties.retain(|name, _| !NOT_SHARED.contains(&name.as_str()));
    }
    schema.insert("required".into(), serde_json::json!(["companies"]));
}

/// Such as "Acme, Birch and Cole".
pub fn title(names: &[&str]) -> String {
    match names {
        [a, b, c, rest @ ..] if names.len() > NAMED_IN_A_TITLE => {
            format!("{a}, {b}, {c} and {} others", rest.len())
        }
        _ => list(names),
    }
}

impl LandscapeParameters {
    pub(crate) const KEYS: [&str; 4] = ["companies", "discover", "max_discovered", "candidates"];

    pub fn title(&self) -> String {
        let named =
            title(&Vec::from_iter(self.companies.iter().map(|it| it.company_name.as_str())));
        if self.discover { format!("{named}, with competitors") } else { named }
    }

    /// How many companies it can come to.
    pub fn most(&self) -> usize {
        let discovered =
            if self.discover { self.max_discovered.unwrap_or(USUALLY_DISCOVERED) } else { 0 };
        self.companies.len().saturating_add(discovered).min(MAX_COMPANIES)
    }
}

impl Tagged for LandscapeParameters {
    const TAG: &str = "landscape";
}
