//! A folder of documents, and its `sources.json`, which says where they come from.

use briefwire_domain::SourceType;
use briefwire_protocol::RequestDocument;
use chrono::NaiveDate;
use serde::{Deserialize, Deserializer};

pub const MANIFEST: &str = "sources.json";

#[derive(Debug, Clone, Deserialize)]
pub struct Listing {
    pub file: String,
    pub url: Option<String>,
    #[serde(rename = "type")]
    pub source_type: Option<SourceType>,
    #[serde(default, deserialize_with = "date")]
    pub published: Option<NaiveDate>,
}

impl Listing {
    pub fn describe(self, document: RequestDocument) -> RequestDocument {
        let Self { url, source_type, published, .. } = self;
        RequestDocument {
            url: url.filter(|url| !url.trim().is_empty()),
            source_type,
            published,
            ..document
        }
    }
}

/// Each `file` has forward slashes. The error gives the remedy.
pub fn listings(manifest: &str) -> Result<Vec<Listing>, String> {
    let listings: Vec<Listing> =
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(manifest))
            .map_err(|error| {
                format!(
                    "{error}; it must be a list of {{\"file\", \"url\", \"type\", \"published\"}}"
                )
            })?;
    Ok(listings.into_iter().map(|it| Listing { file: it.file.replace('\\', "/"), ..it }).collect())
}

/// What operating systems and office programs leave beside documents.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || [MANIFEST, "Thumbs.db", "desktop.ini", "__MACOSX"].contains(&name)
}

/// A date, with or without a time after it.
fn date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<NaiveDate>, D::Error> {
    let text = Option::<String>::deserialize(deserializer)?.filter(|text| !text.trim().is_empty());
    let parse = |text: String| match NaiveDate::parse_and_remainder(text.trim(), "%Y-%m-%d") {
        Ok((date, _)) => Ok(date),
        Err(_) => {
            Err(serde::de::Error::custom(format!("{text:?} is not a date written YYYY-MM-DD")))
        }
    };
    text.map(parse).transpose()
}
