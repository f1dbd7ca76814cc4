//! Which companies are to be compared.

use briefwire_text::names::is_legal_form;
use schemars::{JsonSchema, Schema};

use crate::{BlobRef, BriefRequest, RequestDocument};

pub const MAX_COMPANIES: usize = 50;
const USUALLY_DISCOVERED: usize = 5;
const MAX_SLUG_CHARS: usize = 40;
const NAMED_IN_A_TITLE: usize = 4;

/// The fields of a brief's request that a landscape has for each company, or not at all.
pub(crate) const NOT_SHARED: [&str; 9] = [
    "company_name",
    "website_url",
    "ticker",
    "crunchbase_id",
    "linkedin_url",
    "product_name",
    "documents",
    "document_list",
    "rerun",
];

records! {
    /// Its fields are those of a brief's request.
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    pub struct Company {
        pub company_name: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub website_url: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub ticker: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub crunchbase_id: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub product_name: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub documents: Vec<RequestDocument>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub document_list: Option<BlobRef>,
    }

    #[derive(Default)]
    pub struct Survey {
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
    pub survey: Survey,
    #[serde(flatten)]
    pub common: BriefRequest,
}

fn without_one_company(schema: &mut Schema) {
    if let Some(properties) = schema.get_mut("properties").and_then(|it| it.as_object_mut()) {
        properties.retain(|name, _| !NOT_SHARED.contains(&name.as_str()));
    }
    schema.insert("required".into(), serde_json::json!(["companies"]));
}

/// A name as its folder and files have it: "Best Buy Co., Inc." is `best-buy`.
pub fn slug(name: &str) -> String {
    let lower = name.to_lowercase().replace(['\'', '’'], "");
    let mut words =
        Vec::from_iter(lower.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()));
    while words.len() > 1 && words.last().is_some_and(|last| is_legal_form(last)) {
        words.pop();
    }
    match words.join("-") {
        slug if (1..=MAX_SLUG_CHARS).contains(&slug.chars().count()) => slug,
        // Two names must not meet because they were cut.
        slug => {
            let start = String::from_iter(slug.chars().take(MAX_SLUG_CHARS - 8));
            start + &crate::sha256(&lower)[..8]
        }
    }
}

/// Such as "Acme, Birch and Cole".
pub fn title(names: &[&str]) -> String {
    match names {
        [first @ .., last] if (2..=NAMED_IN_A_TITLE).contains(&names.len()) => {
            format!("{} and {last}", first.join(", "))
        }
        [a, b, c, rest @ ..] => format!("{a}, {b}, {c} and {} others", rest.len()),
        _ => names.concat(),
    }
}

impl Survey {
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

impl Company {
    pub fn named(name: impl Into<String>) -> Self {
        Self { company_name: name.into(), ..Self::default() }
    }

    pub fn slug(&self) -> String {
        slug(&self.company_name)
    }

    /// `shared` is the landscape's own.
    pub fn request(&self, shared: &BriefRequest) -> BriefRequest {
        let Self {
            company_name,
            website_url,
            ticker,
            crunchbase_id,
            product_name,
            documents,
            document_list,
        } = self.clone();
        BriefRequest {
            company_name,
            website_url,
            ticker,
            crunchbase_id,
            product_name,
            documents,
            document_list,
            request_id: None,
            ..shared.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_drops_the_legal_form_and_stays_a_plain_file_name() {
        for (name, expected) in [
            ("Best Buy Co., Inc.", "best-buy"),
            ("../Macy’s", "macys"),
            ("Co", "co"),
            ("株式会社", "株式会社"),
        ] {
            assert_eq!(slug(name), expected);
        }
        let long = "a".repeat(60);
        assert_ne!(slug(&format!("{long}x")), slug(&format!("{long}y")));
        assert_ne!(slug("🚀"), slug("🛸"));
    }
}
