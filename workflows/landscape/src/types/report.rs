//! A landscape as it is delivered.

use std::collections::BTreeMap;

use briefwire_domain::comparison::{Battlecard, CompanyClaims};
use briefwire_domain::{Area, Claim, Conflict, Draft, Fact, Source, records, scales};
use briefwire_protocol::{Report, RunId};

scales! {
    Depth { Covered, Thin, NothingFound, Failed }
    /// One of the three tasks of each company.
    Research { Company, Market, Financial }
    TaskStatus { Completed, Failed }
}

records! {
    /// `landscape.json`.
    pub struct Landscape {
        #[serde(flatten)]
        pub report: Report,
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
        #[serde(flatten)]
        pub own: CompanyClaims,
        pub coverage: BTreeMap<Area, Coverage>,
    }

    pub struct Coverage {
        pub depth: Depth,
        pub claims: usize,
        pub confidence: f64,
        pub gaps: Vec<String>,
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

impl AsRef<Draft> for LandscapeDraft {
    fn as_ref(&self) -> &Draft {
        &self.draft
    }
}
