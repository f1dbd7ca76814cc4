//! A landscape as it is delivered.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use crate::{
    Area, Brief, Claim, ClaimId, Conflict, Draft, Fact, Part, RunId, Sentence, Source, SourceId,
    Target,
};

scales! {
    Metric { Scale, Growth, Margin, Headcount, Funding, Pricing, Positioning }
    /// How a cell is unlike the others of its column.
    Flag { Period, Undated, Currency, Measure }
    Depth { Covered, Thin, NothingFound, Failed }
    /// One of the three tasks of each company.
    Research { Company, Market, Financial }
    TaskStatus { Completed, Failed }
}

records! {
    /// `landscape.json`.
    pub struct Landscape {
        #[serde(flatten)]
        pub paper: Brief,
        #[serde(flatten)]
        pub study: Study,
    }

    /// The writer's result.
    pub struct LandscapeDraft {
        #[serde(flatten)]
        pub draft: Draft,
        #[serde(flatten)]
        pub study: Study,
    }

    pub struct Study {
        pub companies: Vec<Member>,
        /// None without a profile of the reader's company.
        pub battlecards: Vec<Battlecard>,
    }

    pub struct Member {
        pub name: String,
        pub slug: String,
        /// Of its brief.
        pub run_id: RunId,
        pub reused: bool,
        /// The company whose evidence names it, if it was discovered.
        pub named_by: Option<String>,
        /// Why it has no brief.
        pub error: Option<String>,
        /// Its claims are checked as being about this, against its own sources.
        pub target: Target,
        pub claims: Vec<ClaimId>,
        pub sources: Vec<SourceId>,
        pub coverage: BTreeMap<Area, Coverage>,
    }

    pub struct Coverage {
        pub depth: Depth,
        pub claims: usize,
        pub confidence: f64,
        pub gaps: Vec<String>,
    }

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

    pub struct Battlecard {
        pub company: String,
        pub slug: String,
        pub parts: Vec<Part>,
    }

    /// `results/<task id>.json`.
    pub struct TaskResult {
        pub task_id: String,
        pub company: String,
        pub topic: Research,
        pub status: TaskStatus,
        pub run_id: RunId,
        pub reused: bool,
        pub error: Option<String>,
        pub coverage: BTreeMap<Area, Coverage>,
        pub claims: Vec<Claim>,
        pub facts: Vec<Fact>,
        pub conflicts: Vec<Conflict>,
        pub sources: Vec<Source>,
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

impl Depth {
    pub fn label(self) -> &'static str {
        match self {
            Self::Covered => "Covered",
            Self::Thin => "Thin",
            Self::NothingFound => "Nothing found",
            Self::Failed => "Failed",
        }
    }
}

impl Research {
    /// The analysts that do it.
    pub fn areas(self) -> &'static [Area] {
        match self {
            Self::Company => &[Area::Product, Area::Team, Area::Sentiment],
            Self::Market => &[Area::Market],
            Self::Financial => &[Area::Financial],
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

impl Member {
    /// The part of a landscape's draft that is about this company, without its text.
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
