//! A report on several companies: its table, and which claims are whose.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use crate::{ClaimId, Draft, Part, Sentence, SourceId, Target, records, scales};

scales! {
    Metric { Scale, Growth, Margin, Headcount, Funding, Pricing, Positioning }
    /// How a cell is unlike the others of its column.
    Flag { Period, Undated, Currency, Measure }
}

records! {
    /// A company in the comparison table. What was not found has no cell.
    pub struct Row {
        pub company: String,
        pub cells: BTreeMap<Metric, Cell>,
    }

    pub struct Cell {
        #[serde(flatten)]
        pub sentence: Sentence,
        /// Such as "revenue" or "annual recurring revenue".
        pub measure: String,
        /// In base units. For pricing, the cheapest paid plan.
        pub value: Option<f64>,
        pub unit: Option<String>,
        /// Such as "fiscal 2025".
        pub period: Option<String>,
        /// The end of its period, or else the date of its source.
        pub as_of: Option<NaiveDate>,
        pub flags: Vec<Flag>,
    }

    /// One page on one competitor.
    pub struct Battlecard {
        pub company: String,
        pub slug: String,
        pub parts: Vec<Part>,
        /// The titles of the rows that a template leaves to the team.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub team_rows: Vec<String>,
    }

    /// One of the `companies` of such a report.
    pub struct CompanyClaims {
        /// Why nothing is known of it.
        pub error: Option<String>,
        /// Its claims are checked as being about this, against its own sources.
        pub target: Target,
        pub claims: Vec<ClaimId>,
        pub sources: Vec<SourceId>,
    }
}

impl Metric {
    pub fn label(self) -> &'static str {
        match self {
            Self::Scale => "Scale",
            Self::Growth => "Revenue growth",
            Self::Margin => "Net margin",
            Self::Headcount => "Headcount",
            Self::Funding => "Funding",
            Self::Pricing => "Pricing",
            Self::Positioning => "Positioning",
        }
    }
}

impl Flag {
    pub fn mark(self) -> &'static str {
        match self {
            Self::Period | Self::Undated => "†",
            Self::Currency => "‡",
            Self::Measure => "§",
        }
    }
}

impl Cell {
    /// Whether it can be ranked with the others, if perhaps for another period.
    pub fn is_comparable(&self) -> bool {
        self.value.is_some()
            && !self.flags.iter().any(|it| matches!(it, Flag::Currency | Flag::Measure))
    }
}

impl CompanyClaims {
    /// The part of a draft that is about this company, without its text.
    pub fn part_of(&self, whole: &Draft) -> Draft {
        let own = std::collections::BTreeSet::from_iter(&self.claims);
        fn kept<T: Clone>(all: &[T], is_own: impl Fn(&T) -> bool) -> Vec<T> {
            all.iter().filter(|it| is_own(it)).cloned().collect()
        }
        Draft {
            target: self.target.clone(),
            claims: kept(&whole.claims, |it| own.contains(&it.id)),
            facts: kept(&whole.facts, |it| own.contains(&it.claim)),
            conflicts: kept(&whole.conflicts, |it| it.claims.iter().all(|id| own.contains(id))),
            sources: kept(&whole.sources, |it| self.sources.contains(&it.id)),
            ..Draft::default()
        }
    }
}
