//! A folder's `sources.json`, which says where its files come from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use briefwire_schemas::SourceType;
use chrono::NaiveDate;
use serde::{Deserialize, Deserializer};

use crate::exit::CliError;

pub const NAME: &str = "sources.json";

#[derive(Debug, Clone, Deserialize)]
pub struct Listing {
    pub file: String,
    pub url: Option<String>,
    #[serde(rename = "type")]
    pub source_type: Option<SourceType>,
    #[serde(default, deserialize_with = "date")]
    pub published: Option<NaiveDate>,
}

/// The listings of a folder by path; none if it has no manifest.
pub fn read(folder: &Path) -> Result<BTreeMap<PathBuf, Listing>, CliError> {
    let path = folder.join(NAME);
    let bad = |problem: String| CliError::BadInput(format!("{}: {problem}", path.display()));
    let bytes = match std::fs::read(&path) {
        Err(_) if !path.exists() => return Ok(BTreeMap::new()),
        read => read.map_err(|error| bad(format!("cannot read it ({error})")))?,
    };
    let text = super::decode(&bytes);
    let listings: Vec<Listing> = serde_path_to_error::deserialize(
        &mut serde_json::Deserializer::from_str(&text),
    )
    .map_err(|error| {
        bad(format!("{error}; it must be a list of {{\"file\", \"url\", \"type\", \"published\"}}"))
    })?;
    Ok(listings
        .into_iter()
        .map(|listing| (folder.join(listing.file.replace('\\', "/")), listing))
        .collect())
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
