use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::SectionId;

/// The field of one analyst.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Area {
    Product,
    Market,
    Financial,
    Team,
    Sentiment,
}

impl Area {
    pub const ALL: [Self; 5] =
        [Self::Product, Self::Market, Self::Financial, Self::Team, Self::Sentiment];

    /// The id of its analyst's task.
    pub fn slug(self) -> &'static str {
        match self {
            Self::Product => "product",
            Self::Market => "market",
            Self::Financial => "financial",
            Self::Team => "team",
            Self::Sentiment => "sentiment",
        }
    }

    pub fn for_slug(slug: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|area| area.slug() == slug)
    }

    pub fn section(self) -> SectionId {
        match self {
            Self::Product => SectionId::Product,
            Self::Market => SectionId::Market,
            Self::Financial => SectionId::Financial,
            Self::Team => SectionId::Team,
            Self::Sentiment => SectionId::Sentiment,
        }
    }

    /// The letter that starts this analyst's claim ids. Sentiment has `v`, as sources have `s`.
    pub fn claim_letter(self) -> char {
        match self {
            Self::Product => 'p',
            Self::Market => 'm',
            Self::Financial => 'f',
            Self::Team => 't',
            Self::Sentiment => 'v',
        }
    }
}
