use std::collections::{BTreeMap, BTreeSet};

use crate::Span;
use chrono::{DateTime, NaiveDate, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Identity, SourceId};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum SourceType {
    Filing,
    Api,
    PressRelease,
    Transcript,
    CompanySite,
    News,
    Encyclopedia,
    Reviews,
    Community,
    Jobs,
    Dataset,
    Internal,
    /// What the person who asked for a run told it.
    Interview,
    /// What a model assumed for a decision. It is no evidence.
    Assumption,
    /// What code worked out for a decision.
    Calculation,
}

impl SourceType {
    /// Whether a company issues it under its own name.
    pub fn has_issuer(self) -> bool {
        matches!(self, Self::Filing | Self::PressRelease | Self::Transcript)
    }

    /// Whether its words must stay out of whatever is sent to a search or research service.
    pub fn is_private(self) -> bool {
        matches!(self, Self::Internal | Self::Interview)
    }

    /// What a reader calls it.
    pub fn label(self) -> &'static str {
        match self {
            Self::Filing => "regulatory filing",
            Self::Api => "registry data",
            Self::PressRelease => "press release",
            Self::Transcript => "call transcript",
            Self::CompanySite => "company website",
            Self::News => "press article",
            Self::Encyclopedia => "encyclopedia",
            Self::Reviews => "customer reviews",
            Self::Community => "community discussion",
            Self::Jobs => "job listings",
            Self::Dataset => "data set",
            Self::Internal => "internal document",
            Self::Interview => "interview answer",
            Self::Assumption => "not evidence",
            Self::Calculation => "calculation",
        }
    }
}

/// A stored document that claims may quote.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    pub id: SourceId,
    /// The name that the document was given under.
    pub name: String,
    pub url: Option<String>,
    pub title: String,
    #[serde(rename = "type")]
    pub source_type: SourceType,
    pub published: Option<NaiveDate>,
    /// The ISO code of the currency that it reports in, which a bare `$` or `¥` in it stands for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub currency: Option<String>,
    /// Of the extracted text, which is `sources/<id>.txt` in the bundle.
    pub sha256: String,
    /// Of the document as it was given.
    pub original_sha256: String,
    /// Set on the reader's profile, which says nothing about the target.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub our_company: bool,
    /// None for a document that was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fetched: Option<Fetched>,
    /// How much of its text a model was shown, rounded up. None where that is not counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub percent_read: Option<u8>,
}

/// The stretches that a model was shown, by the hash of their source's text. They may overlap.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlacesRead(BTreeMap<String, BTreeSet<Span>>);

impl PlacesRead {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, source: &Source, span: Span) {
        self.0.entry(source.sha256.clone()).or_default().insert(span);
    }

    pub fn absorb(&mut self, other: Self) {
        other
            .0
            .into_iter()
            .for_each(|(source, spans)| self.0.entry(source).or_default().extend(spans));
    }

    /// Of a source whose text has so many `bytes`, rounded up.
    pub fn percent_of(&self, source: &Source, bytes: usize) -> u8 {
        let spans = self.0.get(&source.sha256).into_iter().flatten();
        let (mut read, mut end) = (0, 0);
        for span in spans {
            read += span.1.saturating_sub(span.0.max(end));
            end = end.max(span.1);
        }
        (100 * read).div_ceil(bytes.max(1)).min(100) as u8
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fetched {
    pub at: DateTime<Utc>,
    /// The text is a search service's excerpt, as the page itself could not be read.
    pub snippet: bool,
}

/// The company that a run is about.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Target {
    pub name: String,
    /// Other names that the sources give it, such as its legal name.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// As the registries settled it; none if they were not read, or do not know it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identity: Option<Identity>,
    pub website_url: Option<String>,
    pub ticker: Option<String>,
    pub product_name: Option<String>,
    pub crunchbase_id: Option<String>,
    /// Recorded, never fetched: LinkedIn's terms forbid it.
    pub linkedin_url: Option<String>,
    /// The month (1 to 12) in which its fiscal year ends, where a source shows it.
    #[serde(default)]
    pub fiscal_year_end_month: Option<u32>,
    /// Whether it calls the year that ends in January 2024 fiscal 2023, as many retailers do.
    #[serde(default)]
    pub names_fiscal_year_by_start: bool,
    #[serde(default)]
    pub sector: Sector,
}

/// The kind of business, as far as it changes which measures and headings apply.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sector {
    #[default]
    General,
    Bank,
    Insurer,
    RealEstate,
    Utility,
}
